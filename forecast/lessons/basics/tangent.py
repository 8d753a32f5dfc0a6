"""Gradient descent with one parameter: a step against the tangent's slope, and where a start leads."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from forecast.lessons import landscapes
from forecast.lessons.findings import Finding, Verdict, number
from forecast.lessons.landscapes import descend, resting_place, valleys, valleys_curve
from forecast.lessons.lesson import MOMENT, Lesson, Result, Term
from forecast.lessons.study import Study
from forecast.lessons.working import Working, product, tex
from forecast.phrases import counted

TANGENT, BEFORE, HERE, NEXT = "Tangent", "Earlier", "Here", "Next"
STARTS, STEPS = (-3.0, -0.6, 0.0, 3.3), 40


@dataclass(frozen=True, eq=False)
class Outcome(Result):
    paths: pd.DataFrame


def by_hand(start: float, rate: float, taken: int) -> Working:
    """The step that comes after `taken` steps."""
    path = descend(valleys, [start], rate, taken)
    step, w, loss, slope = path.iloc[-1][["step", "w", "loss", "slope"]]
    after, near = w - rate * slope, np.array([-0.7, 0.7])
    formulas = [
        landscapes.VALLEYS_TEX,
        rf"\text{{Slope at }} w = {tex(w)}:\; \frac{{dL}}{{dw}} = w^3/4 - w - 0.3 = {tex(slope)}",
        rf"w^{{({step + 1:.0f})}} = w^{{({step:.0f})}} - \eta\,\frac{{dL}}{{dw}} = {tex(w)} - "
        rf"{product(rate, slope)} = \mathbf{{{tex(after)}}}",
    ]
    change = f"from {number(loss)} to {number(valleys(after))}"
    if abs(w) > 2 * landscapes.VALLEYS_SPAN[1]:
        remark = "The descent has left the chart, and each step overshoots by more: it has diverged. Lower η."
    elif abs(slope) < 0.02 and (place := resting_place(path[-1:])):
        remark = f"The tangent is nearly level, so the steps have all but stopped. This is {place}."
    elif valleys(after) > loss:
        remark = f"The step is so long that it overshoots, and the loss rises {change}."
    else:
        sign, way = ("negative", "right") if slope < 0 else ("positive", "left")
        remark = f"The slope is {sign}, so w moves {way}, and the loss falls {change}."
    tangent = pd.DataFrame({TANGENT: loss + slope * near}, w + near)
    dots = [
        path.set_index("w")["loss"].iloc[:-1].to_frame(BEFORE),
        pd.DataFrame({NEXT: valleys(after)}, [after]),
        pd.DataFrame({HERE: loss}, [w]),
    ]
    return Working(formulas, remark, pd.concat([valleys_curve(), tangent]), pd.concat(dots))


def experiment(study: Study, rate: float = 0.2) -> Iterator[Outcome]:
    paths = {f"From {number(start)}": descend(valleys, [start], rate, STEPS) for start in STARTS}
    ends = {name: resting_place(path) for name, path in paths.items()}
    evidence = " ".join(f"{name} it {_ending(ends[name], path)}." for name, path in paths.items())
    found = Finding(
        "Does the end depend on the start?",
        Verdict.AGREES if len(set(ends.values()) - {None}) == 2 else Verdict.SEEN,
        evidence,
    )
    method = (
        f"Each start takes {counted(STEPS, 'step')} with η = {rate:g}. The loss is made up, to have two "
        "valleys."
    )
    table = pd.concat([path.assign(start=name) for name, path in paths.items()], ignore_index=True)
    yield Outcome(table, findings=(found,), method=method)


def _ending(place: str | None, path: pd.DataFrame) -> str:
    if len(path) <= STEPS:
        return "diverges"
    return f"ends in {place}, at a loss of {path['loss'].iloc[-1]:.2f}" if place else "has not settled"


LESSON = Lesson(
    "Gradient descent",
    "How do you walk downhill without seeing the hill?",
    "Take one parameter, *w*. Start anywhere, find the slope of the **tangent** there, and step the other "
    "way. The **learning rate** η says how far. Repeat until the ground is level. You cannot see the other "
    "valleys, so you may end in a **local minimum** and never know.",
    (
        Term("gradient descent", "梯度下降", "梯度下降"),
        Term("tangent", "切線", "切线"),
        Term("learning rate", "學習率", "学习率"),
        Term("local minimum", "局部最小值", "局部最小值"),
        Term("global minimum", "全域最小值", "全局最小值"),
    ),
    experiment,
    days=0,
    seconds=MOMENT,
)

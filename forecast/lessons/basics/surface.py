"""The error surface of y = b + w·x, and each optimizer's path across it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch

from forecast.learning.config import LEARNING_RATES
from forecast.learning.optimizers import optimizer
from forecast.lessons.basics.line import Line, repeats_yesterday
from forecast.lessons.findings import Finding, Verdict, number
from forecast.lessons.landscapes import RUNAWAY
from forecast.lessons.lesson import MOMENT, Lesson, Result, Term
from forecast.lessons.study import Study
from forecast.lessons.working import Working, product, tex
from forecast.phrases import counted, word
from forecast.stopping import pulse

# As (w, b), with b in units of a typical day's views.
START = (-0.5, 0.3)
ALPHA = 0.9
# A path has arrived once it stays this near to the lowest point.
ARRIVED = 0.05
CONTOUR_HEIGHTS = np.array([0.004, 0.015, 0.04, 0.09, 0.18, 0.32, 0.52, 0.8, 1.15])


@dataclass(frozen=True, eq=False)
class Outcome(Result):
    contours: pd.DataFrame
    lowest: pd.DataFrame
    paths: pd.DataFrame
    ends: pd.DataFrame


def by_hand(line: Line, start: tuple[float, float], rate: float, taken: int) -> tuple[Working, pd.DataFrame]:
    """The step that comes after `taken` steps of plain descent, and the path up to the end of it."""
    points = _path(line, "sgd", start, rate, taken + 1)
    (here, after), table = points[-2:], line.table(points)
    formulas = [
        rf"{name} \leftarrow {name} - \eta\,\frac{{\partial L}}{{\partial {name}}} = {tex(old)} - "
        rf"{product(rate, slope)} = \mathbf{{{tex(new)}}}"
        for name, old, slope, new in zip("wb", here, line.slopes(here).mean(0), after, strict=True)
    ]
    before, now = table["error"][-2:]
    remark = (
        f"In step {len(points) - 1} the error {'falls' if now < before else 'rises'} from {number(before)} "
        f"to {number(now)}. The formula counts b in typical days, of {number(line.unit)} each, so on the "
        f"chart the new b is {number(table['b'].iloc[-1])}."
    )
    return Working(formulas, remark), table


def experiment(
    study: Study,
    rate: float = 0.1,
    steps: int = 100,
    loss: str = "mse",
    start: tuple[float, float] = START,
    optimizers: Iterable[str] = tuple(LEARNING_RATES),
) -> Iterator[Outcome]:
    line = Line.of(study, loss)
    best = line.lowest()
    points = {word(key): _path(line, key, start, rate, steps) for key in optimizers}
    paths = [line.table(each).assign(step=range(len(each)), optimizer=name) for name, each in points.items()]
    ends = pd.DataFrame({"optimizer": name, **_ending(line, each, best)} for name, each in points.items())
    method = (
        f"Every step uses all {len(line.x):,} training days. They are divided by {number(line.unit)} while "
        f"training, so that one learning rate suits any channel. The error is "
        f"{'the MAE' if loss == 'mae' else 'the root of the MSE'}."
    )
    method += f" RMSProp's α is {ALPHA}." * (word("rmsprop") in points)
    yield Outcome(
        contours(line),
        line.table(best[None]),
        pd.concat(paths, ignore_index=True)
        if paths
        else line.table(best[None])[:0].assign(step=0, optimizer=""),
        ends,
        findings=(repeats_yesterday(best[0], best[1] * line.unit), _pace(ends, rate, steps)),
        method=method,
    )


def contours(line: Line) -> pd.DataFrame:
    """The loss is convex, so each ray from its lowest point crosses each contour once."""
    best, angles = line.lowest(), np.linspace(0, 2 * np.pi, 72, endpoint=False)
    # Rays that are evenly spaced across a round bowl, stretched to the valley's shape.
    along = np.sin(angles) / max(line.x.std(), 1e-3)
    rays = np.column_stack([along, np.cos(angles) - along * line.x.mean()])
    radii = np.concatenate([[0], np.geomspace(1e-3, 50, 32)])
    errors = np.array([line.error(best + radii[:, None] * ray) for ray in rays])
    floor = line.error(best)
    rings = []
    for level in floor + CONTOUR_HEIGHTS * (line.error(np.array(START)) - floor):
        reach = np.array([np.interp(level, np.maximum.accumulate(row), radii) for row in errors])
        ring = line.table(best + reach[:, None] * rays).assign(level=level)
        rings.append(ring.rename_axis("order").reset_index())
    return pd.concat(rings, ignore_index=True)


def _path(line: Line, key: str, start: tuple[float, float], rate: float, steps: int) -> np.ndarray:
    points, here, gradient = [np.array(start, float)], np.array(start, float), np.zeros(2)
    move = optimizer(key, torch.from_numpy(here), torch.from_numpy(gradient), alpha=ALPHA)
    while len(points) <= steps and np.abs(here).max() < RUNAWAY:
        pulse()
        gradient[:] = line.slopes(here).mean(0)
        move(rate)
        points.append(here.copy())
    return np.array(points)


def _ending(line: Line, points: np.ndarray, best: np.ndarray) -> dict[str, object]:
    """How a path ends, and the step from which it stays at the lowest point."""
    away, errors = np.linalg.norm(points - best, axis=1) > ARRIVED, line.error(points)
    late = errors[-max(3, len(errors) // 5) :]
    if errors[-1] > 10 * max(errors[0], line.unit):
        outcome = "Diverged"
    elif not away[-3:].any():
        outcome = "Arrived"
    else:
        outcome = "Still on the way" if (np.diff(late) <= 0).all() else "Still swinging"
    return {"outcome": outcome, "steps": int(np.flatnonzero(away).max(initial=-1)) + 1, "error": errors[-1]}


def _pace(ends: pd.DataFrame, rate: float, steps: int) -> Finding:
    question = f"Who reaches the bottom in {counted(steps, 'step')} at a rate of {rate:g}?"
    if ends.empty:
        return Finding(question, Verdict.SEEN, "No path is chosen.")
    ranked = ends.sort_values("steps", kind="stable")
    when = " at step " + ranked["steps"].astype(str)
    names = ranked["optimizer"] + when.where(ranked["outcome"] == "Arrived", "")
    evidence = " ".join(f"{how}: {', '.join(group)}." for how, group in names.groupby(ranked["outcome"]))
    return Finding(question, Verdict.SEEN, evidence)


LESSON = Lesson(
    "Error surface",
    "How does a model find its parameters?",
    "Now with both parameters of *b + w × yesterday*. Every pair of *w* and *b* has an error, so the errors "
    "form a landscape, drawn here as a contour map. The **gradient** is the slope along each parameter, and "
    "one step moves both against it. You choose the learning rate, not the machine: it is a "
    "**hyperparameter**.",
    (
        Term("error surface", "誤差曲面", "误差曲面"),
        Term("gradient", "梯度", "梯度"),
        Term("hyperparameter", "超參數", "超参数"),
    ),
    experiment,
    days=14,
    seconds=MOMENT,
)

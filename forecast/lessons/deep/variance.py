"""Bias against variance, and the ensemble that averages the variance away."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import torch

from forecast.learning.descent import outputs
from forecast.lessons.findings import Finding, Score, Verdict, lower, no_lower, number, verdict
from forecast.lessons.lesson import Lesson, Result, Term
from forecast.lessons.made_up import TRUTH, noisy_wave, wave
from forecast.lessons.repeats import SEEDS, TEST_ERROR, Repeats, days_used, repeat, seed_range
from forecast.lessons.study import Study
from forecast.lessons.working import ACTUAL, Working, tex
from forecast.phrases import counted

ONE, AVERAGE = "One model", "Their average"
SIMPLE, COMPLEX = "Line, 1 day", "2 layers of 48"
POINTS, SETS, MEMBERS = 14, 400, 6


@dataclass(frozen=True, eq=False)
class Outcome(Result):
    errors: pd.DataFrame
    members: pd.DataFrame | None = None
    together: pd.DataFrame | None = None


def by_hand(degree: int, averaged: int) -> tuple[Working, pd.DataFrame]:
    """Polynomials of this degree, each fitted to its own noisy points. Also the fits that are averaged."""
    random, x = np.random.default_rng(0), np.linspace(-0.9, 0.9, 61)
    fits = np.array([np.polyval(np.polyfit(*noisy_wave(random, POINTS), degree), x) for _ in range(SETS)])
    bias, variance = np.mean((fits.mean(0) - wave(x)) ** 2).round(3), fits.var(0).mean().round(3)
    formulas = [
        rf"\text{{One model's error}} = \text{{bias}}^2 + \text{{variance}} = {tex(bias)} + {tex(variance)} "
        rf"= \mathbf{{{tex(bias + variance)}}}",
        rf"\text{{The average of }} K = \text{{bias}}^2 + \text{{variance}}/K = {tex(bias)} + "
        rf"{tex(variance)}/{averaged} = \mathbf{{{tex(bias + variance / averaged)}}}",
    ]
    if bias > variance:
        remark = (
            "This model misses by **bias**: its fits are all wrong in the same way, and averaging cannot "
            "mend that."
        )
    else:
        remark = "This model misses by **variance**: its fits are right on average, so averaging them helps."
    remark += f" The errors are mean squared gaps to the true curve, expected over {SETS} sets of points."
    together = pd.DataFrame({TRUTH: wave(x), AVERAGE: fits[:averaged].mean(0)}, x)
    return Working(formulas, remark, together), pd.DataFrame(fits[:averaged].T, x)


def experiment(study: Study) -> Iterator[Outcome]:
    large = study.config(28, depth=2, width=48, epochs=50, learning_rate=0.003, members=MEMBERS)
    configs = {SIMPLE: replace(large, window=1, depth=0, epochs=25, learning_rate=0.01), COMPLEX: large}
    scores: dict[str, tuple[Score, Score]] = {}
    rows, scatter = [], {}
    for name, config in configs.items():
        each = repeat(study, config)
        members, test = _members(each), (each.days["split"] == "test").to_numpy()
        together = each.score(f"the average of {MEMBERS}", "test")
        misses = np.abs(members - each.days["actual"].to_numpy()).mean(1)[:, test]
        scores[name] = together, replace(together, name="one model", misses=misses)
        scatter[name] = float(members[..., test].std(1).mean())
        for kind, score in zip((AVERAGE, ONE), scores[name], strict=True):
            rows.append({"model": name, "kind": kind, **seed_range(score.by_seed)})
        yield Outcome(pd.DataFrame(rows), done=len(scores) / (len(configs) + 1))
    findings = (
        Finding(
            "Does the complex model vary more with its data?",
            verdict(scatter[COMPLEX] > scatter[SIMPLE]) if any(scatter.values()) else Verdict.SEEN,
            f"A test day's predictions have a standard deviation of {number(scatter[COMPLEX])} among the "
            f"networks, and of {number(scatter[SIMPLE])} among the lines.",
        ),
        lower("Does averaging help the networks?", TEST_ERROR, *scores[COMPLEX]),
        no_lower("Does it do nothing for the lines?", TEST_ERROR, *scores[SIMPLE]),
    )
    method = (
        f"An ensemble has {counted(MEMBERS, 'model')}, each trained on its own draw, with repeats, of the "
        f"training days. {days_used(each)} The chart shows the first of the {len(SEEDS)} ensembles of "
        "networks."
    )
    days = each.runs[0].predictions[-28:]
    yield Outcome(
        pd.DataFrame(rows),
        pd.DataFrame(members[0, :, -28:].T, days.index),
        pd.DataFrame({ACTUAL: days["actual"], AVERAGE: days["predicted"]}),
        findings=findings,
        method=method,
    )


def _members(each: Repeats) -> np.ndarray:
    """Each member's own predictions, as (seeds, members, days)."""
    data = each.runs[0].examples
    x = torch.from_numpy(data.x)
    return np.stack([data.predicted(outputs(run.model.network, x).numpy()) for run in each.runs])


LESSON = Lesson(
    "Bias and variance",
    "Why do many models beat one?",
    "Train the same model on other data and it comes out differently. A simple model hardly changes, but is "
    "always off in the same way: that is **bias**. A complex one is right on average, but chases each data "
    "set's noise: that is **variance**. An **ensemble** averages several models, which cancels variance and "
    "leaves bias as it is.",
    (
        Term("bias of a model", "偏差", "偏差"),
        Term("variance", "變異數", "方差"),
        Term("ensemble", "集成", "集成"),
    ),
    experiment,
)

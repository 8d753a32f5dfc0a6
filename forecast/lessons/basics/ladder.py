"""The lecture's ten models, from one day in a line to four layers, beside its published errors."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import pandas as pd

from forecast.learning.inside import day_weights
from forecast.lessons.findings import Finding, Score, lower, no_lower, number
from forecast.lessons.lesson import Lesson, Result, Term
from forecast.lessons.repeats import (
    TEST_ERROR,
    TRAINING_ERROR,
    Repeats,
    days_used,
    error_table,
    repeat,
    too_little_data,
)
from forecast.lessons.study import Study
from forecast.lessons.working import ACTUAL, YOURS, Working, tex, weighted

EPOCHS = 25
HERE, LECTURE = "This data", "The lecture"


class Rung(NamedTuple):
    """A model, and its mean absolute errors in views on Hung-yi Lee's slides."""

    window: int
    depth: int
    width: int
    train: int
    test: int


RUNGS = {
    "Linear, 1 day": Rung(1, 0, 1, 480, 580),
    "Linear, 7 days": Rung(7, 0, 1, 380, 490),
    "Linear, 28 days": Rung(28, 0, 1, 330, 460),
    "Linear, 56 days": Rung(56, 0, 1, 320, 460),
    "10 ReLUs": Rung(56, 1, 10, 320, 450),
    "100 ReLUs": Rung(56, 1, 100, 280, 430),
    "1000 ReLUs": Rung(56, 1, 1000, 270, 430),
    "2 layers of 100": Rung(56, 2, 100, 180, 390),
    "3 layers of 100": Rung(56, 3, 100, 140, 380),
    "4 layers of 100": Rung(56, 4, 100, 100, 440),
}
LECTURE_WEIGHTS = (0.79, -0.31, 0.12, -0.01, -0.10, 0.30, 0.18)


@dataclass(frozen=True, eq=False)
class Outcome(Result):
    published: pd.DataFrame
    errors: pd.DataFrame | None = None
    weights: pd.DataFrame | None = None
    side_by_side: pd.DataFrame | None = None


def by_hand(study: Study, weights: dict[int, float]) -> Working:
    """A line with these weights, by days back. Its b makes it right on average over the training days."""
    days = study.lagged(*weights)
    past, train, test = days[list(weights)], days["split"] == "train", days["split"] == "test"
    summed = past @ pd.Series(weights)
    b = (days["actual"] - summed)[train].mean()
    predicted = b + summed
    misses = (predicted - days["actual"]).abs()
    symbols = " + ".join(f"w_{lag} x_{lag}" for lag in weights)
    formulas = [
        rf"y = b + {symbols} = {tex(b)} + {weighted(weights.values(), past.iloc[-1])} = "
        rf"{tex(predicted.iloc[-1])}",
        rf"L_{{\text{{train}}}} = \mathbf{{{tex(misses[train].mean())}}} \qquad "
        rf"L_{{\text{{test}}}} = \mathbf{{{tex(misses[test].mean())}}}",
    ]
    naive = (past[1] - days["actual"]).abs()[train].mean()
    remark = (
        f"The sum is for the last day, and b is set for you. Repeating yesterday has a training loss of "
        f"{number(naive)}. Steer by the training loss alone: the test days stand for the future."
    )
    return Working(formulas, remark, pd.DataFrame({ACTUAL: days["actual"], YOURS: predicted})[test][-28:])


def experiment(study: Study) -> Iterator[Outcome]:
    published = pd.DataFrame(
        {"model": name, "split": split, "mean": getattr(rung, split)}
        for split in ("train", "test")
        for name, rung in RUNGS.items()
    )
    models: dict[str, Repeats] = {}
    so_far = Outcome(published, done=0)
    yield so_far
    for count, (name, rung) in enumerate(RUNGS.items()):
        if rung.depth or study.window(rung.window) == rung.window:
            config = study.config(rung.window, depth=rung.depth, width=rung.width, epochs=_epochs(rung))
            models[name] = repeat(study, config)
            so_far = replace(so_far, errors=error_table(models))
        if name == "Linear, 7 days":
            so_far = replace(so_far, weights=_weights(models[name]))
        yield replace(so_far, done=(count + 1) / (len(RUNGS) + 1))
    window = study.window(56)
    short = f" A window of 56 days does not fit this data, so the networks see {window}." * (window < 56)
    method = (
        f"{days_used(models['100 ReLUs'])} As in the lecture, the inputs are the raw views and nothing stops "
        f"training early. Adam runs for {EPOCHS} epochs, and longer for the smallest models.{short}"
    )
    yield replace(
        so_far,
        side_by_side=_side_by_side(error_table(models), published),
        done=1,
        findings=_findings(models),
        method=method,
    )


def _epochs(rung: Rung) -> int:
    """Few weights move the output slowly, and cost little to train for longer."""
    return EPOCHS * (3 if rung.width <= 10 else 1)


def _weights(week: Repeats) -> pd.DataFrame:
    ours = sum(day_weights(run) for run in week.runs) / len(week.runs)
    return pd.DataFrame({HERE: ours, LECTURE: LECTURE_WEIGHTS})


def _side_by_side(errors: pd.DataFrame, published: pd.DataFrame) -> pd.DataFrame:
    ours, theirs = (
        table.pivot(index="model", columns="split", values="mean") for table in (errors, published)
    )
    columns = {
        "Train": ours["train"],
        "Test": ours["test"],
        "Lee's train": theirs["train"],
        "Lee's test": theirs["test"],
    }
    return pd.DataFrame(columns).reindex(list(RUNGS)).rename_axis("Model")


def _findings(models: dict[str, Repeats]) -> tuple[Finding, ...]:
    linear = [name for name in models if not RUNGS[name].depth]

    def pair(first: str, second: str, split: str = "test") -> tuple[Score, Score]:
        return models[first].score(_words(first), split), models[second].score(_words(second), split)

    one, three, four = "100 ReLUs", "3 layers of 100", "4 layers of 100"
    findings = [lower("Does seeing a week beat seeing one day?", TEST_ERROR, *pair(linear[1], linear[0]))]
    if len(linear) == 4:
        findings.append(
            no_lower("Do the gains stop at a window of 28?", TEST_ERROR, *pair(linear[3], linear[2]))
        )
    deeper = lower("Do three layers predict better than one?", TEST_ERROR, *pair(three, one))
    return (
        *findings,
        lower("Does a hidden layer beat the linear model?", TEST_ERROR, *pair(one, linear[-1])),
        no_lower("Do the gains stop at 100 ReLUs?", TEST_ERROR, *pair("1000 ReLUs", one)),
        lower("Do more layers fit the training days better?", TRAINING_ERROR, *pair(four, one, "train")),
        deeper,
        lower("Does a fourth layer overfit?", TEST_ERROR, *pair(three, four)),
        *too_little_data(deeper, models[three]),
    )


def _words(name: str) -> str:
    rung = RUNGS[name]
    return name if rung.depth else f"a line over {name.removeprefix('Linear, ')}"


LESSON = Lesson(
    "The lecture's table",
    "Does a bigger model predict better?",
    "Hung-yi Lee predicted his own channel's views with ten models, each a step up from the last: first a "
    "longer window, then more ReLUs, then more layers. Here the same ten train on this data. The "
    "**training error** is on days that a model studied, and the **test error** on later days that it "
    "never saw. Only the second is forecasting.",
    (
        Term("linear model", "線性模型", "线性模型"),
        Term("training set", "訓練集", "训练集"),
        Term("test set", "測試集", "测试集"),
    ),
    experiment,
)

"""Read the training loss first: too simple a model, one that failed to train, and one that overfits."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import pandas as pd

from forecast.lessons.basics.ladder import RUNGS
from forecast.lessons.findings import Finding, Score, Verdict, lower
from forecast.lessons.lesson import Lesson, Result, Term
from forecast.lessons.repeats import TEST_ERROR, TRAINING_ERROR, Repeats, days_used, error_table, repeat
from forecast.lessons.study import Study
from forecast.lessons.working import Working, tex

TOO_SIMPLE, NOT_TRAINED, OVERFITS = "Model bias", "Optimization failed", "Overfitting"
REASONS = {
    TOO_SIMPLE: (
        "Its training loss is high, and a richer model's is lower. Give it more inputs or more units."
    ),
    NOT_TRAINED: "The larger network can do all that the smaller one does, yet its training loss is higher. "
    "Change the activation or the optimizer: remedies for overfitting would only make it worse.",
    OVERFITS: "It does better on the training days and worse on the others. Stop early, regularize or get "
    "more data.",
}
LINE, SMALL, SIGMOIDS, LARGE = MODELS = (
    "Line, 1 day",
    "1 layer of 16",
    "10 sigmoid layers",
    "3 layers of 100",
)


class Case(NamedTuple):
    """The training and test losses of a model that disappoints, and of one to compare it with."""

    losses: dict[str, tuple[int, int]]
    answer: str


def _published(*names: str) -> dict[str, tuple[int, int]]:
    return {name: (RUNGS[name].train, RUNGS[name].test) for name in names}


CASES = {
    "A": Case(_published("4 layers of 100", "3 layers of 100"), OVERFITS),
    "B": Case({"56 layers": (450, 560), "20 layers": (300, 430)}, NOT_TRAINED),
    "C": Case(_published("Linear, 1 day", "100 ReLUs"), TOO_SIMPLE),
}


@dataclass(frozen=True, eq=False)
class Outcome(Result):
    errors: pd.DataFrame


def by_hand(case: Case, answer: str | None) -> tuple[Working, pd.DataFrame]:
    (name, ours), (other, theirs) = case.losses.items()
    formulas = [
        rf"L_{{\text{{{split}}}}}:\; {tex(a)} \text{{ ({name})}} {'<' if a < b else '>'} {tex(b)} \text{{ "
        rf"({other})}}"
        for split, a, b in zip(("train", "test"), ours, theirs, strict=True)
    ]
    if answer is None:
        remark = f"“{name}” has the higher test loss. Why?"
    elif answer == case.answer:
        remark = f"**Right.** {REASONS[answer]}"
    else:
        remark = (
            f"**Not this time.** Is the training loss of “{name}” the higher one? Is it the larger model?"
        )
    table = pd.DataFrame(
        {"model": model, "split": split, "mean": loss}
        for model, losses in case.losses.items()
        for split, loss in zip(("train", "test"), losses, strict=True)
    )
    return Working(formulas, remark), table


def experiment(study: Study) -> Iterator[Outcome]:
    small = study.config(28, depth=1, width=16, epochs=40, learning_rate=0.002)
    configs = {
        LINE: replace(small, window=1, depth=0, learning_rate=None),
        SMALL: small,
        SIGMOIDS: replace(small, depth=10, activation="sigmoid", optimizer="sgd", learning_rate=None),
        LARGE: replace(small, depth=3, width=100, epochs=80),
    }
    models: dict[str, Repeats] = {}
    for name, config in configs.items():
        models[name] = repeat(study, config)
        yield Outcome(error_table(models), done=len(models) / (len(configs) + 1))

    def pair(first: str, second: str, split: str = "train") -> tuple[Score, Score]:
        return models[first].score(f"“{first}”", split), models[second].score(f"“{second}”", split)

    findings = (
        lower("Is the line too simple?", TRAINING_ERROR, *pair(SMALL, LINE)),
        lower("Did the sigmoid layers fail to optimize?", TRAINING_ERROR, *pair(SMALL, SIGMOIDS)),
        _overfits(
            lower("", TRAINING_ERROR, *pair(LARGE, SMALL)), lower("", TEST_ERROR, *pair(SMALL, LARGE, "test"))
        ),
    )
    method = (
        f"{days_used(models[SMALL])} The networks see {small.window} days. The sigmoid layers have "
        f"{small.width} units each and train by plain descent, and the others by Adam."
    )
    yield Outcome(error_table(models), findings=findings, method=method)


def _overfits(fits_better: Finding, predicts_worse: Finding) -> Finding:
    deciding = predicts_worse if fits_better.verdict is Verdict.AGREES else fits_better
    evidence = f"{fits_better.evidence} {predicts_worse.evidence}"
    return Finding("Does the large network overfit?", deciding.verdict, evidence)


LESSON = Lesson(
    "Reading the loss",
    "The test loss is high. Is it overfitting?",
    "Often not. **Look at the training loss first.** If that is high too, either the model is too simple, or "
    "it is rich enough and gradient descent failed to find its good weights. Only a low training loss with a "
    "high test loss is **overfitting**. Each has its own remedies, and they are the rest of this lecture.",
    (
        Term("training loss", "訓練損失", "训练损失"),
        Term("underfitting", "欠擬合", "欠拟合"),
        Term("overfitting", "過度擬合", "过拟合"),
    ),
    experiment,
)

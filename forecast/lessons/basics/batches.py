"""Mini-batches: how batch size, updates and epochs relate."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from forecast.lessons.basics.line import Line
from forecast.lessons.findings import lower, number
from forecast.lessons.lesson import Lesson, Result, Term
from forecast.lessons.repeats import Repeats, curve_table, days_used, repeat
from forecast.lessons.study import Study
from forecast.lessons.working import Working, factor, tex
from forecast.phrases import counted

BATCH_SIZES, WHOLE, EPOCHS = (4, 16, 64, 256), "All days", 15
ONE_BATCH, GUESS = "One batch", np.array([0.9, 0.0])


@dataclass(frozen=True, eq=False)
class Outcome(Result):
    curves: pd.DataFrame
    updates: pd.DataFrame


def by_hand(study: Study, size: int) -> Working:
    """The slope along w that each batch of one epoch reports, all at the same point."""
    slopes = np.random.default_rng(0).permutation(Line.of(study, "mae").slopes(GUESS)[:, 0])
    size = min(size, len(slopes))
    by_batch = pd.Series(slopes).groupby(np.arange(len(slopes)) // size + 1).mean()
    count, whole = len(by_batch), slopes.mean()
    first = " + ".join([*map(factor, slopes[: min(size, 2)]), *[r"\dots"] * (size > 2)])
    formulas = [
        rf"\text{{Updates in an epoch}} = \lceil N/B \rceil = \lceil {tex(len(slopes))}/{tex(size)} \rceil = "
        rf"\mathbf{{{tex(count)}}}",
        rf"\text{{First batch: }}\; \frac{{\partial L}}{{\partial w}} = ({first})\,/\,{tex(size)} = "
        + tex(by_batch.iloc[0]),
        rf"\text{{All days: }}\; \frac{{\partial L}}{{\partial w}} = {tex(whole)}",
    ]
    if count == 1:
        remark = "One batch holds every day. Its slope is exact, but the epoch has only one update."
    else:
        remark = (
            f"A batch's slope is typically {number((by_batch - whole).abs().mean())} away from the true one. "
            f"Of the {count:,} batches, {(by_batch * whole < 0).sum():,} would step the wrong way."
        )
    return Working(
        formulas, remark, pd.DataFrame({WHOLE: whole}, [0, count + 1]), by_batch.to_frame(ONE_BATCH)
    )


def experiment(study: Study) -> Iterator[Outcome]:
    base = study.config(28, depth=2, width=32, epochs=EPOCHS)
    rows = study.examples(base).training_rows
    sizes = {f"{size} days": size for size in BATCH_SIZES if size < rows} | {WHOLE: rows}
    models: dict[str, Repeats] = {}
    for name, size in sizes.items():
        models[name] = repeat(study, replace(base, batch_size=size))
        so_far = Outcome(curve_table(models), _updates(models))
        yield replace(so_far, done=len(models) / (len(sizes) + 1))
    small, *_, whole = models.values()
    found = lower(
        "Do small batches learn more in an epoch?",
        f"After {EPOCHS} epochs, the training error",
        small.score(f"{counted(small.updates_per_epoch, 'update')} an epoch", "train"),
        whole.score("one", "train"),
    )
    method = (
        f"The network has {base.depth} layers of {base.width} ReLUs, sees {base.window} days and trains with "
        f"Adam at {base.rate:g}. {days_used(whole)}"
    )
    yield replace(so_far, findings=(found,), method=method)


def _updates(models: dict[str, Repeats]) -> pd.DataFrame:
    rows = {
        name: {"Updates per epoch": each.updates_per_epoch, "Training error": each.score(name, "train").mean}
        for name, each in models.items()
    }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("Batch size")


LESSON = Lesson(
    "Batches",
    "Must every step look at every day?",
    "No. Shuffle the training days and deal them into **batches**. Each batch gives a rough gradient, and "
    "makes one **update**. One pass through all the batches is an **epoch**. Small batches trade exact steps "
    "for many of them.",
    (Term("batch", "批次", "批量"), Term("update", "更新", "更新"), Term("epoch", "訓練週期", "训练轮次")),
    experiment,
    seconds=3,
)

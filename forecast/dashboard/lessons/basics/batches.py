"""The page of “Batches”."""

from functools import partial

import pandas as pd

from forecast.charts import theme
from forecast.charts.lessons.plots import (
    Axis,
    dots,
    lines,
    plot,
)
from forecast.dashboard.lessons.stage import BANDS, Stage, row
from forecast.dashboard.lessons.usual import (
    training_curves,
)
from forecast.lessons.basics import batches


def show(stage: Stage[batches.Outcome]) -> None:
    task = (
        "The model is *y = 0.9 × yesterday*, and each batch is asked which way *w* should go. Change their "
        "size."
    )
    with stage.by_hand("deal the days into batches", task) as draw:
        sizes = (1, 2, 4, 8, 16, 32, 64, 128, 256, 2048)
        size = stage.slider(
            "Batch size B", sizes, 8, "The days in a batch.", lambda n: "All" if n > 256 else str(n)
        )
        working = batches.by_hand(stage.study, size)
        colours = {batches.ONE_BATCH: theme.PREDICTED, batches.WHOLE: theme.VALIDATION}
        reach = max(1.6, 1.1 * working.dots.abs().max(axis=None))
        axes = Axis("Batch", form="whole"), Axis("Slope along w", (-reach, reach))
        draw(working, plot(*axes, colours, dots(working.dots, 30), lines(working.lines)))

    def curves(along: str, table: pd.DataFrame) -> theme.Figure:
        return training_curves(table, theme.contenders(table["model"].unique()), along)

    stage.by_machine("one network, at each batch size")
    left, right = row(1, 1)
    caption = f"Small batches make more updates in each epoch. {BANDS}"
    stage.card(left, "By epoch", caption, lambda result: result.curves, partial(curves, "epoch"))
    caption = "The same runs. Where the lines overlap, it is the number of updates that counts."
    stage.card(right, "By update", caption, lambda result: result.curves, partial(curves, "updates"))
    caption = f"The error is after {batches.EPOCHS} epochs."
    stage.card(row(1)[0], "The figures", caption, lambda result: result.updates, pd.DataFrame)
    stage.play()

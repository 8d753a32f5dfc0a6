"""The page of “Depth needs data”."""

from functools import partial

import pandas as pd

from forecast.charts import theme
from forecast.charts.lessons import bars
from forecast.charts.lessons.plots import (
    Axis,
    lines,
    plot,
)
from forecast.dashboard.lessons.stage import BANDS, Stage, row
from forecast.dashboard.lessons.usual import (
    by_examples,
)
from forecast.lessons.deep import pooling
from forecast.lessons.deep.shapes import side_by_side


def show(stage: Stage[pooling.Outcome]) -> None:
    task = (
        f"A fair race needs equal sizes. One layer of {pooling.WIDE.width} units on {pooling.WINDOW} days "
        f"has {pooling.WIDE.parameters:,} parameters. Find the three-layer network that has as many."
    )
    with stage.by_hand("count the parameters", task) as draw:
        layers = stage.slider("Hidden layers", range(1, 6), 3, "The network's depth.")
        widths = (*range(20, 70), 80, 100, 150, 200)
        width = stage.slider("Units in each", widths, 30, "A unit has a weight for each input, and a bias.")
        working = pooling.by_hand(layers, width)
        colours = {pooling.PER_PARAMETER: theme.PREDICTED}
        draw(working, bars.columns(working.lines, "Examples", "For each parameter", colours, ",.3~r"))

    def channels(table: pd.DataFrame) -> theme.Figure:
        return plot(
            Axis("Day", form="whole"),
            Axis("Views + 1", form="log"),
            theme.contenders(table),
            lines(table, 1.4),
        )

    stage.by_machine("more and more simulated channels")
    left, right = row(3, 2)
    caption = f"Lower is better. See how much each model gains from more examples. {BANDS}"
    stage.card(
        left,
        "The test error",
        caption,
        lambda result: result.errors,
        partial(by_examples, title="Test error"),
    )
    caption = "The mean miss in the logarithm of the next day's views."
    stage.card(right, "The figures", caption, lambda result: result.errors, side_by_side)
    caption = "Each has its own size, week, drift and bursts, and now and then a day that was not counted."
    stage.card(row(1)[0], "The first four channels", caption, lambda result: result.channels, channels)
    stage.play()

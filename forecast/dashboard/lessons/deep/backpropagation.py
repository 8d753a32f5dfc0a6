"""The page of “Backpropagation”."""

import pandas as pd

from forecast.charts import theme
from forecast.charts.lessons import diagrams
from forecast.charts.lessons.plots import (
    Axis,
    dots,
    lines,
    plot,
)
from forecast.dashboard.lessons.stage import Stage, row
from forecast.lessons.deep import backpropagation

_PARAMETER, _EQUAL = "One parameter", "Where they are equal"


def show(stage: Stage[backpropagation.Outcome]) -> None:
    task = (
        "A chain of two sigmoids should turn *x* = 1 into *y* = 1. A δ is the loss's slope at a unit's sum. "
        "Follow the numbers forward, and the δs back."
    )
    with stage.by_hand("a chain of three weights", task) as draw:
        w1, w2, w3 = (
            stage.between(label, -4, 4, 0.25, first, "Move it against its gradient, and the loss falls.")
            for label, first in (("w₁", 1), ("w₂", -1), ("w₃", 1))
        )
        nudge = stage.slider("The nudge Δw", (0.001, 0.01, 0.1, 0.5, 1.0), 0.01, "It is added to w₁.")
        working, sketch = backpropagation.by_hand((w1, w2, w3), nudge)
        draw(working, diagrams.networks(sketch))

    def agreement(table: pd.DataFrame) -> theme.Figure:
        ends = table["backward"].agg(["min", "max"]).to_numpy()
        equal, found = (
            pd.DataFrame({_EQUAL: ends}, ends),
            table.set_index("backward")["nudged"].to_frame(_PARAMETER),
        )
        colours = {_PARAMETER: theme.PREDICTED, _EQUAL: theme.ACTUAL}
        return plot(
            Axis("By backpropagation"),
            Axis("By nudging"),
            colours,
            lines(equal, 1.5, True),
            dots(found),
            height=380,
        )

    stage.by_machine("every weight of a larger network")
    caption = "Each dot is one parameter's gradient, found both ways with your Δw."
    stage.card(
        row(1)[0], "Two ways to the same gradient", caption, lambda result: result.gradients, agreement
    )
    stage.play(nudge=nudge)

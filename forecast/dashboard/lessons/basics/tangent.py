"""The page of “Gradient descent”."""

import pandas as pd

from forecast.charts import theme
from forecast.charts.lessons.plots import (
    STEP,
    Axis,
    dots,
    lines,
    plot,
    trails,
)
from forecast.dashboard.lessons.stage import Stage, row
from forecast.dashboard.lessons.usual import (
    RATE_HELP,
    valleys_plot,
)
from forecast.lessons.basics import tangent
from forecast.lessons.landscapes import LOSS

_COLOURS = {
    tangent.TANGENT: theme.VALIDATION,
    tangent.BEFORE: theme.PART,
    tangent.HERE: theme.PREDICTED,
    tangent.NEXT: theme.CONTENDERS[2],
}


def show(stage: Stage[tangent.Outcome]) -> None:
    task = "Take the steps one at a time until they stop. Then start on the right, and then try a large η."
    with stage.by_hand("one step along the tangent", task) as draw:
        taken = stage.slider("Steps taken", range(21), 0, "The formulas work out the step after these.")
        start = stage.between("Start", -3.2, 3.4, 0.2, -3, "The first w. A machine picks it at random.")
        rate = stage.slider("Learning rate η", (0.02, 0.05, 0.1, 0.2, 0.4, 0.7, 1.0, 1.5), 0.2, RATE_HELP)
        working = tangent.by_hand(start, rate, taken)
        draw(
            working, valleys_plot(_COLOURS, lines(working.lines[[tangent.TANGENT]]), dots(working.dots, 130))
        )

    def balls(paths: pd.DataFrame) -> theme.Figure:
        starts = theme.contenders(paths["start"].unique())
        return valleys_plot(starts, trails(paths, "w", "loss", "start", joined=False))

    def losses(paths: pd.DataFrame) -> theme.Figure:
        table = paths.pivot(index="step", columns="start", values="loss")
        return plot(
            STEP, Axis(LOSS, (0, 5.5)), theme.contenders(paths["start"].unique()), lines(table), height=360
        )

    stage.by_machine("four starts, with your η")
    left, right = row(3, 2)
    caption = (
        "Drag the slider to replay the steps. Two of the starts lie close together, on either side of the "
        "ridge."
    )
    stage.card(left, "Where each one rolls", caption, lambda result: result.paths, balls)
    caption = "A level line looks the same in either valley."
    stage.card(right, "The loss at each step", caption, lambda result: result.paths, losses)
    stage.play(rate=rate)

"""The page of “Why deep”."""

import pandas as pd

from forecast.charts import theme
from forecast.charts.lessons import bars
from forecast.charts.lessons.plots import (
    Axis,
    dots,
    lines,
    plot,
)
from forecast.dashboard.lessons.stage import WHISKERS, Stage, row
from forecast.lessons.deep import depth

_SHARES = dict(zip(depth.SHARES, (theme.TEST, f"{theme.TEST}80"), strict=True))


def show(stage: Stage[depth.Outcome]) -> None:
    task = "A layer of two ReLUs folds the range from 0 to 1 onto itself. Add layers, and count the pieces."
    with stage.by_hand("fold a line", task) as draw:
        layers = stage.slider(
            "Folding layers", range(1, depth.MOST_FOLDS + 1), 3, "Each folds what it is given."
        )
        value = stage.between("The input", 0, 1, 0.01, 0.3, "The formulas follow this one.")
        working = depth.by_hand(layers, value)
        colours = {depth.BEFORE: theme.PART, depth.AFTER: theme.PREDICTED}
        marks = (
            lines(working.lines[[depth.BEFORE]], 1.2),
            lines(working.lines[[depth.AFTER]]),
            dots(working.dots, 130),
        )
        draw(working, plot(Axis("Input"), Axis("Output", (-0.05, 1.05)), colours, *marks))

    def pieces(table: pd.DataFrame) -> theme.Figure:
        axes = Axis("ReLUs", (1, 2 * depth.MOST_FOLDS + 1), "whole"), Axis("Straight pieces")
        return plot(*axes, theme.contenders(table), lines(table), dots(table.loc[[2 * layers]], 140))

    def errors(table: pd.DataFrame) -> theme.Figure:
        return bars.error_bars(table, table["model"].unique(), "model", "data", _SHARES, "Test error")

    stage.by_machine("fat and short against thin and tall")
    left, right = row(1, 1)
    caption = "Side by side, ReLUs add pieces. Stacked, they multiply them."
    stage.card(left, "Pieces for the same ReLUs", caption, lambda result: result.pieces, pieces)
    caption = f"On this channel alone. {WHISKERS}"
    stage.card(right, "The same parameters in four shapes", caption, lambda result: result.errors, errors)
    stage.play()

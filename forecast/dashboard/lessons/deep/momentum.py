"""The page of “Momentum”."""

import pandas as pd

from forecast.charts import theme
from forecast.charts.lessons.plots import (
    Axis,
    Marks,
    dots,
    flags,
    lines,
    plot,
    regions,
    spanning,
    trails,
)
from forecast.dashboard.lessons.stage import Stage, row
from forecast.dashboard.lessons.usual import (
    OPTIMIZERS,
    valleys_plot,
)
from forecast.lessons.deep import momentum
from forecast.lessons.landscapes import LOSS

_BALLS = {name: OPTIMIZERS[name] for name in (momentum.PLAIN, momentum.CARRIED)}


def show(stage: Stage[momentum.Outcome]) -> None:
    task = (
        "Both balls start at the top left, and *v* is the move. Step them into the first valley, and find "
        "the least λ that gets out."
    )
    with stage.by_hand("roll out of a local minimum", task) as draw:
        step = stage.slider("Step", range(1, 41), 1, "The step that the formulas work out.")
        help = "The share of the last move that is kept. With too much, it rolls on and on."
        kept = stage.slider("Momentum λ", (0.0, 0.3, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99), 0.9, help)
        working = momentum.by_hand(kept, step - 1)
        marks = dots(working.dots[[momentum.CARRIED]], 260), dots(working.dots[[momentum.PLAIN]], 110)
        draw(working, valleys_plot(_BALLS, *marks))

    def balls(paths: pd.DataFrame) -> Marks:
        # Plain descent stays behind, and is drawn last so that it is not hidden.
        return trails(paths[::-1], "w", "loss", "optimizer", joined=False)

    def saddle(result: momentum.Outcome) -> theme.Figure:
        marks = (
            regions(result.saddle_heights),
            flags({"Saddle": (0, 0)}),
            trails(result.saddle_paths, "w", "b", "optimizer"),
        )
        return plot(Axis("w", (-1.6, 1.6)), Axis("b", (-1.6, 1.6)), _BALLS, *marks, height=360)

    def plateau(result: momentum.Outcome) -> theme.Figure:
        axes = spanning("The sigmoid's bias", result.plateau.index, 0), spanning(LOSS, result.plateau)
        return plot(*axes, {LOSS: theme.ACTUAL} | _BALLS, lines(result.plateau), balls(result.plateau_paths))

    stage.by_machine("three places to get stuck, with your λ")
    left, right = row(1, 1)
    caption = "Drag a slider to replay the steps."
    stage.card(
        left,
        "A local minimum",
        caption,
        lambda result: result,
        lambda result: valleys_plot(_BALLS, balls(result.valley_paths)),
    )
    caption = "Seen from above, with more grey for more loss. The saddle is the pass between two hollows."
    stage.card(right, "A saddle point", caption, lambda result: result, saddle)
    caption = (
        "Where the ground is nearly flat, plain descent barely moves, while momentum adds up its small "
        "pushes."
    )
    stage.card(row(1)[0], "A plateau, on this channel", caption, lambda result: result, plateau)
    stage.play(momentum=kept)

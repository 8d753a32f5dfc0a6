"""The page of “Vanishing gradients”."""

from functools import partial

import pandas as pd

from forecast.charts import theme
from forecast.charts.lessons.plots import (
    Axis,
    bands,
    dots,
    lines,
    plot,
)
from forecast.dashboard.lessons.stage import BANDS, Stage, row
from forecast.dashboard.lessons.usual import (
    training_curves,
)
from forecast.lessons.deep import vanishing

_COLOURS = {vanishing.DEEP: theme.ALERT} | theme.contenders([*vanishing.REMEDIES, vanishing.SHALLOW])


def show(stage: Stage[vanishing.Outcome]) -> None:
    task = (
        "Nudge the first weight of a chain of units, and watch the change travel. Can any weight save the "
        "sigmoids?"
    )
    with stage.by_hand("follow a nudge", task) as draw:
        chain = stage.choice(
            "Units", vanishing.CHAINS, vanishing.CHAINS[0], "A residual layer adds to its input."
        )
        length = stage.slider("Layers in the chain", range(1, 7), 5, "Each has one unit.")
        weight = stage.between(
            "Every weight", 0.5, 5, 0.5, 1, "A large one drives a sigmoid to where it is flat."
        )
        nudge = stage.slider("The nudge Δw", (0.01, 0.1, 0.5, 1.0), 0.1, "It is added to the first weight.")
        working = vanishing.by_hand(chain, weight, nudge, length)
        axes = Axis("Layer (0 is the nudge)", form="whole"), Axis("Change", form="log")
        draw(
            working,
            plot(*axes, {vanishing.CHANGE: theme.PREDICTED}, lines(working.lines), dots(working.lines, 90)),
        )

    def gradients(table: pd.DataFrame) -> theme.Figure:
        axes = Axis("Hidden layer (1 is nearest the input)", form="whole"), Axis("Gradient size", form="log")
        deep = {name: colour for name, colour in _COLOURS.items() if name != vanishing.SHALLOW}
        return plot(*axes, deep, bands(table[table["low"] > 0], "layer"), height=380)

    stage.by_machine("a deep sigmoid network, and three remedies")
    layers = stage.slider("Hidden layers", (2, 4, 6, 8, 10, 12), 10, "The depth of the four deep networks.")
    left, right = row(1, 1)
    caption = "Read it from right to left, as the gradient travels. A level line means that nothing is lost."
    stage.card(left, "The gradient in each layer", caption, lambda result: result.gradients, gradients)
    caption = f"These are the training days, so a high line has failed to learn, not overfitted. {BANDS}"
    stage.card(
        right, "Training", caption, lambda result: result.curves, partial(training_curves, colours=_COLOURS)
    )
    stage.play(depth=layers)

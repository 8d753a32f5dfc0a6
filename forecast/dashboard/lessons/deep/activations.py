"""The page of “Activations”."""

from functools import partial

from forecast.charts import theme
from forecast.charts.lessons import bars, diagrams
from forecast.charts.lessons.plots import (
    Axis,
    dots,
    lines,
    plot,
    spanning,
    strands,
)
from forecast.dashboard.lessons.stage import WHISKERS, Stage, row
from forecast.lessons.deep import activations
from forecast.phrases import word

_COLOURS = {activations.OUTPUT: theme.PREDICTED, activations.SLOPE: theme.VALIDATION}


def show(stage: Stage[activations.Outcome]) -> None:
    task = "Slide *z* along each activation, and find where its slope is zero: there the unit stops learning."
    with stage.by_hand("shapes and slopes", task) as draw:
        name = stage.choice("Activation", activations.FORMS, "sigmoid", "The bend in a unit.", word)
        z = stage.between("z, the unit's sum", -4, 4, 0.25, 1, "The weighted inputs plus the bias.")
        slope = bias = 0.0
        if name == "parametric":
            slope = stage.between("α", -1, 1, 0.05, 0.25, "The slope below zero.")
        if name == "maxout":
            slope = stage.between(
                "w′, the second line's slope", -1, 1, 0.25, -0.5, "The first line is z itself."
            )
            bias = stage.between("b′, its bias", -2, 2, 0.25, 0.5, "It moves the corner.")
        working, pieces = activations.one_unit(name, z, slope, bias)
        colours = _COLOURS | ({activations.PIECES: theme.ACTUAL} if len(pieces) else {})
        marks = strands(pieces, activations.PIECES), lines(working.lines), dots(working.dots, 110)
        draw(working, plot(Axis("z"), spanning("Output and slope", working.lines), colours, *marks))

    task = (
        "A ReLU that is off might as well not be there. Move the inputs, and watch the network that is left."
    )
    with stage.by_hand("the thin linear network inside", task) as draw:
        x1, x2 = (
            stage.between(label, -2, 2, 0.25, first, "An input.")
            for label, first in (("x₁", 1), ("x₂", -0.5))
        )
        working, sketch = activations.thin_network((x1, x2))
        draw(working, diagrams.networks(sketch))

    stage.by_machine(f"{activations.DEPTH} layers of each")
    errors = partial(bars.split_errors, order=[word(key) for key in activations.FORMS])
    caption = (
        f"This is the training error: the question is which one learns, not which one generalizes. {WHISKERS}"
    )
    stage.card(row(1)[0], "The activations side by side", caption, lambda result: result.errors, errors)
    stage.play()

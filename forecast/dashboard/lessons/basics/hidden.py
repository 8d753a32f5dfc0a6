"""The page of “A hidden layer”."""

from functools import partial

from forecast.charts import theme
from forecast.charts.lessons import diagrams
from forecast.dashboard.lessons.stage import BANDS, Stage, row
from forecast.dashboard.lessons.usual import (
    training_curves,
)
from forecast.lessons.basics import hidden
from forecast.phrases import word


def show(stage: Stage[hidden.Outcome]) -> None:
    task = (
        "The first unit is yours. Change its numbers, follow them through to *y*, and then switch to "
        "matrices."
    )
    with stage.by_hand("three inputs, three units", task) as draw:
        left, right = stage.columns()
        with left:
            days = ("w₁₁, on x₁", "w₁₂, on x₂", "w₁₃, on x₃")
            w = tuple(
                stage.between(label, -3, 3, 0.25, given, "A weight of the first unit. x₁ is yesterday.")
                for label, given in zip(days, hidden.GIVEN.w[0], strict=True)
            )
        with right:
            b = stage.between("b₁, its bias", -3, 3, 0.25, hidden.GIVEN.b[0], "It is added before the bend.")
            c = stage.between("c₁, on a₁", -4, 4, 0.25, hidden.GIVEN.c[0], "How much the unit counts in y.")
            activation = stage.choice("Activation", hidden.SYMBOLS, "sigmoid", "The bend in each unit.", word)
        form = stage.choice(
            "Written as", ("Arithmetic", "Matrices"), "Arithmetic", "The numbers are the same."
        )
        weights = hidden.with_first_unit(w, b, c)
        working, sketch = hidden.by_hand(stage.study, weights, activation, form == "Matrices")
        draw(working, diagrams.networks(sketch))

    stage.by_machine("all the weights at once")
    left, right = row(1, 1)
    caption = "The same network after training, on the same day. Point at a link for its weight."
    stage.card(left, "What it learned", caption, lambda result: result.learned, diagrams.networks)
    curves = partial(training_curves, colours=theme.contenders(hidden.WIDTHS))
    caption = f"Three days say only so much, however many units look at them. {BANDS}"
    stage.card(right, "Training", caption, lambda result: result.curves, curves)
    stage.play(activation=activation)

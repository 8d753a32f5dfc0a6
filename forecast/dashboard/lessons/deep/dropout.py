"""The page of “Dropout”."""

from forecast.charts import theme
from forecast.charts.lessons import diagrams
from forecast.charts.lessons.plots import (
    DATE,
    Axis,
    lines,
    plot,
    strands,
)
from forecast.dashboard.lessons.stage import Stage, row
from forecast.lessons.deep import dropout

_COLOURS = {
    dropout.ONE_THINNED: theme.PART,
    dropout.AVERAGE: theme.CONTENDERS[2],
    dropout.WHOLE: theme.PREDICTED,
}


def show(stage: Stage[dropout.Outcome]) -> None:
    task = (
        "One unit has two inputs, 1 and 2, so there are four ways to thin it. Try to make the two sums "
        "differ."
    )
    with stage.by_hand("four thinned networks", task) as draw:
        w1, w2 = (
            stage.between(label, -3, 3, 0.5, first, "The weight on this input.")
            for label, first in (("w₁", 2), ("w₂", -0.5))
        )
        p = stage.between("Dropout p", 0.1, 0.8, 0.1, 0.5, "The chance that an input is left out.")
        unit = stage.choice("The unit", ("Linear", "ReLU"), "Linear", "Whether its sum is bent.")
        working, sketches = dropout.by_hand((w1, w2), p, unit == "ReLU")
        draw(working, diagrams.networks(*sketches))

    def thinned(result: dropout.Outcome) -> theme.Figure:
        marks = strands(result.thinned, dropout.ONE_THINNED), lines(result.together, 2.6)
        return plot(DATE, Axis(f"{stage.channel.label}, predicted"), _COLOURS, *marks, height=400)

    stage.by_machine("a real network, with your p")
    caption = (
        "Each faint line has other units switched off. The Overfitting lesson tests whether dropout helps."
    )
    stage.card(row(1)[0], "Dropout as an ensemble", caption, lambda result: result, thinned)
    stage.play(p=p)

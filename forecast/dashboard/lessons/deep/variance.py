"""The page of “Bias and variance”."""

from functools import partial

from forecast.charts import theme
from forecast.charts.lessons import bars
from forecast.charts.lessons.plots import (
    Axis,
    lines,
    plot,
    strands,
)
from forecast.dashboard.lessons.stage import WHISKERS, Stage, row
from forecast.dashboard.lessons.usual import (
    against_actual,
)
from forecast.lessons.deep import variance
from forecast.lessons.made_up import TRUTH

_COLOURS = {variance.ONE: theme.PART, variance.AVERAGE: theme.PREDICTED}


def show(stage: Stage[variance.Outcome]) -> None:
    task = (
        f"Each faint curve is fitted to its own {variance.POINTS} noisy points from the true one. Find the "
        "best degree for one model, then see what averaging does for degree 1 and for degree 9."
    )
    with stage.by_hand("simple against complex", task) as draw:
        degree = stage.slider(
            "Degree of the curve", range(1, 10), 1, "1 is a straight line. Each degree adds a bend."
        )
        count = stage.slider("Models averaged, K", (1, 2, 3, 5, 10, 20, 40), 10, "The size of the ensemble.")
        working, fits = variance.by_hand(degree, count)
        marks = strands(fits, variance.ONE), lines(working.lines, 3)
        draw(
            working,
            plot(Axis("x"), Axis("y", (-1.8, 1.8)), {TRUTH: theme.VALIDATION} | _COLOURS, *marks, height=360),
        )

    def ensemble(result: variance.Outcome) -> theme.Figure | None:
        if result.members is None or result.together is None:
            return None
        return against_actual(
            result.together, stage.channel.label, strands(result.members, variance.ONE), colours=_COLOURS
        )

    stage.by_machine("ensembles, on this data")
    left, right = row(3, 2)
    caption = "The same network, trained on other draws of the same days, predicts the latest test days."
    stage.card(
        left, f"{variance.MEMBERS} networks and their average", caption, lambda result: result, ensemble
    )
    order = (variance.SIMPLE, variance.COMPLEX)
    errors = partial(
        bars.error_bars, order=order, row="model", by="kind", colours=_COLOURS, title="Test error"
    )
    stage.card(
        right, "What averaging gains", f"Shorter is better. {WHISKERS}", lambda result: result.errors, errors
    )
    stage.play()

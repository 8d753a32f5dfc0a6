"""The page of “The lecture's table”."""

from functools import partial

import pandas as pd

from forecast.charts import theme
from forecast.charts.lessons import bars
from forecast.dashboard.lessons.picker import link
from forecast.dashboard.lessons.stage import WHISKERS, Stage, row
from forecast.dashboard.lessons.usual import (
    against_actual,
)
from forecast.lessons.basics import ladder
from forecast.lessons.deep import pooling

_DAYS = {
    1: ("w₁, on yesterday", 1),
    2: ("w₂, on 2 days ago", 0),
    6: ("w₆, on 6 days ago", 0),
    7: ("w₇, on a week ago", 0),
}


def show(stage: Stage[ladder.Outcome]) -> None:
    task = (
        "The lecture's channel is low every Friday and Saturday, which yesterday alone cannot foresee. Move "
        "some weight from yesterday to a week ago, and see whether this channel has a week too."
    )
    with stage.by_hand("a longer window", task) as draw:
        weights = {
            lag: stage.between(label, -0.5, 1, 0.05, first, "The other days of the week have no weight here.")
            for lag, (label, first) in _DAYS.items()
        }
        working = ladder.by_hand(stage.study, weights)
        draw(working, against_actual(working.lines, stage.channel.label))

    stage.by_machine("the ten models")
    errors = partial(bars.split_errors, order=ladder.RUNGS)
    left, right = row(1, 1)
    stage.card(left, "This data", f"Shorter is better. {WHISKERS}", lambda result: result.errors, errors)
    caption = "From Hung-yi Lee's slides, for 4,000 to 5,000 views a day. Compare the shapes, not the sizes."
    stage.card(right, "The lecture's channel", caption, lambda result: result.published, errors)
    left, right = row(1, 1)
    caption = "The mean absolute error of a day, here and in Hung-yi Lee's lecture."
    stage.card(left, "The figures", caption, lambda result: result.side_by_side, pd.DataFrame)
    sources = {ladder.HERE: theme.PREDICTED, ladder.LECTURE: theme.ACTUAL}
    weights_chart = partial(bars.columns, x="Days back (1 is yesterday)", y="Weight", colours=sources)
    caption = "A weekly rhythm shows as weight on the days about a week back."
    stage.card(right, "What the 7-day line learned", caption, lambda result: result.weights, weights_chart)
    stage.play()
    link("Where depth wins", pooling.LESSON)

"""The page of “Holiday miss”."""

from functools import partial

import pandas as pd

from forecast.charts import theme
from forecast.charts.lessons import bars
from forecast.charts.lessons.plots import (
    uprights,
)
from forecast.dashboard.lessons.stage import WHISKERS, Stage, row
from forecast.dashboard.lessons.usual import (
    against_actual,
)
from forecast.lessons.basics import holiday
from forecast.phrases import day_text

_MODELS = {holiday.BLIND: theme.ALERT, holiday.TOLD: theme.PREDICTED}


def show(stage: Stage[holiday.Outcome]) -> None:
    special, label = holiday.unseen_days(stage.study), stage.channel.label
    task = (
        "This model repeats yesterday, *x*. Give it a second input, *h*, which is 1 on the shaded day and "
        "otherwise 0. Find the weight that catches the day."
    )
    with stage.by_hand("tell the model", task) as draw:
        help = "The holidays and events that no model here trains on. Those that stand out most come first."
        day = stage.menu(
            "Day to look at", special.index, help, lambda each: f"{special[each]}, {day_text(each)}"
        )
        weight = stage.slider(
            "The weight on h", holiday.weights_to_try(stage.study, day), 0, "What the day adds."
        )
        working, shade = holiday.by_hand(stage.study, day, weight), uprights([day], width=18, opacity=0.25)
        draw(working, against_actual(working.lines, label, shade))

    def around(days: pd.DataFrame) -> theme.Figure:
        near = holiday.around(days, day)
        others = uprights(near.index[near["holiday"] != ""], width=18, opacity=0.1)
        return against_actual(near.drop(columns="holiday"), label, others, shade, colours=_MODELS)

    stage.by_machine("a network with and without the calendar")
    left, right = row(3, 2)
    caption = "Special days are shaded. Each prediction is made the day before."
    stage.card(left, "Around the day", caption, lambda result: result.days, around)
    errors = partial(bars.error_bars, order=holiday.KINDS, row="days", by="model", colours=_MODELS)
    caption = f"Over all the days that neither model trained on. {WHISKERS}"
    stage.card(right, "The error by kind of day", caption, lambda result: result.errors, errors)
    stage.play(day=day)

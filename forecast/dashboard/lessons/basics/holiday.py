"""This lesson's controls and cards."""

from functools import partial

import streamlit as st

from forecast.charts import theme
from forecast.charts.lessons import models, shared
from forecast.dashboard.lessons.stage import WHISKERS, Stage
from forecast.lessons.basics import holiday
from forecast.phrases import day_text

CALENDAR = {holiday.BLIND: theme.ALERT, holiday.TOLD: theme.PREDICTED}


def show(stage: Stage[holiday.Outcome]) -> None:
    special = holiday.unseen_days(stage.study)
    day = st.selectbox(
        "Day to look at",
        list(special.index),
        format_func=lambda each: f"{special[each]}, {day_text(each)}",
        help="The holidays and events that neither model trained on. Those that stand out most come first.",
        width=420,
    )
    left, right = st.columns([3, 2], border=True)
    with left:
        caption = "Special days are shaded. Each prediction is made the day before."
        stage.card(
            "Around the day",
            caption,
            lambda result: result.days,
            lambda table: models.around(table, day, stage.channel.label, CALENDAR),
        )
    with right:
        bars = partial(shared.error_bars, by="model", by_name=CALENDAR, row="days")
        caption = f"Over all the days that neither model trained on. {WHISKERS}"
        stage.card(
            "The error by kind of day",
            caption,
            lambda result: result.errors,
            lambda table: bars(table, holiday.KINDS),
        )
    stage.play(day=day)

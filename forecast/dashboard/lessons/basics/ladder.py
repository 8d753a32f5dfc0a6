"""This lesson's controls and cards."""

import pandas as pd
import streamlit as st

from forecast.charts.lessons import models, shared
from forecast.dashboard.lessons.stage import WHISKERS, Stage
from forecast.lessons.basics import ladder


def show(stage: Stage[ladder.Outcome]) -> None:
    rungs = tuple(ladder.RUNGS)
    left, right = st.columns(2, border=True)
    with left:
        stage.card(
            "This data",
            f"Shorter is better. {WHISKERS}",
            lambda result: result.errors,
            lambda table: shared.split_errors(table, rungs),
        )
    with right:
        caption = (
            "From Hung-yi Lee's slides, for 4,000 to 5,000 views a day. Compare the shapes, not the sizes."
        )
        stage.card(
            "The lecture's channel",
            caption,
            lambda result: result.published,
            lambda table: shared.split_errors(table, rungs),
        )
    left, right = st.columns(2, border=True)
    with left:
        stage.card(
            "The figures",
            "The mean absolute error, in views a day.",
            lambda result: result.side_by_side,
            pd.DataFrame,
        )
    with right:
        caption = "A weekly rhythm shows as weight on the days about a week back."
        stage.card("What the 7-day line learned", caption, lambda result: result.weights, models.day_weights)
    stage.play()

"""This lesson's controls and cards."""

from functools import partial

import pandas as pd
import streamlit as st

from forecast.charts import theme
from forecast.charts.lessons import shared
from forecast.dashboard.lessons.controls import slider
from forecast.dashboard.lessons.stage import BANDS, Stage
from forecast.lessons.deep import optimizers


def show(stage: Stage[optimizers.Outcome]) -> None:
    help = "Multiplies the rate that suits each optimizer best. See which ones cope with a poor choice."
    boost = slider("Learning rates", (0.01, 0.1, 0.3, 1.0, 3.0, 10.0, 100.0), 1.0, help, "{:g} × its best")
    with st.container(border=True):
        race = partial(shared.training_curves, by_name=theme.contenders(optimizers.NAMES.values()))
        caption = f"Lower and sooner is better. A line that ends early, or is absent, has diverged. {BANDS}"
        stage.card("The optimizers side by side", caption, lambda result: result.optimizers, race)
    left, right = st.columns(2, border=True)
    with left:
        caption = "The legend gives the days in a batch. Small batches make more updates in each epoch."
        stage.card(
            "Batch sizes, by epoch",
            caption,
            lambda result: result.batches,
            lambda table: shared.batch_curves(table, "epoch"),
        )
    with right:
        caption = "The same runs. Where the lines overlap, it is the number of updates that counts."
        stage.card(
            "Batch sizes, by update",
            caption,
            lambda result: result.batches,
            lambda table: shared.batch_curves(table, "updates"),
        )
    with st.container(border=True):
        caption = "The updates in an epoch are the training days divided by the batch size, rounded up."
        stage.card("Batches, updates and epochs", caption, lambda result: result.updates, pd.DataFrame)
    stage.play(boost=boost)

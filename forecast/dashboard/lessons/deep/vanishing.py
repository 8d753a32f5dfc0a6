"""This lesson's controls and cards."""

from functools import partial

import streamlit as st

from forecast.charts import theme
from forecast.charts.lessons import shared
from forecast.dashboard.lessons.controls import slider
from forecast.dashboard.lessons.stage import BANDS, Stage
from forecast.lessons.deep import vanishing


def show(stage: Stage[vanishing.Outcome]) -> None:
    layers = slider("Hidden layers", (2, 4, 6, 8, 10, 12), 10, "The depth of the four deep networks.")
    by_name = {vanishing.DEEP: theme.ALERT} | theme.contenders([*vanishing.REMEDIES, vanishing.SHALLOW])
    deep = {name: colour for name, colour in by_name.items() if name != vanishing.SHALLOW}
    left, right = st.columns(2, border=True)
    with left:
        caption = (
            "Read it from right to left, as the gradient travels. A level line means that nothing is lost."
        )
        stage.card(
            "The gradient in each layer",
            caption,
            lambda result: result.gradients,
            partial(shared.gradients, by_name=deep),
        )
    with right:
        caption = f"These are the training days, so a high line has failed to learn, not overfitted. {BANDS}"
        stage.card(
            "Training",
            caption,
            lambda result: result.curves,
            partial(shared.training_curves, by_name=by_name),
        )
    stage.play(depth=layers)

"""This lesson's controls and cards."""

import streamlit as st

from forecast.charts.lessons import models, shared
from forecast.dashboard.lessons.controls import choice
from forecast.dashboard.lessons.stage import BANDS, WHISKERS, Stage
from forecast.lessons.deep import overfitting


def show(stage: Stage[overfitting.Outcome]) -> None:
    first, second = st.columns(2)
    with first:
        model = choice(
            "Curves to show", overfitting.MODELS, overfitting.PLAIN, "Whose learning curves to draw."
        )
    with second:
        help = "How hard L1, L2 and dropout push. With too much, the model cannot even fit the training days."
        strength = choice("Strength of the remedies", list(overfitting.STRENGTHS), "Medium", help)
    left, right = st.columns(2, border=True)
    with left:
        caption = f"The dashed line marks the lowest validation error, which early stopping keeps. {BANDS}"
        stage.card(
            f"Learning curves: {overfitting.WORDS[model]}",
            caption,
            lambda result: result.curves,
            lambda table: shared.split_curves(table, model),
        )
    with right:
        caption = f"A remedy accepts more training error, in the hope of less test error. {WHISKERS}"
        stage.card(
            "The remedies side by side",
            caption,
            lambda result: result.errors,
            lambda table: shared.split_errors(table, overfitting.MODELS),
        )
    left, right = st.columns(2, border=True)
    with left:
        caption = (
            "L2 shrinks each weight by a share. L1 takes off a fixed amount, which wipes out small ones."
        )
        stage.card(
            "What the penalties do to the weights",
            caption,
            lambda result: result.weights,
            models.weight_sizes,
        )
    with right:
        caption = (
            "Each faint line has other units switched off. The whole network stands in for their average."
        )
        stage.card(
            "Dropout as an ensemble",
            caption,
            lambda result: result.thinned,
            lambda table: models.thinned(table, stage.channel.label),
        )
    stage.play(strength=strength)

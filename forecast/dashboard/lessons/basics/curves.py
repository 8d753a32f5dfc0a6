"""This lesson's controls and cards."""

import streamlit as st

from forecast.charts.lessons import pieces
from forecast.dashboard.lessons.controls import choice, slider
from forecast.dashboard.lessons.stage import Stage
from forecast.lessons.basics import curves


def show(stage: Stage[curves.Outcome]) -> None:
    first, second = st.columns([3, 2], gap="medium")
    with first:
        help = "Drag it slowly, and see where each new unit goes."
        units = slider("Units", range(1, curves.most_units(stage.study) + 1), 5, help)
    with second:
        help = "A ReLU has one corner. A hard sigmoid ramps between two levels, and a sigmoid is smooth."
        kind = choice("Kind of unit", list(curves.KINDS.values()), "ReLU", help)
    left, right = st.columns(2, border=True)
    with left:
        caption = (
            "Here the input is the date, so that you can see the curve. A forecaster's inputs are past views."
        )
        stage.card(
            "The curve so far",
            caption,
            lambda result: result.sums,
            lambda table: pieces.built(table, kind, units, stage.channel.label),
        )
    with right:
        caption = "Add these to a constant, and you have the sum on the other chart."
        stage.card(
            "The units, one by one",
            caption,
            lambda result: curves.parts(result.parts, kind, units),
            lambda table: pieces.parts(table, units),
        )
    left, right = st.columns(2, border=True)
    with left:
        caption = "The root of the mean squared error. The dot is your choice."
        stage.card(
            "More units, less bias",
            caption,
            lambda result: result.errors,
            lambda table: pieces.errors(table, kind, units),
        )
    with right:
        caption = "The first starts the slope, and the second cancels it."
        stage.card("Two ReLUs make a hard sigmoid", caption, lambda result: result.pair, pieces.pair)
    stage.play()

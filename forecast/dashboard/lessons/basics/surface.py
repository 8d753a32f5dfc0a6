"""This lesson's controls and cards."""

import streamlit as st

from forecast.charts.lessons import descent
from forecast.dashboard.lessons.controls import choice, slider
from forecast.dashboard.lessons.stage import Stage
from forecast.learning.config import SETTINGS
from forecast.lessons.basics import surface
from forecast.lessons.deep import optimizers


def show(stage: Stage[surface.Outcome]) -> None:
    first, second, third = st.columns([2, 2, 1], gap="medium")
    with first:
        rates = (0.003, 0.01, 0.03, 0.1, 0.2, 0.3, 0.45, 0.6, 1.0, 3.0)
        rate = slider(
            "Learning rate", rates, 0.1, "The size of each step. Too small crawls; too large diverges."
        )
    with second:
        steps = slider(
            "Steps", (1, 2, 3, 5, 10, 20, 50, 100, 200, 400), 100, "How many steps each path takes."
        )
    with third:
        loss = choice("Loss", ("mse", "mae"), "mse", SETTINGS["loss"].help, format_func=str.upper)
    names, help = list(optimizers.NAMES.values()), SETTINGS["optimizer"].help
    shown = tuple(st.pills("Paths to show", names, selection_mode="multi", default=names, help=help))
    left, right = st.columns([3, 2], border=True)
    with left:
        caption = "Each ring joins points of equal error. A small dot is a step, and a large one is the last."
        stage.card(
            "The error surface",
            caption,
            lambda result: result,
            lambda result: descent.surface(result.contours, result.lowest, result.paths, shown),
        )
    with right:
        caption = "A steep slope is soon behind. It is a long, nearly level valley that takes time."
        stage.card(
            "The error at each step",
            caption,
            lambda result: result.paths,
            lambda table: descent.descents(table, shown),
        )
    with st.container(border=True):
        caption = (
            f"Both start at the left and take {surface.PLATEAU_STEPS} steps at the same learning rate. Where "
            "the ground is nearly flat, plain descent barely moves, while momentum adds up its small pushes."
        )
        stage.card(
            "Momentum on a plateau",
            caption,
            lambda result: result,
            lambda result: descent.plateau(result.plateau, result.rolls),
        )
        help = "The share of the last move that is kept. With too much, it rolls past the bottom."
        momentum = slider("Momentum λ", SETTINGS["momentum"].steps, 0.9, help)
    stage.play(rate=rate, steps=steps, loss=loss, momentum=momentum)

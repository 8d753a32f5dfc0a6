"""This lesson's controls and cards."""

import streamlit as st

from forecast.charts.lessons import pieces, shared
from forecast.dashboard.lessons.controls import slider
from forecast.dashboard.lessons.stage import WHISKERS, Stage
from forecast.lessons.deep import depth


def show(stage: Stage[depth.Outcome]) -> None:
    with st.container(border=True):
        caption = f"From fat and short at the top to thin and tall at the bottom. {WHISKERS}"
        stage.card(
            "The same parameters in four shapes", caption, lambda result: result.errors, shared.shape_errors
        )
    help = "Each layer has two ReLUs, and folds the curve that it is given."
    layers = slider("Folding layers", range(1, depth.MOST_FOLDS + 1), 4, help)
    left, right = st.columns(2, border=True)
    with left:
        caption = "A layer makes the same fold in every piece that it is given, so the pieces double."
        stage.card(
            "Folding", caption, lambda result: result.zigzags, lambda table: pieces.zigzag(table, layers)
        )
    with right:
        caption = "Side by side, ReLUs add pieces. Stacked, they multiply them."
        stage.card(
            "Pieces for the same ReLUs",
            caption,
            lambda result: result.pieces,
            lambda table: pieces.piece_counts(table, layers),
        )
    stage.play()

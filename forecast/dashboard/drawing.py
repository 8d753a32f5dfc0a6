"""Put a chart on the page."""

import copy

import streamlit as st

from forecast.charts.theme import Figure


def draw(figure: Figure) -> None:
    # Streamlit edits the specification that it is given, and this one may be kept for the next run.
    spec = {name: dict(part) if name == "datasets" else copy.deepcopy(part) for name, part in figure.items()}
    st.vega_lite_chart(spec=spec, width="stretch")

"""How right past forecasts were."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from forecast.charts import outlook as charts
from forecast.dashboard.drawing import draw
from forecast.dashboard.forecasting.results import Results
from forecast.dashboard.text import literal
from forecast.errors import ViewcastError
from forecast.outlook.backtesting import OWN, PRETRAINED
from forecast.phrases import views_text


def trust(results: Results) -> None:
    st.subheader("How far can I trust this?", anchor=False)
    method, label = OWN if results.model else PRETRAINED, results.channel.label
    try:
        with st.spinner("Replaying past forecasts…"):
            past = results.replay()
    except ViewcastError as error:
        st.markdown(literal(error))
        return
    verdict, figure, scores = results.remember(
        "trust", lambda: (past.verdict(method), charts.past(past.forecasts(method), label), past.scores())
    )
    st.markdown(f"**{verdict}**")
    draw(figure)
    days = past.actual.shape[1]
    columns: dict[str, tuple[str, Callable[[float], str]]] = {
        "mae": ("Off per day", views_text),
        "relative_error": ("As a share", "{:.1%}".format),
        "total_mae": (f"Off per {days}-day total", views_text),
        "coverage": ("Days in range", "{:.0%}".format),
        "total_coverage": ("Totals in range", "{:.0%}".format),
    }
    shown = {
        title: ["n/a" if pd.isna(value) else form(value) for value in scores[name]]
        for name, (title, form) in columns.items()
    }
    aligned = dict.fromkeys(shown, st.column_config.TextColumn(alignment="right"))
    st.dataframe(pd.DataFrame(shown, scores.index.rename("Method")), column_config=aligned)
    st.caption("Each past forecast knew only the days before it. A range should hold about 80% of the time.")

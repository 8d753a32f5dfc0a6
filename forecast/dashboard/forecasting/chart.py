"""The days ahead, after the latest ones."""

import pandas as pd
import streamlit as st

from forecast.channel.periods import next_days, project
from forecast.charts import outlook as charts
from forecast.dashboard.download import download
from forecast.dashboard.drawing import draw
from forecast.dashboard.results import Results
from forecast.dashboard.visitor import showing
from forecast.outlook.bands import Outlook
from forecast.series import Kind
from forecast.tables import to_csv

_SPANS = (7, 30, 90, 365)


def days_ahead(results: Results, outlook: Outlook, unusual: pd.DataFrame) -> None:
    offered = [days for days in _SPANS if days <= len(outlook.daily)] or [len(outlook.daily)]
    wanted = st.session_state.get("days_ahead", 30)
    with st.container(horizontal=True, vertical_alignment="bottom", horizontal_alignment="distribute"):
        days = st.segmented_control(
            "Days ahead",
            offered,
            required=True,
            help="How far to show. A longer history lets Viewcast look further ahead.",
            **showing(
                "days_shown",
                wanted if wanted in offered else offered[-1],
                lambda days: st.session_state.update(days_ahead=days),
            ),
        )
        download(
            "Download the forecast",
            lambda: to_csv(outlook.table()),
            "forecast.csv",
            "text/csv",
            type="tertiary",
            help="A CSV with each day's forecast and range, and those of the total up to that day.",
        )
    shown = outlook.history, outlook.daily.iloc[:days], unusual, results.channel.label
    draw(results.remember("ahead", lambda: charts.ahead(*shown), days))
    total = project(outlook, next_days(outlook.history, days))
    caption = f"{total.period.name}: {total.words()}. Four days in five should fall in the shaded range."
    if outlook.kind in (Kind.COUNT, Kind.NET):
        caption += " The line is a typical day. Totals also allow for the odd very good or very bad one."
    st.caption(caption)

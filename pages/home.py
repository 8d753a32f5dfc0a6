"""Next month's views, the goal date, unusual days, and how right the forecast has been."""

from datetime import date

import streamlit as st

from forecast.channel import summary
from forecast.charts import outlook as charts
from forecast.dashboard.drawing import draw
from forecast.dashboard.forecasting.goal import goal
from forecast.dashboard.forecasting.periods import totals
from forecast.dashboard.forecasting.results import Results, chosen_model
from forecast.dashboard.forecasting.trust import trust
from forecast.dashboard.forecasting.unusual import unusual_days
from forecast.dashboard.page import begin
from forecast.dashboard.text import literal
from forecast.outlook.prediction import FEWEST_DAYS
from forecast.phrases import day_text
from forecast.tables import to_csv

channel = begin()
views = channel.views

with st.container(horizontal=True, vertical_alignment="bottom"):
    st.header(f"{literal(channel.label)} after {day_text(views.index[-1])}", anchor=False, width="stretch")
    results = Results(channel, chosen_model())
outlook, unusual = results.outlook(), results.unusual()
if channel.is_sample:
    st.caption("This is a made-up channel. Upload your own export above to see your forecast.")
elif stale := summary.staleness(views, date.today()):
    st.info(stale, icon=":material/history:")
totals(channel, outlook)

with st.container(border=True):
    with st.container(horizontal=True, vertical_alignment="bottom", horizontal_alignment="distribute"):
        days = st.segmented_control(
            "Days ahead",
            [days for days in (30, 90, 365) if days <= len(outlook.daily)],
            default=30,
            required=True,
            key="days_ahead",
            persist_state="session",
            help="How far to show. A longer history lets Viewcast look further ahead.",
        )
        st.download_button(
            "Download the forecast",
            lambda: to_csv(outlook.table()),
            "forecast.csv",
            "text/csv",
            icon=":material/download:",
            on_click="ignore",
            help="A CSV with each day's forecast and range, and those of the total up to that day.",
        )
    shown = views.iloc[-max(3 * days, 120) :], outlook.daily.iloc[:days]
    draw(results.remember("ahead", lambda: charts.ahead(*shown, unusual, channel.label), days))
    st.caption(
        "Four days in five should fall in the shaded range. The line is a typical day, so it does not add "
        "up to the totals, which also allow for the odd very good or very bad day."
    )

left, right = st.columns(2, border=True)
with left:
    goal(channel, outlook)
with right:
    unusual_days(unusual, judged=views.count() > FEWEST_DAYS)
with st.container(border=True):
    trust(results)

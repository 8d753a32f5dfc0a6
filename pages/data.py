"""What was read from the files, and controls to correct it."""

import streamlit as st

from forecast.channel import seasonality
from forecast.charts import history
from forecast.dashboard.data import corrections, file_list
from forecast.dashboard.download import download
from forecast.dashboard.drawing import draw
from forecast.dashboard.frame.channel_bar import show_notes
from forecast.dashboard.page import begin
from forecast.dashboard.visitor import remember
from forecast.tables import to_csv

channel = begin()
views = channel.views

st.header("What was read", anchor=False)
corrections(channel)
if channel.reading.notes:
    show_notes(channel.reading)
else:
    st.caption("Nothing had to be repaired or assumed.")

with st.container(border=True):
    draw(remember("data series", channel.key, lambda: history.series(views, channel.label)))
    st.caption("Scroll to zoom, drag to move, and double-click to reset.")
download(
    "Download the clean CSV",
    lambda: to_csv(views.rename(channel.label).to_frame()),
    "daily.csv",
    "text/csv",
    help="One row per day, with missing days left empty.",
)
file_list(channel)

week, year = remember(
    "seasonality", channel.key, lambda: (seasonality.weekly(views), seasonality.yearly(views))
)
for column, seasonal, title, slot, needs in zip(
    st.columns(2, border=True),
    (week, year),
    ("The usual week", "The usual year"),
    ("Weekday", "Month"),
    ("three weeks", "two years"),
    strict=True,
):
    with column:
        st.subheader(title, anchor=False)
        if seasonal is None:
            st.caption(f"This needs {needs} of days.")
        else:
            draw(history.pattern(seasonal.lift, slot, seasonal.in_percent))

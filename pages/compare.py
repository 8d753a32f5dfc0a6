"""Which setting is best, and is the difference more than seed noise?"""

import streamlit as st

from forecast.dashboard import settings
from forecast.dashboard.comparing.runs import your_runs
from forecast.dashboard.comparing.search import find_settings
from forecast.dashboard.comparing.sweep import sweep
from forecast.dashboard.page import begin
from forecast.dashboard.text import literal
from forecast.errors import SettingsError

channel = begin()
settings.share()
yours = settings.described(settings.current().changes()) or "the recommended ones"

for title, about, panel in (
    ("Your runs", None, your_runs),
    (
        "Sweep a setting",
        f"Trains each value several times. A new sweep starts from your settings ({yours}).",
        sweep,
    ),
    ("Find good settings", "Searches for a while, and applies the winner.", find_settings),
):
    with st.container(border=True):
        st.subheader(title, anchor=False)
        if about:
            st.caption(about)
        try:
            panel(channel)
        except SettingsError as error:
            st.error(literal(error), icon=":material/error:")

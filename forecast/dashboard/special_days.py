"""The controls for the visitor's country and events."""

import re
from datetime import date

import streamlit as st

from forecast.calendars import countries
from forecast.covariates import Covariates
from forecast.dashboard.text import literal
from forecast.errors import SettingsError


def special_days() -> tuple[str | None, tuple[date, ...]]:
    country = st.selectbox(
        "Your audience's country",
        countries(),
        index=None,
        format_func=countries().__getitem__,
        key="country",
        persist_state="session",
        placeholder="None",
        help="The models learn how your views moved on this country's public holidays.",
    )
    text = st.text_area(
        "Your events, past and planned",
        key="events",
        persist_state="session",
        placeholder="2024-01-31\n2024-02-14",
        max_chars=50_000,
        help="One date per line, such as upload days. The past ones show what a planned one is worth.",
    )
    try:
        return country, tuple(Covariates.of(events=re.findall(r"[^\s,;]+", text)).event_days.date)
    except SettingsError as error:
        st.session_state["queue_notice"].warning(
            f"{literal(error)} The events are left out until it is fixed."
        )
        return country, ()

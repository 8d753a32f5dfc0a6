"""The bar above every page: the upload, what was read, and the special days."""

import re
from functools import cache
from typing import Any

import streamlit as st

from forecast.dashboard.jobs import file_limits, job
from forecast.dashboard.text import literal
from forecast.dashboard.visitor import Channel, visitor
from forecast.errors import InputError, SettingsError
from forecast.intake import Reading, read
from forecast.intake.options import ORDERS
from forecast.occasions import countries, event_days
from forecast.phrases import counted, day_text
from forecast.resources import SAMPLE, SAMPLE_COUNTRY

_STEPS = """
1. In YouTube Studio, open **Analytics**, then **Advanced mode**.
2. Set the dates to **Lifetime**, with **Views** as the metric.
3. Choose **Export**, then **.csv**, and upload the zip as it is.

Exports from Google Analytics, Search Console, Meta, TikTok, Spotify and Wikimedia work too, as does
any sheet with a date and a count. Your file is held in memory for your visit, and is never saved.
"""
_MOST_OFFERED = 50


@cache
def sample() -> Channel:
    return Channel(("sample",), "Sample channel (simulated)", read(SAMPLE), True, SAMPLE_COUNTRY)


def channel_bar() -> Channel | None:
    """The visitor's channel, or None once the reason for refusing their file is on the page."""
    with st.container(border=True):
        about, uploader = st.columns([3, 2], vertical_alignment="center")
        file = uploader.file_uploader(
            "Your daily views",
            key="upload",
            label_visibility="collapsed",
            help="A CSV, TSV, xlsx or zip export.",
        )
        heading, buttons = about.empty(), about.container(horizontal=True)
    st.session_state["queue_notice"] = st.empty()
    guest = visitor()
    upload_id = file.file_id if file else "sample"
    if upload_id != guest.upload_id:
        guest.forget()
        guest.upload_id = upload_id
        st.session_state["country"] = None if file else SAMPLE_COUNTRY
    buttons.popover("How to export yours", icon=":material/help:").markdown(_STEPS)
    with buttons.popover("Holidays and events", icon=":material/event:"):
        country, events = _special_days()

    key = (upload_id, tuple(guest.corrections.items()))
    reading = guest.remember(
        "reading", key, lambda: _read(file.getvalue() if file else None, guest.corrections)
    )
    name = file.name if file else sample().name
    if isinstance(reading, InputError):
        heading.markdown(f"**{literal(name)}** could not be used.")
        _refusal(reading)
        return None
    days = reading.views.index
    facts = [f"{counted(len(days), 'day')}, {day_text(days[0])} to {day_text(days[-1])}"]
    facts += [f"holidays of {countries()[country]}"] if country else []
    facts += [counted(len(events), "event")] if events else []
    heading.markdown(f"**{literal(name)}** · {' · '.join(facts)}")
    if reading.notes:
        with buttons.popover(counted(len(reading.notes), "note") + " on the file", icon=":material/info:"):
            show_notes(reading)
    return Channel((key, country, events), name, reading, file is None, country, events)


def show_notes(reading: Reading) -> None:
    st.markdown("\n".join(f"- {literal(note)}" for note in reading.notes))


def _read(data: bytes | None, corrections: dict[str, Any]) -> Reading | InputError:
    if data is None and not corrections:
        return sample().reading
    with job(quick=True):
        try:
            return read(SAMPLE if data is None else data, limits=file_limits(), **corrections)
        except InputError as error:
            # A fresh error, since the raised one holds the whole parsed file through its traceback.
            return InputError(str(error), error.option, error.choices)


def _special_days() -> tuple[str | None, tuple]:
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
        return country, tuple(event_days(re.findall(r"[^\s,;]+", text)).date)
    except SettingsError as error:
        st.session_state["queue_notice"].warning(
            f"{literal(error)} The events are left out until it is fixed."
        )
        return country, ()


def _refusal(error: InputError) -> None:
    guest = visitor()
    st.error(literal(error), icon=":material/error:")
    if error.option and error.choices:
        names = ORDERS if error.option == "date_order" else {}
        choice = st.selectbox(
            error.option.replace("_", " ").capitalize(),
            error.choices[:_MOST_OFFERED],
            index=None,
            format_func=lambda value: names.get(value, value),
            help="The file can be read in more than one way. Choose the right one.",
            width=360,
        )
        if choice is not None:
            guest.corrections[error.option] = choice
            st.rerun()
    if guest.corrections:
        st.button("Undo my corrections", on_click=guest.corrections.clear, help="Read the file afresh.")
    st.markdown(_STEPS)

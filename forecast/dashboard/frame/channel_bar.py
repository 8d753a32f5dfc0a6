"""The bar above every page: the upload, what was read, and the special days."""

import streamlit as st

from forecast.calendars import place_name
from forecast.dashboard import upload
from forecast.dashboard.frame.special_days import special_days, unread_events
from forecast.dashboard.hosting.files import uploader
from forecast.dashboard.text import literal
from forecast.dashboard.visitor import Channel, visitor
from forecast.errors import InputError
from forecast.intake import Reading
from forecast.intake.options import ORDERS
from forecast.phrases import counted, day_text

_STEPS = """
1. In YouTube Studio, open **Analytics**, then **Advanced mode**.
2. Set the dates to **Lifetime**, with **Views** as the metric.
3. Choose **Export**, then **.csv**, and upload the zip as it is.

Exports from Google Analytics, Search Console, Meta, TikTok, Spotify and Wikimedia work too, as does
any sheet with a date and a count. Your file is held in memory for your visit, and is never saved.
"""
_MOST_OFFERED = 50


def channel_bar() -> Channel | None:
    """The visitor's channel, or None once the reason for refusing their file is on the page."""
    guest = visitor()
    with st.container(border=True):
        about, drop = st.columns([3, 2], vertical_alignment="center")
        heading, buttons = about.empty(), about.container(horizontal=True, gap="xsmall")
        with drop:
            help = "A CSV, TSV, xlsx or zip export. A new one replaces the one on show."
            uploader("upload", "Your daily views", upload.switch_to, help=help)
    buttons.popover("How to export", icon=":material/help:", help="Get your file.").markdown(_STEPS)
    with buttons.popover("Holidays and events", icon=":material/event:", help="Say which days are special."):
        special_days()
    unread_events()
    country, events = guest.covariates.country, guest.covariates.events

    key, reading = upload.reading()
    name = guest.upload.name if guest.upload else "Sample channel (simulated)"
    if isinstance(reading, InputError):
        heading.markdown(f"**{literal(name)}** could not be used.")
        with buttons:
            _remove_button()
        _refusal(reading)
        return None
    days = reading.views.index
    facts = [f"{counted(len(days), 'day')}, {day_text(days[0])} to {day_text(days[-1])}"]
    facts += [f"holidays of {place_name(country)}"] if country else []
    facts += [counted(len(events), "event")] if events else []
    heading.markdown(f"**{literal(name)}** · {' · '.join(facts)}")
    with buttons:
        if reading.notes:
            noted = "What was repaired or assumed in your file."
            with st.popover(counted(len(reading.notes), "note"), icon=":material/info:", help=noted):
                show_notes(reading)
        _remove_button()
    return Channel(key, reading, guest.upload is None, guest.covariates)


def show_notes(reading: Reading) -> None:
    st.markdown("\n".join(f"- {literal(note)}" for note in reading.notes))


def _remove_button() -> None:
    if visitor().upload:
        help = "Erase your file and its results from the server, and go back to the sample."
        st.button("Remove", icon=":material/close:", on_click=upload.switch_to, args=[None], help=help)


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

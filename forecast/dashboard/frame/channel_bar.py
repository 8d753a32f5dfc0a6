"""The bar above every page: the uploader, what was read, the special days, and Save."""

import streamlit as st

from forecast.calendars import place_name
from forecast.dashboard import upload
from forecast.dashboard.frame import keeping, questions
from forecast.dashboard.frame.special_days import special_days, unread_events
from forecast.dashboard.hosting.files import uploader
from forecast.dashboard.text import literal
from forecast.dashboard.visitor import Channel, visitor
from forecast.intake import Reading
from forecast.phrases import counted, day_text

_STEPS = """
1. In YouTube Studio, open **Analytics**, then **Advanced mode**.
2. Set the dates to **Lifetime**, with **Views** as the metric.
3. Choose **Export**, then **.csv**, and upload the zip as it is.

Add a fresh export each week, or exports of other metrics and breakdowns: they all become one history.
Exports from Google Analytics, Search Console, Meta, TikTok, Spotify and Wikimedia work too, as does
any sheet with a date and a count. The server holds your files in memory for your visit, and never saves them.
"""
_UPLOADER_PIXELS = 240
_GONE = "The server no longer holds your file: it was unused for long, or memory ran short. Upload it again."


def channel_bar() -> Channel | None:
    """The visitor's channel, or None once the reason why they have none is on the page."""
    guest = visitor()
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        about = st.container(gap="xxsmall")
        heading = about.empty()
        buttons = about.container(horizontal=True, vertical_alignment="center", key="bar_buttons")
        with st.container(width=_UPLOADER_PIXELS, key="bar_uploader"):
            label = "Your exports, or your saved channel"
            uploader("upload", label, upload.take, accept_multiple_files=True, label_visibility="collapsed")
    # One container, so that a message that comes or goes moves nothing on the page below.
    messages = st.container()
    with messages:
        outcome = upload.settle()
    channel = outcome and outcome.channel
    heading.markdown(_heading(outcome))
    with buttons:
        st.popover("How to export", icon=":material/help:", type="tertiary", help="Get your file.").markdown(
            _STEPS
        )
        help = "Say which days are special."
        with st.popover("Holidays and events", icon=":material/event:", type="tertiary", help=help):
            special_days()
        if channel and (notes := channel.reading.notes):
            help = "What was repaired or assumed in your files."
            with st.popover(counted(len(notes), "note"), icon=":material/info:", type="tertiary", help=help):
                show_notes(channel.reading)
        if channel and not channel.is_sample:
            keeping.controls()
        if guest.uploaded:
            help = "Erase your files and results from the server and this browser, and go back to the sample."
            st.button("Remove", icon=":material/close:", type="tertiary", on_click=upload.remove, help=help)
    with messages:
        if guest.notice:
            st.info(guest.notice, icon=":material/info:")
        if outcome:
            questions.ask(outcome)
        else:
            st.error(_GONE, icon=":material/error:")
        unread_events()
        if not channel:
            st.markdown(_STEPS)
    return channel


def show_notes(reading: Reading) -> None:
    st.markdown("\n".join(f"- {literal(note)}" for note in reading.notes))


def _heading(outcome: upload.Settled | None) -> str:
    if not outcome:
        return "**Your channel** is gone from the server."
    files, channel = outcome.files, outcome.channel
    exports = files.history.exports or files.waiting
    name = exports[0].name if len(exports) == 1 else counted(len(exports), "file")
    if not channel:
        return f"**{literal(name)}** could not be used."
    days, country, events = channel.views.index, channel.covariates.country, channel.covariates.events
    facts = [f"{counted(len(days), 'day')}, {day_text(days[0])} to {day_text(days[-1])}"]
    facts += [f"holidays of {literal(place_name(country))}"] if country else []
    facts += [counted(len(events), "event")] if events else []
    return f"**{'Sample channel (simulated)' if files.is_sample else literal(name)}** · {' · '.join(facts)}"

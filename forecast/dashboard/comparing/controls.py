"""Buttons and progress bars that the Compare page's panels share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st

from forecast.charts.theme import CONTENDERS
from forecast.dashboard import settings
from forecast.dashboard.hosting.jobs import job, throttled
from forecast.learning import sweeps
from forecast.learning.config import Config

MOST_CURVES = len(CONTENDERS)


def start_button(label: str, icon: str, help: str) -> bool:
    """Whether the button was pressed. Unlike its value, this note outlasts a restart of the page."""
    note = {label: True}
    st.button(
        label,
        type="primary",
        icon=f":material/{icon}:",
        help=help,
        on_click=st.session_state.update,
        args=[note],
    )
    return st.session_state.pop(label, False)


def use_button(config: Config, key: str) -> None:
    """It names each setting that it changes."""
    changes = settings.described(config.changes(settings.current()))
    st.button(
        f"Use {changes}" if changes else "These are your settings",
        key=key,
        on_click=settings.use,
        args=[config],
        disabled=not changes,
        help="Change these, here and on the Train page. Your other settings stay.",
    )


@contextmanager
def stoppable(slot: Any, text: str, memory: int) -> Iterator[sweeps.OnProgress]:
    """Queue a job under a progress bar. Stop needs no handler, since any click ends this run of the page."""
    with slot.container(horizontal=True, vertical_alignment="center"):
        bar = st.empty()
        st.button("Stop", icon=":material/stop:", help="Stop now, and keep what has finished.")
    with bar, job(memory):
        bar.progress(0.0, text)
        yield throttled(lambda share: bar.progress(share, text))
    slot.empty()

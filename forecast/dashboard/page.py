"""The frame around every page: navigation, the channel bar and errors."""

import threading

import streamlit as st

from forecast.dashboard.channel_bar import channel_bar
from forecast.dashboard.hosting.startup import prepare
from forecast.dashboard.hosting.store import tidy
from forecast.dashboard.text import literal
from forecast.dashboard.visitor import Channel
from forecast.errors import ViewcastError
from forecast.resources import ROOT

_PAGES = {
    "home": ("Forecast", "trending_up"),
    "train": ("Train", "model_training"),
    "compare": ("Compare", "compare_arrows"),
    "lessons": ("Lessons", "school"),
    "data": ("Data", "table"),
}
_this_run = threading.local()


def main() -> None:
    st.set_page_config("Viewcast", "📈", layout="wide")
    page = _navigation()
    st.html("<style>.stMainBlockContainer {padding-top: 4.5rem; max-width: 84rem}</style>")
    prepare()
    tidy()
    try:
        _this_run.channel = channel_bar()
        if _this_run.channel:
            page.run()
    except ViewcastError as error:
        st.error(literal(error), icon=":material/error:")
    except Exception as error:
        # Streamlit logs what is raised, and an error's message may quote the visitor's file.
        raise RuntimeError(type(error).__name__).with_traceback(error.__traceback__) from None


def begin() -> Channel:
    """Every page starts with this."""
    if (channel := getattr(_this_run, "channel", None)) is None:
        # On a cold server a deep link runs the page without app.py, until the navigation is declared.
        _navigation()
        st.rerun()
    return channel


def _navigation() -> st.Page:
    pages = [
        st.Page(ROOT / "pages" / f"{name}.py", title=title, icon=f":material/{icon}:")
        for name, (title, icon) in _PAGES.items()
    ]
    return st.navigation(pages, position="top")

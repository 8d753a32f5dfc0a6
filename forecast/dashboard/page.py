"""The frame around every page: navigation, the channel bar and errors."""

import streamlit as st

from forecast.dashboard.frame import keeping
from forecast.dashboard.frame.channel_bar import channel_bar
from forecast.dashboard.hosting.internals import this_run
from forecast.dashboard.hosting.memory import release
from forecast.dashboard.hosting.startup import prepare, warm_up
from forecast.dashboard.hosting.store import tidy
from forecast.dashboard.text import literal
from forecast.dashboard.visitor import Channel, visitor
from forecast.errors import ViewcastError
from forecast.resources import ROOT

_PAGES = {
    "Your channel": {
        "home": ("Forecast", "trending_up"),
        "videos": ("Videos", "smart_display"),
        "plan": ("Plan", "flag"),
        "breakdown": ("Breakdown", "donut_small"),
        "data": ("Data", "table"),
    },
    "How it learns": {
        "train": ("Train", "model_training"),
        "compare": ("Compare", "compare_arrows"),
        "lessons": ("Lessons", "school"),
    },
}
# An emoji would have Streamlit load its whole list of them before the first page.
_ICON = '<svg viewBox="0 0 8 8"><path d="m0 7 3-4 2 2 3-4" fill="none" stroke="#2E96D8"/></svg>'
_STYLE = """<style>
.stMainBlockContainer {padding: 3.75rem min(2rem, 4vw) 4rem; max-width: 78rem}
.stSidebar[data-collapsed=false] {width: 12.5rem !important; min-width: 0}
.st-key-bar_uploader section {flex-direction: row !important; align-items: center !important}
.st-key-bar_buttons {row-gap: 0}
.st-key-bar_buttons button[kind=tertiary] {min-height: 2rem}
[class*=st-key-browser] {display: none}
</style>"""


def main() -> None:
    page = _navigation()
    st.html(_STYLE)
    prepare()
    tidy()
    guest = visitor()
    try:
        keeping.listen()
        this_run.channel = channel_bar()
        # A page may stop the run early, or add to the notebook.
        kept = keeping.keep()
        if this_run.channel:
            page.run()
            keeping.keep(kept)
    except ViewcastError as error:
        st.error(literal(error), icon=":material/error:")
    except Exception as error:
        # Streamlit logs what is raised, and an error's message may quote the visitor's file.
        raise RuntimeError(type(error).__name__).with_traceback(error.__traceback__) from None
    finally:
        guest.store.reweigh(beside=guest.notebook)
        release()
        warm_up()


def begin() -> Channel:
    """Every page starts with this."""
    if (channel := getattr(this_run, "channel", None)) is None:
        # On a cold server a deep link runs the page without app.py, until the navigation is declared.
        _navigation()
        st.rerun()
    return channel


def _navigation() -> st.Page:
    st.set_page_config("Viewcast", _ICON, layout="wide")
    groups = {
        group: [
            st.Page(ROOT / "pages" / f"{name}.py", title=title, icon=f":material/{icon}:")
            for name, (title, icon) in pages.items()
        ]
        for group, pages in _PAGES.items()
    }
    # At the top, Streamlit would fold each group into a menu, and hide which pages there are.
    return st.navigation(groups, position="sidebar", expanded=True)

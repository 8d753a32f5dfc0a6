"""The frame around every page: navigation, the channel bar, errors and charts."""

import copy
import gc
import os
import threading
from functools import cache
from importlib import import_module

import streamlit as st

from forecast.charts.theme import Figure
from forecast.dashboard.memory import share_one_heap
from forecast.dashboard.text import literal
from forecast.dashboard.upload import channel_bar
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
_LARGE_LIBRARIES = ("holidays.countries", "scipy.ndimage", "statsmodels.tsa.exponential_smoothing.ets")
_this_run, _preparing = threading.local(), threading.Lock()


def main() -> None:
    st.set_page_config("Viewcast", "📈", layout="wide")
    page = _navigation()
    st.html("<style>.stMainBlockContainer {padding-top: 4.5rem; max-width: 84rem}</style>")
    with _preparing:
        _prepare_process()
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


def draw(figure: Figure, key: str | None = None) -> None:
    # Streamlit edits the specification that it is given, and this one may be kept for the next run.
    spec = {name: dict(part) if name == "datasets" else copy.deepcopy(part) for name, part in figure.items()}
    st.vega_lite_chart(spec=spec, width="stretch", key=key)


def _navigation() -> st.Page:
    pages = [
        st.Page(ROOT / "pages" / f"{name}.py", title=title, icon=f":material/{icon}:")
        for name, (title, icon) in _PAGES.items()
    ]
    return st.navigation(pages, position="top")


@cache
def _prepare_process() -> None:
    share_one_heap()
    import torch

    # A container's CPU quota is invisible to torch, and these networks gain little from more threads.
    torch.set_num_threads(int(os.environ.get("VIEWCAST_THREADS", 1)))
    # Streamlit collects garbage after every run, which would go through all these libraries each time.
    for library in _LARGE_LIBRARIES:
        import_module(library)
    gc.freeze()

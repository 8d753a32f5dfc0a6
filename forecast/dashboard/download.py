"""The one way to offer a download, so that Remove erases it with all else of the visitor's."""

import weakref
from collections.abc import Callable
from typing import Any

import streamlit as st

from forecast.dashboard.hosting.internals import download_eraser
from forecast.dashboard.visitor import visitor


class _Served:
    """Stands for a served file in the visitor's store. When it leaves the store, the file goes too."""

    def __init__(self, data: bytes, name: str, mime: str) -> None:
        self.nbytes = len(data)
        weakref.finalize(self, download_eraser(data, name, mime))


def download(label: str, make: Callable[[], str | bytes], name: str, mime: str, **looks: Any) -> None:
    """A button that calls `make` when it is clicked, outside any run. `looks` go to Streamlit's button."""
    store = visitor().store

    def serve() -> bytes:
        made = make()
        data = made.encode() if isinstance(made, str) else made
        store.put(f"download {name}", _Served(data, name, mime))
        return data

    looks.setdefault("icon", ":material/download:")
    st.download_button(label, serve, name, mime, on_click="ignore", **looks)

"""An uploader that hands its file over, since Streamlit would keep every upload until the visit ends."""

from collections.abc import Callable
from typing import Any, NamedTuple

import streamlit as st

from forecast.dashboard.hosting.internals import release_uploads


class File(NamedTuple):
    id: str
    name: str
    data: bytes


def uploader(name: str, label: str, take: Callable[[File], None], **looks: Any) -> None:
    """Before the page runs, a chosen file goes to `take`, and an empty uploader replaces this one."""
    count = st.session_state.setdefault(f"{name}_count", 0)
    key = f"{name}_{count}"

    def hand_over() -> None:
        if file := st.session_state[key]:
            take(File(file.file_id, file.name, file.getvalue()))
            st.session_state[f"{name}_count"] = count + 1
            release_uploads()
            file.close()

    st.file_uploader(label, key=key, on_change=hand_over, **looks)

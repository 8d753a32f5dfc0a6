"""An uploader that hands its file over, since Streamlit would keep every upload until the visit ends."""

from collections.abc import Callable
from typing import Any, NamedTuple

import streamlit as st

from forecast.dashboard.hosting.internals import release_uploads


class File(NamedTuple):
    id: str
    name: str
    data: bytes


def uploader(name: str, label: str, take: Callable[[Any], object], **looks: Any) -> None:
    """Before the page runs, a chosen `File` goes to `take`, and an empty uploader replaces this one.

    With `accept_multiple_files`, `take` is given a list.
    """
    count = st.session_state.setdefault(f"{name}_count", 0)
    key = f"{name}_{count}"

    def hand_over() -> None:
        if chosen := st.session_state[key]:
            uploads = chosen if isinstance(chosen, list) else [chosen]
            files = [File(file.file_id, file.name, file.getvalue()) for file in uploads]
            take(files if isinstance(chosen, list) else files[0])
            st.session_state[f"{name}_count"] = count + 1
            release_uploads()
            for file in uploads:
                file.close()

    st.file_uploader(label, key=key, on_change=hand_over, **looks)

"""Every use of a library's undocumented parts. `tests/dashboard/test_internals.py` guards each one."""

import threading
from collections.abc import Callable
from typing import Any
from weakref import WeakValueDictionary

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit import delta_generator, runtime
from streamlit.runtime.memory_media_file_storage import _calculate_file_id
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state import SafeSessionState

# Streamlit runs app.py and then the page on one thread, and the next run on another or from the top.
this_run = threading.local()
_call_callbacks = SafeSessionState.on_script_will_rerun
_turns: WeakValueDictionary[int, Any] = WeakValueDictionary()


def keep_uploads_in_memory(most_bytes: int) -> None:
    """Streamlit's web server would pass an upload of over 1 MB through a temporary file."""
    MultiPartParser.spool_max_size = most_bytes


def skip_console_check() -> None:
    """The first element would search every loaded module, to tell whether it was typed at a console."""
    delta_generator._use_warning_has_been_displayed = True


def finish_callbacks() -> None:
    """A visitor's next action would stop the last one's callback halfway, and what they typed be lost."""

    def in_turn(state: SafeSessionState, *arguments: Any, **keywords: Any) -> None:
        heed, turn = state._yield_callback, _turns.setdefault(id(state._state), threading.Lock())
        with turn:
            heed()
            vars(state)["_yield_callback"] = lambda: None
            try:
                _call_callbacks(state, *arguments, **keywords)
            finally:
                vars(state)["_yield_callback"] = heed

    SafeSessionState.on_script_will_rerun = in_turn  # type: ignore[method-assign, assignment]


def server_started() -> bool:
    return runtime.exists()


def in_a_run() -> bool:
    """False while a download is being made."""
    return get_script_run_ctx(suppress_warning=True) is not None


def release_uploads() -> None:
    """Streamlit would hold each of this visitor's uploads until the visit ends."""
    if run := get_script_run_ctx():
        run.uploaded_file_mgr.remove_session_files(run.session_id)


def download_eraser(data: bytes, name: str, mime: str) -> Callable[[], None]:
    """A function that stops this download from being served, which would go on for two more runs."""
    storage, file_id = runtime.get_instance().media_file_mgr._storage, _calculate_file_id(data, mime, name)
    return lambda: storage.delete_file(file_id)


def heed_visitor() -> None:
    """Raises if the visitor has changed something or left, as any use of the session state does."""
    st.session_state.get("visitor")

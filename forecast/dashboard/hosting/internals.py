"""Every use of a library's undocumented parts. `tests/dashboard/test_internals.py` guards each one."""

import threading
from collections.abc import Callable

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit import delta_generator, runtime
from streamlit.runtime.memory_media_file_storage import _calculate_file_id
from streamlit.runtime.scriptrunner import get_script_run_ctx

# Streamlit runs app.py and then the page on one thread, and the next run on another or from the top.
this_run = threading.local()


def keep_uploads_in_memory(most_bytes: int) -> None:
    """Streamlit's web server would pass an upload of over 1 MB through a temporary file."""
    MultiPartParser.spool_max_size = most_bytes


def skip_console_check() -> None:
    """The first element would search every loaded module, to tell whether it was typed at a console."""
    delta_generator._use_warning_has_been_displayed = True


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

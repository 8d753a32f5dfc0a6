"""The queue that all visitors' heavy work goes through, and the size of job that the host accepts."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import streamlit as st

from forecast.dashboard.memory import release
from forecast.errors import SettingsError
from forecast.intake.limits import MB, Limits

_POLL_SECONDS = 0.05


def _setting(name: str, shared: int, private: int) -> int:
    """The owner's value, or a default that is generous when only this computer can connect."""
    local = st.get_option("server.address") in ("localhost", "127.0.0.1", "::1")
    local = local and not os.environ.get("VIEWCAST_SHARED")
    return int(os.environ.get(f"VIEWCAST_{name}", private if local else shared))


def file_limits() -> Limits:
    megabytes = st.get_option("server.maxUploadSize")
    cells = min(200_000 * megabytes, Limits.cells)
    return Limits(bytes=megabytes * 2**20, unzipped=2 * megabytes * MB, cells=cells)


def admit(seconds: float, memory: int = 0) -> None:
    """Refuse a job that would take about `seconds` on one core, or `memory` bytes, if that is too much."""
    for need, name, unit, limit in (
        (seconds, "MAX_SECONDS", "seconds", _setting("MAX_SECONDS", 120, 3600)),
        (memory / MB, "MAX_MB", "MB", _setting("MAX_MB", 80, 4000)),
    ):
        if need > limit:
            raise SettingsError(
                f"This job would need about {need:,.0f} {unit}, and this server allows {limit:,}. Choose a "
                f"smaller network or fewer epochs or runs. The app's owner can raise VIEWCAST_{name}."
            )


class Queue:
    """First come, first served, with at most `places` jobs running."""

    def __init__(self, places: int) -> None:
        self._places = places
        self._tickets: list[object] = []
        self._changed = threading.Condition()

    @contextmanager
    def turn(self, waiting: Callable[[int], None]) -> Iterator[None]:
        """`waiting` is called with the number of jobs ahead until the turn comes; raising in it gives up."""
        ticket = object()
        with self._changed:
            self._tickets.append(ticket)
        try:
            while ahead := self._wait(ticket):
                waiting(ahead)
            yield
        finally:
            with self._changed:
                self._tickets.remove(ticket)
                self._changed.notify_all()

    def _wait(self, ticket: object) -> int:
        with self._changed:
            if self._changed.wait_for(lambda: self._tickets.index(ticket) < self._places, _POLL_SECONDS):
                return 0
            return self._tickets.index(ticket)


# Reading and forecasting take a moment, so they do not wait behind training.
_QUICK, _LONG = Queue(1), Queue(_setting("JOBS", 2, 2))
_thread = threading.local()


def pulse(*_: object) -> None:
    """Stop here if the visitor has changed something or left. Long work calls this often."""
    # Streamlit raises its stop or rerun request on any use of the session state.
    st.session_state.get("visitor")


@contextmanager
def job(quick: bool = False) -> Iterator[None]:
    """Wait for a turn, telling the visitor. A job inside another shares its turn."""
    if getattr(_thread, "working", False):
        yield
        return
    shown = 0

    def waiting(ahead: int) -> None:
        nonlocal shown
        pulse()
        if ahead != shown:
            shown = ahead
            notice.info(f"You are in the queue, with {ahead} ahead of you.", icon=":material/hourglass:")

    notice = st.session_state.get("queue_notice") or st.empty()
    with (_QUICK if quick else _LONG).turn(waiting):
        if shown:
            notice.empty()
        _thread.working = True
        try:
            yield
        finally:
            _thread.working = False
            release()

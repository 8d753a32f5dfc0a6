"""The queues that all visitors' heavy work goes through."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import cache
from typing import Any

import streamlit as st

from forecast.dashboard.hosting.internals import heed_visitor, in_a_run
from forecast.dashboard.hosting.limits import job_bytes, limit
from forecast.dashboard.hosting.memory import release
from forecast.stopping import watched

_POLL_SECONDS = 0.05
REDRAW_SECONDS = 0.3
# A job that ends sooner than this is shown once, finished.
QUIET_SECONDS = 0.5


@dataclass(eq=False)
class _Ticket:
    memory: int


class Queue:
    """First come, first served. At most `places` jobs run, and several only if they fit in `memory`."""

    def __init__(self, places: int, memory: int = 0) -> None:
        self._places, self._memory = places, memory
        self._tickets: list[_Ticket] = []
        self._changed = threading.Condition()

    @contextmanager
    def turn(self, waiting: Callable[[int], None], memory: int = 0) -> Iterator[None]:
        """`waiting` is called with the number of jobs ahead until the turn comes; raising in it gives up."""
        ticket = _Ticket(memory)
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

    def _wait(self, ticket: _Ticket) -> int:
        with self._changed:
            if self._changed.wait_for(lambda: self._has_room(ticket), _POLL_SECONDS):
                return 0
            return self._tickets.index(ticket)

    def _has_room(self, ticket: _Ticket) -> bool:
        ahead = self._tickets.index(ticket)
        together = sum(each.memory for each in self._tickets[: ahead + 1])
        return not ahead or (ahead < self._places and together <= self._memory)


_QUICK, _LONG = Queue(1), Queue(limit("JOBS"), job_bytes())


@contextmanager
def job(memory: int | None = None, doing: str = "") -> Iterator[None]:
    """Wait for a turn, telling the visitor, and stop the work if they change something or leave.

    A long job states its `memory` in bytes. One that is small and takes a moment states none, and
    does not wait behind the long ones. The queue's notice, and then a spinner that says `doing`,
    stand in the current container, so call this where the result will be.
    """
    shown, notice, attended = 0, cache(st.empty), in_a_run()
    heed = heed_visitor if attended else lambda: None

    def waiting(ahead: int) -> None:
        nonlocal shown
        heed()
        if attended and ahead != shown:
            shown = ahead
            notice().info(f"You are in the queue, with {ahead} ahead of you.", icon=":material/hourglass:")

    turn = _QUICK.turn(waiting) if memory is None else _LONG.turn(waiting, memory)
    with turn, watched(every(_POLL_SECONDS, 0, heed)):
        if shown:
            notice().empty()
        try:
            with st.spinner(doing) if doing else nullcontext():
                yield
        finally:
            release()


def throttled(show: Callable[..., object]) -> Callable[..., None]:
    """A progress callback that calls `show` a few times a second."""
    return every(REDRAW_SECONDS, QUIET_SECONDS, show)


def every(seconds: float, first: float, act: Callable[..., object]) -> Callable[..., None]:
    """A callback that passes a call on to `act` after `first` seconds, and then at most every `seconds`."""
    due = time.monotonic() + first

    def now_and_then(*arguments: Any) -> None:
        nonlocal due
        if time.monotonic() >= due:
            act(*arguments)
            due = time.monotonic() + seconds

    return now_and_then

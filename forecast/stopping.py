"""A way for a host to stop long work, wherever in the package it has got to."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_check: ContextVar[Callable[[], object]] = ContextVar("check", default=lambda: None)


@contextmanager
def watched(check: Callable[[], object]) -> Iterator[None]:
    """Within this, the thread's work calls `check` often, and `check` stops it by raising."""
    token = _check.set(check)
    try:
        yield
    finally:
        _check.reset(token)


def pulse() -> None:
    """Long work calls this between its steps."""
    _check.get()()

"""What the server's process does once, before its first page."""

import threading
from functools import cache
from importlib import import_module

from forecast.dashboard.hosting.internals import keep_uploads_in_memory
from forecast.dashboard.hosting.limits import file_limits, limit
from forecast.dashboard.hosting.memory import share_one_heap
from forecast.importing import lasting_imports

_LARGE_LIBRARIES = ("holidays.countries", "scipy.ndimage", "statsmodels.tsa.exponential_smoothing.ets")
_preparing = threading.Lock()


def prepare() -> None:
    with _preparing:
        _prepare()


@cache
def _prepare() -> None:
    share_one_heap()
    keep_uploads_in_memory(2 * file_limits().bytes)
    with lasting_imports():
        # A container's CPU quota is invisible to torch, and these networks gain little from more threads.
        import_module("torch").set_num_threads(limit("THREADS"))
        for library in _LARGE_LIBRARIES:
            import_module(library)

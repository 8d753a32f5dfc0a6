"""Starting the server, and loading libraries while nobody waits for them."""

import runpy
import sys
import threading
import time
from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module

from threadpoolctl import threadpool_limits

from forecast.dashboard import THREADS
from forecast.dashboard.hosting import internals
from forecast.dashboard.hosting.limits import file_limits
from forecast.dashboard.hosting.memory import share_one_heap
from forecast.importing import lasting_imports
from forecast.resources import APP

_FOR_THE_FIRST_PAGE = ("forecast.dashboard.page", "forecast.dashboard.forecasting.chart")
_FOR_TRAINING = ("torch", "scipy.special", "forecast.dashboard.training.panels")
# The browser draws the first page in this time.
_PAUSE_SECONDS = 1.5
_once = threading.Lock()


def launch(arguments: Sequence[str]) -> None:
    """As `streamlit run app.py` with these arguments, but with the first page ready sooner."""
    share_one_heap()
    _in_background(_load_first_page)
    sys.argv = ["streamlit", "run", str(APP), *arguments]
    runpy.run_module("streamlit", run_name="__main__")


def prepare() -> None:
    """What the process needs before any page runs."""
    with _once:
        _prepare()


def warm_up() -> None:
    """After the first page, load what the others need."""
    with _once:
        _warm_up()


@cache
def _prepare() -> None:
    share_one_heap()
    internals.skip_console_check()
    internals.finish_callbacks()
    internals.keep_uploads_in_memory(2 * file_limits().bytes)
    # On a cold server, a deep link runs a page's own imports before this package's first line.
    arrow = import_module("pyarrow")
    arrow.set_memory_pool(arrow.system_memory_pool())
    threadpool_limits(THREADS, "blas")
    if "torch" in sys.modules:
        import_module("torch").set_num_threads(THREADS)


@cache
def _warm_up() -> None:
    _in_background(_load_training)


def _load_first_page() -> None:
    # The server comes first, so that the browser loads Streamlit's scripts in the meantime.
    while not internals.server_started():
        time.sleep(0.02)
    with _once:
        _load(_FOR_THE_FIRST_PAGE)
        _prepare()
        import_module("forecast.dashboard.upload").sample()


def _load_training() -> None:
    time.sleep(_PAUSE_SECONDS)
    _load(_FOR_TRAINING)


def _load(modules: Sequence[str]) -> None:
    with lasting_imports():
        for module in modules:
            import_module(module)


def _in_background(work: Callable[[], None]) -> None:
    threading.Thread(target=work, daemon=True).start()

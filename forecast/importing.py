"""Import large libraries without the garbage collector going through them."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def lasting_imports() -> Iterator[None]:
    """What is made in here stays until exit. Collections would only slow the import, and all after."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()

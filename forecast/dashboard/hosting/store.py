"""What is kept between a visitor's runs. Each has a store of their own, and all share one allowance."""

import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple, TypeVar
from weakref import WeakSet

import pandas as pd

from forecast.dashboard.hosting.limits import file_limits, limit
from forecast.intake.limits import MB

T = TypeVar("T")
_PRECIOUS = 10_000


class _Item(NamedTuple):
    key: Hashable
    value: Any
    size: int
    used: float
    precious: bool = False

    def burden(self, now: float) -> float:
        return self.size * (1 + now - self.used) / (_PRECIOUS if self.precious else 1)


class Store:
    """Each slot holds its latest value. Any of them may be gone later, having expired or made room."""

    def __init__(self) -> None:
        self._items: dict[str, _Item] = {}
        self._weighed, self._beside = time.monotonic(), _Item(None, None, 0, 0)
        with _lock:
            _stores.add(self)

    def get(self, slot: str, key: Hashable = None) -> Any:
        """The value that was put under `key`, or None."""
        with _lock:
            item = self._items.pop(slot, None)
            if item is None or item.key != key:
                return None
            self._items[slot] = item._replace(used=time.monotonic())
            return item.value

    def put(self, slot: str, value: T, key: Hashable = None, precious: bool = False) -> T:
        """A `precious` value cannot be computed again, so others make room long before it does."""
        size = weigh((key, value))
        with _lock:
            self._items[slot] = _Item(key, value, size, time.monotonic(), precious)
        tidy()
        return value

    def remember(self, slot: str, key: Hashable, compute: Callable[[], T]) -> T:
        """The value for `key`, computed if need be."""
        kept = self.get(slot, key)
        return self.put(slot, compute(), key) if kept is None else kept

    def reweigh(self, beside: Any = None) -> None:
        """Weigh again what was used since the last time, as a list or a cache may have grown in place.

        `beside` is a frozen value that is kept elsewhere. It takes its share, but is never dropped.
        """
        with _lock:
            used = {slot: item for slot, item in self._items.items() if item.used >= self._weighed}
        sizes = {slot: weigh((item.key, item.value)) for slot, item in used.items()}
        self._weighed = time.monotonic()
        if beside is not self._beside.value:
            self._beside = _Item(None, beside, weigh(beside), 0)
        with _lock:
            for slot, size in sizes.items():
                if (item := self._items.get(slot)) and item.value is used[slot].value:
                    self._items[slot] = item._replace(size=size)
        tidy()

    def clear(self, keep: tuple[str, ...] = ()) -> None:
        """Drop all but the slots whose names start with one of `keep`."""
        with _lock:
            self._items = {slot: item for slot, item in self._items.items() if slot.startswith(keep)}


# The set is weak, so a store goes when its visitor's session does.
_stores: WeakSet[Store] = WeakSet()
_lock = threading.Lock()


def tidy() -> None:
    """Drop what has expired, and then the largest and longest unused until the rest fits the allowance."""
    room, lifetime = max(limit("KEEP_MB") * MB, 2 * file_limits().bytes), 60 * limit("KEEP_MINUTES")
    with _lock:
        now, room = time.monotonic(), room - sum(store._beside.size for store in _stores)
        everything = [(store, slot, item) for store in _stores for slot, item in store._items.items()]
        for store, slot, item in sorted(everything, key=lambda each: each[2].burden(now)):
            if item.size <= room and now - item.used < lifetime:
                room -= item.size
            else:
                del store._items[slot]


def weigh(value: Any, seen: set[int] | None = None) -> int:
    """About the bytes that `value` keeps alive."""
    seen = set() if seen is None else seen
    if id(value) in seen:
        return 0
    seen.add(id(value))
    if isinstance(value, pd.DataFrame | pd.Series):
        texts = pd.DataFrame(value).select_dtypes(["object", "string"])
        return 8 * (value.size + len(value)) + (int(texts.memory_usage(deep=True).sum()) if texts.size else 0)
    if hasattr(value, "nbytes"):
        return value.nbytes
    if isinstance(value, dict | list | tuple | set | deque):
        parts = value.values() if isinstance(value, dict) else value
    else:
        parts = (
            getattr(value, "__dict__", {}).values() if type(value).__module__.startswith("forecast.") else ()
        )
    return sys.getsizeof(value) + sum(weigh(part, seen) for part in list(parts))

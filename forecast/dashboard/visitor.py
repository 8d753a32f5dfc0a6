"""What is kept for one visitor. It lives in their session alone, and goes when they do."""

import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from datetime import date
from typing import TYPE_CHECKING, Any, TypeVar

import pandas as pd
import streamlit as st

from forecast.intake import Reading

if TYPE_CHECKING:
    from forecast.learning.model import Model

T = TypeVar("T")
_KEPT_RESULTS = 40
_KEPT_SECONDS = 3600


@dataclass(frozen=True)
class Channel:
    """The series on show. `key` changes whenever anything that a model is given does."""

    key: Hashable
    name: str
    reading: Reading
    is_sample: bool
    country: str | None = None
    events: tuple[date, ...] = ()

    @property
    def views(self) -> pd.Series:
        return self.reading.views

    @property
    def label(self) -> str:
        return self.reading.label


@dataclass
class Visitor:
    upload_id: str | None = None
    corrections: dict[str, Any] = field(default_factory=dict)
    model: "Model | None" = None
    _results: dict[str, tuple[Hashable, float, Any]] = field(default_factory=dict)

    def remember(self, slot: str, key: Hashable, compute: Callable[[], T]) -> T:
        """The result for `key`, computed if need be. Each `slot` keeps only its latest result."""
        now = time.monotonic()
        fresh = [(name, kept) for name, kept in self._results.items() if now - kept[1] < _KEPT_SECONDS]
        self._results = dict(fresh[-_KEPT_RESULTS:])
        kept = self._results.pop(slot, None)
        if kept is None or kept[0] != key:
            del kept, fresh
            result = compute()
        else:
            result = kept[2]
        self._results[slot] = (key, now, result)
        return result

    def forget(self) -> None:
        self._results = {}
        self.corrections, self.model = {}, None


def visitor() -> Visitor:
    return st.session_state.setdefault("visitor", Visitor())

"""What is kept for one visitor. It lives in their session alone, and goes when they do."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import pandas as pd
import streamlit as st

from forecast.covariates import Covariates
from forecast.dashboard.hosting.store import Store
from forecast.intake import Reading

if TYPE_CHECKING:
    from forecast.learning.model import Model

T = TypeVar("T")


@dataclass(frozen=True)
class Channel:
    """The series on show. `key` changes whenever anything that a model is given does."""

    key: Hashable
    reading: Reading
    is_sample: bool
    covariates: Covariates

    @property
    def views(self) -> pd.Series:
        return self.reading.views

    @property
    def label(self) -> str:
        return self.reading.label


class Upload(NamedTuple):
    """The visitor's file. Its bytes are in their store."""

    id: str
    name: str
    size: int


@dataclass
class Visitor:
    upload: Upload | None = None
    corrections: dict[str, Any] = field(default_factory=dict)
    store: Store = field(default_factory=Store)

    @property
    def model(self) -> "Model | None":
        """The latest model from the Train page."""
        return self.store.get("model")


def visitor() -> Visitor:
    if "visitor" not in st.session_state:
        st.session_state["visitor"] = Visitor()
    return st.session_state["visitor"]


def remember(slot: str, key: Hashable, compute: Callable[[], T]) -> T:
    return visitor().store.remember(slot, key, compute)

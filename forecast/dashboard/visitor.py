"""What is kept for one visitor. It lives in their session alone, and goes when they do."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar
from uuid import uuid4

import pandas as pd
import streamlit as st

from forecast.channel.notebook import Notebook
from forecast.covariates import Covariates
from forecast.dashboard.hosting.store import Store
from forecast.intake import Reading
from forecast.resources import SAMPLE_COUNTRY

if TYPE_CHECKING:
    from forecast.learning.model import Model

T = TypeVar("T")


@dataclass(frozen=True)
class Channel:
    """The series on show. `file_key` changes whenever the reading does."""

    file_key: Hashable
    reading: Reading
    is_sample: bool
    covariates: Covariates

    @property
    def key(self) -> Hashable:
        """Changes whenever anything that a model is given does."""
        return self.file_key, self.covariates

    @property
    def views(self) -> pd.Series:
        return self.reading.views

    @property
    def label(self) -> str:
        return self.reading.label


@dataclass
class Browser:
    """What the visitor's browser is to keep. It acts when one of the counts, or the `visit`, changes."""

    keeps: bool = False
    visit: str = field(default_factory=lambda: uuid4().hex)
    claims: int = 0
    erasures: int = 0
    restoring: str = ""

    def keep(self, chosen: bool) -> None:
        self.keeps = chosen
        self.claims, self.erasures = self.claims + chosen, self.erasures + (not chosen)


@dataclass
class Visitor:
    """Their files are in the `store`. `uploaded` has the ids of those, which outlast them there.

    `pending` has the corrections that are not in use yet, or cannot be used: each export's by its id, and
    under "" those of the whole history. `notice` is shown until the next upload.
    """

    uploaded: set[str] = field(default_factory=set)
    pending: dict[str, dict[str, Any]] = field(default_factory=dict)
    covariates: Covariates = field(default_factory=lambda: Covariates(SAMPLE_COUNTRY))
    typed_events: str = ""
    notebook: Notebook = field(default_factory=Notebook)
    notice: str = ""
    browser: Browser = field(default_factory=Browser)
    store: Store = field(default_factory=Store)

    @property
    def model(self) -> "Model | None":
        """The model that the visitor loaded, or else the one trained on this file."""
        return self.store.get("loaded model") or self.store.get("model")

    def correct(self, export_id: str, option: str, value: object) -> None:
        self.pending.setdefault(export_id, {})[option] = value

    def show_group(self, name: str | None) -> None:
        """Make this group the series on show, or with None the whole channel."""
        self.correct("", "group", name)

    def use_special_days(self, covariates: Covariates) -> None:
        """Put this country and these events in place of the visitor's."""
        self.covariates, self.typed_events = Covariates(covariates.country, covariates.events), ""


def visitor() -> Visitor:
    if "visitor" not in st.session_state:
        st.session_state["visitor"] = Visitor()
    return st.session_state["visitor"]


def remember(slot: str, key: Hashable, compute: Callable[[], T]) -> T:
    return visitor().store.remember(slot, key, compute)


def showing(
    key: str, value: object, change: Callable[[Any], object], in_popover: bool = False
) -> dict[str, Any]:
    """A widget's arguments, such that it shows `value`, and `change` is given what the visitor enters."""
    state, name = st.session_state, key
    if in_popover:
        # A closed popover never hears of a new value, and would send the old one back. It needs a new widget.
        key = state.setdefault(f"{name}_key", name)
        if state.get(key, value) != value:
            key = state[f"{name}_key"] = f"{name}_{uuid4().hex}"
    if key not in state or state[key] != value:
        state[key] = value
    return {"key": key, "on_change": lambda: change(state[key])}

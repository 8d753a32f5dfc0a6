"""The lessons' widgets. Each keeps its value when the visitor goes elsewhere."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from forecast.lessons.findings import number

T = TypeVar("T")
_KEPT: dict[str, Any] = {"persist_state": "session"}


@dataclass(frozen=True)
class Controls:
    """`name` keeps one lesson's widgets apart from another's."""

    name: str

    def slider(
        self, label: str, options: Iterable[T], value: T, help: str, text: Callable[[Any], str] = number
    ) -> T:
        chosen: Any = st.select_slider(
            label, list(options), value, text, self._key(label), help, width=520, **_KEPT
        )
        return chosen

    def between(self, label: str, low: float, high: float, step: float, value: float, help: str) -> float:
        options = np.arange(round(low / step), round(high / step) + 1) * step
        return self.slider(label, (options.round(6) + 0.0).tolist(), float(value), help)

    def choice(
        self, label: str, options: Iterable[T], default: T | None, help: str, text: Callable[[Any], str] = str
    ) -> T:
        """Without a default it gives None until one is chosen."""
        chosen: Any = self._pills(label, options, default, help, text, required=True)
        return chosen

    def several(
        self, label: str, options: Iterable[T], default: list[T], help: str, text: Callable[[Any], str] = str
    ) -> tuple[T, ...]:
        options = list(options)
        chosen = self._pills(label, options, default, help, text, selection_mode="multi")
        return tuple(option for option in options if option in chosen)

    def menu(self, label: str, options: Iterable[T], help: str, text: Callable[[Any], str]) -> T:
        return st.selectbox(label, list(options), 0, text, self._key(label), help, width=420, **_KEPT)

    def columns(self) -> list[DeltaGenerator]:
        """Places for two widgets, side by side."""
        return list(st.columns(2, gap="small"))

    def _pills(self, label: str, options: Any, default: Any, help: str, text: Any, **more: Any) -> Any:
        key = self._key(label)
        return st.pills(
            label,
            list(options),
            default=default,
            format_func=text,
            key=key,
            help=help,
            wrap=True,
            **_KEPT | more,
        )

    def _key(self, label: str) -> str:
        return f"{self.name}: {label}"

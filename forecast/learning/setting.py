"""One setting: its range, its words, and its form as text in a URL, a flag or a model file."""

from dataclasses import dataclass
from datetime import date
from numbers import Integral, Real
from typing import Any

import numpy as np

from forecast.errors import SettingsError

_SWITCH = {
    "on": True,
    "true": True,
    "yes": True,
    "1": True,
    "off": False,
    "false": False,
    "no": False,
    "0": False,
}


@dataclass(frozen=True)
class Setting:
    """`kind` is int, float, bool, str or date. Where None is allowed, `blank` is the word for it.

    `steps` are values worth trying, which a slider or a sweep offers. Any value in range is valid.
    """

    name: str
    label: str
    help: str
    default: Any
    kind: type
    low: float = 0
    high: float = 0
    choices: tuple[str, ...] = ()
    blank: str | None = None
    steps: tuple[Any, ...] = ()

    @property
    def allowed(self) -> str:
        """The valid values, in words."""
        words = {
            int: f"a whole number from {self.low:,.0f} to {self.high:,.0f}",
            float: f"a number from {self.low:g} to {self.high:g}",
            bool: "on or off",
            str: "one of " + ", ".join(self.choices),
            date: "a date such as 2024-12-31",
        }[self.kind]
        return f"{words}, or {self.blank}" if self.blank else words

    def check(self, value: Any) -> Any:
        """`value` as a plain Python object of the setting's kind, or a SettingsError."""
        if value is None and self.blank:
            return None
        if self.kind is date and isinstance(value, date | str | np.datetime64):
            try:
                return date.fromisoformat(str(value)[:10])
            except ValueError:
                raise self._refusal(value) from None
        if isinstance(value, bool | np.bool_):
            fits = self.kind is bool
        elif self.kind in (int, float):
            numeric: Any = Integral if self.kind is int else Real
            fits = isinstance(value, numeric) and self.low <= value <= self.high
        else:
            fits = isinstance(value, str) and value in self.choices
        if not fits:
            raise self._refusal(value)
        return self.kind(value)

    def parse(self, text: str) -> Any:
        word = text.strip().lower()
        if self.blank and word in (self.blank, "none"):
            return None
        try:
            value = _SWITCH[word] if self.kind is bool else word if self.kind is date else self.kind(word)
        except (KeyError, ValueError):
            raise self._refusal(text) from None
        return self.check(value)

    def show(self, value: Any) -> str:
        """The text that `parse` reads back as `value`."""
        if value is None:
            return str(self.blank)
        if self.kind is bool:
            return "on" if value else "off"
        return str(value).removesuffix(".0")

    def _refusal(self, value: Any) -> SettingsError:
        return SettingsError(f"{self.name} must be {self.allowed}, not {repr(value)[:40]}.")

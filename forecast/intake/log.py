"""What one reading assumed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from forecast.errors import InputError
from forecast.intake.options import Corrections
from forecast.phrases import listed, quoted


@dataclass
class Log:
    """The notes, and for each correction the values on offer and the one in use."""

    wanted: Corrections
    notes: list[str] = field(default_factory=list)
    choices: dict[str, tuple[str, ...]] = field(default_factory=dict)
    chosen: dict[str, str] = field(default_factory=dict)

    def choose(
        self, option: str, choices: Sequence[str], default: str | None, meant: str | None = None
    ) -> Any:
        """The user's value for `option`, or the choice that they `meant` by it, or else `default`."""
        value = meant or getattr(self.wanted, option)
        if value is not None and value not in choices:
            raise InputError(
                f"This file has no {option.replace('_', ' ')} {quoted(value)}. It offers: {listed(choices)}.",
                option,
                choices,
            )
        self.choices[option] = tuple(choices)
        if (value := default if value is None else value) is not None:
            self.chosen[option] = value
        return value

    def offer(self, option: str, more: Iterable[str]) -> None:
        self.choices[option] = tuple(dict.fromkeys([*self.choices.get(option, ()), *more]))

    def copy(self, wanted: Corrections | None = None) -> "Log":
        return Log(wanted or self.wanted, list(self.notes), dict(self.choices), dict(self.chosen))

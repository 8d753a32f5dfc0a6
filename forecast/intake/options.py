"""What the user can correct in a reading. The API, the command and the Data page all take these."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from forecast.errors import InputError

ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
COUNTS = ("daily", "running")


def _option(label: str, help: str, kind: type = str) -> Any:
    return field(default=None, metadata={"label": label, "help": help, "kind": kind})


@dataclass(frozen=True)
class Corrections:
    table: str | None = _option("Table", "Which table to read, where the file holds several.")
    date_column: str | None = _option("Date column", "The column that says which day a row is about.")
    metric: str | None = _option("Metric or series", "The column that holds the numbers to forecast.")
    group: str | None = _option("Group", "One video, country or channel, in place of the sum of all.")
    date_order: str | None = _option("Date order", "dmy reads 01/02 as 1 February, and mdy as 2 January.")
    counts: str | None = _option("Counts", "Whether the numbers are daily, or a running total.")
    year: int | None = _option("Year", "The year of the last day, for dates written without one.", int)
    start: date | str | None = _option("First day", "Leave out the days before this one (YYYY-MM-DD).")
    end: date | str | None = _option("Last day", "Leave out the days after this one (YYYY-MM-DD).")


@dataclass
class Log:
    """What one reading assumed: its notes, and for each correction the values on offer and in use."""

    wanted: Corrections
    notes: list[str] = field(default_factory=list)
    choices: dict[str, tuple[str, ...]] = field(default_factory=dict)
    chosen: dict[str, str] = field(default_factory=dict)

    def choose(self, option: str, choices: Sequence[str], default: str | None) -> Any:
        """The user's value for `option` if there is one, or else `default`."""
        value = getattr(self.wanted, option)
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

    def copy(self) -> "Log":
        return Log(self.wanted, list(self.notes), dict(self.choices), dict(self.chosen))


def quoted(text: object) -> str:
    shown = str(text)
    return f"“{shown[:59]}…”" if len(shown) > 60 else f"“{shown}”"


def listed(names: Sequence[str], most: int = 5) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return (", ".join(map(quoted, names[:most])) or "none") + more


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def distinct(names: Sequence[str]) -> list[str]:
    """The names, with a number after each repeat."""
    seen: dict[str, int] = {}
    result = []
    for name in names:
        seen[name] = seen.get(name, 0) + 1
        result.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return result

"""What the user can correct in a reading, and the log of what was chosen and assumed."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from datetime import date
from typing import Any

from forecast.errors import InputError, SettingsError
from forecast.phrases import listed, quoted

ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
COUNTS = {"daily": "Daily", "running": "A running total"}
KINDS = {
    "count": "A count, such as views",
    "net": "A net change, which may be negative",
    "level": "A level, such as followers",
    "rate": "A rate or an average",
}
GAPS = {"missing": "Unknown", "zero": "Zero"}
LAST_DAYS = {"drop": "Not counted yet", "keep": "Real, so keep them"}
DECIMALS = {"point": "Point, as in 1,234.5", "comma": "Comma, as in 1.234,5"}
SUFFIXES = {"thousand": "B is a thousand", "billion": "B is a billion"}
CODE_PAGES = {
    "cp1252": "Western European", "cp1250": "Central European", "cp1251": "Cyrillic", "cp1253": "Greek",
    "cp1254": "Turkish", "cp1255": "Hebrew", "cp1256": "Arabic", "cp1257": "Baltic", "cp1258": "Vietnamese",
    "cp874": "Thai", "cp932": "Japanese", "cp949": "Korean", "gb18030": "Simplified Chinese",
    "big5hkscs": "Traditional Chinese",
}  # fmt: skip
ALL_GROUPS = "(all, summed)"


def _option(label: str, help: str, names: dict[str, str] | None = None, kind: type = str) -> Any:
    return field(default=None, metadata={"label": label, "help": help, "kind": kind, "names": names or {}})


@dataclass(frozen=True)
class Corrections:
    """The API, the command and the Data page all take these.

    A field's metadata has its `label`, its `help`, the `kind` that parses it from text, and `names`:
    the words for each value, where the values are fixed.
    """

    table: str | None = _option("Table", "Which table to read, where the file holds several.")
    date_column: str | None = _option("Date column", "The column that says which day a row is about.")
    metric: str | None = _option("Metric or series", "The column that holds the numbers to forecast.")
    group: str | None = _option("Group", "One video, country or channel, in place of the sum of all.")
    kind: str | None = _option("Kind", "Whether the numbers are a count, net, level or rate.", KINDS)
    counts: str | None = _option("Counts", "Whether the numbers are daily, or a running total.", COUNTS)
    gaps: str | None = _option("Gaps", "Whether a day with no row or no number is missing, or zero.", GAPS)
    last_days: str | None = _option(
        "Low last days", "Whether to drop or keep last days that seem not to be counted yet.", LAST_DAYS
    )
    date_order: str | None = _option(
        "Date order", "dmy reads 01/02 as 1 February, and mdy as 2 January.", ORDERS
    )
    decimal: str | None = _option(
        "Decimal mark", "7.024 is about 7 with point, and 7024 with comma.", DECIMALS
    )
    suffix: str | None = _option("Suffix B", "Whether the B of 2,3 B is a thousand or a billion.", SUFFIXES)
    encoding: str | None = _option(
        "Encoding", "The code page of a file that is not Unicode, such as cp1252.", CODE_PAGES
    )
    year: int | None = _option("Year", "The year of the last day, for dates written without one.", kind=int)
    start: date | str | None = _option("First day", "Leave out the days before this one (YYYY-MM-DD).")  # noqa: RUF009
    end: date | str | None = _option("Last day", "Leave out the days after this one (YYYY-MM-DD).")  # noqa: RUF009

    @classmethod
    def of(cls, given: dict[str, Any]) -> "Corrections":
        """From the user's keywords, each checked as far as can be done without a file."""
        about, values = {each.name: each.metadata for each in fields(cls)}, {}
        for name, value in given.items():
            if name not in about:
                raise SettingsError(
                    f"There is no correction {quoted(name)}. Pass any of: {', '.join(about)}."
                )
            if value is None:
                continue
            try:
                values[name] = about[name]["kind"](value)
            except (TypeError, ValueError) as error:
                raise InputError(f"The {name} must be a whole number.", name) from error
            names = list(about[name]["names"])
            if names and name != "encoding" and values[name] not in names:
                raise InputError(f"{about[name]['label']} must be one of {listed(names)}.", name, names)
        return cls(**values)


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


def choice_name(option: str, value: str) -> str:
    """A value of a correction, as a control shows it."""
    return (
        next(each for each in fields(Corrections) if each.name == option).metadata["names"].get(value, value)
    )


def distinct(names: Iterable[str]) -> list[str]:
    """The names, with a number after each repeat."""
    uses: Counter[str] = Counter()
    taken: dict[str, None] = {}
    for name in names:
        free = name
        while free in taken:
            uses[name] += 1
            free = f"{name} ({uses[name] + 1})"
        taken[free] = None
    return list(taken)

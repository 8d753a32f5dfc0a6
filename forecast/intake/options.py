"""What the user can correct in a reading, and the names that they choose by."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from typing import Any

ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
COUNTS = ("daily", "running")


def _option(label: str, help: str, kind: type = str) -> Any:
    return field(default=None, metadata={"label": label, "help": help, "kind": kind})


@dataclass(frozen=True)
class Corrections:
    """The API, the command and the Data page all take these."""

    table: str | None = _option("Table", "Which table to read, where the file holds several.")
    date_column: str | None = _option("Date column", "The column that says which day a row is about.")
    metric: str | None = _option("Metric or series", "The column that holds the numbers to forecast.")
    group: str | None = _option("Group", "One video, country or channel, in place of the sum of all.")
    date_order: str | None = _option("Date order", "dmy reads 01/02 as 1 February, and mdy as 2 January.")
    counts: str | None = _option("Counts", "Whether the numbers are daily, or a running total.")
    year: int | None = _option("Year", "The year of the last day, for dates written without one.", int)
    start: date | str | None = _option("First day", "Leave out the days before this one (YYYY-MM-DD).")  # noqa: RUF009
    end: date | str | None = _option("Last day", "Leave out the days after this one (YYYY-MM-DD).")  # noqa: RUF009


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

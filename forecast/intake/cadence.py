"""Whether a table's rows are a daily series at all."""

import numpy as np
import pandas as pd

from forecast.errors import InputError
from forecast.intake import words
from forecast.intake.dates import steps
from forecast.intake.days import consecutive
from forecast.intake.log import Log
from forecast.intake.tables import Table
from forecast.phrases import quoted

EXPORT = "In YouTube Studio, export Analytics in Advanced mode by day, and upload the zip or its Totals file."
_PERIODS = ((6, 8, "week"), (28, 31, "month"), (89, 92, "quarter"), (365, 366, "year"))


def check_daily(table: Table, days: np.ndarray, log: Log) -> None:
    between = steps(days)
    names = _naming_columns(table, len(between) + 1)
    in_a_run = len(between) + 1 == len(days) and consecutive(np.diff(days)) > 0.9
    # Someone who posts daily has a list of videos that runs day by day too.
    items = len(names) > 1 or any(words.ITEM.search(name) for name in names) if in_a_run else bool(names)
    if items or words.PUBLISHED.search(table.header[table.date_column]):
        raise InputError(
            f"The file has one row per video or post, with its date of publication, not one per day. {EXPORT}"
        )
    if not len(between):
        raise InputError(f"The file covers a single day. {EXPORT}")
    if consecutive(between) < 0.2:
        period = next((name for low, high, name in _PERIODS if low <= np.median(between) <= high), None)
        found = f"one row per {period}" if period else "scattered dates"
        raise InputError(f"The file has {found}, and a forecast needs one row per day. {EXPORT}")
    if names:
        log.notes.append(
            f"Each row has its own {quoted(names[0])}. If the rows are videos or posts, "
            "their numbers are not daily views."
        )


def _naming_columns(table: Table, day_count: int) -> list[str]:
    """The columns that have a new name on nearly every row, as in a list of things."""
    found = []
    for column in table.first_columns if day_count > 1 else ():
        codes = table.codes(column)
        names = codes[table.grid.is_word[codes]]
        least = max(2 if words.ITEM.search(table.header[column]) else 7, 0.9 * len(codes))
        if len(names) > least and len(pd.unique(names)) > least:
            found.append(table.names[column])
    return found

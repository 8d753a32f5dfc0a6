"""Whether a table's rows are a daily series at all, and whether they are all there."""

import re

import numpy as np
import pandas as pd

from forecast.errors import InputError
from forecast.intake.cells import numbers
from forecast.intake.cells.dates import steps
from forecast.intake.layout import words
from forecast.intake.layout.days import consecutive
from forecast.intake.layout.tables import Table
from forecast.intake.log import Log
from forecast.phrases import counted, quoted

_STUDIO_ROWS = 500
_MOST_EXAMINED = 2000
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


def check_whole(table: Table, column: int, days: np.ndarray, values: np.ndarray, log: Log) -> None:
    """`values` are those of `column` on the table's rows."""
    if not len(table.others) and len(days) != _STUDIO_ROWS:
        return
    grid = table.grid
    has_number = grid.numbers.valid[grid.codes[table.others, column]]
    undated = table.others[has_number]
    stated, listed = _stated_total(table, column, undated), np.nansum(values)
    gaps = np.count_nonzero(steps(days) > 1)
    if gaps and (
        _footer_counts_rows(table, table.others[~has_number])
        or (len(days) == _STUDIO_ROWS and (stated > listed or gaps > 10))
    ):
        raise InputError(
            f"The table is cut to its {len(days):,} best days, so a forecast from it would be too high. "
            "Upload the Totals file from the same export, or the whole zip."
        )
    if stated > 1.02 * listed:
        log.notes.append(
            f"The total row says {stated:,.0f}, but the rows add up to {listed:,.0f}. Some may be missing."
        )
    _check_slips(table, undated, log)


def _stated_total(table: Table, column: int, undated: np.ndarray) -> float:
    """The number on a row that touches the table and has no attempt at a date."""
    grid = table.grid
    touching = undated[(undated == table.rows[0] - 1) | (undated == table.rows[-1] + 1)]
    cells = grid.cells(grid.codes[touching, table.date_column])
    totals = touching[[not re.search(r"\d", cell) for cell in cells]]
    return np.nanmax(numbers.columns(grid.numbers, grid.codes[totals, column])[0], initial=0)


def _footer_counts_rows(table: Table, remarks: np.ndarray) -> bool:
    """As in "Showing top 500 results", in any language."""
    footer = table.grid.codes[remarks[remarks > table.rows[-1]][:3], :4]
    text = " ".join(table.grid.cells(footer.ravel()))
    count = len(table.rows)
    return count % 50 == 0 and bool(re.search(rf"(?<![\d.,/:-]){count}(?![\d/:-])", text))


def _check_slips(table: Table, undated: np.ndarray, log: Log) -> None:
    """Rows with a count whose date cannot be read, apart from totals and the rows of other tables."""
    grid, first, last = table.grid, table.rows[0], table.rows[-1]
    codes = grid.codes[undated, table.date_column]
    inside, near = (first < undated) & (undated < last), (first - 3 < undated) & (undated < last + 3)
    suspects = np.flatnonzero(near | ~grid.is_word[codes])
    slips = [
        (undated[index], cell)
        for index, cell in zip(suspects, grid.cells(codes[suspects[:_MOST_EXAMINED]]), strict=False)
        if re.search(r"\d", cell) or (inside[index] and not words.TOTAL.fullmatch(cell))
    ]
    if not slips:
        return
    count = len(slips) + max(0, len(suspects) - _MOST_EXAMINED)
    example = f"{quoted(slips[0][1])} in row {slips[0][0] + 1}"
    if count > max(3, len(table.rows) / 10):
        raise InputError(f"Many dates cannot be read, such as {example}. Write them as YYYY-MM-DD.")
    log.notes.append(f"Left out: {counted(count, 'row')} with no readable date, such as {example}.")

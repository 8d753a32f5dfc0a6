"""Whether a table's rows are a daily series at all, and whether they are all there."""

import re

import numpy as np
import pandas as pd

from forecast.errors import InputError
from forecast.intake.cells import numbers
from forecast.intake.cells.dates import steps
from forecast.intake.cells.grid import Sheet
from forecast.intake.corrections import CODE_PAGES, Log
from forecast.intake.layout import words
from forecast.intake.layout.days import consecutive
from forecast.intake.layout.tables import Table
from forecast.phrases import counted, quoted
from forecast.series import not_daily

_STUDIO_ROWS = 500
_MOST_EXAMINED = 2000
_LIKE_A_DATE = re.compile(
    r"\D{0,12}(\d\d?\D{1,16}(\d\d?\D{1,3})?\d{4}|\d{4}\D{1,12}\d\d?\D{1,3}\d\d?)\D{0,6}"
)
EXPORT = "In YouTube Studio, export Analytics in Advanced mode by day, and upload the zip or its Totals file."
ONE_PER_VIDEO = (
    f"The file has one row per video or post, with its date of publication, not one per day. {EXPORT}"
)


class NoDaysError(InputError):
    """The file is sound, but holds no count for each day. It may list `videos`."""

    videos: pd.DataFrame | None = None


def check_daily(table: Table, days: np.ndarray, log: Log) -> None:
    between = steps(days)
    names = _naming_columns(table, len(between) + 1)
    in_a_run = len(between) + 1 == len(days) and consecutive(np.diff(days)) > 0.9
    # Someone who posts daily has a list of videos that runs day by day too.
    items = len(names) > 1 or any(words.ITEM.search(name) for name in names) if in_a_run else bool(names)
    if items or words.PUBLISHED.search(table.header[table.date_column]):
        raise NoDaysError(ONE_PER_VIDEO)
    if not len(between):
        raise InputError(f"The file covers a single day. {EXPORT}")
    found = not_daily(between)
    if found and found.startswith("one row per"):
        raise InputError(f"The file has {found}, and a forecast needs one row per day. {EXPORT}")
    if found and log.wanted.gaps != "zero":
        raise InputError(
            f"The file has {found}, and a forecast needs one row per day. If the days between them had no "
            f"views, read the gaps as zero. {EXPORT}",
            "gaps",
            ["zero"],
        )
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


def check_uncut(table: Table, column: int, days: np.ndarray) -> None:
    """Studio cuts its table to the 500 rows with the most views."""
    if (not len(table.others) and len(days) != _STUDIO_ROWS) or not (
        gaps := np.count_nonzero(steps(days) > 1)
    ):
        return
    grid = table.grid
    listed = np.nansum(numbers.columns(grid.numbers, table.codes(column))[0])
    remarks = table.others[~grid.numbers.valid[grid.codes[table.others, column]]]
    if _footer_counts_rows(table, remarks) or (
        len(days) == _STUDIO_ROWS and (stated_total(table, column) > listed or gaps > 10)
    ):
        raise NoDaysError(
            f"The table is cut to its {len(days):,} best days, so a forecast from it would be too high. "
            "Upload the Totals file from the same export, or the whole zip."
        )


def check_whole(table: Table, column: int, values: np.ndarray, adds_up: bool, log: Log) -> None:
    """`values` are those of `column` on the table's rows."""
    if not len(table.others):
        return
    stated, listed = stated_total(table, column), np.nansum(values)
    if adds_up and stated > 1.02 * listed > 0:
        log.notes.append(
            f"The total row says {stated:,.0f}, but the rows add up to {listed:,.0f}. Some may be missing."
        )
    _check_slips(table, _undated(table, column), log)


def unread_dates(sheets: list[Sheet]) -> InputError:
    """Why sheets with no dates at all are refused: they have none, or none in a form that is known."""
    for sheet in sheets:
        grid = sheet.grid
        for codes in grid.codes[-20:-2, :3].T:
            cells = grid.cells(codes[~(grid.numbers.valid | grid.dates.valid)[codes]])
            if len(cells) > 9 and all(_LIKE_A_DATE.fullmatch(cell) for cell in cells):
                return _unreadable(f"Dates such as {quoted(cells[0])} cannot be read.", sheet, cells[0])
    return NoDaysError(f"The file has no column of dates with a count for each day. {EXPORT}")


def ask_encoding(problem: str) -> InputError:
    return InputError(
        f"{problem} The file is not Unicode, so choose its encoding, such as cp1252 or gbk.",
        "encoding",
        list(CODE_PAGES),
    )


def _unreadable(problem: str, sheet: Sheet, cell: str) -> InputError:
    is_garbled = sheet.code_page and not cell.isascii()
    return ask_encoding(problem) if is_garbled else InputError(f"{problem} Write them as YYYY-MM-DD.")


def _undated(table: Table, column: int) -> np.ndarray:
    return table.others[table.grid.numbers.valid[table.grid.codes[table.others, column]]]


def stated_total(table: Table, column: int) -> float:
    """The number on a row that touches the table and has no attempt at a date, or else 0."""
    undated = _undated(table, column)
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
        raise _unreadable(f"Many dates cannot be read, such as {example}.", table.sheet, slips[0][1])
    log.notes.append(f"Left out: {counted(count, 'row')} with no readable date, such as {example}.")

"""Days that a sheet gives as plain numbers, rewritten as dates so that the rest need not know."""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from forecast.intake.cells.dates import day_numbers, exists, steps
from forecast.intake.cells.grid import Grid, Sheet
from forecast.intake.cells.patterns import flags
from forecast.intake.layout.days import consecutive
from forecast.series import stretches

_SEARCHED_COLUMNS = 12
_MOST_COMMENTS = 2000
# How many units make a day, and which day is number 0: spreadsheets, then Unix time.
_CLOCKS = ((1, -25_569), (86_400, 0), (86_400_000, 0))
_PLAUSIBLE = (7_305, 29_220)  # 1990 to 2050
# The rows, their column, their days, and a note.
_Days = tuple[np.ndarray, int, np.ndarray, str]


def with_counted_days(sheet: Sheet) -> Sheet:
    """The sheet with dates for the days that it counts from a stated start."""
    return _spelled(sheet, list(_from_start_date(sheet.grid))) or sheet


def with_guessed_days(sheet: Sheet) -> Sheet | None:
    """The sheet with dates for numbers that run like days, or None if it has none."""
    return _spelled(sheet, list(_from_parts(sheet.grid)) or list(_from_clock(sheet.grid)))


def _spelled(sheet: Sheet, found: list[_Days]) -> Sheet | None:
    grid = sheet.grid
    if not found:
        return None
    first = min(int(days.min()) for _, _, days, _ in found)
    last = max(int(days.max()) for _, _, days, _ in found)
    codes = grid.codes.copy()
    for rows, column, days, _ in found:
        codes[rows, column] = len(grid.texts) + days - first
    dates = pa.array(np.arange(first, last + 1).astype("datetime64[D]")).cast(pa.string())
    notes = tuple({note for *_, note in found if note})
    return Sheet(sheet.name, Grid(codes, pa.concat_arrays([grid.texts, dates])), sheet.notes + notes)


def _column(grid: Grid, column: int) -> np.ndarray:
    return np.fmin(*grid.numbers.values)[grid.codes[:, column]]


def _from_start_date(grid: Grid) -> Iterator[_Days]:
    """Days counted from 0, under comments that give the first and the last date."""
    comments = np.flatnonzero(flags(pc.starts_with(grid.texts, "#"))[grid.codes[:, 0]])[:_MOST_COMMENTS]
    if not len(comments):
        return
    stated = [
        (row, *map(int, date))
        for row, text in zip(comments.tolist(), grid.cells(grid.codes[comments, 0]), strict=True)
        for date in re.findall(r"\b(20\d\d)-?(\d\d)-?(\d\d)\b", text[:200])
    ]
    if len(stated) < 2:
        return
    comment_rows, *parts = np.array(stated).T
    real = exists(*parts)
    comment_rows, days, values = comment_rows[real], day_numbers(*parts)[real], _column(grid, 0)
    for start, end in stretches(np.isfinite(values))[:_MOST_COMMENTS]:
        above, run = np.searchsorted(comment_rows, start), values[start:end]
        if above >= 2 and not grid.dates.valid[grid.codes[start]].any():
            first, last = days[above - 2 : above]
            # Row numbers would start at 1, and numbered weeks would stop at a seventh of the range.
            from_zero = run.min() == 0 or grid.text(grid.codes[start + run.argmin(), 0]) != "1"
            if from_zero and run.min() >= 0 and (last - first) / 7 + 1 < run.max() <= last - first:
                yield np.arange(start, end), 0, first + run.astype(int), ""


def _from_parts(grid: Grid) -> Iterator[_Days]:
    """A year, a month and a day in three neighbouring columns."""
    whole = np.nan_to_num(grid.numbers.values[0], nan=-1).clip(-1, 9999).astype(np.int16)
    for column in range(min(grid.codes.shape[1], _SEARCHED_COLUMNS) - 2):
        three = whole[grid.codes[:, column : column + 3]]
        rows = np.flatnonzero((three >= 0).all(1))
        for order in ([0, 1, 2], [2, 1, 0], [2, 0, 1]):
            year, month, day = three[rows].T[order]
            fits = ((year >= 1900) & (year < 2200) & exists(year, month, day)).all()
            if fits and _daily(days := day_numbers(year, month, day)):
                yield rows, column, days, "The dates were put together from year, month and day columns."
                return


def _from_clock(grid: Grid) -> Iterator[_Days]:
    for column in range(min(grid.codes.shape[1], _SEARCHED_COLUMNS)):
        cells = _column(grid, column)
        rows = np.flatnonzero(np.isfinite(cells))
        for units, zero in _CLOCKS if len(rows) else ():
            days = cells[rows] // units + zero
            if _PLAUSIBLE[0] <= days.min() and days.max() <= _PLAUSIBLE[1] and _daily(days):
                kind = "a spreadsheet's day numbers" if zero else "Unix time, in UTC"
                yield rows, column, days.astype(int), f"The dates are plain numbers, and were read as {kind}."
                return


def _daily(days: np.ndarray) -> bool:
    between = steps(days)
    return len(between) >= 2 and consecutive(between) > 0.7

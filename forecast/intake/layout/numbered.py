"""Days that a sheet gives as plain numbers, rewritten as dates so that the rest need not know."""

import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from forecast.intake.cells.dates import TAIWAN_ERA, day_numbers, exists, steps
from forecast.intake.cells.grid import Grid, Sheet
from forecast.intake.cells.months import named_months
from forecast.intake.cells.patterns import flags
from forecast.intake.layout.days import consecutive
from forecast.series import stretches

_SEARCHED_COLUMNS = 12
_MOST_COMMENTS = 2000
# How many units make a day, and which day is number 0: spreadsheets, then Unix time.
_CLOCKS = ((1, -25_569), (86_400, 0), (86_400_000, 0))
_PLAUSIBLE = (7_305, 29_220)  # 1990 to 2050
_ANY_LEAP_YEAR = 2000


class _Days(NamedTuple):
    """The days of some rows, to be written in the first of the `columns` that they come from."""

    rows: np.ndarray
    columns: list[int]
    days: np.ndarray
    note: str = ""
    has_year: bool = True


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
    first = min(int(each.days.min()) for each in found)
    last = max(int(each.days.max()) for each in found)
    codes = grid.codes.copy()
    for rows, columns, days, *_ in found:
        codes[rows[:, None], columns] = 0
        codes[rows, min(columns)] = len(grid.texts) + days - first
    dates = pa.array(np.arange(first, last + 1).astype("datetime64[D]"))
    texts = dates.cast(pa.string()) if found[0].has_year else pc.strftime(dates, "%b %d")
    notes = tuple({each.note for each in found if each.note})
    return sheet._replace(grid=Grid(codes, pa.concat_arrays([grid.texts, texts])), notes=sheet.notes + notes)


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
                yield _Days(np.arange(start, end), [0], first + run.astype(int))


def _from_parts(grid: Grid) -> Iterator[_Days]:
    """A day, a month and perhaps a year, each in a column of its own. The month may be a name."""
    columns = range(min(grid.codes.shape[1], _SEARCHED_COLUMNS))
    whole = np.nan_to_num(grid.numbers.values[0], nan=-1).clip(-1, 9999).astype(np.int16)
    for day_column in columns:
        cells = whole[grid.codes[:, day_column]]
        rows = np.flatnonzero(cells >= 0)
        if not len(rows) or cells.max() > 31 or not _daily(day := cells[rows]):
            continue
        years: dict[int | None, np.ndarray] = {}
        months: dict[int, np.ndarray] = {}
        for column in (other for other in columns if other != day_column):
            # A merged cell gives its year or month on its first row alone.
            codes = pd.Series(grid.codes[rows, column]).replace(0, np.nan).ffill().fillna(0).to_numpy(int)
            year, month = _year_and_month(grid, codes, whole)
            years |= {column: year} if ((year >= 1900) & (year < 2200)).all() else {}
            months |= {column: month} if ((month >= 1) & (month <= 12)).all() else {}
        found = []
        for (month_column, month), year_column in product(months.items(), years or [None]):
            year = years.get(year_column, np.full(len(rows), _ANY_LEAP_YEAR))
            is_named = not grid.numbers.valid[grid.codes[rows[0], month_column]]
            if (
                (years or is_named)
                and exists(year, month, day).all()
                and _daily(days := day_numbers(year, month, day))
            ):
                used = sorted(
                    {day_column, month_column, month_column if year_column is None else year_column}
                )
                note = f"The dates were put together from {'year, ' * bool(years)}month and day columns."
                found.append(_Days(rows, used, days, note, bool(years)))
        if found:
            yield max(
                found,
                key=lambda each: (
                    len(np.unique(each.days)),
                    consecutive(np.diff(each.days)),
                    -np.ptp(each.columns),
                ),
            )
            return


def _year_and_month(grid: Grid, codes: np.ndarray, whole: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """What a column's cells are as years, and as months. "Jan 2024" is both."""
    if grid.dates.whole_month[codes].all():
        return grid.dates.parts[:, 0].max(0)[codes], grid.dates.parts[:, 1].max(0)[codes]
    names, place = np.unique(codes, return_inverse=True)
    if len(names) <= 12 and grid.is_word[names].all():
        return whole[codes], np.array(named_months(grid.cells(names)))[place]
    return whole[codes], whole[codes]


def _from_clock(grid: Grid) -> Iterator[_Days]:
    for column in range(min(grid.codes.shape[1], _SEARCHED_COLUMNS)):
        cells = _column(grid, column)
        rows = np.flatnonzero(np.isfinite(cells))
        if len(rows) and 1_000_000 < cells[rows].min() <= cells[rows].max() < 1_500_000:
            packed = cells[rows].astype(int)
            parts = packed // 10_000 + TAIWAN_ERA, packed // 100 % 100, packed % 100
            if exists(*parts).all() and _daily(days := day_numbers(*parts)):
                yield _Days(
                    rows, [column], days, "The dates are plain numbers, and were read in Taiwan's years."
                )
                return
        for units, zero in _CLOCKS if len(rows) else ():
            days = cells[rows] // units + zero
            if _PLAUSIBLE[0] <= days.min() and days.max() <= _PLAUSIBLE[1] and _daily(days):
                kind = "a spreadsheet's day numbers" if zero else "Unix time, in UTC"
                yield _Days(
                    rows, [column], days.astype(int), f"The dates are plain numbers, and were read as {kind}."
                )
                return


def _daily(days: np.ndarray) -> bool:
    between = steps(days)
    return len(between) >= 2 and consecutive(between) > 0.7

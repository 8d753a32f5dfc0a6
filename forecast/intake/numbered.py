"""Days that a sheet gives as plain numbers, rewritten as dates so that the rest need not know."""

import re
from collections.abc import Iterator

import numpy as np

from forecast.intake.dates import day_numbers, exists
from forecast.intake.grid import Grid

_SEARCHED_COLUMNS = 12
# How many units make a day, and which day is number 0: spreadsheets, then Unix time.
_CLOCKS = ((1, -25_569), (86_400, 0), (86_400_000, 0))
_PLAUSIBLE = (7_305, 29_220)  # 1990 to 2050
_Found = Iterator[tuple[np.ndarray, int, np.ndarray, str]]


def with_dates(grid: Grid) -> tuple[Grid, list[str]]:
    """The sheet with its numbered days spelled out, and a note for each assumption."""
    values = grid.numbers.values[0][grid.codes[:, :_SEARCHED_COLUMNS]]
    found = list(_from_start_date(grid, values)) or list(_from_parts(values)) or list(_from_clock(values))
    codes, texts = grid.codes.copy(), list(grid.texts)
    for rows, column, days, _ in found:
        unique, inverse = np.unique(days.astype(int), return_inverse=True)
        codes[rows, column] = len(texts) + inverse
        texts += unique.astype("datetime64[D]").astype(str).tolist()
    return Grid(codes, texts), sorted({note for *_, note in found if note})


def _from_start_date(grid: Grid, values: np.ndarray) -> _Found:
    """Days counted from 0, under comments that give the first and the last date."""
    stated = []
    for row in np.flatnonzero(grid.is_word[grid.codes[:, 0]]).tolist():
        if (text := grid.texts[grid.codes[row, 0]]).startswith("#"):
            stated += [(row, *map(int, date)) for date in re.findall(r"\b(20\d\d)-?(\d\d)-?(\d\d)\b", text)]
    if len(stated) < 2:
        return
    comment_rows, *parts = np.array(stated).T
    days = day_numbers(*parts)
    edges = np.flatnonzero(np.diff(np.isfinite(values[:, 0]), prepend=False, append=False))
    for start, end in edges.reshape(-1, 2):
        above, run = np.searchsorted(comment_rows, start), values[start:end, 0]
        if above >= 2:
            first, last = days[above - 2 : above]
            # Numbered weeks would stop at a seventh of the range.
            if run.min() >= 0 and (last - first) / 7 + 1 < run.max() <= last - first:
                yield np.arange(start, end), 0, first + run, ""


def _from_parts(values: np.ndarray) -> _Found:
    """A year, a month and a day in three neighbouring columns."""
    for column in range(values.shape[1] - 2):
        rows = np.flatnonzero(np.isfinite(values[:, column : column + 3]).all(1))
        three = values[rows, column : column + 3].clip(0, 9999).astype(int).T
        for year, month, day in (three, three[::-1], three[[2, 0, 1]]):
            fits = ((year >= 1900) & (year < 2200) & exists(year, month, day)).all()
            if fits and _daily(days := day_numbers(year, month, day)):
                yield rows, column, days, "The dates were put together from year, month and day columns."
                return


def _from_clock(values: np.ndarray) -> _Found:
    for column, cells in enumerate(values.T):
        rows = np.flatnonzero(np.isfinite(cells))
        for units, zero in _CLOCKS:
            days = cells[rows] // units + zero
            if _daily(days) and _PLAUSIBLE[0] <= days.min() and days.max() <= _PLAUSIBLE[1]:
                kind = "a spreadsheet's day numbers" if zero else "Unix time, in UTC"
                yield rows, column, days, f"The dates are plain numbers, and were read as {kind}."
                return


def _daily(days: np.ndarray) -> bool:
    steps = np.diff(np.unique(days))
    return len(steps) >= 2 and (steps == 1).mean() > 0.7

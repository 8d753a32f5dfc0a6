"""Long tables: tell the rows of different videos, countries or channels from repeats of a day."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from forecast.intake.cells.dates import steps
from forecast.intake.layout.tables import Table
from forecast.intake.limits import Limits
from forecast.intake.options import distinct


class Groups(NamedTuple):
    """`of_row` indexes `names`. Rows with the same `part` and day are repeats, or else times of day."""

    heading: str
    names: list[str]
    of_row: np.ndarray
    part: np.ndarray
    hourly: bool


def groups(table: Table, days: np.ndarray, metric_column: int, limits: Limits) -> Groups:
    day_count = len(steps(days)) + 1
    keys, part, repeats = _keys(table, days - days.min(), day_count, metric_column)
    hourly = repeats and len(pd.unique(table.codes(table.date_column))) > 2.5 * day_count
    keys = keys or _subject(table, days)
    if not keys:
        return Groups("", [], part, part, hourly)
    of_row = pd.factorize(table.codes(keys[0]))[0].astype(np.int32)
    limits.check("series", int(of_row.max()) + 1)
    first_rows = table.rows[np.flatnonzero(np.diff(np.maximum.accumulate(of_row), prepend=-1))]
    # An opaque id is often followed by its title, which names a group better.
    after = keys[0] + 1
    shown = (
        after
        if after in table.columns and after not in keys and _names(table, after, first_rows)
        else keys[0]
    )
    names = distinct(name or "(blank)" for name in table.grid.cells(table.grid.codes[first_rows, shown]))
    return Groups(table.names[shown], names, of_row, part, hourly)


def _keys(table: Table, days: np.ndarray, day_count: int, metric: int) -> tuple[list[int], np.ndarray, bool]:
    """The columns that tell a day's rows apart, each row's mix of them, and whether repeats remain."""
    keys: list[int] = []
    part, covered = np.zeros(len(days), np.int32), day_count
    for column in _candidates(table, days, metric) if covered < len(days) else ():
        codes = table.codes(column)
        finer = pd.factorize(_paired(part, codes))[0].astype(np.int32)
        # A second name for the same things, such as a title that was edited, makes no new groups.
        renames = bool(keys) and finer.max() + 1 == len(pd.unique(codes))
        if not renames and (finer_covered := _pair_count(finer, days)) > covered:
            part, covered = finer, finer_covered
            keys.append(column)
        if covered == len(days):
            break
    return keys, part, covered < len(days)


def _candidates(table: Table, days: np.ndarray, metric_column: int) -> list[int]:
    """Columns of names, and then others with few enough values to be ids or age bands."""
    names, ids = [], []
    grid, most_ids = table.grid, min(2 * np.bincount(days).max(), len(days) / 3)
    for column in table.first_columns:
        codes = table.codes(column)
        if column == metric_column or (codes == 0).mean() > 0.5:
            continue
        if grid.is_word[codes].mean() > 0.3:
            names.append(column)
        elif len(pd.unique(codes)) <= most_ids and _pair_count(codes, days) == len(days):
            ids.append(column)
    return names + ids


def _subject(table: Table, days: np.ndarray) -> list[int]:
    """Where no day repeats: a column that names one thing, or changes only where the days break off."""
    for column in table.first_columns:
        if table.grid.is_word[table.grid.codes[table.rows[0], column]]:
            changes = np.diff(table.codes(column)) != 0
            if (np.abs(np.diff(days)[changes]) > 1).all():
                return [column]
    return []


def _names(table: Table, column: int, rows: np.ndarray) -> bool:
    """Whether the column gives nearly each of these rows a name of its own."""
    codes = table.grid.codes[rows, column]
    return len(np.unique(codes[table.grid.is_word[codes]])) > 0.9 * len(rows)


def _paired(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return first.astype(np.int64) << 32 | second


def _pair_count(first: np.ndarray, second: np.ndarray) -> int:
    pairs = _paired(first, second)
    pairs.sort()
    return int(np.count_nonzero(pairs[1:] != pairs[:-1])) + 1

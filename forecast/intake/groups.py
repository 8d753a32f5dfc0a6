"""Long tables: tell the rows of different videos, countries or channels from repeats of a day."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from forecast.intake.options import distinct
from forecast.intake.tables import Table

_SEARCHED_COLUMNS = 20


class Groups(NamedTuple):
    """`of_row` indexes `names`. Rows with the same `part` and day are repeats of one another."""

    heading: str
    names: list[str]
    of_row: np.ndarray
    part: np.ndarray
    hourly: bool


def groups(table: Table, days: np.ndarray, metric_column: int) -> Groups:
    grid, days = table.grid, days - days.min()
    part = np.zeros(len(days), int)
    span = int(days.max()) + 1
    covered = day_count = len(pd.unique(days))
    keys: list[int] = []
    for column in _candidates(table, days, metric_column) if day_count < len(days) else ():
        codes = table.codes(column)
        finer = pd.factorize(part * len(grid.texts) + codes)[0]
        # A second name for the same things, such as a title that was edited, makes no new groups.
        renames = bool(keys) and finer.max() + 1 == len(pd.unique(codes))
        if not renames and (finer_covered := len(pd.unique(finer * span + days))) > covered:
            part, covered = finer, finer_covered
            keys.append(column)
        if covered == len(days):
            break
    # A column that names one and the same thing on every row marks a table of that thing alone.
    for column in () if keys else table.columns[:_SEARCHED_COLUMNS]:
        if grid.is_word[grid.codes[table.rows[0], column]] and not np.ptp(table.codes(column)):
            keys = keys or [column]
    of_row = pd.factorize(table.codes(keys[0]))[0] if keys else part
    stamps = table.codes(table.date_column)
    hourly = covered < len(days) and len(pd.unique(stamps)) > 2.5 * day_count
    if hourly:
        part = pd.factorize(part * len(grid.texts) + stamps)[0]
    if not keys:
        return Groups("", [], of_row, part, hourly)
    first_rows = table.rows[np.unique(of_row, return_index=True)[1]]
    # An opaque id is often followed by its title, which names a group better.
    titles = [keys[0] + 1] if keys[0] + 1 in table.columns and keys[0] + 1 not in keys else []
    shown = next((c for c in titles if _names_each(table, c, first_rows)), keys[0])
    names = distinct([grid.texts[code] or "(blank)" for code in grid.codes[first_rows, shown].tolist()])
    return Groups(table.names[shown], names, of_row, part, hourly)


def _names_each(table: Table, column: int, rows: np.ndarray) -> bool:
    codes = table.grid.codes[rows, column]
    return bool(table.grid.is_word[codes].all()) and len(np.unique(codes)) == len(rows)


def _candidates(table: Table, days: np.ndarray, metric_column: int) -> list[int]:
    """Columns of names, and then columns of few enough numbers to be ids."""
    names, ids = [], []
    busiest = np.bincount(days).max()
    for column in table.columns[:_SEARCHED_COLUMNS]:
        codes = table.codes(column)
        if column == metric_column or (codes == 0).mean() > 0.5:
            continue
        if table.grid.is_word[codes].mean() > 0.3:
            names.append(column)
        elif table.grid.numbers.valid[codes].all() and len(pd.unique(codes)) <= min(2 * busiest, len(days) / 3):
            whole = len(pd.unique(codes.astype(int) * (days.max() + 1) + days)) == len(days)
            ids += [column] * whole
    return names + ids

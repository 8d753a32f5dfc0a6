"""Find the columns of a table that hold counts, and read the one that is wanted."""

from typing import NamedTuple

import numpy as np

from forecast.errors import InputError
from forecast.intake import numbers, words
from forecast.intake.grid import is_blank
from forecast.intake.options import Log, counted, quoted
from forecast.intake.tables import Table


class Metric(NamedTuple):
    """A lower `fitness` is likelier to be the views."""

    fitness: tuple[int, ...]
    column: int
    rank: int
    label: str


def metrics(table: Table, days: np.ndarray) -> list[Metric]:
    """The columns of numbers, the likeliest first."""
    found = []
    sample = slice(None, None, 1 + len(days) // 5000)
    for column in table.columns:
        codes = table.grid.codes[table.rows[sample], column]
        values, _ = numbers.column(table.grid.numbers, codes)
        known = np.isfinite(values)
        if not known.any() or table.grid.is_word[codes].sum() > known.sum():
            continue
        label, values = table.header[column], values[known]
        rank = words.rank(label)
        if rank == words.UNNAMED and table.title and label.casefold() == "primary":
            label, rank = table.title, words.rank(table.title)
        steps = np.diff(values)
        counter = len(steps) > 1 and (steps == steps[0]).mean() > 0.9 and steps[0] != 0
        calendar = len(steps) > 1 and (steps == np.diff(days[sample][known])).mean() > 0.8
        fitness = (
            table.grid.numbers.has_unit[codes].any() or (rank > words.VIEWS and (counter or calendar)),
            rank if table.header[column] or not any(table.header) else 8,
            (values % 1 > 0).any() or (values < 0).any(),
            len(steps) > 0 and (steps == 0).mean() > 0.9,
            (steps >= 0).all(),
        )
        found.append(Metric(tuple(map(int, fitness)), column, rank, "Views" if rank == words.UNNAMED else label))
    return sorted(found)


def values_of(table: Table, metric: Metric, log: Log) -> np.ndarray:
    """The metric on each row, NaN where the cell is empty or unreadable."""
    grid, codes = table.grid, table.codes(metric.column)
    values, doubtful = numbers.column(grid.numbers, codes)
    if doubtful:
        row = np.nanargmax(np.abs(np.subtract(*grid.numbers.values[:, codes])))
        log.notes.append(f"Numbers such as {quoted(grid.texts[codes[row]])} were read as {values[row]:.15g}.")
    if grid.numbers.shortened[codes].any():
        log.notes.append("Some numbers are rounded, as in 1.2K, so the days are approximate.")
    unread = [row for row in np.flatnonzero(np.isnan(values) & (codes > 0)) if not is_blank(grid.texts[codes[row]])]
    if unread:
        example = f"{quoted(grid.texts[codes[unread[0]]])} in row {table.rows[unread[0]] + 1}"
        if grid.numbers.valid[codes[unread]].any():
            raise InputError(f"The numbers mix decimal points and commas, as with {example}. Write them all one way.")
        log.notes.append(f"Left as missing: {counted(len(unread), 'cell')} with no readable number, such as {example}.")
    if np.nanmax(np.abs(values), initial=0) > 1e15:
        raise InputError(f"The numbers in {quoted(table.names[metric.column])} are too large to be daily counts.")
    if metric.rank > words.UNNAMED:
        log.notes.append(f"The numbers are {quoted(metric.label)}, which may not be views.")
    return _rejoined(table, metric.column, values, log)


def _rejoined(table: Table, column: int, values: np.ndarray, log: Log) -> np.ndarray:
    """An unquoted comma, as in 1,234, spills a row past the header."""
    grid = table.grid
    last = max((index for index, name in enumerate(table.header) if name), default=len(table.header))
    spill = grid.codes[table.rows, last + 1 :]
    if last <= table.date_column or not spill.size or not (spilled := grid.numbers.valid[spill[:, 0]]).any():
        return values
    alone = column == last == table.date_column + 1
    triples = all(len(text) == 3 and text.isdecimal() for text in (grid.texts[c] for c in np.unique(spill) if c))
    if not (alone and triples and (values[spilled] < 1000).all()):
        raise InputError(
            f"Row {table.rows[spilled.argmax()] + 1} has more cells than the header has names, so its numbers "
            "may be in the wrong columns. Name every column, and put quotation marks around values with commas."
        )
    log.notes.append("Numbers that an unquoted thousands comma had split were joined again.")
    for cells in spill.T:
        values = np.where(cells > 0, values * 1000 + grid.numbers.values[0, cells], values)
    return values

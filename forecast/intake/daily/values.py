"""Read the numbers in one column of a table."""

import numpy as np

from forecast.errors import InputError
from forecast.intake.cells import numbers
from forecast.intake.layout import words
from forecast.intake.layout.metrics import Metric
from forecast.intake.layout.tables import Table
from forecast.intake.log import Log
from forecast.phrases import counted, quoted

_LARGEST = 1e15


def row_values(table: Table, metric: Metric, log: Log) -> np.ndarray:
    """The metric on each row, NaN where the cell is empty or unreadable."""
    grid, codes = table.grid, table.codes(metric.column)
    values, doubtful = numbers.columns(grid.numbers, codes)

    def example(row: int | np.integer) -> str:
        return f"{quoted(grid.text(codes[row]))} in row {table.rows[row] + 1}"

    if (np.abs(values) > _LARGEST).any():
        raise InputError(f"The number {example(np.nanargmax(np.abs(values)))} is too large to be a count.")
    if (unread := np.isnan(values) & ~grid.is_blank[codes]).any():
        if (mixed := unread & grid.numbers.valid[codes]).any():
            raise InputError(
                f"The numbers mix decimal points and commas, as with {example(mixed.argmax())}. "
                "Write them all one way."
            )
        cells = counted(int(unread.sum()), "cell")
        log.notes.append(f"Left as missing: {cells} with no number, such as {example(unread.argmax())}.")
    if doubtful:
        row = np.nanargmax(np.abs(np.subtract(*grid.numbers.values[:, codes])))
        log.notes.append(f"Numbers such as {quoted(grid.text(codes[row]))} were read as {values[row]:.15g}.")
    elif metric.rank == words.VIEWS and (broken := values > np.floor(values)).any():
        log.notes.append(f"Some views are not whole numbers, such as {example(broken.argmax())}.")
    if grid.numbers.shortened[codes].any():
        log.notes.append("Some numbers are rounded, as in 1.2K, so the days are approximate.")
    if metric.rank > words.UNNAMED or grid.numbers.has_unit[codes].any():
        log.notes.append(f"The numbers are {quoted(metric.label)}, which may not be views.")
    return _rejoined(table, metric.column, values, log)


def _rejoined(table: Table, column: int, values: np.ndarray, log: Log) -> np.ndarray:
    """An unquoted comma, as in 1,234, spills a row past the header."""
    grid, last = table.grid, table.last_named
    spill = grid.codes[:, last + 1 : last + 5][table.rows]
    if last <= table.date_column or not spill.size or not (spilled := grid.numbers.valid[spill[:, 0]]).any():
        return values
    alone = column == last == table.date_column + 1
    triples = alone and all(
        len(text) == 3 and text.isdecimal() for text in grid.cells(np.unique(spill[spill > 0]))
    )
    if not (triples and (values[spilled] < 1000).all()):
        raise InputError(
            f"Row {table.rows[spilled.argmax()] + 1} has more cells than the header has names, so its "
            "numbers may be in the wrong columns. Name every column, and put values with commas in quotes."
        )
    log.notes.append("Numbers that an unquoted thousands comma had split were joined again.")
    for cells in spill.T:
        values = np.where(cells > 0, values * 1000 + grid.numbers.values[0, cells], values)
    return values

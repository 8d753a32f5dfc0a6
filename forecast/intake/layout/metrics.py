"""Find the columns of a table that hold counts, and which of them is likeliest to be the views."""

from typing import NamedTuple

import numpy as np

from forecast.intake.cells import numbers
from forecast.intake.layout import words
from forecast.intake.layout.tables import Table

_SAMPLED_ROWS = 2000
_CELLS_AT_ONCE = 200_000


class Metric(NamedTuple):
    """`rank` is that of its heading. `implausible` marks a percentage, an amount or a row counter."""

    implausible: bool
    rank: int
    oddities: tuple[bool, ...]
    column: int
    label: str
    is_sum: bool = False


def metrics(table: Table, days: np.ndarray) -> list[Metric]:
    """The columns of numbers, the likeliest first."""
    sample = slice(None, None, 1 + len(days) // _SAMPLED_ROWS)
    rows, day_steps = table.rows[sample], np.diff(days[sample])[:, None]
    width = _CELLS_AT_ONCE // len(rows)
    found = []
    for start in range(0, len(table.columns), width):
        found += _measured(table, rows, day_steps, table.columns[start : start + width])
    return sorted(_with_sum(table, rows[-50:], found))


def _measured(table: Table, rows: np.ndarray, day_steps: np.ndarray, columns: list[int]) -> list[Metric]:
    grid = table.grid
    codes = grid.codes[rows[:, None], columns]
    values, _ = numbers.columns(grid.numbers, codes)
    known = np.isfinite(values).sum(0)
    is_numeric = (known > 0) & (known >= grid.is_word[codes].sum(0))
    steps = values[1:] - values[:-1]
    most = max(0.8 * len(steps), 1)
    counts_rows = ((steps == steps[:1]) & (steps != 0)).sum(0) > most
    counts_days = (steps == day_steps).sum(0) > most
    oddities = [
        ((values > np.floor(values)) | (values < 0)).any(0),
        (steps == 0).sum(0) > most,
        ~(steps < 0).any(0),
    ]
    facts = [is_numeric, grid.numbers.has_unit[codes].any(0), counts_rows | counts_days, *oddities]
    found = []
    for column, (numeric, has_unit, counter, *odd) in zip(columns, np.array(facts).T.tolist(), strict=True):
        if numeric:
            label, rank = _named(table, column)
            implausible = has_unit or (counter and rank > words.SOME_VIEWS)
            found.append(Metric(implausible, rank, tuple(odd), column, label))
    return found


def _named(table: Table, column: int) -> tuple[str, int]:
    heading = table.header[column]
    if not heading and table.header[table.last_named]:
        return table.names[column], words.NO_COUNT
    # Meta heads every column "Primary", and names the metric in the title.
    label = table.title if table.title and heading.casefold() == "primary" else heading
    rank = words.rank(label)
    return "Views" if rank in (words.VIEWS, words.UNNAMED) else label, rank


def _with_sum(table: Table, rows: np.ndarray, found: list[Metric]) -> list[Metric]:
    """A column that adds up the others is the whole channel, whatever it is called."""
    counts = [metric for metric in found if not metric.implausible]
    if len(counts) < 3 or min(counts).rank == words.VIEWS:
        return found
    codes = table.grid.codes[rows[:, None], [metric.column for metric in counts]]
    values = np.nan_to_num(numbers.columns(table.grid.numbers, codes)[0])
    top = int(values.sum(0).argmax())
    if values.any(0).sum() < 3 or not np.allclose(2 * values[:, top], values.sum(1), rtol=1e-9):
        return found
    rank = min(words.UNNAMED, *(metric.rank for metric in counts))
    total = counts[top]._replace(rank=rank, oddities=(), is_sum=True)
    return [total if metric is counts[top] else metric for metric in found]

"""Find the columns of a table that hold numbers, and measure them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from forecast.intake.cells import numbers
from forecast.intake.layout import words
from forecast.intake.layout.tables import Table
from forecast.intake.layout.words import Rank

_SAMPLED_ROWS = 2000
_CELLS_AT_ONCE = 200_000
_MOST_PARTS = 60


class Metric(NamedTuple):
    """A column of numbers. `name` is its heading, and `label` what it is shown and chosen as.

    `rank` is that of its heading, unless its cells say otherwise, and `size` is its mean. Its `oddities`,
    for a daily count, are whether it has fractions or losses, seldom changes, and never falls. It is the sum
    of the columns in `parts`, if any. A net change that the table lacks is this column less column `minus`.
    """

    column: int
    name: str
    label: str
    rank: Rank
    size: float
    oddities: tuple[bool, ...]
    parts: tuple[int, ...] = ()
    minus: int | None = None

    def is_called(self, name: str) -> bool:
        return name.casefold() in (self.name.casefold(), self.label.casefold())

    def has_part(self, other: "Metric") -> bool:
        return other.column in self.parts and other.minus is None


def metrics(table: Table, days: np.ndarray) -> list[Metric]:
    """The columns of numbers, from left to right."""
    sample = slice(None, None, 1 + len(days) // _SAMPLED_ROWS)
    rows, day_steps = table.rows[sample], np.diff(days[sample])[:, None]
    width = _CELLS_AT_ONCE // len(rows)
    found = []
    for start in range(0, len(table.columns), width):
        found += _measured(table, rows, day_steps, table.columns[start : start + width])
    return found


def in_file_order(found: Iterable[Metric]) -> list[Metric]:
    return sorted(found, key=lambda each: (each.minus is not None, each.column))


def parts_of(values: np.ndarray, whole: int) -> list[int]:
    """The columns of `values` that add up to column `whole` on every row, if two or more do."""
    values = values[values[:, whole] != 0]
    total = values[:, whole]
    within = (values <= total[:, None]).all(0) & (values != total[:, None]).any(0) & values.any(0)
    if len(parts := np.flatnonzero(within)) < 2 or len(total) < 3:
        return []

    def add_up(columns: np.ndarray) -> bool:
        return len(columns) > 1 and np.allclose(values[:, columns].sum(1), total, rtol=1e-6)

    if not add_up(parts) and len(parts) <= min(_MOST_PARTS, len(total) - 5):
        parts = parts[np.linalg.lstsq(values[:, parts], total)[0] > 0.5]
    return parts.tolist() if add_up(parts) else []


def _measured(table: Table, rows: np.ndarray, day_steps: np.ndarray, columns: list[int]) -> list[Metric]:
    grid = table.grid
    codes = grid.codes[rows[:, None], columns]
    values, _ = numbers.columns(grid.numbers, codes)
    known = np.isfinite(values).sum(0)
    is_numeric = (known > 0) & (known >= grid.is_word[codes].sum(0))
    sizes = np.nansum(np.abs(values), 0) / len(rows)
    steps = values[1:] - values[:-1]
    most = max(0.8 * len(steps), 1)
    counts_rows = ((steps == steps[:1]) & (steps != 0)).sum(0) > most
    counts_days = (steps == day_steps).sum(0) > most
    facts = [
        is_numeric,
        _describes_things(table, rows, codes),
        grid.numbers.percent[codes].any(0),
        grid.numbers.money[codes].any(0),
        counts_rows | counts_days,
        ((values > np.floor(values)) | (values < 0)).any(0),
        ((steps == 0) & (values[1:] != 0)).sum(0) > most,
        ~(steps < 0).any(0),
    ]
    found = []
    for column, size, flags in zip(columns, sizes.tolist(), np.array(facts).T.tolist(), strict=True):
        numeric, fixed, percent, money, counter, *oddities = flags
        if not numeric:
            continue
        label, rank = _named(table, column)
        if fixed and size and rank >= Rank.UNKNOWN and rank != Rank.OTHER_COUNT:
            continue
        if percent or money:
            rank = Rank.RATE if percent else max(rank, Rank.AMOUNT)
        elif counter and Rank.SOME_VIEWS < rank <= Rank.UNKNOWN and len(table.columns) > 1:
            rank = Rank.NO_COUNT
        found.append(Metric(column, table.names[column], label, rank, size, tuple(oddities)))
    return found


def _describes_things(table: Table, rows: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Which columns have one number for each thing that the rows name, as a video has one length."""
    for column in table.first_columns:
        names = table.grid.codes[rows, column]
        if table.grid.is_word[names[0]]:
            order = np.argsort(names, kind="stable")
            if 2 * (same := np.diff(names[order]) == 0).sum() > len(rows):
                return ~np.diff(codes[order], axis=0)[same].any(0)
    return (codes == codes[0]).all(0) & (len(table.columns) > 1)


def _named(table: Table, column: int) -> tuple[str, Rank]:
    heading = table.header[column]
    if not heading and table.header[table.last_named]:
        return table.names[column], Rank.NO_COUNT
    # Meta heads every column "Primary", and names the metric in the title.
    label = table.title if table.title and heading.casefold() == "primary" else heading
    return label or table.names[column], words.rank(label)


def net_changes(found: Sequence[Metric]) -> list[Metric]:
    """Subscribers gained less lost, where the table has both."""
    flows = [each for each in found if each.rank == Rank.OTHER_COUNT]
    flows = [each for each in flows if words.STOCK.search(each.label) or "follow" in each.label.casefold()]
    lost = next((each for each in flows if words.LOST.search(each.label)), None)
    gained = next((each for each in flows if words.GAINED.search(each.label) and each is not lost), None)
    if gained is None or lost is None:
        return []
    name = "Followers (net)" if "follow" in gained.label.casefold() else "Subscribers (net)"
    if any(each.name == name for each in found):
        return []
    return [gained._replace(name=name, label=name, minus=lost.column)]

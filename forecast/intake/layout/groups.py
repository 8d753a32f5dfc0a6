"""Long tables: tell the rows of different videos, countries or channels from repeats of a day."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from forecast.intake.corrections import distinct
from forecast.intake.layout import words
from forecast.intake.layout.metrics import Metric
from forecast.intake.layout.tables import Table
from forecast.intake.layout.videos import publish_column, publish_dates
from forecast.intake.layout.words import Rank
from forecast.intake.limits import Limits
from forecast.intake.reading import VIDEO, video_table

_MOST_METRICS = 50


@dataclass(frozen=True, eq=False)
class Groups:
    """`of_row` indexes `names` and `ids`, which differ only for videos. `keys` are the columns that say so.

    Rows with the same `part` and day are repeats, or else times of day. `order` sorts the rows by part
    and day, with the newest export's last.
    """

    by: str
    names: list[str]
    ids: list[str]
    keys: list[int]
    of_row: np.ndarray
    part: np.ndarray
    order: np.ndarray
    hourly: bool
    videos: pd.DataFrame | None = None

    @property
    def are_dated(self) -> bool:
        """Whether the groups have publish dates. Their names are then titles, and may say anything."""
        return self.videos is not None and bool(self.videos["published"].notna().any())

    def name_of(self, wanted: str) -> str | None:
        """The group that is called so, or has this id."""
        return wanted if wanted in self.names else dict(zip(self.ids, self.names, strict=True)).get(wanted)

    def rows_of(self, groups: list[int]) -> np.ndarray:
        if len(groups) == len(self.names):
            return self.order
        return self.order[np.isin(self.of_row[self.order], groups)]


def groups(
    table: Table, days: np.ndarray, day_count: int, metric_column: int, date_order: str | None, limits: Limits
) -> Groups:
    keys, part, repeats = _keys(table, days - days.min(), day_count, metric_column)
    hourly = repeats and len(pd.unique(table.codes(table.date_column))) > 2.5 * day_count
    if not (keys := keys or _subject(table, days)):
        return Groups("", [], [], [], part, part, _order(days, part), hourly)
    grid, key = table.grid, keys[0]
    of_row = pd.factorize(table.codes(key))[0].astype(np.int32)
    limits.check("series", int(of_row.max()) + 1)
    if not part.any() and of_row.any():
        part = of_row
    first_rows = table.rows[np.flatnonzero(np.diff(np.maximum.accumulate(of_row), prepend=-1))]
    published = publish_column(table, key, first_rows, of_row)
    # An opaque id is often followed by its title, which names a group better.
    after = key + 1
    titled = after in table.columns and after not in (*keys, published, metric_column)
    shown = after if titled and (published == after + 1 or _names(table, after, first_rows)) else key
    ids, titles = (grid.cells(grid.codes[first_rows, column]) for column in (key, shown))
    titles = [title or key or "(blank)" for title, key in zip(titles, ids, strict=True)]
    names = distinct(titles)
    found = Groups(table.names[shown], names, names, keys, of_row, part, _order(days, part), hourly)
    if published is None and not any(words.VIDEO.fullmatch(table.header[column]) for column in (key, shown)):
        return found
    ids = distinct(each or "(blank)" for each in ids)
    videos = video_table(ids, titles, publish_dates(table, published, first_rows, date_order))
    return replace(found, by=VIDEO, ids=ids, videos=videos)


def pivoted(table: Table, found: Groups, values: Metric, limits: Limits) -> Table | None:
    """A long table whose rows name their metric, as a table with a column for each. None if it is no such."""
    grid = table.grid
    for key in found.keys[found.are_dated :]:
        place, codes = pd.factorize(table.codes(key))
        if not 1 < len(codes) <= _MOST_METRICS or not _are_metrics(names := grid.cells(codes), values):
            continue
        kept = [table.date_column, *(other for other in found.keys if other != key)]
        row, labels = pd.MultiIndex.from_arrays([table.codes(column) for column in kept]).factorize()
        limits.check("cells", len(labels) * (len(kept) + len(codes)))
        wide = np.zeros((len(labels), len(kept) + len(codes)), np.int32)
        wide[row, : len(kept)] = grid.codes[table.rows[:, None], kept]
        wide[row, len(kept) + place] = table.codes(values.column)
        header = [*(table.header[column] for column in kept), *names]
        sheet, rows = table.sheet._replace(grid=grid.rearranged(wide)), np.arange(len(wide))
        return Table(sheet, table.title, header, list(range(1, len(header))), 0, rows, rows[:0])
    return None


def _are_metrics(names: list[str], values: Metric) -> bool:
    ranks = [
        rank for rank in map(words.rank, names) if rank not in (Rank.UNKNOWN, Rank.UNNAMED, Rank.NO_COUNT)
    ]
    unnamed = words.rank(values.name) in (Rank.UNNAMED, Rank.UNKNOWN)
    return Rank.VIEWS in ranks or (unnamed and 2 * len(ranks) > len(names) and len(set(ranks)) > 1)


def _order(days: np.ndarray, part: np.ndarray) -> np.ndarray:
    moves, part_moves = np.sign(np.diff(days)).astype(np.int8), np.diff(part)
    if ((part_moves > 0) | ((part_moves == 0) & (moves > 0))).all():
        return np.arange(len(days), dtype=np.int32)
    # An export is a run of days in one direction, and the one that reaches furthest is the newest.
    turns = np.r_[False, moves == (1 if moves.sum() < 0 else -1)]
    reach = np.maximum.reduceat(days, np.r_[0, np.flatnonzero(turns)])[np.cumsum(turns)]
    return np.lexsort((reach, days, part)).astype(np.int32)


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

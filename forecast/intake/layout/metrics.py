"""Find the columns of a table that hold numbers, and choose the one that counts the audience."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from forecast.errors import InputError
from forecast.intake.cells import numbers
from forecast.intake.corrections import Log, distinct
from forecast.intake.layout import words
from forecast.intake.layout.tables import Table
from forecast.intake.layout.words import Rank
from forecast.phrases import listed, quoted

_SAMPLED_ROWS = 2000
_CELLS_AT_ONCE = 200_000
_MOST_PARTS = 60
_TINY = 0.005  # Of the largest column that could be the audience.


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
    """The columns of numbers, the likeliest to be the audience first."""
    sample = slice(None, None, 1 + len(days) // _SAMPLED_ROWS)
    rows, day_steps = table.rows[sample], np.diff(days[sample])[:, None]
    width = _CELLS_AT_ONCE // len(rows)
    found = []
    for start in range(0, len(table.columns), width):
        found += _measured(table, rows, day_steps, table.columns[start : start + width])
    if len(found) > 1:
        found = _with_total_first(table, rows, _ranked(found)) + _net_changes(found)
    return _labelled(found)


def chosen_metric(found: list[Metric], log: Log) -> Metric:
    best, offered = found[0], {each.label: each for each in in_file_order(found)}
    if (wanted := log.wanted.metric) is not None:
        exact = [each for each in found if wanted in (each.label, each.name)]
        meant = offered.get(wanted) or next(
            (each for each in [*exact, *found] if each.is_called(wanted)), None
        )
        return offered[log.choose("metric", list(offered), None, meant and meant.label)]
    if rivals := _rivals(found):
        likely = [each.label for each in in_file_order([best, *rivals])]
        raise InputError(
            f"The headings do not say which column counts the audience: {listed(likely)}. Choose one.",
            "metric",
            list(dict.fromkeys([*likely, *offered])),
        )
    log.choose("metric", list(offered), best.label)
    others = [each.name for each in offered.values() if each is not best and each.minus is None]
    if best.parts:
        parts = [each.name for each in offered.values() if best.has_part(each)]
        log.notes.append(f"The column {quoted(best.name)} was read, as it is the sum of {listed(parts)}.")
    elif others and (best.rank > Rank.VIEWS or found[1].rank == Rank.VIEWS):
        log.notes.append(f"The column {quoted(best.name)} was read. The table also has {listed(others)}.")
    elif (
        Rank.UNNAMED < best.rank != Rank.RATE and not words.is_stock(best.label) and log.wanted.table is None
    ):
        # A rate, a level and a net change have a note on their kind instead.
        verdict = "which may not be views" if best.rank == Rank.UNKNOWN else "not views"
        log.notes.append(f"The numbers are {quoted(best.label)}, {verdict}.")
    return best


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


def _ranked(found: list[Metric]) -> list[Metric]:
    """By heading, but an empty or tiny column is not the audience, and of equals the largest is."""
    daily = [each for each in found if not each.oddities[-1] and not words.RUNNING.match(each.label)]
    largest = max((each.size for each in daily if each.rank <= Rank.IMPRESSIONS), default=0)
    shown = max((each.size for each in daily if each.rank == Rank.IMPRESSIONS), default=0)
    any_audience = any(each.size for each in daily if each.rank <= Rank.UNKNOWN)

    def is_tiny(each: Metric) -> bool:
        if not each.size or words.CLICKS.search(each.label):  # A search engine's clicks may be few.
            return any_audience and not each.size
        return each.rank <= Rank.PEOPLE and each.size < _TINY * (
            shown if each.rank == Rank.VIEWS else largest
        )

    def order(each: Metric) -> tuple:
        rank = max(each.rank, Rank.OTHER_COUNT * is_tiny(each))
        return rank, is_tiny(each), each.oddities, -each.size, not words.OVERALL.search(each.label)

    ranked = sorted(found, key=order)
    leader = _overshadowing(ranked)
    return sorted(ranked, key=lambda each: each.rank != Rank.IMPRESSIONS or each is not leader)


def _overshadowing(ranked: list[Metric]) -> Metric | None:
    """The column that the table leads with, if it is far larger than the best heading's, which is a detail.

    A feed leads with its impressions, and counts video views, clicks and visits among the reactions.
    """
    best = ranked[0]
    counts = [each for each in ranked if each.rank <= Rank.OTHER_COUNT]
    is_plain = best.rank == Rank.VIEWS and not words.OF_MEDIA.search(best.name)
    is_search = len(counts) < 3 and words.CLICKS.search(best.label)
    if is_search or is_plain or best.rank == Rank.UNNAMED or words.MAIN_VIEWS.search(best.label):
        return None
    before = [each for each in counts if each.column < best.column and each.size > 2 * best.size]
    leaders = [each for each in before if each.rank == Rank.IMPRESSIONS and not any(each.oddities[1:])]
    leaders += [each for each in before if each.rank == Rank.UNKNOWN and not any(each.oddities)]
    return min(leaders, key=lambda each: (each.rank, -each.size), default=None)


def _with_total_first(table: Table, rows: np.ndarray, ranked: list[Metric]) -> list[Metric]:
    """A total beats its parts, whatever it is called."""
    best = ranked[0]
    counts = [each for each in ranked if each.rank <= max(best.rank, Rank.UNKNOWN) and each.size]
    if len(counts) < 3 or counts[0] is not best or best.rank >= Rank.RATE:
        return ranked
    codes = table.grid.codes[
        rows[:: 1 + len(rows) * len(counts) // 20_000, None], [each.column for each in counts]
    ]
    values = np.nan_to_num(numbers.columns(table.grid.numbers, codes)[0])
    alike = [
        place for place, each in enumerate(counts) if each.rank in (best.rank, Rank.UNNAMED, Rank.UNKNOWN)
    ]
    for place in dict.fromkeys([*sorted(alike, key=lambda place: -counts[place].size)[:3], 0]):
        if (parts := parts_of(values, place)) and 0 in (place, *parts):
            total = counts[place]._replace(parts=tuple(counts[part].column for part in parts))
            if total.rank != best.rank or len(parts) + 1 == len(counts):
                total = total._replace(
                    rank=min(best.rank, Rank.UNNAMED) if total.rank == Rank.UNKNOWN else total.rank
                )
            return [total, *(each for each in ranked if each is not counts[place])]
    return ranked


def _rivals(ranked: list[Metric]) -> list[Metric]:
    """The columns that could be meant as well as the first."""
    best = ranked[0]
    daily = [each for each in ranked[1:] if each.oddities <= best.oddities and each.column not in best.parts]
    alive = [each for each in daily if each.size > _TINY * best.size and each.minus is None]
    unknown = [each for each in alive if each.rank == Rank.UNKNOWN]
    if best.rank == Rank.UNKNOWN:
        return unknown
    if best.rank == Rank.UNNAMED:
        return [each for each in alive if each.rank == Rank.UNNAMED]
    if best.rank == Rank.PEOPLE:
        return [each for each in unknown if each.size > best.size]
    if best.rank == Rank.IMPRESSIONS:
        return [] if any(each.rank == Rank.OTHER_COUNT for each in ranked) else unknown
    if best.rank > Rank.UNKNOWN:
        return []
    leader = _overshadowing(ranked)
    if best.rank == Rank.SOME_VIEWS and not best.parts and not _is_main(best):
        return [
            each for each in alive if each is leader or (each.rank == best.rank and each.size > best.size / 3)
        ]
    return [leader] if leader else []


def _is_main(metric: Metric) -> bool:
    return bool(words.MAIN_VIEWS.search(metric.label) or words.OVERALL.search(metric.label))


def _net_changes(found: Sequence[Metric]) -> list[Metric]:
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


def _labelled(ranked: list[Metric]) -> list[Metric]:
    """The audience is "Views" in any language, so that the files of one channel join."""
    labels = [each.label for each in ranked]
    ranks = [each.rank for each in ranked]
    if ranks[:1] == [Rank.VIEWS] or (ranks[:1] == [Rank.UNNAMED] and not _rivals(ranked)):
        labels[0] = "Views"
    return [each._replace(label=label) for each, label in zip(ranked, distinct(labels), strict=True)]

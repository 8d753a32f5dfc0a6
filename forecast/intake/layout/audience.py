"""Choose the column that counts the audience, by its heading and by what it holds."""

import numpy as np

from forecast.errors import InputError
from forecast.intake.cells import numbers
from forecast.intake.corrections import Log, distinct
from forecast.intake.layout import words
from forecast.intake.layout.checks import ask_encoding
from forecast.intake.layout.metrics import Metric, in_file_order, metrics, net_changes, parts_of
from forecast.intake.layout.tables import Table
from forecast.intake.layout.words import Rank
from forecast.phrases import listed, quoted

_TINY = 0.005  # Of the largest column that could be the audience.


def ranked_metrics(table: Table, days: np.ndarray) -> list[Metric]:
    """The columns of numbers, the likeliest to be the audience first."""
    if len(found := metrics(table, days)) > 1:
        found = _with_total_first(table, _ranked(found)) + net_changes(found)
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
        if "encoding" in log.chosen and log.wanted.encoding is None and not "".join(likely).isascii():
            raise ask_encoding(f"The headings {listed(likely)} are not known, and may be garbled.")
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


def _ranked(found: list[Metric]) -> list[Metric]:
    """By heading, but an empty or tiny column is not the audience, and of equals the largest is."""
    daily = [each for each in found if not each.oddities[-1] and not words.RUNNING.match(each.label)]
    largest = max((each.size for each in daily if each.rank <= Rank.IMPRESSIONS), default=0)
    shown = max((each.size for each in daily if each.rank == Rank.IMPRESSIONS), default=0)
    any_audience = any(each.size for each in daily if each.rank <= Rank.UNKNOWN)

    def is_tiny(each: Metric) -> bool:
        if not each.size or words.CLICKS.search(each.label):  # A search engine's clicks may be few.
            return any_audience and not each.size
        beside = shown if each.rank == Rank.VIEWS else largest
        return each.rank <= Rank.PEOPLE and each.size < _TINY * beside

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
    if is_search or is_plain or best.rank == Rank.UNNAMED or words.MAIN_COUNT.search(best.label):
        return None
    before = [each for each in counts if each.column < best.column and each.size > 2 * best.size]
    leaders = [each for each in before if each.rank == Rank.IMPRESSIONS and not any(each.oddities[1:])]
    leaders += [each for each in before if each.rank == Rank.UNKNOWN and not any(each.oddities)]
    return min(leaders, key=lambda each: (each.rank, -each.size), default=None)


def _with_total_first(table: Table, ranked: list[Metric]) -> list[Metric]:
    """A total beats its parts, whatever it is called."""
    best = ranked[0]
    counts = [each for each in ranked if each.rank <= max(best.rank, Rank.UNKNOWN) and each.size]
    if len(counts) < 3 or counts[0] is not best or best.rank >= Rank.RATE:
        return ranked
    sample = table.rows[:: 1 + len(table.rows) * len(counts) // 20_000]
    codes = table.grid.codes[sample[:, None], [each.column for each in counts]]
    values = np.nan_to_num(numbers.columns(table.grid.numbers, codes)[0])
    alike = [n for n, each in enumerate(counts) if each.rank in (best.rank, Rank.UNNAMED, Rank.UNKNOWN)]
    for place in dict.fromkeys([*sorted(alike, key=lambda n: -counts[n].size)[:3], 0]):
        if (parts := parts_of(values, place)) and 0 in (place, *parts):
            total = counts[place]._replace(parts=tuple(counts[part].column for part in parts))
            # An unknown heading stays in doubt while it sums only some other unknown ones.
            if total.rank == Rank.UNKNOWN and (best.rank < Rank.UNKNOWN or len(parts) + 1 == len(counts)):
                total = total._replace(rank=min(best.rank, Rank.UNNAMED))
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
    is_main = best.parts or words.MAIN_COUNT.search(best.label) or words.OVERALL.search(best.label)
    peers = (
        [] if is_main or best.rank != Rank.SOME_VIEWS else [each for each in alive if each.rank == best.rank]
    )
    return [*([leader] if leader else []), *(each for each in peers if each.size > best.size / 3)]


def _labelled(ranked: list[Metric]) -> list[Metric]:
    """The audience is "Views" in any language, so that the files of one channel join."""
    labels = [each.label for each in ranked]
    ranks = [each.rank for each in ranked]
    if ranks[:1] == [Rank.VIEWS] or (ranks[:1] == [Rank.UNNAMED] and not _rivals(ranked)):
        labels[0] = "Views"
    return [each._replace(label=label) for each, label in zip(ranked, distinct(labels), strict=True)]

"""Choose, within a table, the column and the group to read."""

import numpy as np

from forecast.intake.daily.rows import Rows
from forecast.intake.layout import words
from forecast.intake.layout.candidates import Candidate
from forecast.intake.layout.groups import Groups
from forecast.intake.layout.metrics import Metric
from forecast.intake.log import Log
from forecast.phrases import listed, quoted

_MOST_METRICS = 50


def by_name(found: Candidate) -> dict[str, Metric]:
    """The columns of numbers, from left to right."""
    return {found.table.names[m.column]: m for m in sorted(found.metrics, key=lambda m: m.column)}


def chosen_metric(found: Candidate, log: Log) -> Metric:
    best, *rest = found.metrics
    offered = by_name(found)
    name = log.choose("metric", list(offered), found.table.names[best.column])
    if log.wanted.metric is None and rest and (best.rank > words.VIEWS or rest[0].rank == words.VIEWS):
        others = listed([other for other in offered if other != name])
        reason = f", as it is the sum of {others}" if best.is_sum else f". The table also has {others}"
        log.notes.append(f"The column {quoted(name)} was read{reason}.")
    return offered[name]


def chosen_group(rows: Rows, grouping: Groups, log: Log) -> np.ndarray | slice:
    """The rows of the wanted group, or of one that stands for the rest, or else all."""
    default, reason = _leading_group(rows, grouping)
    name = log.choose("group", grouping.names, default)
    if name is not None:
        if log.wanted.group is None:
            log.notes.append(f"The rows of {quoted(name)} were read, as {reason}.")
        return grouping.of_row == grouping.names.index(name)
    if len(grouping.names) == 1:
        log.notes.append(
            f"Every row is about {quoted(grouping.names[0])}, which may be only part of the channel."
        )
    elif grouping.names:
        log.notes.append(
            f"Each day is the sum of {len(grouping.names):,} groups by {quoted(grouping.heading)}. An export "
            "often lists only the top ones, so this may be only part of the channel: its Totals file has all."
        )
    return slice(None)


def _leading_group(rows: Rows, grouping: Groups) -> tuple[str | None, str]:
    if len(grouping.names) < 2:
        return None, ""
    if len(grouping.names) <= _MOST_METRICS:
        ranks = list(map(words.rank, grouping.names))
        if words.VIEWS in ranks:
            return grouping.names[ranks.index(words.VIEWS)], "the others count something else"
    values = np.nan_to_num(rows.values)
    sums = np.bincount(grouping.of_row, values)
    top = int(sums.argmax())
    values[grouping.of_row == top] *= -1
    balanced = np.count_nonzero(sums) > 2 and not np.bincount(rows.days - rows.days.min(), values).any()
    is_total = balanced or words.TOTAL.fullmatch(grouping.names[top])
    return grouping.names[top] if is_total else None, "they are the total of the others"

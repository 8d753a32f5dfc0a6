"""Read a file: choose its table, its column and its group, and make the series."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from forecast.errors import InputError
from forecast.intake import words
from forecast.intake.coverage import check_whole
from forecast.intake.days import EXPORT, check_daily, row_days
from forecast.intake.groups import Groups, groups
from forecast.intake.limits import Limits
from forecast.intake.metrics import Metric, metrics, values_of
from forecast.intake.options import Corrections, Log, distinct, listed, quoted
from forecast.intake.series import Rows, daily, once_each, trimmed
from forecast.intake.sources import Source, contents, sheets
from forecast.intake.tables import Table, tables

_LIMITS = Limits()


@dataclass(frozen=True, eq=False)
class Reading:
    """`views` has every day, NaN where missing, and `label` says what they count.

    `choices` has the values that each correction could take, and `chosen` the ones in use.
    """

    views: pd.Series
    notes: list[str]
    label: str
    choices: dict[str, tuple[str, ...]]
    chosen: dict[str, str]


class _Found(NamedTuple):
    """A table that holds a daily series."""

    table: Table
    days: np.ndarray
    metrics: list[Metric]
    log: Log


def read(source: Source, *, limits: Limits = _LIMITS, today: date | None = None, **corrections: Any) -> Reading:
    """Read a path or a file's bytes. The `corrections` are the fields of `Corrections`."""
    today = today or date.today()
    found = _find(source, Corrections(**corrections), limits, today)
    metric = _metric(found)
    rows, grouping = _rows(found, metric, found.log)
    return _reading(found.table, metric, _of_group(rows, grouping, found.log), found.log, today)


def read_each(
    source: Source, *, limits: Limits = _LIMITS, today: date | None = None, **corrections: Any
) -> Iterator[tuple[str, Reading | InputError]]:
    """Every series of a file by name: each group of a long table, or else each column of numbers."""
    today = today or date.today()
    found = _find(source, Corrections(**corrections), limits, today)
    table, log = found.table, found.log.copy()
    metric = _metric(found._replace(log=log.copy()))
    rows, grouping = _rows(found, metric, log)
    order = np.argsort(grouping.of_row, kind="stable")
    members = np.split(order, np.cumsum(np.bincount(grouping.of_row))[:-1])
    columns = sorted(found.metrics, key=lambda m: m.column) if log.wanted.metric is None else [metric]
    for index, name in enumerate(grouping.names or [table.names[m.column] for m in columns]):
        try:
            if not grouping.names:
                own = found.log.copy()
                yield name, _reading(table, columns[index], _rows(found, columns[index], own)[0], own, today)
            elif log.wanted.group in (None, name):
                yield name, _reading(table, metric, rows.where(members[index]), log.copy(), today)
        except InputError as error:
            yield name, error


def _find(source: Source, wanted: Corrections, limits: Limits, today: date) -> _Found:
    candidates = [table for sheet in sheets(contents(source, limits), limits) for table in tables(*sheet)]
    found: list[_Found] = []
    refusals = []
    for table in sorted(candidates, key=lambda table: -len(table.rows))[:200]:
        try:
            found.append(_examined(table, Log(wanted, list(table.notes)), limits, today))
        except InputError as error:
            refusals.append((bool(error.option), len(table.rows), error))
    # A scrap of dates elsewhere in the file must not stand in for a table that was refused.
    _, size, refusal = max(refusals, key=lambda refused: refused[:2], default=(False, 0, None))
    if not found or (refusal and len(found[0].days) < min(7, size)):
        raise refusal or InputError(f"The file has no column of dates with a count for each day. {EXPORT}")

    found.sort(key=lambda each: candidates.index(each.table))
    names = _table_names(found)
    chooser = Log(wanted)
    best = min(found, key=_fitness)
    name = chooser.choose("table", list(dict.fromkeys(names)), names[[each is best for each in found].index(True)])
    same = {each.table.names[each.table.date_column]: each for each, n in zip(found, names, strict=True) if n == name}
    result = same[chooser.choose("date_column", list(same), min(same, key=lambda key: _fitness(same[key])))]
    result.log.choices |= chooser.choices
    result.log.chosen |= chooser.chosen
    if wanted.table is None and len(set(names)) > 1:
        others = [other for other in chooser.choices["table"] if other != name]
        result.log.notes.append(f"The table {quoted(name)} was read. The file also has {listed(others)}.")
    return result


def _examined(table: Table, log: Log, limits: Limits, today: date) -> _Found:
    days = row_days(table, log, today)
    check_daily(table, days)
    limits.check("span", int(np.ptp(days)) + 1)
    if not (columns := metrics(table, days)):
        held = listed([table.names[column] for column in table.columns])
        raise InputError(f"The file has days but no counts beside them, only {held}. Export it with Views as the metric.")
    return _Found(table, days, columns, log)


def _fitness(found: _Found) -> tuple[float, ...]:
    """Views before other metrics, then the most days, then one row a day before many."""
    day_count = len(pd.unique(found.days))
    return *found.metrics[0].fitness[:2], -day_count, len(found.days) / day_count, found.table.rows[0]


def _table_names(found: list[_Found]) -> list[str]:
    """A name for each. Candidates that differ only in their date column share one."""
    keys = [(id(each.table.grid), *each.table.header, each.table.title, *each.metrics[0][1:2]) for each in found]
    names = {}
    for key, (table, _, columns, _) in zip(keys, found, strict=True):
        alone = sum(other.table.sheet == table.sheet for other in found) == 1
        own = table.title or table.names[columns[0].column]
        names[key] = table.sheet if alone and table.sheet else f"{table.sheet}: {own}".removeprefix(": ")
    numbered = dict(zip(names, distinct(list(names.values())), strict=True))
    return [numbered[key] for key in keys]


def _metric(found: _Found) -> Metric:
    best, log = found.metrics[0], found.log
    by_name = {found.table.names[m.column]: m for m in sorted(found.metrics, key=lambda m: m.column)}
    name = log.choose("metric", list(by_name), found.table.names[best.column])
    if log.wanted.metric is None and len(by_name) > 1 and (best.rank > 0 or found.metrics[1].rank == 0):
        others = [other for other in by_name if other != name]
        log.notes.append(f"The column {quoted(name)} was read. The table also has {listed(others)}.")
    return by_name[name]


def _rows(found: _Found, metric: Metric, log: Log) -> tuple[Rows, Groups]:
    values = values_of(found.table, metric, log)
    check_whole(found.table, metric.column, found.days, values, log)
    grouping = groups(found.table, found.days, metric.column)
    if grouping.hourly:
        log.notes.append("The rows are times of day, and were summed per day.")
        per_day = np.bincount(found.days - found.days.min())
        for edge in (0, len(per_day) - 1):
            if per_day[edge] < 0.9 * np.median(per_day):
                values = np.where(found.days == found.days.min() + edge, np.nan, values)
                log.notes.append(f"The {'last' if edge else 'first'} day lacks some hours, and was left out.")
    return Rows(found.days, values, grouping.part), grouping


def _of_group(rows: Rows, grouping: Groups, log: Log) -> Rows:
    """The rows of the wanted group, or of one that is the total of the rest, or else all."""
    name = log.choose("group", grouping.names, _total_group(rows, grouping))
    if name is not None:
        if log.wanted.group is None:
            log.notes.append(f"The rows of {quoted(name)} were read, as they are the total of the others.")
        return rows.where(grouping.of_row == grouping.names.index(name))
    if len(grouping.names) == 1:
        log.notes.append(f"Every row is about {quoted(grouping.names[0])}, which may be only part of the channel.")
    elif grouping.names:
        log.notes.append(
            f"Each day is the sum of {len(grouping.names):,} groups by {quoted(grouping.heading)}. An export often "
            "lists only the top ones, so this may be only part of the channel: its Totals file has all."
        )
    return rows


def _total_group(rows: Rows, grouping: Groups) -> str | None:
    if len(grouping.names) < 2:
        return None
    sums = np.bincount(grouping.of_row, np.nan_to_num(rows.values))
    top = int(sums.argmax())
    signed = np.where(grouping.of_row == top, 1, -1) * np.nan_to_num(rows.values)
    balanced = np.count_nonzero(sums) > 2 and not np.bincount(rows.days - rows.days.min(), signed).any()
    return grouping.names[top] if balanced or words.TOTAL.fullmatch(grouping.names[top]) else None


def _reading(table: Table, metric: Metric, rows: Rows, log: Log, today: date) -> Reading:
    views = trimmed(*daily(once_each(rows, log), table.header[metric.column], log), log, today)
    label = "Views" if metric.label.casefold() == "views" else metric.label
    return Reading(views, log.notes, label, log.choices, log.chosen)

"""Read a file: choose its table, its column and its group, and make the series."""

from collections.abc import Callable, Iterator
from datetime import date
from typing import Any, NamedTuple

import numpy as np

from forecast.errors import InputError
from forecast.intake.daily.rows import Rows, daily
from forecast.intake.daily.trimming import trimmed
from forecast.intake.daily.values import row_values
from forecast.intake.files.sources import Source, sheets
from forecast.intake.layout import words
from forecast.intake.layout.candidates import Candidate, chosen_table
from forecast.intake.layout.checks import check_whole
from forecast.intake.layout.groups import Groups, groups
from forecast.intake.layout.metrics import Metric
from forecast.intake.layout.selection import by_name, chosen_group, chosen_metric
from forecast.intake.limits import Limits
from forecast.intake.log import Log
from forecast.intake.options import Corrections
from forecast.intake.reading import Reading

_LIMITS = Limits()


def read(
    source: Source, *, limits: Limits = _LIMITS, today: date | None = None, **corrections: Any
) -> Reading:
    """Read a path or a file's bytes. The `corrections` are the fields of `Corrections`."""
    today = today or date.today()
    found = chosen_table(sheets(source, limits), Corrections(**corrections), limits, today)
    metric = chosen_metric(found, found.log)
    grouping = groups(found.table, found.days, metric.column, limits)
    column = _column(found, metric, grouping, found.log)
    return column.reading(chosen_group(column.rows, grouping, found.log), today)


def read_each(
    source: Source, *, limits: Limits = _LIMITS, today: date | None = None, **corrections: Any
) -> Iterator[tuple[str, Reading | InputError]]:
    """Every series of a file by name: each group of a long table, or else each column of numbers.

    A series that cannot be used comes as its error. A fault of the whole file is raised.
    """
    today, wanted = today or date.today(), Corrections(**corrections)
    found = chosen_table(sheets(source, limits), wanted, limits, today)
    log = found.log.copy()
    metric = chosen_metric(found, log)
    grouping = groups(found.table, found.days, metric.column, limits)
    log.choose("group", grouping.names, None)
    if grouping.names:
        column = _column(found, metric, grouping, log)
        order = np.argsort(grouping.of_row, kind="stable")
        members = np.split(order, np.cumsum(np.bincount(grouping.of_row))[:-1])
        for name, rows in zip(grouping.names, members, strict=True):
            if wanted.group in (None, name):
                yield name, _or_error(column.reading, rows, today)
        return

    def whole(metric: Metric) -> Reading:
        return _column(found, metric, grouping, found.log.copy()).reading(slice(None), today)

    for name, each in by_name(found).items():
        if wanted.metric in (None, name):
            yield name, _or_error(whole, each)


class _Column(NamedTuple):
    """One metric on every row of a table. `stamps` are the rows' times of day, if they have any."""

    label: str
    rows: Rows
    stamps: np.ndarray | None
    sounds_running: bool
    log: Log

    def reading(self, index: np.ndarray | slice, today: date) -> Reading:
        log = self.log.copy()
        stamps = None if self.stamps is None else self.stamps[index]
        views = trimmed(*daily(self.rows.where(index), stamps, self.sounds_running, log), log, today)
        return Reading(views, log.notes, self.label, log.choices, log.chosen)


def _column(found: Candidate, metric: Metric, grouping: Groups, log: Log) -> _Column:
    table = found.table
    values = row_values(table, metric, log)
    check_whole(table, metric.column, found.days, values, log)
    stamps = table.codes(table.date_column) if grouping.hourly else None
    sounds_running = bool(words.RUNNING.search(table.header[metric.column])) and not metric.is_sum
    return _Column(metric.label, Rows(found.days, values, grouping.part), stamps, sounds_running, log)


def _or_error(make: Callable[..., Reading], *arguments: Any) -> Reading | InputError:
    try:
        return make(*arguments)
    except InputError as error:
        return error.with_traceback(None)

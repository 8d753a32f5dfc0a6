"""Read files: choose a table, its column and its group, and gather what else they hold."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from forecast.errors import InputError
from forecast.intake.cells.grid import Sheet
from forecast.intake.corrections import ALL_GROUPS, Corrections
from forecast.intake.daily.assembly import for_other_metrics, table_reading
from forecast.intake.daily.columns import Column
from forecast.intake.daily.trimming import as_series
from forecast.intake.files.sources import Source, sheets
from forecast.intake.layout.audience import chosen_metric
from forecast.intake.layout.candidates import Contents, contents_of
from forecast.intake.layout.checks import NoDaysError
from forecast.intake.layout.metrics import Metric, in_file_order
from forecast.intake.layout.videos import joined_videos
from forecast.intake.limits import Limits
from forecast.intake.merging import merged, with_group, with_tables
from forecast.intake.reading import Reading
from forecast.phrases import quoted
from forecast.series import Kind

_LIMITS = Limits()


def read(
    source: Source | Reading | Sequence[Source | Reading],
    *,
    limits: Limits = _LIMITS,
    today: date | None = None,
    **corrections: Any,
) -> Reading:
    """Read a path, a file object, bytes, a DataFrame or a Series, or a list of one channel's exports.

    The `corrections` are the fields of `Corrections`.
    """
    wanted, today = Corrections.of(corrections), today or date.today()
    sources: list[Any] = [source]
    if isinstance(source, list | tuple | Iterator) and not hasattr(source, "read"):
        sources = list(source)
    if not sources:
        raise InputError("The list of files is empty.")
    if len(sources) > 1 or isinstance(sources[0], Reading):
        return _several(sources, wanted, limits, today)
    return _file(
        sheets(sources[0], limits, wanted.encoding), _with_own_kind(sources[0], wanted), limits, today
    )


def read_each(
    source: Source, *, limits: Limits = _LIMITS, today: date | None = None, **corrections: Any
) -> Iterator[tuple[str, Reading | InputError]]:
    """Every series of a file by name: each group of a long table, or else each column of numbers.

    A series that cannot be used comes as its error. A fault of the whole file is raised.
    """
    today, wanted = today or date.today(), Corrections.of(corrections)
    found, log = contents_of(sheets(source, limits, wanted.encoding), wanted, limits, today).choose(wanted)
    groups = found.groups
    group = log.choose("group", groups.names, None, wanted.group and groups.name_of(wanted.group))

    def alone(metric: Metric, column: Column | None, index: np.ndarray, subject: str) -> Reading:
        own = log.copy()
        daily = (column or Column.of(found, metric, own)).daily(index, today, own)
        return Reading(
            as_series(daily.days, daily.kind, own), own.notes, metric.label, own.choices, own.chosen, subject
        )

    if len(groups.names) > 1 or group or (groups.names and len(found.metrics) == 1):
        column = Column.of(found, chosen_metric(found.metrics, log), log)
        order = groups.order[np.argsort(groups.of_row[groups.order], kind="stable")]
        members = np.split(order, np.cumsum(np.bincount(groups.of_row))[:-1])
        for name, rows in zip(groups.names, members, strict=True):
            if group in (None, name):
                yield name, _or_error(alone, column.metric, column, rows, name)
        return
    only = chosen_metric(found.metrics, log) if wanted.metric else None
    for each in in_file_order(found.metrics):
        if each is only or (only is None and each.minus is None):
            yield each.name, _or_error(alone, each, None, groups.order, "")


def _with_own_kind(source: object, wanted: Corrections) -> Corrections:
    kind = source.attrs.get("kind") if isinstance(source, pd.Series) else None
    return replace(wanted, kind=str(kind)) if kind in list(Kind) and wanted.kind is None else wanted


def _several(sources: list[Source | Reading], wanted: Corrections, limits: Limits, today: date) -> Reading:
    """Studio's files may come unzipped, and its table has no days. It still gives its videos."""
    readings: list[Reading] = []
    dayless: list[tuple[str, NoDaysError]] = []
    for place, source in enumerate(sources):
        try:
            if not isinstance(source, Reading):
                own = replace(_with_own_kind(source, wanted), start=None, end=None)
                source = _one_of_several(sheets(source, limits, wanted.encoding), own, limits, today)
            readings.append(source)
        except InputError as error:
            path = source if isinstance(source, str | Path) else getattr(source, "name", None)
            name = quoted(Path(path).name) if isinstance(path, str | Path) else f"file {place + 1}"
            error.args = (f"In {name}: {error}",)
            if not isinstance(error, NoDaysError):
                raise
            dayless.append((name, error.with_traceback(None)))
    if not readings:
        raise dayless[0][1]
    result = merged(readings, wanted, limits, joined_videos(error.videos for _, error in dayless))
    for name in (name for name, error in dayless if error.videos is None):
        result.notes.append(f"Nothing was read from {name}, as it has no count for every day.")
    return result


def _one_of_several(found: list[Sheet], wanted: Corrections, limits: Limits, today: date) -> Reading:
    """A correction is for the files that it fits. The group is chosen later, unless this file needs one."""
    group, wanted = wanted.group, replace(wanted, group=None)
    while True:
        try:
            return _file(found, wanted, limits, today)
        except InputError as error:
            if error.option == "group" and group:
                wanted, group = replace(wanted, group=group), None
            elif error.option in ("table", "date_column", "date_order") and getattr(wanted, error.option):
                wanted = replace(wanted, **{error.option: None})
            elif error.option == "metric" and wanted.metric:
                wanted = replace(wanted, metric=None, kind=None, counts=None)
            else:
                raise


def _file(found_sheets: list[Sheet], wanted: Corrections, limits: Limits, today: date) -> Reading:
    """A group is read from its own table, which has its other metrics too."""
    contents = contents_of(found_sheets, wanted, limits, today)
    if wanted.group in (None, ALL_GROUPS):
        return _whole(contents, wanted, limits, today)
    ungrouped = replace(wanted, group=None)
    found, log = contents.choose(wanted)
    if found.groups.name_of(wanted.group) is None:
        return with_group(_whole(contents, ungrouped, limits, today), wanted)
    try:
        whole = _whole(contents, ungrouped, limits, today)
    except InputError:
        return table_reading(found, log, limits, today)
    if whole.chosen.get("group") == wanted.group:
        return whole
    if wanted.metric is None and found.has_metric(whole.label):
        log = log.copy(replace(wanted, metric=whole.label))
    part = table_reading(found, log, limits, today, whole)
    part.choices["group"] = tuple(dict.fromkeys([*whole.choices["group"], *part.choices["group"]]))
    return part


def _whole(contents: Contents, wanted: Corrections, limits: Limits, today: date) -> Reading:
    """The chosen table, joined by what the file's other tables add to it."""
    found, log = contents.choose(wanted)
    main = table_reading(found, log, limits, today)
    others = []
    for other in contents.beside(found):
        own = replace(wanted, metric=main.label, group=None)
        if not other.has_metric(main.label):
            own = replace(for_other_metrics(wanted), metric=other.metrics[0].label)
        with suppress(InputError):
            others.append(table_reading(other, other.log.copy(own), limits, today))
        if wanted.table is None:
            log.offer("metric", (each.label for each in in_file_order(other.metrics)))
    is_all = not others and contents.videos is None and not main.breakdowns
    return main if is_all else with_tables(main, others, contents.videos, limits)


def _or_error(make: Callable[..., Reading], *arguments: Any) -> Reading | InputError:
    try:
        return make(*arguments)
    except InputError as error:
        return error.with_traceback(None)

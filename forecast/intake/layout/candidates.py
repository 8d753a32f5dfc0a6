"""Find every table of days in a file, and choose the one to read."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecast.errors import InputError
from forecast.intake.cells.dates import steps
from forecast.intake.cells.grid import Sheet
from forecast.intake.corrections import CODE_PAGES, Corrections, Log, distinct
from forecast.intake.layout.audience import ranked_metrics
from forecast.intake.layout.checks import ONE_PER_VIDEO, NoDaysError, check_daily, check_uncut, unread_dates
from forecast.intake.layout.days import row_days
from forecast.intake.layout.groups import Groups, groups, pivoted
from forecast.intake.layout.metrics import Metric, in_file_order
from forecast.intake.layout.numbered import with_counted_days, with_guessed_days
from forecast.intake.layout.tables import Table, tables
from forecast.intake.layout.videos import joined_videos, listed_videos
from forecast.intake.layout.words import Rank
from forecast.intake.limits import Limits
from forecast.phrases import listed, quoted

TABLE_NOTE = "The table"
_SCRAP = 7


@dataclass(frozen=True, eq=False)
class Candidate:
    """A table that holds a daily series. `days` has each row's day."""

    table: Table
    days: np.ndarray
    day_count: int
    metrics: list[Metric]
    groups: Groups
    log: Log

    @property
    def date_column(self) -> str:
        return self.table.names[self.table.date_column]

    def has_metric(self, name: str | None) -> bool:
        return name is None or any(each.is_called(name) for each in self.metrics)


class _Refusal(NamedTuple):
    error: InputError
    table: Table


@dataclass(frozen=True, eq=False)
class Contents:
    """One file's tables by name, each under every column of dates that it has, and its listed videos."""

    tables: dict[str, list[Candidate]]
    videos: pd.DataFrame | None
    refusals: list[_Refusal] = field(repr=False)

    def choose(self, wanted: Corrections) -> tuple[Candidate, Log]:
        """The table to read, and a log that starts with that choice."""
        every = [each for same in self.tables.values() for each in same]
        best = _best(every, wanted)
        chooser = Log(wanted)
        name = chooser.choose(
            "table", list(self.tables), next(n for n, same in self.tables.items() if best in same)
        )
        same = {each.date_column: each for each in self.tables[name]}
        found = same[chooser.choose("date_column", list(same), _best(self.tables[name], wanted).date_column)]
        log = found.log.copy(wanted)
        log.choices |= chooser.choices
        log.chosen |= chooser.chosen
        if wanted.table is None and not found.has_metric(wanted.metric):
            raise self._lacks(str(wanted.metric), every)
        if wanted.table is None and len(self.tables) > 1:
            if wanted.metric is None:
                self._check_known(found)
            others = [other for other in self.tables if other != name]
            log.notes.append(f"{TABLE_NOTE} {quoted(name)} was read. The file also has {listed(others)}.")
        return found, log

    def beside(self, found: Candidate) -> list[Candidate]:
        return [_best(same, Corrections()) for same in self.tables.values() if found not in same]

    def _lacks(self, metric: str, every: list[Candidate]) -> InputError:
        offered = list(dict.fromkeys(other.label for each in every for other in in_file_order(each.metrics)))
        partly = any(metric in refusal.table.names for refusal in self.refusals)
        return InputError(
            f"This file has no metric {quoted(metric)}{' for every day' * partly}. "
            f"It offers: {listed(offered)}."
            + " For another, export again with that metric on the chart."
            * (len(self.tables) > 1 or partly),
            "metric",
            offered,
        )

    def _check_known(self, found: Candidate) -> None:
        """Tables under unknown headings are as much in doubt as columns are."""
        label = found.metrics[0].label
        rivals = [each for each in self.beside(found) if each.metrics[0].rank == Rank.UNKNOWN]
        if found.metrics[0].rank == Rank.UNKNOWN and not all(each.has_metric(label) for each in rivals):
            raise InputError(
                f"The headings do not say which table counts the audience: {listed(list(self.tables))}. "
                "Choose one.",
                "table",
                list(self.tables),
            )


def contents_of(sheets: list[Sheet], wanted: Corrections, limits: Limits, today: date) -> Contents:
    found: list[Candidate] = []
    refusals: list[_Refusal] = []

    def examine(sheet: Sheet) -> list[Candidate]:
        passed = []
        for table in tables(sheet, limits):
            try:
                passed.append(_examined(table, _log(sheet, wanted), limits, today))
            except InputError as error:
                refusals.append(_Refusal(error.with_traceback(None), table))
        return passed

    dayless = []
    for sheet in sheets:
        before = len(refusals)
        passed = examine(with_counted_days(sheet))
        if _most_rows(passed) < _SCRAP and (numbered := with_guessed_days(sheet)):
            passed = max(passed, examine(numbered), key=_most_rows)
        found += passed
        if not any(each.groups.videos is not None for each in passed):
            dayless.append([refusal.table for refusal in refusals[before:]])
    order = next((each.log.chosen.get("date_order") for each in found), wanted.date_order)
    lists = [videos for each in dayless if (videos := listed_videos(each, order)) is not None]
    videos = joined_videos(lists) if lists else None

    worst = max(refusals, key=lambda each: (_is_question(each.error), len(each.table.rows)), default=None)
    # A scrap of dates elsewhere in the file must not stand in for a table that was refused.
    if found and (worst is None or _most_rows(found) >= min(_SCRAP, len(worst.table.rows))):
        return Contents(_by_name(found), videos, refusals)
    if found and videos is not None and any(each.metrics[0].rank <= Rank.SOME_VIEWS for each in found):
        return Contents(_by_name(found), videos, refusals)
    error = worst.error if worst else unread_dates(sheets)
    if worst and listed_videos([worst.table], order) is not None:
        error = NoDaysError(ONE_PER_VIDEO)
    if isinstance(error, NoDaysError):
        error.videos = videos
    raise error


def _is_question(error: InputError) -> bool:
    return error.option not in (None, "gaps")


def _log(sheet: Sheet, wanted: Corrections) -> Log:
    log = Log(wanted, list(sheet.notes))
    if sheet.code_page:
        log.choices["encoding"] = tuple(dict.fromkeys([*CODE_PAGES, sheet.code_page]))
        log.chosen["encoding"] = sheet.code_page
    return log


def _most_rows(found: list[Candidate]) -> int:
    return max((len(each.days) for each in found), default=0)


def _examined(table: Table, log: Log, limits: Limits, today: date) -> Candidate:
    days = row_days(table, log, today)
    check_daily(table, days, log)
    limits.check("span", int(days.max() - days.min()) + 1)
    if not (columns := ranked_metrics(table, days)):
        held = listed([table.names[column] for column in table.columns])
        raise NoDaysError(
            f"The file has days but no counts, only {held}. Export it with Views as the metric."
        )
    check_uncut(table, columns[0].column, days)
    day_count = len(steps(days)) + 1
    grouping = groups(table, days, day_count, columns[0].column, log.chosen.get("date_order"), limits)
    if len(columns) == 1 and (wide := pivoted(table, grouping, columns[0], limits)):
        return _examined(wide, _log(table.sheet, log.wanted), limits, today)
    return Candidate(table, days, day_count, columns, grouping, log)


def _best(found: list[Candidate], wanted: Corrections) -> Candidate:
    """What the corrections ask for, then views, then the most days, then one row a day before many."""

    def misfit(each: Candidate) -> tuple[float, ...]:
        metric = each.metrics[0]
        return (
            wanted.date_column not in (None, each.date_column),
            not each.has_metric(wanted.metric),
            wanted.group is not None and each.groups.name_of(wanted.group) is None,
            each.day_count < _SCRAP,
            max(metric.rank, Rank.SOME_VIEWS),
            not metric.size,
            each.groups.videos is not None,
            -each.day_count,
            len(each.days) / each.day_count,
            metric.rank,
            each.table.rows[0],
        )

    return min(found, key=misfit) if len(found) > 1 else found[0]


def _by_name(found: list[Candidate]) -> dict[str, list[Candidate]]:
    """Candidates that differ only in their date column share a name."""
    same: dict[tuple, list[Candidate]] = {}
    for each in found:
        key = (id(each.table.sheet), *each.table.header, each.table.title, each.metrics[0].column)
        same.setdefault(key, []).append(each)
    per_sheet = Counter(each.table.sheet.name for each, *_ in same.values())

    def name(each: Candidate) -> str:
        sheet, own = each.table.sheet.name, each.table.title or each.metrics[0].name
        return own if not sheet else sheet if per_sheet[sheet] == 1 else f"{sheet}: {own}"

    return dict(zip(distinct(name(each) for each, *_ in same.values()), same.values(), strict=True))

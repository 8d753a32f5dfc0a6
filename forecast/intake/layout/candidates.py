"""Choose, among all that a file holds, the table and the column of dates to read."""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

import numpy as np

from forecast.errors import InputError
from forecast.intake.cells.dates import steps
from forecast.intake.cells.grid import Sheet
from forecast.intake.layout import words
from forecast.intake.layout.checks import EXPORT, check_daily
from forecast.intake.layout.days import row_days
from forecast.intake.layout.metrics import Metric, metrics
from forecast.intake.layout.numbered import with_counted_days, with_guessed_days
from forecast.intake.layout.tables import Table, tables
from forecast.intake.limits import Limits
from forecast.intake.log import Log
from forecast.intake.options import Corrections, distinct
from forecast.phrases import listed, quoted

_SCRAP = 7


@dataclass(frozen=True, eq=False)
class Candidate:
    """A table that holds a daily series. `days` has each row's day."""

    table: Table
    days: np.ndarray
    metrics: list[Metric]
    log: Log

    @property
    def date_column(self) -> str:
        return self.table.names[self.table.date_column]


class _Refusal(NamedTuple):
    has_remedy: bool
    rows: int
    error: InputError


def chosen_table(sheets: list[Sheet], wanted: Corrections, limits: Limits, today: date) -> Candidate:
    found = _candidates(sheets, wanted, limits, today)
    names = _table_names(found)
    chooser = Log(wanted)
    name = chooser.choose("table", list(dict.fromkeys(names.values())), names[_best(found)])
    same = {each.date_column: each for each in found if names[each] == name}
    result = same[chooser.choose("date_column", list(same), _best(list(same.values())).date_column)]
    result.log.choices |= chooser.choices
    result.log.chosen |= chooser.chosen
    others = [other for other in chooser.choices["table"] if other != name]
    if wanted.table is None and others:
        result.log.notes.append(f"The table {quoted(name)} was read. The file also has {listed(others)}.")
    return result


def _candidates(sheets: list[Sheet], wanted: Corrections, limits: Limits, today: date) -> list[Candidate]:
    found: list[Candidate] = []
    refusals: list[_Refusal] = []

    def examine(sheet: Sheet) -> list[Candidate]:
        passed = []
        for table in tables(sheet, limits):
            try:
                passed.append(_examined(table, Log(wanted, list(sheet.notes)), limits, today))
            except InputError as error:
                # Without its traceback, the error does not keep the table's arrays alive.
                refusals.append(_Refusal(bool(error.option), len(table.rows), error.with_traceback(None)))
        return passed

    for sheet in sheets:
        passed = examine(with_counted_days(sheet))
        if _most_rows(passed) < _SCRAP and (numbered := with_guessed_days(sheet)):
            passed = max(passed, examine(numbered), key=_most_rows)
        found += passed
    worst = max(refusals, key=lambda refusal: refusal[:2], default=None)
    # A scrap of dates elsewhere in the file must not stand in for a table that was refused.
    if worst and _most_rows(found) < min(_SCRAP, worst.rows):
        raise worst.error
    if not found:
        raise InputError(f"The file has no column of dates with a count for each day. {EXPORT}")
    return found


def _most_rows(found: list[Candidate]) -> int:
    return max((len(each.days) for each in found), default=0)


def _examined(table: Table, log: Log, limits: Limits, today: date) -> Candidate:
    days = row_days(table, log, today)
    check_daily(table, days, log)
    limits.check("span", int(days.max() - days.min()) + 1)
    if not (columns := metrics(table, days)):
        held = listed([table.names[column] for column in table.columns])
        raise InputError(f"The file has days but no counts, only {held}. Export it with Views as the metric.")
    return Candidate(table, days, columns, log)


def _best(found: list[Candidate]) -> Candidate:
    """What the corrections ask for, then views, then the most days, then one row a day before many."""

    def misfit(each: Candidate) -> tuple[float, ...]:
        wanted, metric = each.log.wanted, each.metrics[0]
        day_count = len(steps(each.days)) + 1
        return (
            wanted.date_column not in (None, each.date_column),
            wanted.metric not in (None, *(each.table.names[other.column] for other in each.metrics)),
            wanted.group is not None and day_count == len(each.days),
            day_count < _SCRAP,
            metric.implausible,
            max(metric.rank, words.SOME_VIEWS),
            -day_count,
            len(each.days) / day_count,
            metric.rank,
            each.table.rows[0],
        )

    return min(found, key=misfit) if len(found) > 1 else found[0]


def _table_names(found: list[Candidate]) -> dict[Candidate, str]:
    """A name for each. Candidates that differ only in their date column share one."""
    keys = {
        each: (id(each.table.sheet), *each.table.header, each.table.title, each.metrics[0].column)
        for each in found
    }
    unique = {key: each for each, key in keys.items()}
    per_sheet = Counter(each.table.sheet.name for each in unique.values())

    def name(each: Candidate) -> str:
        sheet, own = each.table.sheet.name, each.table.title or each.table.names[each.metrics[0].column]
        return own if not sheet else sheet if per_sheet[sheet] == 1 else f"{sheet}: {own}"

    names = dict(zip(unique, distinct(map(name, unique.values())), strict=True))
    return {each: names[key] for each, key in keys.items()}

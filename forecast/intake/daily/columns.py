"""One metric of a table as days: for the sum of some groups, or for each group."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecast.errors import InputError
from forecast.intake.cells import numbers
from forecast.intake.cells.dates import written
from forecast.intake.corrections import COUNTS, Log
from forecast.intake.daily.kinds import count_or_net, is_level, is_running, log_kind, stated_kind
from forecast.intake.daily.rows import Rows, once_each, rises, whole_days
from forecast.intake.daily.trimming import Days, finished, quiet_days, with_gaps_settled
from forecast.intake.daily.values import row_values
from forecast.intake.layout.candidates import Candidate
from forecast.intake.layout.checks import check_whole, stated_total
from forecast.intake.layout.metrics import Metric
from forecast.intake.limits import Limits
from forecast.phrases import counted
from forecast.series import Kind


class Daily(NamedTuple):
    """The finished days, and the rows that they are the sum of: one per part and day."""

    days: Days
    kind: Kind
    rows: Rows


@dataclass(frozen=True, eq=False)
class Column:
    """`values` has the metric on each of the table's rows."""

    found: Candidate
    metric: Metric
    values: np.ndarray

    @classmethod
    def of(cls, found: Candidate, metric: Metric, log: Log) -> "Column":
        values = row_values(found.table, metric, log)
        if metric.minus is None:
            check_whole(found.table, metric.column, values, stated_kind(metric, log) is None, log)
        return cls(found, metric, values)

    def daily(self, index: np.ndarray, today: date, log: Log) -> Daily:
        """The sum of these rows on each day. They come in the order of `Groups.order`."""
        found = self.found
        rows, kind = self._daily_rows(index, stated_kind(self.metric, log), log)
        first, end = self._span
        parts = np.bincount(rows.days - first, minlength=end - first)
        values = np.where(parts, np.bincount(rows.days - first, rows.values, end - first), np.nan)
        kind = kind or count_or_net(self.metric, rows.values)
        log_kind(kind, self.metric, log)
        if kind == Kind.LEVEL:
            values[parts < np.maximum.accumulate(parts)] = np.nan
        # A running total has no rise on its first day, and that is no gap.
        days = Days(first, values).on(
            int(rows.days.min()) if log.chosen["counts"] == "running" else first, end
        )
        listed = self._listed[days.first - first :] if len(index) < len(found.days) else None
        days = with_gaps_settled(days, kind, listed, log)
        if kind == Kind.COUNT and (negative := days.values < 0).any():
            log.notes.append(
                f"Left as missing: {counted(int(negative.sum()), 'day')} with a negative number, which is a "
                f"correction and not a count. The first is {written(days.first + negative.argmax())}."
            )
            days.values[negative] = np.nan
        return Daily(finished(days, kind, today, log), kind, rows)

    def by_group(self, daily: Daily, wanted: list[int], limits: Limits, log: Log) -> pd.DataFrame:
        """A column for each of these groups, or for the largest if they are many. `daily` has their rows."""
        groups, rows, (first, end) = self.found.groups, daily.rows, self._span
        of_part = np.zeros(groups.part.max() + 1, np.int32)
        of_part[groups.part] = groups.of_row
        of_row = of_part[rows.part]
        if len(wanted) > (most := limits.days // (end - first)):
            sums = np.bincount(of_row, np.abs(rows.values), len(groups.ids))[wanted]
            wanted = np.sort(np.array(wanted)[np.argsort(-sums, kind="stable")[:most]]).tolist()
            log.notes.append(f"Only the {most:,} largest groups are kept apart.")
        size = len(wanted) * (end - first)
        place = np.full(len(groups.ids), -1)
        place[wanted] = np.arange(len(wanted))
        kept = place[of_row] >= 0
        cells = ((rows.days - first) * len(wanted) + place[of_row])[kept]
        values = np.bincount(cells, rows.values[kept], size)
        values[np.bincount(cells, minlength=size) == 0] = np.nan
        values = values.reshape(end - first, -1)
        if daily.kind in (Kind.COUNT, Kind.NET) and log.wanted.gaps != "missing" and np.isnan(values).any():
            whole = np.isfinite(daily.days.on(first, end).values)
            zeros = np.isnan(values) & whole[:, None] if log.wanted.gaps else quiet_days(values, whole)
            values[zeros] = 0
        if daily.kind == Kind.COUNT:
            values[values < 0] = np.nan
        days = Days(first, values).on(daily.days.first, daily.days.end)
        return pd.DataFrame(days.values, days.dates, [groups.ids[group] for group in wanted], copy=False)

    @cached_property
    def _span(self) -> tuple[int, int]:
        return int(self.found.days.min()), int(self.found.days.max()) + 1

    @cached_property
    def _listed(self) -> np.ndarray:
        return np.bincount(self.found.days - self._span[0]) > 0

    def _daily_rows(self, index: np.ndarray, kind: Kind | None, log: Log) -> tuple[Rows, Kind | None]:
        groups, table = self.found.groups, self.found.table
        if not (known := np.isfinite(self.values[index])).any():
            raise InputError("The column has no numbers on these days.")
        if not known.all():
            days = self.found.days[index]
            if partial := np.count_nonzero(np.isin(np.unique(days[~known]), days[known]) & groups.part.any()):
                log.notes.append(
                    f"On {counted(int(partial), 'day')}, a group has no number, so the sum may be low."
                )
            index = index[known]
        if groups.hourly:
            index = np.sort(index)
        rows = Rows(self.found.days[index], self.values[index], groups.part[index])
        if kind is None and is_level(self.metric, *rows.steps(), log):
            kind = Kind.LEVEL
        if groups.hourly:
            rows = whole_days(rows, table.codes(table.date_column)[index], kind, log)
        else:
            rows = once_each(rows, log)
        if kind in (Kind.LEVEL, Kind.RATE) and log.wanted.counts != "running":
            log.choose("counts", list(COUNTS) if kind == Kind.LEVEL else ["daily"], "daily")
        elif is_running(self.metric, *rows.steps(), lambda: self._evident_counts(index), log):
            log.notes.append("The numbers are a running total, so each day is its rise over the day before.")
            rows = rises(rows)
        return rows, kind

    def _evident_counts(self, index: np.ndarray) -> str | None:
        """Days add up to a total row or to another column. A running total's rises are another column."""
        table, values = self.found.table, self.values[index]
        if np.isclose(stated_total(table, self.metric.column), values.sum()):
            return "daily"
        for other in self.found.metrics[:50]:
            beside = numbers.columns(table.grid.numbers, table.codes(other.column)[index])[0]
            for counts, total, days in (("daily", beside, values), ("running", values, beside)):
                if other.column != self.metric.column and np.isclose(np.diff(total), days[1:]).mean() > 0.8:
                    return counts
        return None

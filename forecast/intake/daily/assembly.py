"""One table as a reading: its chosen metric and group, and the other metrics and groups beside them."""

from contextlib import suppress
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd

from forecast.errors import InputError
from forecast.intake.corrections import Corrections, Log
from forecast.intake.daily.columns import Column, Daily
from forecast.intake.daily.kinds import stated_kind
from forecast.intake.daily.trimming import ZERO_NOTE, Days, as_series, wanted_range, with_gaps_settled
from forecast.intake.layout.audience import chosen_metric
from forecast.intake.layout.candidates import Candidate
from forecast.intake.layout.metrics import Metric, in_file_order
from forecast.intake.layout.selection import Selection, selection
from forecast.intake.layout.words import Rank
from forecast.intake.limits import Limits
from forecast.intake.reading import Reading
from forecast.series import Kind

_MOST_METRICS = 500
_MOST_METRIC_ROWS = 20_000_000


def table_reading(
    found: Candidate, log: Log, limits: Limits, today: date, whole: Reading | None = None
) -> Reading:
    """`whole` is the file's reading with no group chosen, if one is chosen now."""
    groups, metric = found.groups, chosen_metric(found.metrics, log)
    column = Column.of(found, metric, log)
    chosen = selection(groups, found.days, column.values, stated_kind(metric, log) != Kind.RATE, log)
    daily = column.daily(rows := groups.rows_of(chosen.summed), today, log)
    days = daily.days
    if metric is not found.metrics[0] and log.wanted.gaps is None and log.chosen.get("gaps") == "missing":
        days = _with_gaps_of_the_audience(found, rows, daily, today, log)
    if whole is not None:
        # A small group's zero does not show that a day is uncounted, but the sum of all groups does.
        known = whole.breakdowns.get(groups.by, whole.views).dropna(how="all")
        days = days.on(days.first, min(days.end, Days.of(known).end)) if len(known) else days
    views = as_series(days, daily.kind, log)

    details: dict = {}
    if len(found.metrics) > 1:
        others = _other_metrics(found, metric, chosen, log, limits, today)
        details = _metrics({metric: (Days.of(views), daily.kind)} | others, log.wanted)
        if not groups.names and (
            parts := [each.label for each in in_file_order(others) if metric.has_part(each)]
        ):
            details["breakdowns"] = {"Column": details["metrics"][parts].reindex(views.index)}
    if whole is not None and whole.label == metric.label:
        details |= {"breakdowns": whole.breakdowns, "videos": whole.videos, "ungrouped": whole.views}
    elif len(groups.names) > 1 or groups.videos is not None:
        with suppress(InputError):
            details["breakdowns"] = {
                groups.by: _breakdown(column, daily, chosen, log, limits, today).reindex(views.index)
            }
        if groups.videos is not None:
            details["videos"] = groups.videos
    return Reading(views, log.notes, metric.label, log.choices, log.chosen, chosen.subject, **details)


def for_other_metrics(wanted: Corrections) -> Corrections:
    """Without what was said about the chosen metric alone."""
    return replace(wanted, metric=None, group=None, kind=None, counts=None)


def _with_gaps_of_the_audience(
    found: Candidate, rows: np.ndarray, daily: Daily, today: date, log: Log
) -> Days:
    """Where the table's main metric shows that a day without a number had nobody, so had this one."""
    main = Log(for_other_metrics(log.wanted))
    with suppress(InputError):
        Column.of(found, found.metrics[0], main).daily(rows, today, main)
    if main.chosen.get("gaps") != "zero":
        return daily.days
    log.chosen["gaps"] = "zero"
    log.notes += [note for note in main.notes if note.startswith(ZERO_NOTE)]
    return with_gaps_settled(daily.days, daily.kind, None, Log(replace(log.wanted, gaps="zero")))


def _breakdown(
    column: Column, daily: Daily, chosen: Selection, log: Log, limits: Limits, today: date
) -> pd.DataFrame:
    if chosen.summed != chosen.parts:
        settled = Log(replace(log.wanted, kind=daily.kind.value, counts=log.chosen["counts"]))
        daily = daily._replace(
            rows=column.daily(column.found.groups.rows_of(chosen.parts), today, settled).rows
        )
    return column.by_group(daily, chosen.parts, limits, log)


def _other_metrics(
    found: Candidate, metric: Metric, chosen: Selection, log: Log, limits: Limits, today: date
) -> dict[Metric, tuple[Days, Kind]]:
    """Those that need no question. Choosing one of the rest asks it."""
    worst = Rank.AMOUNT if len(chosen.summed) > 1 else Rank.RATE
    usable = [each for each in found.metrics if each is not metric and each.rank <= worst]
    most = min(
        _MOST_METRICS, _MOST_METRIC_ROWS // len(found.days), limits.days // (int(np.ptp(found.days)) + 1) - 1
    )
    wanted = replace(for_other_metrics(log.wanted), gaps=log.chosen.get("gaps"))
    index, others = found.groups.rows_of(chosen.summed), {}
    for other in usable[:most]:
        with suppress(InputError):
            own = Log(wanted)
            days, kind, _ = Column.of(found, other, own).daily(index, today, own)
            if len(days.values):
                others[other] = days, kind
    return others


def _metrics(every: dict[Metric, tuple[Days, Kind]], wanted: Corrections) -> dict:
    """A reading's `metrics` and `kinds`: from the first day with any count to the first metric's last."""
    main = next(iter(every.values()))[0]
    starts = [
        days.active().first for days, kind in every.values() if kind == Kind.COUNT and np.nanmax(days.values)
    ]
    first, end = wanted_range(main.on(min([main.first, *starts]), main.end), wanted)
    columns = in_file_order(every)
    days = Days(first, np.column_stack([every[each][0].on(first, end).values for each in columns]))
    return {
        "metrics": pd.DataFrame(days.values, days.dates, [each.label for each in columns], copy=False),
        "kinds": {each.label: every[each][1] for each in columns},
    }

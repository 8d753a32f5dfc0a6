"""What holidays, uploads and events add, as the difference between forecasts with and without them.

Uploads and events are taken away together, and that difference is shared out by their regression.
"""

from dataclasses import replace
from datetime import timedelta

import numpy as np
import pandas as pd

from forecast.calendars import holiday_names
from forecast.covariates import Covariates, Event
from forecast.days import day_of
from forecast.outlook.forecasters import Forecaster, run
from forecast.outlook.history import History
from forecast.outlook.pretrained.drivers import FITTED_DAYS, lifts
from forecast.outlook.pretrained.forecaster import pretrained
from forecast.outlook.schedule import UPLOADS, schedule
from forecast.series import Kind

HOLIDAYS = "Holidays"
_WEEKS = 12


def effects(forecaster: Forecaster, history: History, medians: pd.Series) -> pd.DataFrame:
    """A column for each, given the `medians` of the forecast that has them all."""
    known, table = history.covariates, pd.DataFrame(index=medians.index)

    def added_to(covariates: Covariates) -> np.ndarray:
        other = run(forecaster, [replace(history, covariates=covariates)], len(table))
        return medians.to_numpy() - other.quantiles([0.5])[0][0, :, 0]

    if known.country:
        lasting = history.kind is Kind.LEVEL
        on_holidays = lasting | (holiday_names(known.country, table.index) != "")
        table[HOLIDAYS] = np.where(on_holidays, added_to(replace(known, country=None)), 0)
    if names := schedule(history, FITTED_DAYS).names:
        today, end = day_of(history.last_day), table.index[-1].date()
        # An event of no size says that its list is complete up to that day.
        events = (
            *(event for event in known.events if event.day <= today),
            *(Event(end, name, 0) for name in names),
        )
        together = added_to(replace(history.unplanned().covariates, events=events))
        each = _lifts(history, len(table))
        shares = np.abs(each) / (np.abs(each).sum(0) + 1e-12)
        table[names] = (each + (together - each.sum(0)) * shares).T
    return table


def _lifts(history: History, days: int) -> np.ndarray:
    """By the regression alone, what each driver's occurrences ahead add: (drivers, days)."""
    counts, units = replace(history, counted=True).as_counts()
    names, sizes, planned_days = schedule(counts, FITTED_DAYS)
    values = counts.values[-FITTED_DAYS:]
    found = []
    for dropped in np.vstack([np.zeros(len(names), bool), np.eye(len(names), dtype=bool)]):
        kept = np.where(dropped[:, None] & (np.arange(sizes.shape[1]) >= len(values)), 0, sizes)
        found.append(lifts(values, kept, np.where(dropped, days, planned_days)).planned[:days, 1])
    each = (found[0] - np.array(found[1:])) * units.size
    return each.cumsum(1) if history.kind is Kind.LEVEL else each


def upload_worth(history: History) -> float | None:
    """What one upload a week adds to the next twelve weeks, beside none, for each upload."""
    counts = history.settled().as_counts()[0]
    if history.kind is Kind.RATE or UPLOADS not in (listed := schedule(counts, FITTED_DAYS)).names:
        return None
    fit = lifts(counts.values[-FITTED_DAYS:], listed.sizes, listed.planned_days)
    if not fit.telling[listed.names.index(UPLOADS)]:
        return None
    today = day_of(history.last_day)
    past = history.unplanned().covariates.uploads
    weekly = tuple(today + timedelta(1 + 7 * week) for week in range(_WEEKS))
    plans = (
        replace(history.covariates, uploads=past + plan, planned_until=today + timedelta(7 * _WEEKS))
        for plan in (weekly, ())
    )
    made = run(pretrained, [replace(history, covariates=plan) for plan in plans], 7 * _WEEKS)
    with_them, without = made.quantiles([0.5])[1][:, -1, 0]
    return float(with_them - without) / _WEEKS if with_them > without else None

"""Holidays and the user's events as inputs.

A holiday comes once a year, too seldom to learn a weight of its own. So each enters as its usual
effect on the training days, and all of them share the same few weights.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from forecast.calendars import holiday_names
from forecast.covariates import Covariates

LAGS = (0, 1, 2, 7)
ANY_HOLIDAY = "*"
EVENT_SIZE = 2.0


@dataclass(frozen=True)
class SpecialDays:
    """`effects` has each holiday's usual effect, in units of an ordinary day's deviation."""

    country: str | None = None
    events: tuple[pd.Timestamp, ...] = ()
    effects: dict[str, float] = field(default_factory=dict)

    @classmethod
    def of(cls, training: pd.Series, covariates: Covariates) -> "SpecialDays":
        effects = _effects(training, covariates.country) if covariates.country else {}
        return cls(covariates.country, tuple(covariates.event_days), effects)

    @property
    def columns(self) -> int:
        return len(LAGS) * (bool(self.country) + bool(self.events))

    def inputs(
        self, first: pd.Timestamp, days: int, country: str | None = None, events: Iterable[Any] | None = None
    ) -> np.ndarray:
        """(days, columns), from `first` on. `country` and `events` stand in for the training run's."""
        if not self.columns:
            return np.empty((days, 0))
        lead = max(LAGS)
        dates = pd.date_range(first - pd.Timedelta(days=lead), periods=lead + days)
        marks = []
        if self.country:
            names = holiday_names(country or self.country, dates)
            marks.append(
                names.map({**self.effects, "": 0.0}).fillna(self.effects[ANY_HOLIDAY]).to_numpy(float)
            )
        if self.events:
            marks.append(
                EVENT_SIZE
                * dates.isin(Covariates.of(events=self.events if events is None else events).event_days)
            )
        return np.column_stack([mark[lead - lag : lead - lag + days] for mark in marks for lag in LAGS])


def _effects(training: pd.Series, country: str) -> dict[str, float]:
    """Each holiday against the same weekday of the weeks around it, shrunk toward all holidays' mean."""
    names, logs = holiday_names(country, training.index), np.log1p(training)
    ordinary = logs.where(names == "")
    usual = pd.concat([ordinary.shift(7 * weeks) for weeks in (-2, -1, 1, 2)], axis=1).median(axis=1)
    deviation = (logs - usual).dropna()
    on_holidays = deviation[names[deviation.index] != ""] / max(deviation.abs().mean(), 0.01)
    overall = float(on_holidays.mean()) if len(on_holidays) else 0.0
    groups = on_holidays.groupby(names[on_holidays.index])
    return {ANY_HOLIDAY: overall, **((groups.sum() + overall) / (groups.count() + 1)).to_dict()}

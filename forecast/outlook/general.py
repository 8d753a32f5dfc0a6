"""Forecasts by the pretrained network, for many histories at once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecast.outlook.bands import Bands
from forecast.outlook.effects import effect, occasions
from forecast.outlook.features import HISTORY, HORIZON, describe
from forecast.outlook.pretrained import load
from forecast.outlook.tomorrow import lean

# Real channels surprise the network a little more often than simulated ones do, and more so over a year.
_WIDER_DAYS = np.array([1.25, 1.08, 1, 1.08, 1.25], np.float32)
_WIDER_TOTALS = np.interp(np.arange(HORIZON), [90, HORIZON], [1.15, 1.5]).astype(np.float32)[:, None]
_EFFECT_DOUBT = 0.4


class History(NamedTuple):
    """Daily values that end on `last_day`, counted from 1970-01-01."""

    values: np.ndarray
    last_day: int

    @classmethod
    def of(cls, views: pd.Series) -> "History":
        return cls(views.to_numpy(), int(views.index.to_numpy()[-1].astype("datetime64[D]").astype(int)))

    def until(self, origin: int) -> "History":
        """The first `origin` days."""
        return History(self.values[:origin], self.last_day - len(self.values) + origin)


def quantiles(
    histories: Sequence[History], days: int, country: str | None, events: pd.DatetimeIndex
) -> list[Bands]:
    """A forecast for each history. Its `daily` has all of DAY_LEVELS, the far tails too."""
    last_days = np.array([history.last_day for history in histories])
    shown = np.full((len(histories), HISTORY), np.nan, np.float32)
    lifts = np.zeros((len(histories), days, 1), np.float32)
    special = None
    if country or len(events):
        first = min(history.last_day - len(history.values[-HISTORY:]) for history in histories) + 1
        special = occasions(first, int(last_days.max()) + days + 1 - first, country, events)
    for row, (values, last_day) in enumerate(histories):
        values = values[-HISTORY:]
        if special:
            lift = effect(values, last_day + 1 - len(values), days, special)
            values, lifts[row, :, 0] = values * np.exp(-lift[:-days]), lift[-days:]
        shown[row, -len(values) :] = values

    model = load()
    daily, sums = model.daily(describe(shown, last_days, np.tile(np.arange(days), (len(shown), 1))))
    totals = _widened(model.totals(sums), _WIDER_TOTALS[:days], 0)
    for values, day in zip(shown, daily[:, 0], strict=True):
        day[:] = ((day + 1) * lean(values, *day[1:-1]) - 1).clip(0)
    usual = daily[..., 2:3] + 1
    totals *= (usual * np.exp(lifts)).cumsum(1) / usual.cumsum(1)
    daily = _widened(daily, _WIDER_DAYS, _EFFECT_DOUBT * lifts) * np.exp(lifts)
    return [
        Bands(*bands).tidied(history.values[-HISTORY:])
        for history, *bands in zip(histories, daily, totals, strict=True)
    ]


def central(bands: Bands) -> Bands:
    """Without the far tails."""
    return bands._replace(daily=bands.daily[:, 1:-1])


def _widened(views: np.ndarray, factors: np.ndarray, doubt: np.ndarray | float) -> np.ndarray:
    logs = np.log1p(views)
    middle = views.shape[-1] // 2
    median = logs[..., middle, None]
    reach = np.hypot((logs - median) * factors, doubt) * np.sign(
        np.arange(views.shape[-1], dtype=np.float32) - middle
    )
    return np.expm1((median + reach).clip(0, 46))

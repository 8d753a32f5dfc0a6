"""What a country's holidays do to one channel, learned from its own past."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from forecast.calendars import holiday_names, weekends
from forecast.regression import one_thread, robust_fit

_LEVEL_DAYS = 29
# How large a holiday's effect is expected to be, in log views. One seen once is mostly taken for chance.
_EXPECTED = 0.08
_SHARE_OF_WEEKEND = 0.4


class HolidayEffects(NamedTuple):
    """Log lifts. `by_day` covers all the days asked about, and `seen` marks the holidays with a past.

    `by_name` has each holiday of the history, and `usual` any other, as on a working day.
    """

    by_day: np.ndarray
    seen: np.ndarray
    by_name: dict[str, float]
    usual: float


def holiday_effects(logs: np.ndarray, days: pd.DatetimeIndex, country: str) -> HolidayEffects:
    """`logs` are the log views on the first of `days`, NaN where unknown. Later days are forecast."""
    count, known = len(logs), np.isfinite(logs)
    names, weekend = holiday_names(country, days).to_numpy(), weekends(country, days)
    holiday, weekday = names != "", days.day_of_week.to_numpy()
    past_names = sorted(set(names[:count][holiday[:count] & known]))
    own = names == np.array(past_names, object)[:, None]
    # A make-up day is a working day on what is usually the weekend.
    make_up = ~weekend & (np.bincount(weekday, weekend, 7) > np.bincount(weekday, minlength=7) / 2)[weekday]
    x = np.vstack([holiday & ~weekend, holiday & weekend, make_up, own, weekday == np.arange(7)[:, None]])
    x = x.astype(float)
    both = detrended(np.vstack([x[:, :count], logs]), known, _LEVEL_DAYS)[:, known]
    past, y = both[:-1], both[-1]
    # Until holidays have been seen, one on a working day is expected to be partly like a weekend.
    prior, on_weekend = np.zeros(len(x)), weekend[:count][known]
    if 0 < on_weekend.sum() < len(y):
        drop = np.median(y[on_weekend]) - np.median(y[~on_weekend])
        prior[[0, 2]] = _SHARE_OF_WEEKEND * drop, -_SHARE_OF_WEEKEND * drop
    sizes = np.append(np.full(len(x) - 7, _EXPECTED), np.ones(7))
    # A holiday may be far larger than expected, as far as all its past days agree that it is.
    with one_thread():
        misses = y - robust_fit(past, y, prior, sizes) @ past
    for row, on_days in enumerate(own[:, :count][:, known], 3):
        if len(each := misses[on_days]) > 1:
            sizes[row] += abs(np.clip(0, *np.quantile(each, [0.25, 0.75], method="nearest")))
    with one_thread():
        slopes = robust_fit(past, y, prior, sizes)
    by_name = dict(zip(past_names, (slopes[0] + slopes[3:-7]).tolist(), strict=True))
    return HolidayEffects(slopes[:-7] @ x[:-7], own.any(0), by_name, float(slopes[0]))


def moving_average(rows: np.ndarray, known: np.ndarray, days: int) -> np.ndarray:
    """Each row's mean over the known ones of the `days` days around each day."""
    places = np.arange(len(known))
    first, end = (places - days // 2).clip(0), (places + days // 2 + 1).clip(max=len(known))
    sums = np.insert(np.vstack([np.where(known, rows, 0), known]), 0, 0, 1).cumsum(1, dtype=float)
    around = sums[:, end] - sums[:, first]
    return around[:-1] / around[-1].clip(1)


def detrended(rows: np.ndarray, known: np.ndarray, days: int) -> np.ndarray:
    """Less their moving average, and zero on unknown days."""
    return np.where(known, rows - moving_average(rows, known, days), 0)

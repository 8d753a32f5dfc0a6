"""What holidays and the user's events do to one channel, learned from its own past.

The effect is taken out of the history before the network sees it, and put back on the days ahead.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.ndimage import uniform_filter1d

from forecast.calendars import holiday_names
from forecast.outlook.almanac import almanac, weekday
from forecast.outlook.regression import robust_fit

_LEVEL_DAYS = 29
_AGES = np.arange(21)
# An event's lift on its day, on the next, and as a fast and a slow fade.
_SHAPES = np.stack([_AGES == 0, _AGES == 1, np.exp(-_AGES / 2.5), np.exp(-_AGES / 7) * (1 - _AGES / 21)])
# How large each effect is expected to be, in log views. One seen only once is mostly taken for chance.
_ANY_HOLIDAY, _ONE_HOLIDAY, _EVENT = 0.08, 0.08, 0.2
_SHARE_OF_WEEKEND = 0.4


class Occasions(NamedTuple):
    """For each day from `first`: the number of its holiday or -1, and whether it has an event."""

    first: int
    holidays: np.ndarray
    events: np.ndarray
    last_event: int


def occasions(first: int, length: int, country: str | None, events: pd.DatetimeIndex) -> Occasions:
    days = first + np.arange(length)
    names = holiday_names(country, pd.DatetimeIndex(days.astype("datetime64[D]"))).to_numpy()
    dates = almanac(days)
    # The network has the turn of the year and Easter among its own inputs.
    known = (np.abs(dates.from_christmas - 3) <= 5) | (np.abs(dates.from_easter + 1) <= 2)
    planned = events.to_numpy().astype("datetime64[D]").astype(int)
    holidays = pd.factorize(np.where((names == "") | known, None, names))[0]
    return Occasions(first, holidays, np.isin(days, planned).astype(float), int(planned.max(initial=first)))


def effect(history: np.ndarray, first: int, ahead: int, special: Occasions) -> np.ndarray:
    """The log lift on each day of `history`, which starts on day `first`, and on the days ahead."""
    seen = len(history)
    days = first + np.arange(seen + ahead)
    holidays, events = special.holidays[days - special.first], special.events[days - special.first]
    weekdays = weekday(days)
    # Past the last planned event, events are expected as often as lately.
    recent = slice(max(0, seen - 91), seen)
    rates = np.bincount(weekdays[recent], events[recent], 7) / np.bincount(
        weekdays[recent], minlength=7
    ).clip(1)
    events = np.where(days > max(special.last_event, days[seen - 1]), rates[weekdays], events)

    names = np.unique(holidays[:seen][holidays[:seen] >= 0])
    weekend = weekdays >= 5
    columns = [(holidays >= 0) & ~weekend, (holidays >= 0) & weekend, *(holidays == names[:, None])]
    columns += [np.convolve(events, shape)[: len(days)] for shape in _SHAPES]
    sizes = np.array([_ANY_HOLIDAY] * 2 + [_ONE_HOLIDAY] * len(names) + [_EVENT] * len(_SHAPES) + [1.0] * 7)
    x = np.array([*columns, *(weekdays == np.arange(7)[:, None])], float)

    known = np.isfinite(history)
    both = np.vstack([x[:, :seen], np.nan_to_num(np.log1p(history))]) * known
    around = uniform_filter1d(both, _LEVEL_DAYS, mode="constant")[:, known]
    both = (
        both[:, known] - around / uniform_filter1d(known.astype(float), _LEVEL_DAYS, mode="constant")[known]
    )
    past, y = both[:-1], both[-1]
    # Until holidays have been seen, one on a working day is expected to be partly like a weekend.
    on_weekend = weekend[:seen][known]
    prior = np.zeros(len(x))
    if 0 < on_weekend.sum() < len(y):
        prior[0] = _SHARE_OF_WEEKEND * (np.median(y[on_weekend]) - np.median(y[~on_weekend]))
    # An effect that has shown itself more than once may be far larger than expected.
    repeated = (x[:, :seen][:, known] > 0).sum(1) > 1
    sizes = np.hypot(sizes, repeated * (robust_fit(past, y, prior, sizes) - prior))
    return robust_fit(past, y, prior, sizes)[:-7] @ x[:-7]

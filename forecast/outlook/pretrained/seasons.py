"""What a channel did before on the same weekday, day of the month and time of year, and the calendar."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from forecast.outlook.pretrained import nanstats
from forecast.outlook.pretrained.dates import YEAR, dates_of
from forecast.outlook.pretrained.inputs import columns, join
from forecast.outlook.pretrained.nanstats import zeroed

YEARS_BACK = np.arange(1, 5)
_PROFILE_WEEKS = (52, 12, 4)
_MONTHS = 12
_LONE_SPIKE = 3
_QUARTILES = np.array([0.25, 0.5, 0.75], np.float32)


def weekday_profiles(in_week: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From days less their week's level (series, weeks, 7), each weekday's lift: (series, 7).

    Also the plain medians over long and short spans (series, 7, spans). The lift starts from the longest,
    and moves to each shorter one as far as their difference is more than noise (James and Stein).
    """
    by_day = in_week.transpose(0, 2, 1)
    medians = zeroed(np.stack([nanstats.median(by_day[..., -n:]) for n in _PROFILE_WEEKS], -1))
    medians -= medians.mean(1, keepdims=True)
    changes = np.abs(np.diff(by_day[..., -13:])).reshape(len(by_day), -1)
    noise = nanstats.mean(np.minimum(changes, 4 * nanstats.median(changes)[:, None] + 0.3))
    lift, known = np.zeros_like(medians[..., 0]), np.isfinite(in_week).sum(2, dtype=np.float32) / 7
    for index, weeks in enumerate(_PROFILE_WEEKS):
        gap = medians[..., index] - lift
        luck = (1.5 + index) * noise**2 / (known[:, -weeks:].sum(1) + 1e-3)
        lift += gap * np.fmax(0, 1 - luck / (np.mean(gap**2, 1) + 1e-9))[:, None]
    return lift, medians


def day_of_month(residuals: np.ndarray, last_days: np.ndarray, coming: np.ndarray) -> np.ndarray:
    """For each `coming` day of the month, its median in past months, and what they agree on."""
    rows = np.arange(len(residuals))[:, None]
    back = np.stack([_same_day_of_month(day) for day in last_days.tolist()])
    past = residuals.take((rows[..., None] + 1) * residuals.shape[1] - 1 - back)
    low, middle, high = np.moveaxis(nanstats.quantiles(past, _QUARTILES), -1, 0)
    enough = np.isfinite(past[..., 1])
    table = columns(middle, agreed(low, high)) * enough[..., None]
    return table[rows, coming]


def past_years(
    days: np.ndarray, residuals: np.ndarray, ahead: np.ndarray, lags: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Both as they were `lags` (..., YEARS_BACK) before each day ahead: (years, series, days ahead).

    A spike is cut down to little more than what the other years bear out, as a viral day has no anniversary.
    """
    count, length = days.shape
    places = np.moveaxis(length + ahead[..., None] - lags, -1, 0)
    # A day that is a year or more ahead has no counterpart last year, so it takes the year before.
    places[0] = np.where(places[0] < length, places[0], places[1])
    then, spikes = (each.take(places + length * np.arange(count)[:, None]) for each in (days, residuals))
    borne_out = np.where(np.isfinite(spikes).sum(0) > 1, np.fmin.reduce(spikes), 0).clip(0)
    excess = np.maximum(spikes - borne_out - _LONE_SPIKE, 0)
    return then - excess, spikes - excess


def consensus(years: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The median of up to four years along the first axis, and what they all agree on."""
    low, high = np.fmin.reduce(years), np.fmax.reduce(years)
    count, total = np.isfinite(years).sum(0, dtype=np.float32), zeroed(years).sum(0)
    median = np.where(count > 2, (total - low - high) / np.maximum(count - 2, 1), (low + high) / 2)
    return median, agreed(low, high) * (count > 1)


def agreed(low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """The value nearest to zero in a range. Noise gives zero, and a true pattern its least size."""
    return np.maximum(low, 0) + np.minimum(high, 0)


class Calendar(NamedTuple):
    """By day: its place in the week and the year as `inputs`, and the days since its date in past years."""

    inputs: np.ndarray
    day_of_month: np.ndarray
    anniversaries: np.ndarray


def calendar(days: np.ndarray) -> Calendar:
    first = days.min() // 4096 * 4096
    table = _calendar_table(int(first), int(days.max() // 4096 + 1) * 4096)
    return Calendar(*(part.take(days - first, 0) for part in table))


@lru_cache(maxsize=8)
def _calendar_table(first: int, end: int) -> Calendar:
    dates = dates_of(np.arange(first, end))
    angles = 2 * np.pi * dates.day_of_year[:, None] * np.array([1, 2, 3]) / YEAR

    def near(distance: np.ndarray, centres: list[float], widths: list[float]) -> np.ndarray:
        return 2 * np.maximum(1 - np.abs(distance[:, None] - np.array(centres)) / np.array(widths), 0)

    inputs = join(
        np.eye(7)[dates.weekday],
        np.sin(angles),
        np.cos(angles),
        near(dates.from_christmas, [-14, -5, -0.5, 3, 6.5, 11, 20], [12, 5, 2, 4, 1.5, 5, 12]),
        near(dates.from_easter, [-3, 0.5, 6], [6, 2, 7]),
        near(dates.day_of_year, [120], [1]),
    )
    months = np.arange(first, end).astype("datetime64[D]").astype("datetime64[M]")[:, None]
    lags = months.astype("datetime64[D]") - (months - YEARS_BACK.astype("timedelta64[Y]")).astype(
        "datetime64[D]"
    )
    return Calendar(inputs, dates.day_of_month, lags.astype(int))


@lru_cache(maxsize=4096)
def _same_day_of_month(last_day: int) -> np.ndarray:
    """How many days before `last_day` each day of the month fell, the last _MONTHS times: (31, _MONTHS)."""
    of_month = calendar(last_day - np.arange(700)).day_of_month
    order = np.argsort(of_month, kind="stable")
    return order[np.searchsorted(of_month[order], np.arange(31))[:, None] + np.arange(_MONTHS)].astype(
        np.int16
    )

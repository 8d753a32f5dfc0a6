"""What the pretrained network is shown: a summary of a history, and facts on each day ahead.

Everything works on batches of histories that end on the last known day, so nothing later can leak in.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from forecast.outlook import gappy
from forecast.outlook.almanac import YEAR, almanac
from forecast.outlook.habits import autoregression, repetition, roughness
from forecast.outlook.units import SOFTNESS, join, shown, squash

YEARS = 4
WEEKS = 52 * YEARS + 12
HISTORY = 7 * WEEKS
HORIZON = 365
_YEARS_BACK = np.arange(1, YEARS + 1)
_FADES = np.array([1.5, 4, 10, 30], np.float32)
_QUANTILES = np.array([0.1, 0.3, 0.5, 0.7, 0.9], np.float32)


@dataclass(frozen=True)
class Features:
    """`summary` is (histories, n) and `days` (histories, days ahead, m). The rest is (histories, 1)."""

    summary: np.ndarray
    days: np.ndarray
    centre: np.ndarray
    spread: np.ndarray
    noise: np.ndarray

    def encode(self, views: np.ndarray) -> np.ndarray:
        """Views, as (histories, n), in the network's units."""
        return squash((np.log1p(views) - self.centre) / self.spread)

    def decode(self, outputs: np.ndarray) -> np.ndarray:
        """The network's outputs, as (histories, days, quantiles), in views."""
        logs = self.centre[..., None] + self.spread[..., None] * SOFTNESS * np.sinh(outputs / SOFTNESS)
        return np.expm1(logs.clip(0, 40))


def describe(views: np.ndarray, last_days: np.ndarray, ahead: np.ndarray) -> Features:
    """Describe `views` (histories, HISTORY), NaN where unknown, which end on `last_days`.

    `ahead` is (histories, days): the days to forecast, where 0 is the day after the history.
    """
    count = len(views)
    logs = np.log1p(views, dtype=np.float32)
    centre = _first_known(gappy.median(logs[:, -14:]), gappy.median(logs[:, -112:]))[:, None]
    usual = gappy.median(logs[:, -91:])[:, None]
    deviation = np.abs(logs[:, -91:] - usual)
    deviation = np.minimum(deviation, 5 * gappy.median(deviation)[:, None] + 0.2)
    spread = gappy.mean(deviation)[:, None] + 0.02 + 0.1 * np.exp(-centre / 2)
    # After a sudden change, such as a dormant channel waking, the past's calm is no guide to the scale.
    lately = np.nan_to_num(np.abs(logs[:, -21:] - centre))
    spread = np.maximum(spread, np.maximum(lately[:, -3:].mean(1) / 3, lately.max(1) / 10)[:, None])
    scaled = (logs - centre) / spread

    weeks = scaled.reshape(count, WEEKS, 7)
    in_week = (weeks[:, -52:] - gappy.median(weeks[:, -52:])[..., None]).transpose(0, 2, 1)
    profiles = np.nan_to_num(np.stack([gappy.median(in_week[..., -n:]) for n in (4, 12, 52)], 1))
    profiles -= profiles.mean(-1, keepdims=True)
    # A weekday's lift is believed only as far as there are weeks to show it.
    seen = np.isfinite(in_week).sum(-1, dtype=np.float32)
    profile = profiles[:, 1:].mean(1) * seen / (seen + 2)
    plain_weeks = weeks - profile[:, None]
    plain, levels = plain_weeks.reshape(count, HISTORY), gappy.median(plain_weeks)
    wiggle = (plain_weeks - levels[..., None]).reshape(count, HISTORY)

    # Each past year is measured from its own level on this date, or from today's where that is unknown.
    week_starts = WEEKS - 52 * _YEARS_BACK
    anchors = gappy.mean(levels[:, week_starts[:, None] + np.arange(-4, 0)])
    now = np.nan_to_num(gappy.mean(levels[:, -4:]))[:, None]
    offsets = _first_known(anchors, now) - now
    later = np.pad(levels, ((0, 0), (0, 3)), constant_values=np.nan)
    past_years = later[:, week_starts[:, None] + np.arange(-12, 55)] - offsets[..., None]
    by_week = np.stack(
        [past_years[:, 0], gappy.median(past_years.transpose(0, 2, 1)), gappy.mean(past_years, 1)], -1
    )
    recent_days = (7 * week_starts)[:, None] + np.arange(-14, 0)
    known = np.isfinite(logs)
    history = HISTORY - known.argmax(1)[:, None]

    latest, fit, noise = autoregression(plain)
    summary = [
        shown(latest),
        fit,
        shown(scaled[:, -56:], masked=True),
        shown(plain[:, -28:]),
        shown(levels[:, -56:], masked=True),
        shown(gappy.median(levels[:, -208:].reshape(count, 16, 13))),
        shown(profiles.reshape(count, -1)),
        shown(anchors, masked=True),
        shown(by_week[:, :18, :2].reshape(count, -1)),
        shown(gappy.mean(plain[:, recent_days] - offsets[..., None], 1)),
        *(shown(gappy.quantiles(plain[:, -n:], _QUANTILES)) for n in (7, 28, 91, 364)),
        shown(roughness(plain)),
        repetition(levels, wiggle, in_week),
        _calendar(last_days + 1),
        np.minimum(centre, 12) / 4 - 1.5,
        np.log(spread) + 1.5,
        np.log(history) / 2 - 2.5,
        (views[:, -56:] == 0).mean(1, keepdims=True) * 3,
    ]

    rows = np.arange(count)[:, None]
    week, slot = ahead // 7 + 12, ahead % 7
    days = [
        _horizon(ahead),
        shown(latest)[:, None] * np.exp(-ahead[..., None] / _FADES),
        _calendar(last_days[:, None] + 1 + ahead),
        shown(weeks[:, -4:].transpose(0, 2, 1))[rows, slot],
        shown(profiles.transpose(0, 2, 1))[rows, slot],
        *(shown(by_week)[rows, week + shift] for shift in (-1, 0, 1)),
        np.isfinite(past_years).mean(1)[rows, week, None] * 2,
        np.isfinite(past_years[:, 0])[rows, week, None],
    ]
    # Terms and holidays recur on the same weekday, or on the same date.
    for year in (364, YEAR):
        at = HISTORY - np.round(year * _YEARS_BACK).astype(int) + ahead[..., None]
        then = plain[rows[..., None], at.clip(max=HISTORY - 1)] - offsets[:, None]
        days.append(shown(np.stack([then[..., 0], gappy.median(then)], -1)))
    return Features(join(summary), join(days), centre, spread, noise)


def _horizon(ahead: np.ndarray) -> np.ndarray:
    days = np.arange(HORIZON)[:, None]
    table = [np.log1p(days) / 2 - 1, np.exp(-days / np.array([0.7, 2.5, 8, 30])) * 2, days % 7 / 3 - 1]
    return join(table)[ahead]


def _calendar(days: np.ndarray) -> np.ndarray:
    first = days.min() // 4096 * 4096
    return _calendar_table(int(first), int(days.max() // 4096 + 1) * 4096)[days - first]


@lru_cache(maxsize=8)
def _calendar_table(first: int, end: int) -> np.ndarray:
    dates = almanac(np.arange(first, end))
    angles = 2 * np.pi * dates.day_of_year[:, None] * np.array([1, 2, 3]) / YEAR

    def near(distance: np.ndarray, centres: list[float], widths: list[float]) -> np.ndarray:
        return 2 * np.maximum(1 - np.abs(distance[:, None] - np.array(centres)) / np.array(widths), 0)

    return join(
        [
            np.eye(7)[dates.weekday],
            np.sin(angles),
            np.cos(angles),
            near(dates.from_christmas, [-14, -5, -0.5, 3, 6.5, 11, 20], [12, 5, 2, 4, 1.5, 5, 12]),
            near(dates.from_easter, [-3, 0.5, 6], [6, 2, 7]),
            near(dates.day_of_year, [120], [1]),
        ]
    )


def _first_known(values: np.ndarray, fallback: np.ndarray) -> np.ndarray:
    return np.where(np.isnan(values), fallback, values)

"""What the pretrained network is shown: a summary of a history, and facts on each day ahead.

Everything works on batches of histories that end on the last known day, so nothing later can leak in.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from forecast.outlook.almanac import YEAR, almanac

YEARS = 4
WEEKS = 52 * YEARS + 12
HISTORY = 7 * WEEKS
HORIZON = 365
SOFTNESS = 3.0
_YEARS_BACK = np.arange(1, YEARS + 1)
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
        return _squash((np.log1p(views) - self.centre) / self.spread)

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
    centre = _first_known(_median(logs[:, -14:]), _median(logs[:, -112:]))[:, None]
    usual = _median(logs[:, -91:])[:, None]
    deviation = np.abs(logs[:, -91:] - usual)
    deviation = np.minimum(deviation, 5 * _median(deviation)[:, None] + 0.2)
    spread = _mean(deviation)[:, None] + 0.02 + 0.1 * np.exp(-centre / 2)
    # After a sudden change, such as a dormant channel waking, the past's calm is no guide to the scale.
    lately = np.nan_to_num(np.abs(logs[:, -21:] - centre))
    spread = np.maximum(spread, np.maximum(lately[:, -3:].mean(1) / 3, lately.max(1) / 10)[:, None])
    scaled = (logs - centre) / spread

    weeks = scaled.reshape(count, WEEKS, 7)
    in_week = (weeks[:, -52:] - _median(weeks[:, -52:])[..., None]).transpose(0, 2, 1)
    profiles = np.nan_to_num(np.stack([_median(in_week[..., -n:]) for n in (4, 12, 52)], 1))
    profiles -= profiles.mean(-1, keepdims=True)
    # A weekday's lift is believed only as far as there are weeks to show it.
    seen = np.isfinite(in_week).sum(-1, dtype=np.float32)
    profile = profiles[:, 1:].mean(1) * seen / (seen + 2)
    plain_weeks = weeks - profile[:, None]
    plain, levels = plain_weeks.reshape(count, HISTORY), _median(plain_weeks)
    wiggle = (plain_weeks - levels[..., None]).reshape(count, HISTORY)

    # Each past year is measured from its own level on this date, or from today's where that is unknown.
    week_starts = WEEKS - 52 * _YEARS_BACK
    anchors = _mean(levels[:, week_starts[:, None] + np.arange(-4, 0)])
    now = np.nan_to_num(_mean(levels[:, -4:]))[:, None]
    offsets = _first_known(anchors, now) - now
    later = np.pad(levels, ((0, 0), (0, 3)), constant_values=np.nan)
    past_years = later[:, week_starts[:, None] + np.arange(-12, 55)] - offsets[..., None]
    by_week = np.stack([past_years[:, 0], _median(past_years.transpose(0, 2, 1)), _mean(past_years, 1)], -1)
    recent_days = (7 * week_starts)[:, None] + np.arange(-14, 0)
    known = np.isfinite(logs)
    history = HISTORY - known.argmax(1)[:, None]

    latest, fit, noise = _autoregression(plain)
    summary = [
        _shown(latest),
        fit,
        _shown(scaled[:, -56:], masked=True),
        _shown(plain[:, -28:]),
        _shown(levels[:, -56:], masked=True),
        _shown(_median(levels[:, -208:].reshape(count, 16, 13))),
        _shown(profiles.reshape(count, -1)),
        _shown(anchors, masked=True),
        _shown(by_week[:, :18, :2].reshape(count, -1)),
        _shown(_mean(plain[:, recent_days] - offsets[..., None], 1)),
        *(_shown(_quantiles(plain[:, -n:], _QUANTILES)) for n in (7, 28, 91, 364)),
        _shown(_roughness(plain)),
        _repetition(levels, wiggle, in_week),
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
        _shown(latest)[:, None] * np.exp(-ahead[..., None] / _FADES),
        _calendar(last_days[:, None] + 1 + ahead),
        _shown(weeks[:, -4:].transpose(0, 2, 1))[rows, slot],
        _shown(profiles.transpose(0, 2, 1))[rows, slot],
        *(_shown(by_week)[rows, week + shift] for shift in (-1, 0, 1)),
        np.isfinite(past_years).mean(1)[rows, week, None] * 2,
        np.isfinite(past_years[:, 0])[rows, week, None],
    ]
    # Terms and holidays recur on the same weekday, or on the same date.
    for year in (364, YEAR):
        at = HISTORY - np.round(year * _YEARS_BACK).astype(int) + ahead[..., None]
        then = plain[rows[..., None], at.clip(max=HISTORY - 1)] - offsets[:, None]
        days.append(_shown(np.stack([then[..., 0], _median(then)], -1)))
    return Features(_join(summary), _join(days), centre, spread, noise)


def _autoregression(plain: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Fit tomorrow to the days before it, on this channel's own past, by robust ridge regression.

    Gives guesses at tomorrow (the fit's, yesterday, and two averages), the fit's weights and errors,
    and its usual error. A ReLU network is slow to learn such products of habits and the latest days.
    """
    days = plain[:, -(_FITTED + 28) :]
    latest_known = np.maximum.accumulate(np.where(np.isnan(days), 0, np.arange(days.shape[1])), 1)
    filled = np.take_along_axis(days, latest_known, 1)
    filled = np.where(
        np.isnan(filled), np.take_along_axis(days, np.isfinite(days).argmax(1)[:, None], 1), filled
    )
    sums = np.pad(filled.cumsum(1), ((0, 0), (1, 0)))
    last = filled[:, 27:]
    means = [(sums[:, 28:] - sums[:, 28 - n : -n]) / n for n in (3, 7, 28)]
    lags = [filled[:, 28 - lag : 1 - lag] for lag in (2, 7, 8)]
    x = np.stack([*means, *lags], 1) - last[:, None]
    y = np.nan_to_num(days[:, 28:] - last[:, :-1])
    weight = np.isfinite(days[:, 28:] + days[:, 27:-1]) * _RECENCY
    past = x[..., :-1]
    # Days after a spike have large inputs, and would decide the fit alone.
    size = np.abs(past).mean(1)
    usual = (size * weight).sum(1, keepdims=True) / (weight.sum(1, keepdims=True) + 1e-6) + 0.01
    weight = weight / np.maximum(size / usual, 1)
    error = y - _PRIOR @ past
    for _ in range(2):
        weighted = past * (weight / np.maximum(np.abs(error), usual / 2) / usual)[:, None]
        gram = weighted @ past.mT + _RIDGE * np.eye(len(_PRIOR), dtype=np.float32)
        slopes = np.linalg.solve(gram, weighted @ y[..., None] + _RIDGE * _PRIOR[:, None]).mT
        error = y - (slopes @ past)[:, 0]
    guess = last[:, -1] + (slopes @ x[..., -1:])[:, 0, 0]
    misses = np.where(weight > 0, np.abs(error), np.nan)
    sizes = np.stack([_mean(misses[:, -7:]), _mean(misses[:, -28:]), _median(misses)], 1)
    fit = [
        2 * slopes[:, 0].clip(-2, 2),
        np.nan_to_num(np.log(sizes + 0.02) + 1),
        _shown(error[:, -3:] / usual),
    ]
    return (
        np.stack([guess, last[:, -1], means[0][:, -1], means[1][:, -1]], 1),
        _join(fit),
        np.nan_to_num(sizes[:, 1:2], nan=1),
    )


_FITTED = 280
_RECENCY = np.exp(np.arange(-_FITTED, 0, dtype=np.float32) / 200)
_PRIOR = np.array([0.1, 0.2, 0.1, 0, 0, 0], np.float32)
_RIDGE = 15.0
_FADES = np.array([1.5, 4, 10, 30], np.float32)


def _roughness(plain: np.ndarray) -> np.ndarray:
    """How far the level moves in 1 to 91 days: it tells a random walk from a steady channel."""
    steps = [np.abs(plain[:, -n:] - plain[:, -n - lag : -lag]) for n, lag in _LAGS]
    return np.stack([_median(step) for step in steps] + [_mean(steps[1].clip(max=8))], 1)


_LAGS = [(14, 1), (91, 1), (91, 2), (91, 4), (91, 7), (182, 14), (182, 28), (364, 91)]


def _repetition(levels: np.ndarray, wiggle: np.ndarray, in_week: np.ndarray) -> np.ndarray:
    """How well the year and the week have repeated so far."""
    changes = [(levels[:, lag:] - levels[:, :-lag]).clip(-5, 5) for lag in (1, 3, 8)]
    wiggle, in_week = wiggle[:, -731:].clip(-3, 3), in_week.clip(-3, 3)
    pairs = [(wiggle[:, -364:], wiggle[:, -364 - lag : -lag]) for lag in (1, 7, 14, 364, 365)]
    for change in changes:
        years = change[:, -208:].reshape(-1, 4, 52)
        pairs += [(years[:, 3], years[:, 2]), (years[:, 3], _mean(years[:, :3], 1))]
        pairs.append((change[:, -156:], change[:, -208:-52]))
    for n in (4, 16):
        pairs.append((in_week[..., -n:].reshape(-1, 7 * n), in_week[..., -n - 1 : -1].reshape(-1, 7 * n)))
    return 2 * np.stack([_correlation(a, b) for a, b in pairs], 1)


def _correlation(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Shrunk toward zero where few values are known in both."""
    both = np.isfinite(a + b)
    a, b, count = np.where(both, a, 0), np.where(both, b, 0), both.sum(1)
    return np.vecdot(a, b) / np.sqrt(np.vecdot(a, a) * np.vecdot(b, b) + 1e-3) * count / (count + 8)


def _horizon(ahead: np.ndarray) -> np.ndarray:
    days = np.arange(HORIZON)[:, None]
    table = [np.log1p(days) / 2 - 1, np.exp(-days / np.array([0.7, 2.5, 8, 30])) * 2, days % 7 / 3 - 1]
    return _join(table)[ahead]


def _calendar(days: np.ndarray) -> np.ndarray:
    first = days.min() // 4096 * 4096
    return _calendar_table(int(first), int(days.max() // 4096 + 1) * 4096)[days - first]


@lru_cache(maxsize=8)
def _calendar_table(first: int, end: int) -> np.ndarray:
    dates = almanac(np.arange(first, end))
    angles = 2 * np.pi * dates.day_of_year[:, None] * np.array([1, 2, 3]) / YEAR

    def near(distance: np.ndarray, centres: list[float], widths: list[float]) -> np.ndarray:
        return 2 * np.maximum(1 - np.abs(distance[:, None] - np.array(centres)) / np.array(widths), 0)

    return _join(
        [
            np.eye(7)[dates.weekday],
            np.sin(angles),
            np.cos(angles),
            near(dates.from_christmas, [-14, -5, -0.5, 3, 6.5, 11, 20], [12, 5, 2, 4, 1.5, 5, 12]),
            near(dates.from_easter, [-3, 0.5, 6], [6, 2, 7]),
            near(dates.day_of_year, [120], [1]),
        ]
    )


def _join(parts: list[np.ndarray]) -> np.ndarray:
    return np.concatenate(parts, -1, dtype=np.float32)


def _squash(values: np.ndarray) -> np.ndarray:
    """Nearly linear for usual values and logarithmic for a viral day."""
    return SOFTNESS * np.arcsinh(values / SOFTNESS)


def _shown(values: np.ndarray, masked: bool = False) -> np.ndarray:
    """Squashed, with zero for an unknown value, and with flags for those if `masked`."""
    unknown = np.isnan(values)
    filled = np.where(unknown, 0, _squash(values) / 2)
    return _join([filled, unknown / 2]) if masked else filled


def _first_known(values: np.ndarray, fallback: np.ndarray) -> np.ndarray:
    return np.where(np.isnan(values), fallback, values)


# numpy's own nanmean, nanmedian and nanquantile loop in Python over rows, or warn on empty ones.
def _mean(values: np.ndarray, axis: int = -1) -> np.ndarray:
    known = np.isfinite(values)
    count = known.sum(axis, dtype=np.float32)
    return np.where(known, values, 0).sum(axis) / np.where(count, count, np.nan)


def _median(values: np.ndarray) -> np.ndarray:
    ordered, starts, last = _ordered(values)
    return (ordered[starts + last // 2] + ordered[starts + (last + 1) // 2]) / 2


def _quantiles(values: np.ndarray, levels: np.ndarray) -> np.ndarray:
    ordered, starts, last = _ordered(values)
    return ordered[starts[..., None] + np.rint(last[..., None] * levels).astype(int)]


def _ordered(values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The rows sorted and laid end to end, where each starts, and the place of its last known value."""
    size = values.shape[-1]
    ordered = np.array(values, order="C")
    ordered.sort()
    known = (np.isfinite(ordered).astype(np.float32) @ np.ones(size, np.float32)).astype(int)
    return ordered.ravel(), np.arange(0, values.size, size).reshape(known.shape), np.maximum(known - 1, 0)

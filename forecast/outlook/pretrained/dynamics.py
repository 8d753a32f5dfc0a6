"""Measures of how a channel moves: how it follows on from itself, wanders, trends and repeats.

They take log views in the network's units, without their weekly pattern: by day, or as weekly levels.
"""

import numpy as np

from forecast.outlook.pretrained import nanstats
from forecast.outlook.pretrained.inputs import columns, join, shown
from forecast.outlook.pretrained.nanstats import zeroed
from forecast.regression import robust_fit

_FITTED = 336
_RECENCY = np.exp(np.arange(-_FITTED, 0, dtype=np.float32) / 250)
_PRIOR = np.array([0.1, 0.2, 0.1, 0, 0, 0, 0], np.float32)
_LAGS = [(14, 1), (91, 1), (91, 2), (91, 4), (91, 7), (182, 14), (182, 28), (364, 91)]
TREND_WEEKS = np.array([4, 9, 20, 40], np.float32)


def autoregression(days: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Fit tomorrow to the days before it, on this channel's own past.

    Gives guesses at tomorrow (the fit's, yesterday, and two averages), the fit's weights and errors,
    and its usual error. A ReLU network is slow to learn such products of habits and the latest days.
    """
    days = days[:, -(_FITTED + 28) :]
    filled = nanstats.filled(days)
    sums = np.zeros((len(days), days.shape[1] + 1), np.float32)
    filled.cumsum(1, out=sums[:, 1:])
    last = filled[:, 27:]
    means = [(sums[:, 28:] - sums[:, 28 - n : -n]) / n for n in (3, 7, 28)]
    lags = {lag: filled[:, 28 - lag : 1 - lag] for lag in (2, 7, 8, 14, 15, 21, 22)}
    # The last input is the step that this weekday took in the weeks before.
    step = (lags[14] - lags[15] + lags[21] - lags[22]) / 2
    x = np.stack([*means, lags[2], lags[7], lags[8], last + step], 1) - last[:, None]
    past, y = x[..., :-1], zeroed(days[:, 28:] - last[:, :-1])
    weight = np.isfinite(days[:, 28:] + days[:, 27:-1]) * _RECENCY
    # Days after a spike have large inputs, and would decide the fit alone.
    size = np.abs(past).mean(1)
    usual = np.vecdot(size, weight)[:, None] / (weight.sum(1, keepdims=True) + 1e-6) + 0.01
    weight = weight / np.maximum(size / usual, 1)
    slopes = robust_fit(past, y, _PRIOR, np.full_like(_PRIOR, 0.2), weight, rounds=2)[:, None]
    fitted = (slopes @ x)[:, 0]
    error = y - fitted[:, :-1]
    misses = np.where(weight > 0, np.abs(error), np.nan)
    sizes = columns(nanstats.mean(misses[:, -7:]), nanstats.mean(misses[:, -28:]), nanstats.median(misses))
    fit = join(2 * slopes[:, 0].clip(-2, 2), zeroed(np.log(sizes + 0.02) + 1), shown(error[:, -3:] / usual))
    guesses = columns(last[:, -1] + fitted[:, -1], last[:, -1], means[0][:, -1], means[1][:, -1])
    return guesses, fit, np.where(np.isnan(sizes[:, 1]), 1, sizes[:, 1])


def roughness(days: np.ndarray) -> np.ndarray:
    """How far the level moves in 1 to 91 days: it tells a random walk from a steady channel."""
    steps = [np.abs(days[:, -n:] - days[:, -n - lag : -lag]) for n, lag in _LAGS]
    return columns(*map(nanstats.median, steps), nanstats.mean(np.minimum(steps[1], 8)))


def trends(levels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Over each of TREND_WEEKS, the slope per day and the share of the variance that it explains."""
    weeks = np.arange(-TREND_WEEKS[-1], 0, dtype=np.float32)
    levels = levels[:, None, -len(weeks) :]
    used = (np.isfinite(levels) & (weeks >= -TREND_WEEKS[:, None])).astype(np.float32)
    count = used.sum(-1)
    t, y = ((v - (np.vecdot(used, v) / (count + 1e-6))[..., None]) * used for v in (weeks, zeroed(levels)))
    slope = np.vecdot(t, y) / (np.vecdot(t, t) + 1e-3)
    return slope / 7, slope * np.vecdot(t, y) / (np.vecdot(y, y) + 1e-3) * (count > 2)


def repetition(levels: np.ndarray, residuals: np.ndarray, in_week: np.ndarray) -> np.ndarray:
    """How well the year and the week have repeated so far. `residuals` are days less their week's level."""
    residuals, in_week = zeroed(residuals[:, -731:]).clip(-3, 3), zeroed(in_week[:, -17:]).clip(-3, 3)
    pairs = [(residuals[:, -364:], residuals[:, -364 - lag : -lag]) for lag in (1, 7, 14, 364, 365)]
    for lag in (1, 3, 8):
        change = zeroed(levels[:, -208:] - levels[:, -208 - lag : -lag]).clip(-5, 5)
        years = change.reshape(-1, 4, 52)
        pairs += [(years[:, 3], years[:, 2]), (years[:, 3], years[:, :3].sum(1))]
        pairs.append((change[:, 52:], change[:, :-52]))
    for n in (4, 16):
        pairs.append((in_week[:, -n:].reshape(-1, 7 * n), in_week[:, -n - 1 : -1].reshape(-1, 7 * n)))
    return 2 * columns(*(_correlation(a, b) for a, b in pairs))


def _correlation(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Unknown values are zeros, which shrink it where few are known in both."""
    return np.vecdot(a, b) / np.sqrt((np.vecdot(a, a) + 1) * (np.vecdot(b, b) + 1))

"""Measures of how a channel moves: how it follows on from itself, wanders, trends and repeats.

Unless said otherwise, they take log views in the network's units and without their weekly pattern.
"""

import numpy as np

from forecast.outlook.pretrained import nanstats
from forecast.outlook.pretrained.inputs import columns, join, shown
from forecast.outlook.pretrained.nanstats import zeroed
from forecast.regression import robust_fit

_FITTED = 336
_RECENCY = np.exp(np.arange(-_FITTED, 0, dtype=np.float32) / 300)
_SIZES = np.array([0.18] * 5 + [0.35] * 7, np.float32)
_WEEKDAYS = np.arange(_FITTED + 1) % 7 == np.arange(7)[:, None]
_STEP_DAYS = 126
_LAGS = [(14, 1), (91, 1), (91, 2), (91, 4), (91, 7), (182, 14), (182, 28), (364, 91)]
TREND_WEEKS = np.array([4, 9, 20, 40], np.float32)


def autoregression(logs: np.ndarray, scale: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Fit each day's log views to the days before it and its weekday, on this channel's own past.

    Gives the guess at tomorrow, the fit's weights and errors, and its usual error over `scale`.
    A ReLU network is slow to learn such products of a channel's ways and its latest days.
    """
    logs = logs[:, -(_FITTED + 28) :]
    filled = nanstats.filled(logs)
    filled = filled - (today := filled[:, -1:])
    sums = np.zeros((len(logs), logs.shape[1] + 1), np.float32)
    filled.cumsum(1, out=sums[:, 1:])
    last = filled[:, 27:]
    x = np.empty((len(logs), len(_SIZES), _FITTED + 1), np.float32)
    earlier = [filled[:, 28 - lag : 1 - lag] for lag in (2, 7, 8)]
    for row, values in enumerate([*earlier, *((sums[:, 28:] - sums[:, 28 - n : -n]) / n for n in (7, 28))]):
        np.subtract(values, last, out=x[:, row])
    x[:, -7:] = _WEEKDAYS
    steps = logs[:, 28:] - logs[:, 27:-1]
    weights = np.isfinite(steps) * _RECENCY
    # Days after a spike have large inputs, and would decide the fit alone.
    size = np.abs(x[:, 3, :-1]) + np.abs(x[:, 4, :-1])
    usual = np.vecdot(size, weights)[:, None] / (weights.sum(1, keepdims=True) + 1e-6) + 0.01
    weights /= np.maximum(size / usual / 2, 1)
    slopes = robust_fit(x[..., :-1], zeroed(steps), np.zeros_like(_SIZES), _SIZES, weights, rounds=2)
    fitted = (slopes[:, None] @ x)[:, 0]
    errors = (steps - fitted[:, :-1]) / scale
    misses = np.abs(errors)
    sizes = columns(nanstats.mean(misses[:, -7:]), nanstats.mean(misses[:, -28:]), nanstats.median(misses))
    fit = join(2 * slopes[:, :5].clip(-2, 2), zeroed(np.log(sizes + 0.02) + 1), shown(2 * errors[:, -3:]))
    recent = filled[:, -28:]
    guess = today + fitted[:, -1:].clip(
        recent.min(1, keepdims=True) - 0.1, recent.max(1, keepdims=True) + 0.1
    )
    return guess, fit, np.where(np.isnan(sizes[:, 1]), 1, sizes[:, 1])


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


def step(days: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The best split of the latest days into two levels: both levels, and its age and how well it fits."""
    days = days[:, : -_STEP_DAYS - 1 : -1]
    known, values = np.isfinite(days), zeroed(days)
    counts, sums = known.cumsum(1, dtype=np.float32), values.cumsum(1)
    after, before = sums / counts, (sums[:, -1:] - sums) / np.maximum(counts[:, -1:] - counts, 1)
    gain = (after - before) ** 2 * counts * (1 - counts / counts[:, -1:])
    at = np.arange(len(days)), gain.argmax(1)
    explained = (gain[at] / (np.vecdot(values, values) - sums[:, -1] * after[:, -1] + 1e-2)).clip(0, 1)
    since = np.arange(_STEP_DAYS) <= at[1][:, None]
    unrest = np.vecdot(np.abs(values - after[at][:, None]), known & since) / counts[at]
    about = columns(
        np.log1p(at[1]) / 2 - 1, explained, -np.log(1.002 - explained) / 2, np.log(unrest + 0.05) / 2
    )
    return columns(after[at], before[at]), about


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

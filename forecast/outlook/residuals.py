"""A distribution for a method that gives one number a day, from the errors that it made before."""

from collections.abc import Callable, Sequence

import numpy as np

from forecast.outlook.history import History
from forecast.outlook.paths import HIGH, LEVELS, LOW, MEDIAN, SCORES, Distribution
from forecast.outlook.pretrained import nanstats
from forecast.stopping import pulse

Points = Callable[[np.ndarray, int], np.ndarray]
_ORIGINS = 60
_ENOUGH = 6
_HELD = 0.8
# How the surprises that outlast their day are divided among the kinds.
_LASTING = np.array([0.2, 0.3, 0.3, 0.2])


def one_by_one(
    method: Callable[[History, int], Distribution], histories: Sequence[History], days: int
) -> Distribution:
    """A forecaster, once `method` is bound, for a method that takes a single history."""
    made = []
    for history in histories:
        pulse()
        made.append(method(history, days))
    return Distribution(*map(np.stack, zip(*made, strict=True)))


def from_residuals(point: np.ndarray, values: np.ndarray, past: Points, earliest: int) -> Distribution:
    """`point` forecasts what follows `values`. `past(origins, days)` forecasts from earlier days."""
    origins = np.unique(np.linspace(min(earliest, len(values) - 1), len(values) - 1, _ORIGINS).astype(int))
    residuals = np.log1p(following(values, origins, len(point))) - np.log1p(past(origins, len(point)))
    deviations = _widths(np.abs(residuals)) / SCORES[HIGH]
    # No day is expected far outside all those so far, however poor the past forecasts were.
    logs, seen = np.log1p(point), np.log1p(values[-730:])
    deviations = np.minimum(deviations, (np.nanmax(seen) - np.nanmin(seen)) / 3 + 0.1)
    quantiles = logs[:, None] + deviations[:, None] * _shape(residuals / (deviations + 1e-9))
    return Distribution(quantiles.clip(max=max(np.nanmax(seen), logs.max()) + 1), shares(values, deviations))


def following(values: np.ndarray, origins: np.ndarray, days: int) -> np.ndarray:
    """The `days` values after each origin, NaN past the end."""
    return np.append(values, np.full(days, np.nan))[origins[:, None] + np.arange(days)]


def shares(values: np.ndarray, deviations: np.ndarray) -> np.ndarray:
    """Each day's kinds of surprise, given the deviation of its error: the series' own noise, and the rest."""
    logs = np.log1p(values[-182:])
    noise = nanstats.zeroed(0.74 * nanstats.median(np.abs(np.diff(logs[7:] - logs[:-7]))[None]))
    daily = np.minimum(noise**2 / (deviations**2 + 1e-9), 0.9)[:, None]
    return np.hstack([daily, (1 - daily) * _LASTING])


def _widths(misses: np.ndarray) -> np.ndarray:
    """Per day ahead, the error that 80% stay within. Beyond the evidence it grows slowly."""
    counts = np.isfinite(misses).sum(0)
    ahead = np.arange(len(counts))
    # The rank that a new error stays under with that chance, which is higher for few errors.
    ranks = np.minimum(np.ceil(_HELD * (counts + 1)).astype(int), counts) - 1
    widths = np.nan_to_num(np.sort(misses, 0)[ranks, ahead], nan=1.0)
    backed = np.maximum.accumulate(np.where(counts >= _ENOUGH, ahead, 0))
    return widths[backed] * ((ahead + 7) / (backed + 7)) ** 0.3


def _shape(scaled: np.ndarray) -> np.ndarray:
    """The skew and the tails of the errors, as far as there are enough to show them. Else they are normal."""
    known = scaled[np.isfinite(scaled)]
    if len(known) < 100:
        return SCORES
    found = np.quantile(known, LEVELS)
    found -= found[MEDIAN]
    if not (width := found[HIGH] - found[LOW]):
        return SCORES
    return (found * 2 * SCORES[HIGH] / width + SCORES) / 2

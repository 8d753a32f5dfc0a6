"""Ranges for a method that gives one number a day, from the errors that it made before."""

from collections.abc import Callable

import numpy as np

from forecast.outlook.bands import Bands

Points = Callable[[np.ndarray, int], np.ndarray]
_ORIGINS = 60
_ENOUGH = 6
_HELD = 0.8


def with_ranges(point: np.ndarray, values: np.ndarray, past: Points, earliest: int) -> Bands:
    """`point` forecasts what follows `values`. `past(origins, days)` forecasts from earlier days."""
    origins = np.unique(np.linspace(min(earliest, len(values) - 1), len(values) - 1, _ORIGINS).astype(int))
    actual = following(values, origins, len(point))
    made = past(origins, len(point))
    parts = []
    for ours, theirs, truth in ((point, made, actual), (point.cumsum(), made.cumsum(1), actual.cumsum(1))):
        width = _widths(np.abs(np.log1p(truth) - np.log1p(theirs)))
        parts.append(np.expm1((np.log1p(ours)[:, None] + width[:, None] * [-1, 0, 1]).clip(0, 46)))
    return Bands(*parts).tidied(values)


def following(values: np.ndarray, origins: np.ndarray, days: int) -> np.ndarray:
    """The `days` values after each origin, NaN past the end."""
    return np.append(values, np.full(days, np.nan))[origins[:, None] + np.arange(days)]


def _widths(misses: np.ndarray) -> np.ndarray:
    """Per day ahead, the error that 80% stay within. Beyond the evidence it grows as a random walk's does."""
    counts = np.isfinite(misses).sum(0)
    ahead = np.arange(len(counts))
    # The rank that a new error stays under with that chance, which is higher for few errors.
    ranks = np.minimum(np.ceil(_HELD * (counts + 1)).astype(int), counts) - 1
    widths = np.nan_to_num(np.sort(misses, 0)[ranks, ahead], nan=1.0)
    backed = np.maximum.accumulate(np.where(counts >= _ENOUGH, ahead, 0))
    return widths[backed] * np.sqrt((ahead + 1) / (backed + 1))

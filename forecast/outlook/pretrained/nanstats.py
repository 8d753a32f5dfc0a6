"""Statistics along the last axis that skip NaN, and give it where no value is known.

numpy's own nanmean, nanmedian and nanquantile loop in Python over rows, or warn on empty ones.
"""

from functools import cache

import numpy as np


def mean(values: np.ndarray, axis: int = -1) -> np.ndarray:
    known = np.isfinite(values)
    count = known.sum(axis, dtype=np.float32)
    return np.where(known, values, 0).sum(axis) / np.where(count, count, np.nan)


def median(values: np.ndarray) -> np.ndarray:
    ordered, starts, last = _ordered(values)
    low = starts + (last >> 1)
    return (ordered.take(low) + ordered.take(low + (last & 1))) / 2


def quantiles(values: np.ndarray, levels: np.ndarray) -> np.ndarray:
    ordered, starts, last = _ordered(values)
    return ordered.take(starts[..., None] + np.rint(last[..., None] * levels).astype(int))


def filled(values: np.ndarray) -> np.ndarray:
    """Each unknown value repeats the last known one, or else the first."""
    if (known := np.isfinite(values)).all():
        return values
    places = np.where(known, np.arange(values.shape[-1]), known.argmax(-1)[..., None])
    return np.take_along_axis(values, np.maximum.accumulate(places, -1), -1)


def zeroed(values: np.ndarray) -> np.ndarray:
    """With 0 for NaN, in a fraction of `np.nan_to_num`'s time."""
    return np.where(np.isnan(values), 0, values)


def _ordered(values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The rows sorted and laid end to end, where each starts, and the place of its last known value."""
    size = values.shape[-1]
    ordered = values.copy().reshape(-1, size)
    ordered.sort()
    # Sorting puts NaN last, and a product counts along short rows several times as fast as a sum.
    last = (np.isfinite(ordered).astype(np.float32) @ _all_but_first(size)).astype(int)
    starts = np.arange(0, values.size, size)
    return ordered.ravel(), starts.reshape(values.shape[:-1]), last.reshape(values.shape[:-1])


@cache
def _all_but_first(size: int) -> np.ndarray:
    return (np.arange(size) > 0).astype(np.float32)

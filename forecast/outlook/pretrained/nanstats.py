"""Statistics along the last axis that skip NaN, and give it where no value is known.

numpy's own nanmean, nanmedian and nanquantile loop in Python over rows, or warn on empty ones.
"""

import numpy as np


def mean(values: np.ndarray, axis: int = -1) -> np.ndarray:
    known = np.isfinite(values)
    count = known.sum(axis, dtype=np.float32)
    return np.where(known, values, 0).sum(axis) / np.where(count, count, np.nan)


def median(values: np.ndarray) -> np.ndarray:
    ordered, starts, last = _ordered(values)
    return (ordered.take(starts + (last >> 1)) + ordered.take(starts + ((last + 1) >> 1))) / 2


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
    ordered = np.array(values, order="C").reshape(-1, size)
    ordered.sort()
    known = (np.isfinite(ordered).astype(np.float32) @ np.ones(size, np.float32)).astype(int)
    starts, last = np.arange(0, values.size, size), np.maximum(known - 1, 0)
    return ordered.ravel(), starts.reshape(values.shape[:-1]), last.reshape(values.shape[:-1])

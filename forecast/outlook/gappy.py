"""Statistics along the last axis that skip NaN.

numpy's own nanmean, nanmedian and nanquantile loop in Python over rows, or warn on empty ones.
"""

import numpy as np


def mean(values: np.ndarray, axis: int = -1) -> np.ndarray:
    known = np.isfinite(values)
    count = known.sum(axis, dtype=np.float32)
    return np.where(known, values, 0).sum(axis) / np.where(count, count, np.nan)


def median(values: np.ndarray) -> np.ndarray:
    ordered, starts, last = _ordered(values)
    return (ordered[starts + last // 2] + ordered[starts + (last + 1) // 2]) / 2


def quantiles(values: np.ndarray, levels: np.ndarray) -> np.ndarray:
    ordered, starts, last = _ordered(values)
    return ordered[starts[..., None] + np.rint(last[..., None] * levels).astype(int)]


def _ordered(values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The rows sorted and laid end to end, where each starts, and the place of its last known value."""
    size = values.shape[-1]
    ordered = np.array(values, order="C")
    ordered.sort()
    known = (np.isfinite(ordered).astype(np.float32) @ np.ones(size, np.float32)).astype(int)
    return ordered.ravel(), np.arange(0, values.size, size).reshape(known.shape), np.maximum(known - 1, 0)

"""A linear fit that a viral day cannot pull, and that stays near a prior where data is scarce."""

from contextlib import AbstractContextManager
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

_libraries = cache(ThreadpoolController)


def one_thread() -> AbstractContextManager:
    """Products this small gain nothing from more threads, and on a busy machine they wait for each other."""
    return _libraries().limit(limits=1, user_api="blas")


def robust_fit(
    x: np.ndarray,
    y: np.ndarray,
    prior: np.ndarray,
    sizes: np.ndarray,
    weights: np.ndarray | float = 1.0,
    rounds: int = 5,
    tolerance: float = 0.5,
) -> np.ndarray:
    """Slopes for `x` (..., inputs, days), each expected within about its `sizes` of its `prior`.

    This is Huber's loss by reweighted least squares. Misses up to `tolerance` times the usual one count
    squared, so a small tolerance fits the median and a large one the mean.
    """
    slopes, precision = np.broadcast_to(prior, x.shape[:-1]), sizes**-2
    weights = np.broadcast_to(np.asarray(weights, y.dtype), y.shape)
    for _ in range(rounds):
        misses = np.abs(y - (slopes[..., None, :] @ x)[..., 0, :])
        # The mean of roots is as little moved by a spike as a median, and needs no sorting.
        noise = (np.vecdot(np.sqrt(misses), weights) / (weights.sum(-1) + 1e-6))[..., None] ** 2 + 0.005
        weighted = (
            x
            * (weights / (noise * np.maximum(misses / max(tolerance, 1), noise * min(tolerance, 1))))[
                ..., None, :
            ]
        )
        gram = weighted @ x.mT + np.eye(x.shape[-2], dtype=x.dtype) * precision[..., None]
        slopes = np.linalg.solve(gram, weighted @ y[..., None] + (prior * precision)[..., None])[..., 0]
    return slopes

"""A linear fit that a viral day cannot pull, and that stays near a prior where data is scarce."""

import numpy as np

_ROUNDS = 5


def robust_fit(
    x: np.ndarray, y: np.ndarray, prior: np.ndarray, sizes: np.ndarray, weights: np.ndarray | float = 1.0
) -> np.ndarray:
    """Slopes for `x` (inputs, days), each expected within about its `sizes` of its `prior`. Huber's loss."""
    slopes = prior
    for _ in range(_ROUNDS):
        misses = np.abs(y - slopes @ x)
        noise = np.partition(misses, len(y) // 2)[len(y) // 2] + 0.005
        weighted = x * (weights / (noise * np.maximum(misses, noise / 2)))
        slopes = np.linalg.solve(weighted @ x.T + np.diag(sizes**-2), weighted @ y + prior * sizes**-2)
    return slopes

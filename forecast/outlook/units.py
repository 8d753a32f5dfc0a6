"""The units of the pretrained network's inputs."""

import numpy as np

SOFTNESS = 3.0


def join(parts: list[np.ndarray]) -> np.ndarray:
    return np.concatenate(parts, -1, dtype=np.float32)


def squash(values: np.ndarray) -> np.ndarray:
    """Nearly linear for usual values and logarithmic for a viral day."""
    return SOFTNESS * np.arcsinh(values / SOFTNESS)


def shown(values: np.ndarray, masked: bool = False) -> np.ndarray:
    """Squashed, with zero for an unknown value, and with flags for those if `masked`."""
    unknown = np.isnan(values)
    filled = np.where(unknown, 0, squash(values) / 2)
    return join([filled, unknown / 2]) if masked else filled

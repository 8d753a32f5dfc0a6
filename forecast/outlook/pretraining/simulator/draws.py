"""Random numbers and random paths."""

import math

import numpy as np
from scipy.signal import lfilter


class Draws:
    """The randomness of one channel that is `days` long."""

    def __init__(self, random: np.random.Generator, days: int) -> None:
        self.random, self.days = random, days

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def between(self, low: float, high: float) -> float:
        return low + (high - low) * self.random.random()

    def scale(self, low: float, high: float) -> float:
        """Log-uniform."""
        return low * (high / low) ** self.random.random()

    def noise(self, tails: float = 0.0) -> np.ndarray:
        """Independent daily values of size about 1; `tails` from 0 to 0.3 makes outliers commoner."""
        normal = self.random.standard_normal(self.days)
        return normal * (1 + tails * (normal**2 - 2) / 2) if tails else normal

    def wander(self, memory: float, tails: float = 0.0) -> np.ndarray:
        """A path of size about 1 that forgets where it was in about `memory` days."""
        keep = math.exp(-1 / memory)
        start = [keep * self.random.standard_normal()]
        return lfilter([math.sqrt(1 - keep**2)], [1, -keep], self.noise(tails), zi=start)[0]

    def moments(self, per_year: float) -> np.ndarray:
        """The days of events that come at random."""
        return self.random.integers(0, self.days, self.random.poisson(per_year * self.days / 365))


def smooth(path: np.ndarray, memory: float) -> np.ndarray:
    keep = math.exp(-1 / memory)
    return lfilter([1 - keep], [1, -keep], path, zi=[keep * path[0]])[0]

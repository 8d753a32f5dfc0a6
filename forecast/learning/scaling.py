"""Views to a network's inputs, and its output back to views.

A window runs from yesterday back. In the log form the network sees each day relative to yesterday
and predicts the change. Yesterday's own input would then be zero, so it carries the level instead.
"""

from dataclasses import dataclass

import numpy as np

MOST_VIEWS = 1e15
LEVEL_UNIT = 2.0


@dataclass(frozen=True)
class Scaling:
    """`centre` and `spread` standardize the inputs, and `step` is the size of one unit of output."""

    log: bool
    centre: float
    spread: float
    step: float

    @classmethod
    def of(cls, windows: np.ndarray, targets: np.ndarray, log: bool) -> "Scaling":
        """The scaling that suits these training examples."""
        if not log:
            spread = max(float(targets.std()), 1.0)
            return cls(log, float(targets.mean()), spread, spread)
        past, today = np.log1p(windows), np.log1p(targets)
        step = max(_typical(today - past[:, 0]), 0.01)
        return cls(log, float(today.mean()), max(_typical(past - past[:, :1]), step), step)

    def inputs(self, windows: np.ndarray) -> np.ndarray:
        if not self.log:
            return (windows - self.centre) / self.spread
        past = np.log1p(windows)
        inputs = (past - past[:, :1]) * _fade(past.shape[1]) / self.spread
        inputs[:, 0] = (past[:, 0] - self.centre) / LEVEL_UNIT
        return inputs

    def output(self, views: np.ndarray, yesterday: np.ndarray) -> np.ndarray:
        """The output that would predict `views`."""
        if not self.log:
            return (views - self.centre) / self.step
        return (np.log1p(views) - np.log1p(yesterday)) / self.step

    def views(self, output: np.ndarray, yesterday: np.ndarray) -> np.ndarray:
        """The views that `output` predicts: always finite, and never negative."""
        moved = np.multiply(output, self.step, dtype=float)
        if self.log:
            views = yesterday + (yesterday + 1) * np.expm1(np.minimum(moved, np.log(MOST_VIEWS)))
        else:
            views = moved + self.centre
        return np.fmin(np.fmax(views, 0), MOST_VIEWS)

    def day_weights(self, slopes: np.ndarray) -> np.ndarray:
        """From the output's slope along each input to the prediction's slope along each past day."""
        if not self.log:
            return slopes
        weights = slopes * _fade(len(slopes)) * self.step / self.spread
        weights[0] = 1 + slopes[0] * self.step / LEVEL_UNIT - weights[1:].sum()
        return weights


def _fade(window: int) -> np.ndarray:
    """Days before last week enter ever more faintly, so that their noise is not the first thing learned."""
    return 7 / np.maximum(np.arange(window), 7)


def _typical(changes: np.ndarray) -> float:
    return float(np.sqrt(np.mean(changes**2)))

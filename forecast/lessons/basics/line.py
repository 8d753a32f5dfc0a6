"""The smallest model, y = b + w·yesterday, on a study's days. Several lessons start from it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.optimize import linprog

from forecast.lessons.findings import Finding, number, verdict
from forecast.lessons.study import Study

LECTURE_W = 0.97
POWERS = {"mae": 1, "mse": 2}


@dataclass(frozen=True, eq=False)
class Line:
    """The training days `y` and the days before them `x`, in multiples of `unit`, as is a point's b."""

    x: np.ndarray
    y: np.ndarray
    unit: float
    power: int

    @classmethod
    def of(cls, study: Study, loss: str) -> "Line":
        days = pairs(study).query("split == 'train'")
        x, y = days["yesterday"].to_numpy(), days["actual"].to_numpy()
        unit = float(np.sqrt(np.mean(x**2))) or 1.0
        return cls(x / unit, y / unit, unit, POWERS[loss])

    def misses(self, points: np.ndarray) -> np.ndarray:
        return points[..., :1] * self.x + points[..., 1:] - self.y

    def error(self, points: np.ndarray) -> np.ndarray:
        """The mean absolute error, or the root of the mean squared one, in views, at each (w, b)."""
        return self.unit * np.mean(np.abs(self.misses(points)) ** self.power, -1) ** (1 / self.power)

    def slopes(self, point: np.ndarray) -> np.ndarray:
        """The gradient of each day's loss along w and b, as (days, 2)."""
        misses = self.misses(point)
        return (np.sign(misses) if self.power == 1 else 2 * misses)[:, None] * self._inputs

    def lowest(self) -> np.ndarray:
        if self.power == 2:
            return np.linalg.lstsq(self._inputs, self.y)[0]
        # Least absolute deviations, as the dual of its linear programme.
        return -linprog(-self.y, A_eq=self._inputs.T, b_eq=[0, 0], bounds=(-1, 1)).eqlin.marginals

    def table(self, points: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame({"w": points[:, 0], "b": points[:, 1] * self.unit, "error": self.error(points)})

    @property
    def _inputs(self) -> np.ndarray:
        return np.column_stack([self.x, np.ones_like(self.x)])


def pairs(study: Study) -> pd.DataFrame:
    """By date: yesterday, actual, split."""
    return study.lagged(1).rename(columns={1: "yesterday"})


def repeats_yesterday(w: float, b: float) -> Finding:
    return Finding(
        "Does the best line mostly repeat yesterday?",
        verdict(0.7 <= round(w, 2) <= 1.3),
        f"The lowest loss is at w = {number(round(w, 2))} and b = {number(b)}. The lecture's w is "
        f"{LECTURE_W}.",
    )

"""A series as examples: each known day with the window of days before it."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from forecast.covariates import Covariates
from forecast.learning.config import Config
from forecast.learning.scaling import Scaling
from forecast.learning.special_days import SpecialDays
from forecast.learning.splits import FEWEST_EXAMPLES, Splits, fitted_window

BASELINES = {"yesterday": 1, "last_week": 7}


@dataclass(frozen=True)
class Examples:
    """One row per day, in date order. `bounds` has the first row of each split, then the row count."""

    window: int
    scaling: Scaling
    special_days: SpecialDays
    dates: pd.DatetimeIndex
    bounds: tuple[int, ...]
    x: np.ndarray
    y: np.ndarray
    actual: np.ndarray
    baselines: dict[str, np.ndarray]

    @property
    def training_rows(self) -> int:
        return self.bounds[1]

    def views(self, output: np.ndarray) -> np.ndarray:
        return self.scaling.views(output, self.baselines["yesterday"])

    def errors(self, output: np.ndarray, views: np.ndarray, loss: str) -> np.ndarray:
        """From predictions (runs, rows), scaled and in views, to (runs, 6): each split's loss, then MAE."""
        miss = np.subtract(output, self.y, dtype=float)
        both = np.stack([np.abs(miss) if loss == "mae" else miss**2, np.abs(views - self.actual)], 1)
        means = [both[..., start:end].sum(-1) / max(end - start, 1) for start, end in pairwise(self.bounds)]
        return np.stack(means, -1).reshape(len(output), -1)


def windows(views: pd.Series, positions: np.ndarray, length: int) -> np.ndarray:
    """The `length` days before each position, yesterday first. A missing day repeats the last known one."""
    filled = views.ffill().fillna(0).to_numpy(float)
    return filled[np.maximum(positions[:, None] - np.arange(1, length + 1), 0)]


def examples(
    views: pd.Series,
    config: Config,
    splits: Splits,
    covariates: Covariates = Covariates(),  # noqa: B008 (frozen)
    *,
    given: tuple[Scaling, SpecialDays] | None = None,
) -> Examples:
    """The scaling and the holidays' effects come from the training days alone, unless they are `given`."""
    window = fitted_window(views, config, splits)
    positions = window + np.flatnonzero(views.notna().to_numpy()[window:])
    available = int(np.searchsorted(positions, splits.validation))
    used = max(math.ceil(config.share * available), FEWEST_EXAMPLES)
    positions = positions[available - used :]

    past, actual = windows(views, positions, window), views.to_numpy(float)[positions]
    scaling, special_days = given or (
        Scaling.of(past[:used], actual[:used], config.inputs == "log"),
        SpecialDays.of(views.iloc[positions[0] - window : splits.validation], covariates),
    )
    marks = special_days.inputs(views.index[0], len(views))[positions]
    week = windows(views, positions, max(BASELINES.values()))
    return Examples(
        window=window,
        scaling=scaling,
        special_days=special_days,
        dates=views.index[positions].rename("date"),
        bounds=(0, used, int(np.searchsorted(positions, splits.test)), len(positions)),
        x=np.hstack([scaling.inputs(past), marks], dtype=np.float32),
        y=scaling.output(actual, past[:, 0]).astype(np.float32),
        actual=actual,
        baselines={name: week[:, lag - 1].copy() for name, lag in BASELINES.items()},
    )

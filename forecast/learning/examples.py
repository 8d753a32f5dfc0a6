"""A series as examples: each known day with the window of days before it."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from forecast.calendars import holiday_names
from forecast.covariates import Covariates
from forecast.learning.config import Config
from forecast.learning.splits import FEWEST_EXAMPLES, Splits, fitted_window
from forecast.series import MOST_VIEWS

LEVEL_UNIT = 2.0


@dataclass(frozen=True)
class Scaling:
    """Views to a network's inputs, and its output back to views.

    A window runs from yesterday back. In the log form the network sees each day relative to yesterday
    and predicts the change. Yesterday's own input would then be zero, so it carries the level instead.
    `centre` and `scale` standardize the inputs, and `step` is the size of one unit of output.
    """

    log: bool
    centre: float
    scale: float
    step: float

    @classmethod
    def of(cls, windows: np.ndarray, targets: np.ndarray, log: bool) -> "Scaling":
        """The scaling that suits these training examples."""
        if not log:
            scale = max(float(targets.std()), 1.0)
            return cls(log, float(targets.mean()), scale, scale)
        past, today = np.log1p(windows), np.log1p(targets)
        step = max(_typical(today - past[:, 0]), 0.01)
        return cls(log, float(today.mean()), max(_typical(past - past[:, :1]), step), step)

    def inputs(self, windows: np.ndarray) -> np.ndarray:
        if not self.log:
            return (windows - self.centre) / self.scale
        past = np.log1p(windows)
        inputs = (past - past[:, :1]) * _fade(past.shape[1]) / self.scale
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
        weights = slopes * _fade(len(slopes)) * self.step / self.scale
        weights[0] = 1 + slopes[0] * self.step / LEVEL_UNIT - weights[1:].sum()
        return weights


def _fade(window: int) -> np.ndarray:
    """Days before last week enter ever more faintly, so that their noise is not the first thing learned."""
    return 7 / np.maximum(np.arange(window), 7)


def _typical(changes: np.ndarray) -> float:
    return float(np.sqrt(np.mean(changes**2)))


LAGS = (0, 1, 2, 7)
ANY_HOLIDAY = "*"
EVENT_SIZE = 2.0


@dataclass(frozen=True)
class SpecialDays:
    """Holidays and the user's events as inputs.

    A holiday comes once a year, too seldom to learn a weight of its own. So each enters as its usual
    effect on the training days, in units of an ordinary day's deviation, and all share the same weights.
    """

    country: str | None = None
    events: tuple[pd.Timestamp, ...] = ()
    effects: dict[str, float] = field(default_factory=dict)

    @classmethod
    def of(cls, training: pd.Series, covariates: Covariates) -> "SpecialDays":
        effects = _effects(training, covariates.country) if covariates.country else {}
        return cls(covariates.country, tuple(covariates.event_days), effects)

    @property
    def columns(self) -> int:
        return len(LAGS) * (bool(self.country) + bool(self.events))

    def inputs(
        self, first: pd.Timestamp, days: int, country: str | None = None, events: Iterable[Any] | None = None
    ) -> np.ndarray:
        """(days, columns), from `first` on. `country` and `events` stand in for the training run's."""
        if not self.columns:
            return np.empty((days, 0))
        lead = max(LAGS)
        dates = pd.date_range(first - pd.Timedelta(days=lead), periods=lead + days)
        marks = []
        if self.country:
            names = holiday_names(country or self.country, dates)
            marks.append(
                names.map({**self.effects, "": 0.0}).fillna(self.effects[ANY_HOLIDAY]).to_numpy(float)
            )
        if self.events:
            marks.append(
                EVENT_SIZE
                * dates.isin(Covariates.of(events=self.events if events is None else events).event_days)
            )
        return np.column_stack([mark[lead - lag : lead - lag + days] for mark in marks for lag in LAGS])


def _effects(training: pd.Series, country: str) -> dict[str, float]:
    """Each holiday against the same weekday of the weeks around it, shrunk toward all holidays' mean."""
    names, logs = holiday_names(country, training.index), np.log1p(training)
    ordinary = logs.where(names == "")
    usual = pd.concat([ordinary.shift(7 * weeks) for weeks in (-2, -1, 1, 2)], axis=1).median(axis=1)
    deviation = (logs - usual).dropna()
    on_holidays = deviation[names[deviation.index] != ""] / max(deviation.abs().mean(), 0.01)
    overall = float(on_holidays.mean()) if len(on_holidays) else 0.0
    groups = on_holidays.groupby(names[on_holidays.index])
    return {ANY_HOLIDAY: overall, **((groups.sum() + overall) / (groups.count() + 1)).to_dict()}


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

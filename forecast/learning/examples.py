"""A series as examples: each known day with the window of days before it, scaled, and its special days."""

import math
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecast.calendars import holiday_names
from forecast.covariates import Covariates
from forecast.effects import holiday_effects
from forecast.learning.config import Config
from forecast.learning.splits import FEWEST_EXAMPLES, Splits, fitted_window, targets, uncounted_days
from forecast.phrases import counted, day_text
from forecast.series import MOST_VIEWS, Kind, kind_of

WEEK = 7
LEVEL_UNIT = 2.0
# The relative form. Logarithms are cushioned by this share of the week's level, so that a day of no views
# is low and not endlessly so. Inputs level off at this many times their usual size.
CUSHION, REACH = 0.3, 2.0
LAGS = (0, 1, 2, 7)
ANY_HOLIDAY = "*"
EVENT_SIZE = 2.0
# How far log views usually are from those of a week before.
USUAL_NOISE = 0.1


class OutputScale(NamedTuple):
    """By row: an output of 0 predicts `origin`, and 1 a `step` more, in logarithms given a `cushion`."""

    origin: np.ndarray | float
    step: np.ndarray | float
    cushion: np.ndarray | float | None = None

    def output(self, values: np.ndarray) -> np.ndarray:
        if self.cushion is None:
            return (values - self.origin) / self.step
        return (_log(values / self.cushion) - _log(self.origin / self.cushion)) / self.step

    def values(self, output: np.ndarray) -> np.ndarray:
        moved = np.multiply(output, self.step, dtype=float)
        if self.cushion is not None:
            start = _log(self.origin / self.cushion)
            moved = self.cushion * (_exp(start + moved) - _exp(start))
        return self.origin + moved


@dataclass(frozen=True)
class Scaling:
    """Windows of days, which run from yesterday back, to a network's inputs, and its output back to a day.

    `form` is a value of the setting `inputs`. `centre` and `scale` standardize the inputs, and `step` is the
    size of one unit of output. `grain` is one view, or less for a series of small fractions. Outside the
    raw form, the output is a change from the median of the last `origin_days`.
    """

    form: str
    centre: float
    scale: float
    step: float
    grain: float = 1.0
    origin_days: int = 1

    @classmethod
    def of(cls, windows: np.ndarray, days: np.ndarray, form: str, changes: bool = False) -> "Scaling":
        """The scaling that suits these training examples, which may be `changes` and not amounts."""
        grain = min(1.0, max(float(days.std()), 0.01 * float(np.abs(days).mean()))) or 1.0
        if form == "raw":
            scale = max(float(days.std()), grain)
            return cls(form, float(days.mean()), scale, scale, grain)
        # One day alone has no week to be relative to.
        plain = cls("log" if windows.shape[1] == 1 else form, 0, 1, 1, grain)
        cushion = plain._cushion(windows)
        past, today = _log(windows / cushion[:, None]), _log(days / cushion)
        typical = _root_mean_square if plain.form == "log" else _robust_size
        step = max(typical(today - past[:, 0]), 0.01)
        scale = max(typical(plain._compared(past)), step)
        # Changes often come in lumps, and then the week's usual one is a better start than yesterday's.
        spans = (1, min(WEEK, windows.shape[1])) if changes else (1,)
        span = min(spans, key=lambda last: np.abs(days - np.median(windows[:, :last], 1)).mean())
        return cls(plain.form, float(today.mean()), scale, step, grain, span)

    def apply(self, windows: np.ndarray) -> tuple[np.ndarray, OutputScale]:
        """The network's inputs, and what its output then means."""
        if self.form == "raw":
            return (windows - self.centre) / self.scale, OutputScale(self.centre, self.step)
        cushion, origin = self._cushion(windows), np.median(windows[:, : self.origin_days], 1)
        # A long series' windows are large, so they are worked on in place.
        inputs, step = _log(windows / cushion[:, None]), self.step
        level = (inputs[:, 0] - self.centre) / LEVEL_UNIT
        inputs = self._compared(inputs)
        inputs /= self.scale
        if self.form == "log":
            # Yesterday against itself would be zero, so its input carries the level instead.
            inputs[:, 0] = level
        else:
            # The wilder a window is than is usual, the less the network may move from its origin.
            step /= np.maximum(np.sqrt(np.mean(inputs**2, 1)) / REACH, 1)
            np.tanh(inputs / REACH, out=inputs)
            inputs *= REACH
        inputs *= _fade(windows.shape[1])
        return inputs, OutputScale(origin, step, cushion)

    def day_weights(self, slopes: np.ndarray, inputs: np.ndarray, steps: np.ndarray) -> np.ndarray:
        """From the output's slope along each input to the prediction's along each past day, row by row."""
        if self.form == "raw":
            return slopes
        fade = _fade(slopes.shape[1])
        weights = slopes * fade * steps[:, None] / self.scale
        if self.form == "log":
            weights[:, 0] = slopes[:, 0] * steps / LEVEL_UNIT - weights[:, 1:].sum(1)
        else:
            weights *= 1 - (inputs / fade / REACH) ** 2
            weights[:, :WEEK] -= weights.sum(1, keepdims=True) / min(WEEK, len(fade))
        weights[:, : self.origin_days] += 1 / self.origin_days
        return weights

    def _cushion(self, windows: np.ndarray) -> np.ndarray:
        return self.grain + (self.form == "relative") * CUSHION * np.abs(windows[:, :WEEK]).mean(1)

    def _compared(self, logs: np.ndarray) -> np.ndarray:
        return logs - logs[:, : WEEK if self.form == "relative" else 1].mean(1, keepdims=True)


def _log(values: np.ndarray | float) -> np.ndarray:
    """log1p, mirrored for a day of net losses."""
    sizes = np.asarray(np.abs(values), float)
    return np.copysign(np.log1p(sizes, out=sizes), values, out=sizes)


def _exp(logs: np.ndarray) -> np.ndarray:
    return np.copysign(np.expm1(np.minimum(np.abs(logs), 100)), logs)


def _fade(window: int) -> np.ndarray:
    """Days before last week enter ever more faintly, so that their noise is not the first thing learned."""
    return WEEK / np.maximum(np.arange(window), WEEK)


def _root_mean_square(changes: np.ndarray) -> float:
    return float(np.sqrt(np.mean(changes**2)))


def _robust_size(changes: np.ndarray) -> float:
    """The same for normal noise, but less swayed by a spike."""
    return float(np.abs(changes).mean() * np.sqrt(np.pi / 2))


@dataclass(frozen=True)
class SpecialDays:
    """Holidays and the user's events as inputs, for the day itself and each of `LAGS` before.

    A holiday comes once a year, too seldom to learn a weight of its own. So each enters as its usual
    effect on the training days, in units of an ordinary day's deviation, and all share the same weights.
    Each kind of event has inputs of its own, which `event_scales` gives for an event of size 1.
    """

    covariates: Covariates = field(default_factory=Covariates)
    effects: dict[str, float] = field(default_factory=dict)
    event_scales: dict[str, float] = field(default_factory=dict)

    @classmethod
    def of(cls, training: pd.Series, covariates: Covariates) -> "SpecialDays":
        first, last = training.index[[0, -1]].date
        scales = {}
        for kind in sorted({event.kind for event in covariates.events}):
            sizes = [e.size for e in covariates.events if e.kind == kind and first <= e.day <= last]
            # The weights of a kind that training never saw stay random, so it must not reach them.
            scales[kind] = EVENT_SIZE / float(np.mean(sizes)) if sizes else 0.0
        effects = _effects(training, covariates.country) if covariates.country else {}
        return cls(Covariates(covariates.country, covariates.events), effects, scales)

    @property
    def names(self) -> list[str]:
        """What each group of `LAGS` inputs is about."""
        return [*["Holiday"] * bool(self.effects), *self.event_scales]

    @property
    def columns(self) -> int:
        return len(LAGS) * len(self.names)

    def inputs(self, first: pd.Timestamp, days: int, instead: Covariates | None = None) -> np.ndarray:
        """(days, columns), from `first` on, for the training run's covariates or those given `instead`."""
        if not self.columns:
            return np.empty((days, 0))
        covariates, lead = instead or self.covariates, max(LAGS)
        dates = pd.date_range(first - pd.Timedelta(days=lead), periods=lead + days)
        marks = {kind: np.zeros(len(dates)) for kind in self.event_scales}
        for event in covariates.events:
            if event.kind in marks and 0 <= (row := (event.day - first.date()).days + lead) < len(dates):
                marks[event.kind][row] += event.size * self.event_scales[event.kind]
        groups = list(marks.values())
        if self.effects:
            effects = holiday_names(covariates.country, dates).map({**self.effects, "": 0.0})
            groups.insert(0, effects.fillna(self.effects[ANY_HOLIDAY]).to_numpy(float))
        return np.column_stack([mark[lead - lag : lead - lag + days] for mark in groups for lag in LAGS])


def _effects(training: pd.Series, country: str) -> dict[str, float]:
    """The fit expects a usual channel's log views, so any series is brought to their noise first."""
    logs = pd.Series(_log(training.to_numpy(float)))
    deviation = float(np.nan_to_num(logs.diff(WEEK).abs().mean())) or 1.0
    found = holiday_effects(logs.to_numpy() * USUAL_NOISE / deviation, training.index, country)
    return {name: lift / USUAL_NOISE for name, lift in {ANY_HOLIDAY: found.usual, **found.by_name}.items()}


@dataclass(frozen=True)
class Examples:
    """One row per day, in date order. `bounds` has the first row of each split, then the end of the last.

    Rows past that end are days that are not counted yet: they are predicted, but have no `actual`.
    A level is learned through its changes, so each row's `base` is the level before it, and otherwise 0.
    """

    views: pd.Series
    window: int
    scaling: Scaling
    special_days: SpecialDays
    dates: pd.DatetimeIndex
    bounds: tuple[int, ...]
    x: np.ndarray
    y: np.ndarray
    actual: np.ndarray
    baselines: dict[str, np.ndarray]
    output_scale: OutputScale
    base: np.ndarray
    lowest: float

    @property
    def training_rows(self) -> int:
        return self.bounds[1]

    @property
    def notes(self) -> list[str]:
        """What was left out, and what the model could not learn from."""
        notes = []
        if days := uncounted_days(self.views):
            notes.append(
                f"The last {counted(days, 'day')}, from {day_text(self.views.index[-days])}, seem"
                f"{'s' * (days == 1)} not to be counted yet, and so had no part in training or the errors."
            )
        if not all(self.special_days.event_scales.values()):
            notes.append("Events of a kind that never falls on a training day have no effect on this model.")
        return notes

    def predicted(self, output: np.ndarray) -> np.ndarray:
        """What the outputs (..., rows) predict: always finite, and for a count never negative."""
        return np.fmin(np.fmax(self.base + self.output_scale.values(output), self.lowest), MOST_VIEWS)

    def errors(self, output: np.ndarray, predicted: np.ndarray, loss: str) -> np.ndarray:
        """From outputs (runs, rows) and what they predict to (runs, 6): each split's loss, then its MAE."""
        miss = np.subtract(output, self.y, dtype=float)
        both = np.stack([np.abs(miss) if loss == "mae" else miss**2, np.abs(predicted - self.actual)], 1)
        means = [both[..., start:end].sum(-1) / max(end - start, 1) for start, end in pairwise(self.bounds)]
        return np.stack(means, -1).reshape(len(output), -1)


def lowest_value(views: pd.Series) -> float:
    """Nothing is predicted below this."""
    return -MOST_VIEWS if kind_of(views) == Kind.NET or views.min() < 0 else 0.0


def windows(days: pd.Series, positions: np.ndarray, length: int) -> np.ndarray:
    """The `length` days before each position, yesterday first. A missing day repeats the last known one."""
    filled = days.ffill().fillna(0).to_numpy(float)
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
    days = targets(views)
    window = fitted_window(days, config, splits)
    known = window + np.flatnonzero(days.notna().to_numpy()[window:])
    available = int(np.searchsorted(known, splits.validation))
    used = max(math.ceil(config.share * available), FEWEST_EXAMPLES)
    known = known[available - used :]
    positions = np.append(known, np.arange(len(views) - uncounted_days(views), len(views)))

    past, today = windows(days, positions, window), days.to_numpy(float)[positions]
    scaling, special_days = given or (
        Scaling.of(past[:used], today[:used], config.inputs, kind_of(views) in (Kind.NET, Kind.LEVEL)),
        SpecialDays.of(days.iloc[positions[0] - window : splits.validation], covariates),
    )
    inputs, output_scale = scaling.apply(past)
    marks = special_days.inputs(views.index[0], len(views))[positions]
    week, level = windows(days, positions, WEEK), kind_of(views) == Kind.LEVEL
    base = level * windows(views, positions, 1)[:, 0]
    return Examples(
        views=views,
        window=window,
        scaling=scaling,
        special_days=special_days,
        dates=views.index[positions].rename("date"),
        bounds=(0, used, int(np.searchsorted(known, splits.test)), len(known)),
        x=np.hstack([inputs, marks], dtype=np.float32),
        y=output_scale.output(today).astype(np.float32),
        actual=views.to_numpy(float)[positions] if level else today,
        baselines={"yesterday": base if level else week[:, 0].copy(), "last_week": base + week[:, -1]},
        output_scale=output_scale,
        base=base,
        lowest=lowest_value(views),
    )

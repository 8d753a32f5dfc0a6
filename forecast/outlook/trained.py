"""A user's model as a forecaster: its settings are fitted to each history, and it is fed its own output."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from forecast.covariates import Covariates, Event
from forecast.errors import InputError, SettingsError
from forecast.learning.config import Config
from forecast.learning.model import Model
from forecast.learning.run import Run
from forecast.learning.splits import default_splits
from forecast.learning.trainer import refit, train
from forecast.outlook.history import History, interpolated
from forecast.outlook.paths import MOST_DAYS, Distribution
from forecast.outlook.residuals import from_residuals, one_by_one
from forecast.outlook.schedule import UPLOADS

_GIVEN_WAY = 1 - np.exp(-np.arange(MOST_DAYS) / 7)


@dataclass(frozen=True)
class Trained:
    """`covariates` are those that the model was trained with. A history's own come first."""

    config: Config
    covariates: Covariates

    @classmethod
    def of(cls, model: Any) -> Self:
        if isinstance(model, Run):
            if model.diverged:
                raise SettingsError("This run diverged, so it cannot forecast. Lower its learning rate.")
            model = model.model
        if not isinstance(model, Model):
            raise SettingsError("The model must be a run from forecast.train, or a model from forecast.load.")
        config = replace(model.config, validation_start=None, test_start=None, share=1.0, device="auto")
        return cls(config, model.covariates)

    def __call__(self, histories: Sequence[History], days: int) -> Distribution:
        return one_by_one(self._forecast, histories, days)

    def _forecast(self, history: History, days: int) -> Distribution:
        views, given = history.series(), history.covariates
        known: dict[str, Any] = {
            "country": given.country or self.covariates.country,
            "events": [
                *(given.events or self.covariates.events),
                *(Event(day, UPLOADS) for day in given.uploads),
            ],
        }
        try:
            run = train(views, self.config, **known)
        except SettingsError as error:
            raise InputError(f"The history is too short for this model. {error}") from error
        if run.diverged:
            raise SettingsError("These settings diverge on this history. Lower the learning rate.")

        def rolled(model: Model, origins: np.ndarray, days: int) -> np.ndarray:
            return _held_level(model.roll(views, origins, days, **known), history.values, origins)

        point = rolled(refit(run.model, views, **known), np.array([len(views)]), days)[0]
        # The refitted model has seen every day, so the errors are those of the first, on days it did not fit.
        held_out = max(1, default_splits(len(views)).validation)
        return from_residuals(point, history.values, lambda *when: rolled(run.model, *when), held_out)


def _held_level(points: np.ndarray, values: np.ndarray, origins: np.ndarray) -> np.ndarray:
    """Forecasts (origins, days) whose weekly level gives way, week by week, to that of the last month seen.

    A next-day model gives a typical day, which is below the mean one. Fed its own output it slides, or
    runs away, and nothing in its training holds it back.
    """
    logs, seen = np.log1p(points), np.log1p(interpolated(values))
    recent = seen[(origins[:, None] + np.arange(-28, 0)).clip(0)]
    weeks = np.lib.stride_tricks.sliding_window_view(np.hstack([recent[:, -6:], logs]), 7, 1).mean(-1)
    anchor = (recent.mean(1) + recent[:, -7:].mean(1))[:, None] / 2
    return np.expm1((logs + _GIVEN_WAY[: logs.shape[1]] * (anchor - weeks)).clip(0))

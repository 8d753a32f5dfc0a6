"""Forecasts by a model that the user trained: refitted on all days, and fed its own output."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from forecast.covariates import Covariates
from forecast.errors import InputError, SettingsError
from forecast.learning.model import Model
from forecast.learning.run import Run
from forecast.learning.splits import default_splits
from forecast.learning.trainer import refit, train
from forecast.outlook.bands import Bands
from forecast.outlook.spread import with_ranges
from forecast.series import checked


class Own(NamedTuple):
    model: Model
    special_days: dict[str, Any]


def prepared(model: Run | Model, country: str | None, events: Iterable[Any] | None) -> Own:
    """The model with the holidays and events to use: those given, or else those it was trained with."""
    if isinstance(model, Run):
        if model.diverged:
            raise SettingsError("This run diverged, so it cannot forecast. Lower its learning rate.")
        model = model.model
    days = Covariates.of(events=events).event_days
    return Own(model, {"country": country or model.country, "events": days if len(days) else model.events})


def bands(own: Own, views: pd.Series, days: int) -> Bands:
    model, special = own
    if len(views) <= model.window:
        raise InputError(f"This model looks back {model.window} days, so it needs more than {len(views)}.")
    final = refit(model, views, **special)
    point = final.roll(views, [len(views)], days, **special)[0]
    # The refitted model has seen every day, so the errors are those of the first, on days it did not fit.
    start = model.config.validation_start
    held_out = (
        views.index.searchsorted(pd.Timestamp(start)) if start else default_splits(len(views)).validation
    )

    def past(origins: np.ndarray, days: int) -> np.ndarray:
        return model.roll(views, origins, days, **special)

    return with_ranges(point, views.to_numpy(), past, max(1, int(held_out)))


def replayed(own: Own, views: pd.Series, origins: Sequence[int], days: int) -> dict[int, Bands]:
    """By origin, the forecast of the same settings trained from scratch on the days before it."""
    config = replace(own.model.config, validation_start=None, test_start=None, device="auto")
    made, refusal = {}, None
    for origin in origins:
        earlier = checked(views.iloc[:origin])
        try:
            run = train(earlier, config, **own.special_days)
            made[origin] = bands(own._replace(model=run.model), earlier, days)
        except SettingsError as error:
            refusal = error
    if not made:
        raise InputError(f"The history is too short to replay this model. {refusal}")
    return made

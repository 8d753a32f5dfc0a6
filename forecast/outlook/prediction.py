"""`forecast.predict`."""

from collections.abc import Iterable
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from forecast.covariates import Covariates
from forecast.errors import InputError, SettingsError
from forecast.learning.model import Model
from forecast.learning.run import Run
from forecast.outlook import general, own
from forecast.outlook.bands import Outlook
from forecast.outlook.features import HISTORY, HORIZON
from forecast.series import checked

# The days of history from which each horizon is offered. docs/accuracy.md has the evidence.
HORIZONS = {14: 90, 180: HORIZON}
FEWEST_DAYS = min(HORIZONS)


def predict(
    views: pd.Series,
    days: int = 28,
    *,
    country: str | None = None,
    events: Iterable[Any] | None = None,
    model: Run | Model | None = None,
) -> Outlook:
    """Forecast the days after `views`, with the pretrained network or with a `model` of one's own."""
    views = checked(views)
    check_horizon(views.to_numpy(), days)
    if model is None:
        bands = general.central(
            general.quantiles(
                [general.History.of(views)], days, country, Covariates.of(events=events).event_days
            )[0]
        )
    else:
        bands = own.bands(own.prepared(model, country, events), views, days)
    return Outlook.of(bands, views.index[-1])


def horizon(values: np.ndarray) -> int:
    """The most days that can be forecast from these."""
    known = _known(values)
    return max((most for needed, most in HORIZONS.items() if known >= needed), default=0)


def check_days(days: int) -> None:
    if not isinstance(days, Integral) or not 1 <= days <= HORIZON:
        raise SettingsError(f"The days to forecast must be a whole number from 1 to {HORIZON}.")


def check_horizon(values: np.ndarray, days: int) -> None:
    check_days(days)
    if days > (most := horizon(values)):
        needed = min(needed for needed, most in HORIZONS.items() if most >= days)
        remedy = f"Ask for at most {most} days, or export" if most else "Export"
        raise InputError(
            f"This forecast needs {needed} days of history, and there are {_known(values)}. "
            f"{remedy} a longer range, such as Lifetime."
        )


def _known(values: np.ndarray) -> int:
    return int(np.isfinite(values[-HISTORY:]).sum())

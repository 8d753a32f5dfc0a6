"""`forecast.predict`, and how far ahead a history can be forecast."""

from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from forecast.covariates import Covariates
from forecast.errors import InputError, SettingsError
from forecast.outlook.bands import Outlook
from forecast.outlook.forecasters import forecaster_for, run
from forecast.outlook.history import History
from forecast.outlook.paths import HORIZON
from forecast.outlook.pretrained.channel import HISTORY

if TYPE_CHECKING:
    from forecast.learning.model import Model
    from forecast.learning.run import Run

# The days of history from which each horizon is offered. docs/accuracy.md has the evidence.
HORIZONS = {14: 90, 180: HORIZON}
FEWEST_DAYS = min(HORIZONS)


def predict(
    views: Any,
    days: int = 28,
    *,
    country: str | None = None,
    events: Any = None,
    uploads: Any = None,
    planned_until: Any = None,
    kind: str | None = None,
    model: "Run | Model | None" = None,
) -> Outlook:
    """Forecast the days after `views`, with the pretrained networks or with a `model` of one's own.

    `uploads` are publish dates, past and planned. The plan is complete up to `planned_until`, by default
    its last date, and after that the recent habit is assumed. `kind` is count, net, level or rate.
    """
    history = History.of(views, Covariates.of(country, events, uploads, planned_until), kind)
    days = checked_days(days)
    check_horizon(history.values, days)
    forecaster = forecaster_for(model)
    return Outlook(run(forecaster, [history], days), forecaster, label_of(views))


def label_of(views: Any) -> str:
    name = getattr(views, "name", None)
    return name if isinstance(name, str) and name not in ("views", "y") else "Views"


def horizon(values: np.ndarray) -> int:
    """The most days that can be forecast from these."""
    known = _known(values)
    return max((most for needed, most in HORIZONS.items() if known >= needed), default=0)


def days_needed(days: int) -> int:
    """The least history from which this many days are forecast."""
    return min(needed for needed, most in HORIZONS.items() if most >= days)


def checked_days(days: Any, name: str = "days to forecast", most: int = HORIZON) -> int:
    if not isinstance(days, Real) or not 1 <= float(days) <= most or days % 1:
        raise SettingsError(f"The {name} must be a whole number from 1 to {most:,}.")
    return int(float(days))


def check_horizon(values: np.ndarray, days: int) -> None:
    if days > (most := horizon(values)):
        remedy = f"Ask for at most {most} days, or export" if most else "Export"
        raise InputError(
            f"This forecast needs {days_needed(days)} days of history, and there are {_known(values)}. "
            f"{remedy} a longer range, such as Lifetime."
        )


def _known(values: np.ndarray) -> int:
    return int(np.count_nonzero(np.isfinite(values[-HISTORY:])))

"""Recent days that the forecast made the day before did not expect."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from forecast.calendars import holiday_names
from forecast.covariates import Covariates
from forecast.outlook.general import History, quantiles
from forecast.outlook.prediction import horizon
from forecast.series import checked


def unusual(
    views: pd.Series, days: int = 28, *, country: str | None = None, events: Iterable[Any] | None = None
) -> pd.DataFrame:
    """The unusual ones of the last `days` days, by date: actual, expected, and the day's holiday."""
    views = checked(views)
    history = History.of(views)
    recent = range(max(0, len(views) - days), len(views))
    judged = [
        day
        for day in recent
        if np.isfinite(history.values[day - 1 : day + 1]).all() and horizon(history.values[:day])
    ]
    made = (
        quantiles([history.until(day) for day in judged], 1, country, Covariates.of(events=events).event_days)
        if judged
        else []
    )
    lowest, _, expected, _, highest = np.array([bands.daily[0] for bands in made]).reshape(-1, 5).T
    actual = views.iloc[judged]
    table = pd.DataFrame(
        {"actual": actual, "expected": expected, "holiday": holiday_names(country, actual.index)}
    )
    return table[(actual < lowest) | (actual > highest)]

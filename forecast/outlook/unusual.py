"""Recent days that the forecast from the days before them did not expect."""

from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd

from forecast.calendars import holiday_names
from forecast.covariates import Covariates
from forecast.outlook.forecasters import run
from forecast.outlook.history import History
from forecast.outlook.paths import HORIZON
from forecast.outlook.prediction import checked_days
from forecast.outlook.pretrained.forecaster import pretrained

# A day outside the first and the last of these quantiles is unusual.
EXPECTED = (0.0025, 0.5, 0.9975)
_FEWEST_BEFORE = 7


def unusual(
    views: Any, days: int = 28, *, country: str | None = None, events: Any = None, uploads: Any = None
) -> pd.DataFrame:
    """The unusual ones of the last `days` days, by date: actual, expected, and the day's holiday.

    `attrs["unjudged"]` lists those of the days that had under a week before them to be judged by.
    """
    history = History.of(views, Covariates.of(country, events, uploads)).settled()
    values, dates = history.values, history.dates()
    known = np.flatnonzero(np.isfinite(values))
    by_gap, unjudged = defaultdict(list), []
    for place in range(
        np.searchsorted(known, len(values) - checked_days(days, "days to judge", 36_525)), len(known)
    ):
        if place < _FEWEST_BEFORE or (gap := known[place] - known[place - 1]) > HORIZON:
            unjudged.append(dates[known[place]])
        else:
            by_gap[gap].append(known[place])
    bounds = np.full((len(values), len(EXPECTED)), np.nan)
    for gap, judged in by_gap.items():
        earlier = [history.until(day - gap + 1) for day in judged]
        bounds[judged] = run(pretrained, earlier, gap).quantiles(EXPECTED)[0][:, -1]
    odd = (values < bounds[:, 0]) | (values > bounds[:, 2])
    holidays = holiday_names(history.covariates.country, dates[odd])
    table = pd.DataFrame({"actual": values[odd], "expected": bounds[odd, 1], "holiday": holidays}, dates[odd])
    table.attrs["unjudged"] = unjudged
    return table

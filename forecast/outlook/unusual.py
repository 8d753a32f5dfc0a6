"""Recent days that the forecast from the days before them did not expect."""

from collections import defaultdict
from collections.abc import Sequence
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
    known = np.flatnonzero(np.isfinite(history.values))
    recent = known[known >= len(history.values) - checked_days(days, "days to judge", 36_525)]
    actual, dates = history.values[recent], history.dates()[recent]
    expected, sides = judge_last_days([history.until(day + 1) for day in recent])
    odd = sides != 0
    holidays = holiday_names(history.covariates.country, dates[odd])
    table = pd.DataFrame({"actual": actual[odd], "expected": expected[odd], "holiday": holidays}, dates[odd])
    table.attrs["unjudged"] = list(dates[np.isnan(expected)])
    return table


def judge_last_days(histories: Sequence[History]) -> tuple[np.ndarray, np.ndarray]:
    """What was expected of each one's last day, or NaN, and 1 or -1 where it was unusually high or low."""
    by_gap: dict[int, dict[int, History]] = defaultdict(dict)
    for row, history in enumerate(histories):
        known = np.flatnonzero(np.isfinite(history.values))
        if len(known) > _FEWEST_BEFORE and (gap := known[-1] - known[-2]) <= HORIZON:
            by_gap[gap][row] = history.until(known[-2] + 1)
    bounds = np.full((len(histories), len(EXPECTED)), np.nan)
    for gap, earlier in by_gap.items():
        bounds[list(earlier)] = run(pretrained, list(earlier.values()), gap).quantiles(EXPECTED)[0][:, -1]
    actual, (low, expected, high) = np.array([history.values[-1] for history in histories]), bounds.T
    return expected, (actual > high).astype(int) - (actual < low)

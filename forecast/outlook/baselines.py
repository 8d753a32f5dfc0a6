"""The simple forecasts that a model has to beat."""

import warnings
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from forecast.outlook.bands import Bands
from forecast.outlook.spread import with_ranges

_YEAR = 364


def same_weekday(values: np.ndarray, days: int, weeks: int) -> Bands:
    """The median of each weekday over the last `weeks` weeks."""
    filled = pd.Series(values).fillna(pd.Series(values).groupby(np.arange(len(values)) % 7).ffill()).ffill()

    def points(origins: np.ndarray, days: int) -> np.ndarray:
        back = origins[:, None, None] + np.arange(7)[:, None] - 7 * np.arange(1, weeks + 1)
        seen = np.where(back >= 0, filled.to_numpy()[back.clip(0)], np.nan)
        return np.nanmedian(seen, -1)[:, np.arange(days) % 7]

    return with_ranges(points(np.array([len(values)]), days)[0], values, points, max(7, len(values) - _YEAR))


def exponential_smoothing(values: np.ndarray, days: int) -> Bands:
    """A level and a weekly pattern in log views, fitted to the last year."""
    from statsmodels.tsa.exponential_smoothing.ets import ETSModel

    logs = np.log1p(pd.Series(values).interpolate()).iloc[-_YEAR:].reset_index(drop=True)
    start = {"initial_level": logs[:7].mean(), "initial_seasonal": (logs[:7] - logs[:7].mean()).to_numpy()}
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        fit = ETSModel(logs, seasonal="add", seasonal_periods=7, initialization_method="known", **start).fit(
            disp=False
        )
        ahead = fit.get_prediction(len(logs), len(logs) + days - 1).summary_frame(alpha=0.2)
    daily = np.expm1(ahead[["pi_lower", "mean", "pi_upper"]].to_numpy().clip(0, 40))
    return Bands(daily, daily.cumsum(0) * [np.nan, 1, np.nan]).tidied(values)


BASELINES: dict[str, Callable[[np.ndarray, int], Bands]] = {
    "Repeat last week": partial(same_weekday, weeks=1),
    "Weekday median": partial(same_weekday, weeks=4),
    "Exponential smoothing": exponential_smoothing,
}

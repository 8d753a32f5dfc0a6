"""The simple forecasters that a model has to beat."""

import warnings
from functools import partial

import numpy as np
import pandas as pd

from forecast.outlook.forecasters import Forecaster
from forecast.outlook.history import History, interpolated
from forecast.outlook.paths import SCORES, Distribution
from forecast.outlook.residuals import from_residuals, one_by_one, shares

_YEAR = 364


def same_weekday(history: History, days: int, weeks: int) -> Distribution:
    """The median of each weekday over the last `weeks` weeks."""
    values = pd.Series(history.values)
    filled = values.fillna(values.groupby(np.arange(len(values)) % 7).ffill()).ffill().to_numpy()

    def points(origins: np.ndarray, days: int) -> np.ndarray:
        back = origins[:, None, None] + np.arange(7)[:, None] - 7 * np.arange(1, weeks + 1)
        seen = np.where(back >= 0, filled[back.clip(0)], np.nan)
        return np.nanmedian(seen, -1)[:, np.arange(days) % 7]

    point = points(np.array([len(values)]), days)[0]
    return from_residuals(point, history.values, points, max(7, len(values) - _YEAR))


def exponential_smoothing(history: History, days: int) -> Distribution:
    """A level and a weekly pattern in log views, fitted to the last year."""
    from statsmodels.tsa.exponential_smoothing.ets import ETSModel

    logs = pd.Series(np.log1p(interpolated(history.values))[-_YEAR:])
    # The library wants two whole weeks, and a level's changes are a day short of its history.
    logs = logs if len(logs) >= 14 else pd.concat([logs[6:7], logs], ignore_index=True)
    start = {"initial_level": logs[:7].mean(), "initial_seasonal": (logs[:7] - logs[:7].mean()).to_numpy()}
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        model = ETSModel(logs, seasonal="add", seasonal_periods=7, initialization_method="known", **start)
        ahead = model.fit(disp=False).get_prediction(len(logs), len(logs) + days - 1)
    deviations = np.sqrt(np.nan_to_num(np.asarray(ahead.forecast_variance)))
    quantiles = ahead.predicted_mean.to_numpy()[:, None] + deviations[:, None] * SCORES
    return Distribution(quantiles, shares(history.values, deviations))


BASELINES: dict[str, Forecaster] = {
    "Repeat last week": partial(one_by_one, partial(same_weekday, weeks=1)),
    "Weekday median": partial(one_by_one, partial(same_weekday, weeks=4)),
    "Exponential smoothing": partial(one_by_one, exponential_smoothing),
}

"""Other forecasters, as their docs use them. They come with `pip install ".[peers]"`.

Each takes a history and a number of days, and gives (days, 3): the 10%, 50% and 90% quantiles.
"""

import logging
import warnings
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from forecast.outlook.paths import RANGE


@cache
def _pipeline(name: str) -> Any:
    from chronos import BaseChronosPipeline

    return BaseChronosPipeline.from_pretrained(name, device_map="cpu")


def _chronos(name: str, views: pd.Series, days: int) -> np.ndarray:
    import torch

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        context = [torch.tensor(views.to_numpy(), dtype=torch.float32)]
        quantiles, _ = _pipeline(name).predict_quantiles(
            context, prediction_length=days, quantile_levels=list(RANGE)
        )
    return quantiles[0].reshape(days, 3).numpy().clip(0)


def chronos_2(views: pd.Series, days: int) -> np.ndarray:
    return _chronos("amazon/chronos-2", views, days)


def chronos_bolt_small(views: pd.Series, days: int) -> np.ndarray:
    return _chronos("amazon/chronos-bolt-small", views, days)


def prophet(views: pd.Series, days: int) -> np.ndarray:
    from prophet import Prophet

    logging.disable(logging.WARNING)
    np.random.seed(0)
    model = Prophet().fit(pd.DataFrame({"ds": views.index, "y": views.to_numpy()}))
    ahead = model.predict(pd.DataFrame({"ds": pd.date_range(views.index[-1], periods=days + 1)[1:]}))
    return ahead[["yhat_lower", "yhat", "yhat_upper"]].to_numpy().clip(0)


def auto_ets(views: pd.Series, days: int) -> np.ndarray:
    """On log views, with gaps bridged."""
    from statsforecast.models import AutoETS

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        ahead = AutoETS(season_length=7).forecast(np.log1p(views.interpolate().to_numpy()), days, level=[80])
    return np.expm1(np.stack([ahead[name] for name in ("lo-80", "mean", "hi-80")], 1).clip(0, 40))


PEERS = {
    "Chronos-2": chronos_2,
    "Chronos-Bolt small": chronos_bolt_small,
    "Prophet": prophet,
    "AutoETS": auto_ets,
}

"""Other forecasters, as their docs use them. They come with `pip install ".[peers]"`.

Each takes a history and a number of days, and gives (days, 3): the 10%, 50% and 90% quantiles, with any
below zero raised to zero.
"""

import hashlib
import logging
import warnings
from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from inspect import getsource
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from forecast.outlook.paths import RANGE


@cache
def pipeline(name: str) -> Any:
    from chronos import BaseChronosPipeline

    return BaseChronosPipeline.from_pretrained(name, device_map="cpu")


def _chronos(name: str, views: pd.Series, days: int) -> np.ndarray:
    import torch

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        context = [torch.tensor(views.to_numpy(), dtype=torch.float32)]
        quantiles, _ = pipeline(name).predict_quantiles(
            context, prediction_length=days, quantile_levels=list(RANGE)
        )
    return quantiles[0].reshape(days, 3).numpy().clip(0)


def chronos_2(views: pd.Series, days: int) -> np.ndarray:
    return _chronos("amazon/chronos-2", views, days)


def chronos_bolt_small(views: pd.Series, days: int) -> np.ndarray:
    return _chronos("amazon/chronos-bolt-small", views, days)


def chronos_2_with_uploads(views: pd.Series, days: int, uploads: np.ndarray) -> np.ndarray:
    """`uploads` counts them on each day of the history and ahead, and is its covariate."""
    counts = uploads.astype(np.float32)
    task = {
        "target": views.to_numpy(np.float32),
        "past_covariates": {"uploads": counts[: len(views)]},
        "future_covariates": {"uploads": counts[len(views) :]},
    }
    model = pipeline("amazon/chronos-2")
    quantiles, _ = model.predict_quantiles([task], prediction_length=days, quantile_levels=list(RANGE))
    return quantiles[0].reshape(days, 3).numpy().clip(0)


@cache
def _timesfm() -> Any:
    import timesfm

    return timesfm.TimesFM_2p5_200M_torch.from_pretrained(
        "google/timesfm-2.5-200m-pytorch", torch_compile=False
    )


def timesfm_2_5(views: pd.Series, days: int) -> np.ndarray:
    """On the last 2,048 days, with gaps bridged."""
    from timesfm import ForecastConfig

    values = views.interpolate().to_numpy()[-2048:]
    settings = {"normalize_inputs": True, "use_continuous_quantile_head": True, "fix_quantile_crossing": True}
    _timesfm().compile(ForecastConfig(max_context=-(-len(values) // 32) * 32, max_horizon=128, **settings))
    _, deciles = _timesfm().forecast(days, [values])
    return deciles[0][:, [1, 5, 9]].clip(0)


def prophet(views: pd.Series, days: int) -> np.ndarray:
    """On log views."""
    from prophet import Prophet

    logging.disable(logging.WARNING)
    np.random.seed(0)
    model = Prophet().fit(pd.DataFrame({"ds": views.index, "y": np.log1p(views.to_numpy())}))
    ahead = model.predict(pd.DataFrame({"ds": pd.date_range(views.index[-1], periods=days + 1)[1:]}))
    return np.expm1(ahead[["yhat_lower", "yhat", "yhat_upper"]].to_numpy().clip(0, 40))


def weekday_median(views: pd.Series, days: int) -> np.ndarray:
    """The quantiles of each weekday's last four days, with gaps bridged."""
    weeks = views.interpolate().to_numpy()[-28:].reshape(4, 7)
    return np.quantile(weeks, RANGE, 0).T[np.arange(days) % 7]


def auto_ets(views: pd.Series, days: int) -> np.ndarray:
    """On log views, with gaps bridged."""
    from statsforecast.models import AutoETS

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        ahead = AutoETS(season_length=7).forecast(np.log1p(views.interpolate().to_numpy()), days, level=[80])
    return np.expm1(np.stack([ahead[name] for name in ("lo-80", "mean", "hi-80")], 1).clip(0, 40))


class Peer(NamedTuple):
    forecast: Callable[..., np.ndarray]
    package: str

    def kept(self, cache: Path, views: pd.Series, days: int, *more: np.ndarray) -> np.ndarray:
        """Peers are slow, so each forecast is kept while their version and our call stay the same."""
        about = f"{version(self.package)} {getsource(self.forecast)} {days} {views.index[-1]}"
        key = hashlib.sha256(
            b"".join([about.encode(), *(np.asarray(x, float).tobytes() for x in (views, *more))])
        )
        if not (path := cache / f"{key.hexdigest()[:24]}.npy").exists():
            cache.mkdir(parents=True, exist_ok=True)
            np.save(path, self.forecast(views, days, *more))
        return np.load(path)


PEERS = {
    "Chronos-2": Peer(chronos_2, "chronos-forecasting"),
    "Chronos-2 with the dates": Peer(chronos_2_with_uploads, "chronos-forecasting"),
    "Chronos-Bolt small": Peer(chronos_bolt_small, "chronos-forecasting"),
    "TimesFM 2.5": Peer(timesfm_2_5, "timesfm"),
    "Prophet": Peer(prophet, "prophet"),
    "AutoETS": Peer(auto_ets, "statsforecast"),
    "Weekday median": Peer(weekday_median, "numpy"),
}
CACHE = Path("checkpoints/peers")

"""Viewcast forecasts a channel's daily views and shows how the forecast is learned.

The public names load on first use, so that reading a file or forecasting it never imports torch.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from forecast.errors import InputError, SettingsError, ViewcastError

if TYPE_CHECKING:
    from forecast.channel.file import read
    from forecast.intake import Limits, Reading, read_each
    from forecast.learning.config import Config
    from forecast.learning.model import Model, load, save
    from forecast.learning.run import Run
    from forecast.learning.sweeps import sweep
    from forecast.learning.trainer import train
    from forecast.outlook.backtesting import backtest, cross_validate
    from forecast.outlook.bands import Outlook
    from forecast.outlook.many import predict_many
    from forecast.outlook.prediction import predict
    from forecast.outlook.unusual import unusual
    from forecast.outlook.videos import predict_video

_HOMES = {
    "channel.file": ("read",),
    "intake": ("Limits", "Reading", "read_each"),
    "learning.config": ("Config",),
    "learning.model": ("Model", "load", "save"),
    "learning.run": ("Run",),
    "learning.sweeps": ("sweep",),
    "learning.trainer": ("train",),
    "outlook.backtesting": ("backtest", "cross_validate"),
    "outlook.bands": ("Outlook",),
    "outlook.many": ("predict_many",),
    "outlook.prediction": ("predict",),
    "outlook.unusual": ("unusual",),
    "outlook.videos": ("predict_video",),
}

__all__ = [
    "Config", "InputError", "Limits", "Model", "Outlook", "Reading", "Run", "SettingsError", "ViewcastError",
    "backtest", "cross_validate", "load", "predict", "predict_many", "predict_video", "read", "read_each",
    "save", "sweep", "train", "unusual",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"forecast.{home}"), name)
    raise AttributeError(f"module 'forecast' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__

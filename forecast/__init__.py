"""Viewcast forecasts a channel's daily views and shows how the forecast is learned.

The public names load on first use, so that reading a file never imports torch.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from forecast.errors import InputError, SettingsError, ViewcastError

if TYPE_CHECKING:
    from forecast.intake import Reading, read

_HOMES = {
    "Reading": "intake",
    "read": "intake",
}

__all__ = ["InputError", "Reading", "SettingsError", "ViewcastError", "read"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'forecast' has no attribute {name!r}")
    return getattr(import_module(f"forecast.{_HOMES[name]}"), name)

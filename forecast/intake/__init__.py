"""A file's bytes become clean daily series, and notes on what was done to them.

The names load on first use, so that `Corrections` and `Limits` import no pandas.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from forecast.intake.limits import MB, Limits
from forecast.intake.options import ALL_GROUPS, Corrections, choice_name

if TYPE_CHECKING:
    from forecast.intake.reader import read, read_each
    from forecast.intake.reading import VIDEO, Reading

_HOMES = {"reader": ("read", "read_each"), "reading": ("VIDEO", "Reading")}

__all__ = [
    "ALL_GROUPS", "MB", "VIDEO", "Corrections", "Limits", "Reading", "choice_name", "read", "read_each",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

"""A file's bytes become clean daily series, and notes on what was done to them.

The names load on first use, so that `Corrections` and `Limits` import no pandas.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from forecast.intake.corrections import ALL_GROUPS, Corrections, choice_name
from forecast.intake.limits import MB, Limits

if TYPE_CHECKING:
    from forecast.intake.agreement import OtherChannelError
    from forecast.intake.files.sources import ZIP_ERRORS, contents, open_zip
    from forecast.intake.layout.checks import NoDaysError
    from forecast.intake.layout.words import measure_of
    from forecast.intake.merging import merge
    from forecast.intake.reader import read, read_each
    from forecast.intake.reading import VIDEO, Reading

_HOMES = {
    "agreement": ("OtherChannelError",),
    "files.sources": ("ZIP_ERRORS", "contents", "open_zip"),
    "layout.checks": ("NoDaysError",),
    "layout.words": ("measure_of",),
    "merging": ("merge",),
    "reader": ("read", "read_each"),
    "reading": ("VIDEO", "Reading"),
}

__all__ = [
    "ALL_GROUPS", "MB", "VIDEO", "ZIP_ERRORS", "Corrections", "Limits", "NoDaysError", "OtherChannelError",
    "Reading", "choice_name", "contents", "measure_of", "merge", "open_zip", "read", "read_each",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

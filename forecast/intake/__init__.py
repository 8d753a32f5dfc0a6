"""A file's bytes become one clean daily series, and notes on what was done to it."""

from forecast.intake.limits import Limits
from forecast.intake.options import Corrections
from forecast.intake.reading import Reading, read, read_each

__all__ = ["Corrections", "Limits", "Reading", "read", "read_each"]

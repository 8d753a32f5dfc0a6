"""All that a forecaster is shown of one series, and how any kind of series is shown as counts."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from forecast.covariates import Covariates
from forecast.days import day_number
from forecast.errors import InputError
from forecast.series import (
    Kind,
    as_days,
    as_kind,
    as_numbers,
    likely_kind,
    on_every_day,
    one_series,
    uncounted,
)

# Fractions are counted in steps so small that their rounding is lost in a series' own noise.
_FINEST_STEP = 1 / 2000
_FEWEST_FOR_CONSTANT = 13


class Units(NamedTuple):
    """A count stands for `count * size - offset`. Counts may be `whole`, or `constant` at 1."""

    size: float = 1.0
    offset: float = 0.0
    whole: bool = True
    constant: bool = False


@dataclass(frozen=True, eq=False)
class History:
    """Daily `values` that end with a known one on `last_day`. `counted`: its last days are whole."""

    values: np.ndarray
    last_day: int
    kind: Kind = Kind.COUNT
    covariates: Covariates = Covariates()  # noqa: RUF009 (frozen)
    counted: bool = False

    @classmethod
    def of(cls, views: Any, covariates: Covariates = Covariates(), kind: str | None = None) -> Self:  # noqa: B008
        views = one_series(views)
        first, values = on_every_day(as_days(views.index), as_numbers(views))
        kind = as_kind(kind) if kind else likely_kind(views.attrs.get("kind"), values)
        return cls(values, first + len(values) - 1, kind, covariates, bool(views.attrs.get("counted")))

    @property
    def first_day(self) -> int:
        return self.last_day + 1 - len(self.values)

    def dates(self, ahead: int = 0) -> pd.DatetimeIndex:
        """Its days, and this many after them."""
        start = np.datetime64(self.first_day, "D")
        return pd.date_range(start, periods=len(self.values) + ahead, name="date", unit="us")

    def series(self) -> pd.Series:
        views = pd.Series(self.values, self.dates(), name="views")
        views.attrs.update(kind=self.kind, counted=self.counted)
        return views

    def until(self, origin: int) -> Self:
        """The first `origin` days, as they stood once they were counted."""
        return replace(
            self, values=self.values[:origin], last_day=self.first_day + int(origin) - 1, counted=True
        )

    def unplanned(self) -> Self:
        """Without the uploads that lie ahead."""
        uploads = tuple(day for day in self.covariates.uploads if day_number(day) <= self.last_day)
        return replace(self, covariates=replace(self.covariates, uploads=uploads, planned_until=None))

    def settled(self) -> Self:
        """Without the last days, if they are not counted yet."""
        if self.counted or self.kind is not Kind.COUNT or not (days := uncounted(self.values)):
            return self
        return self.until(len(self.values) - days)

    def as_counts(self) -> tuple[Self, Units]:
        """Values that are never negative, in steps of about one. A level is given by its changes."""
        values = np.diff(interpolated(self.values)) if self.kind is Kind.LEVEL else self.values
        known = values[-1540:][np.isfinite(values[-1540:])]
        lowest, highest = known.min(), known.max()
        if lowest < 0 and self.kind is Kind.COUNT:
            raise InputError("The views must be counts, and some are negative.")
        if lowest == highest and len(known) >= _FEWEST_FOR_CONSTANT:
            return self.counting(np.ones_like(values), 1.0), Units(size=float(lowest), constant=True)
        # A rare large loss is cut off, as it would shrink all the other days to nothing.
        offset = -min(np.quantile(known[-364:], 0.005, method="lower"), 0) if lowest < 0 else 0.0
        size, whole = 1.0, bool((known == np.rint(known)).all())
        if not whole:
            step = np.diff(np.unique(np.append(known[-91:], 0).round(9))).min(initial=1)
            size = float(f"{min(1, max(step, _FINEST_STEP * np.abs(known[-91:]).mean())):.3g}")
            whole = np.allclose(known / size, np.rint(known / size), rtol=0, atol=1e-4)
        if lowest >= 0 and size == 1 and self.kind is Kind.COUNT:
            return self, Units(whole=whole)
        return self.counting(((values + offset) / size).clip(0), size), Units(size, float(offset), whole)

    def counting(self, values: np.ndarray, size: float) -> Self:
        """The same history as these counts, of which one stands for `size`."""
        return replace(self, values=values, kind=Kind.COUNT, counted=True)


def interpolated(values: np.ndarray) -> np.ndarray:
    """With each gap bridged by a straight line."""
    known = np.isfinite(values)
    return values if known.all() else np.interp(np.arange(len(values)), np.flatnonzero(known), values[known])

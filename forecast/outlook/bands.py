"""What every forecasting method gives: ranges for the days ahead and for their running sum."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecast.errors import SettingsError

LEVELS = (0.1, 0.5, 0.9)
COLUMNS = ["low", "median", "high"]
TABLE_COLUMNS = [*COLUMNS, *(f"total_{name}" for name in COLUMNS)]


class Bands(NamedTuple):
    """Both are (..., days, LEVELS)."""

    daily: np.ndarray
    totals: np.ndarray

    def tidied(self, history: np.ndarray) -> "Bands":
        """One forecast with totals that never fall, in whole views if `history` is, and flat if it is."""
        known = history[np.isfinite(history)]
        daily, totals = self.daily.astype(float), self.totals.astype(float)
        if known.min() == known.max():
            daily = np.full_like(daily, known[0])
            totals = np.zeros_like(totals) + daily[:, :1].cumsum(0)
        totals = np.maximum.accumulate(totals)
        return Bands(daily, totals) if (known % 1).any() else Bands(np.rint(daily), np.rint(totals))


class Total(NamedTuple):
    low: float
    median: float
    high: float


class Reach(NamedTuple):
    early: pd.Timestamp | None
    median: pd.Timestamp | None
    late: pd.Timestamp | None


@dataclass(frozen=True, eq=False)
class Outlook:
    """`daily` has each day's median and 80% range, and `totals` those of the sum up to each day."""

    daily: pd.DataFrame
    totals: pd.DataFrame

    @classmethod
    def of(cls, bands: Bands, last_day: pd.Timestamp) -> "Outlook":
        days = pd.date_range(last_day, periods=len(bands.daily) + 1, name="date")[1:]
        return cls(*(pd.DataFrame(part, days, COLUMNS) for part in bands))

    def total(self, days: int) -> Total:
        """The sum of the first `days` days."""
        if not 1 <= days <= len(self.totals):
            raise SettingsError(f"This forecast has totals for 1 to {len(self.totals)} days, not for {days}.")
        return Total(*self.totals.to_numpy()[days - 1].tolist())

    def reach(self, views: float) -> Reach:
        """The dates when `views` more views are in, each None if it is past the last day forecast."""
        if not views > 0:
            raise SettingsError("The views still to go must be more than 0.")
        places = (self.totals.to_numpy()[:, ::-1] < views).sum(0)
        return Reach(*(self.totals.index[place] if place < len(self.totals) else None for place in places))

    def table(self) -> pd.DataFrame:
        return pd.DataFrame(np.hstack([self.daily, self.totals]), self.daily.index, TABLE_COLUMNS)

"""The days that a lesson works on, and settings sized to them."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from forecast.covariates import Covariates
from forecast.learning.config import Config
from forecast.learning.examples import Examples, examples
from forecast.learning.splits import SPLITS, default_splits, split, uncounted_days
from forecast.series import checked

# The length of the lecture's data, rounded up. It bounds the time that a lesson takes.
MOST_DAYS = 1550
WINDOWS = (1, 7, 14, 28, 56)


@dataclass(frozen=True, eq=False)
class Study:
    """`left_out` counts the earlier days that were cut."""

    views: pd.Series
    left_out: int
    covariates: Covariates

    @classmethod
    def of(cls, views: pd.Series, country: str | None = None, events: Any = ()) -> "Study":
        whole = checked(views)
        whole = checked(whole.iloc[: len(whole) - uncounted_days(whole)])
        latest = checked(whole.iloc[-MOST_DAYS:])
        latest.attrs["counted"] = True
        return cls(latest, len(whole) - len(latest), Covariates.of(country, events))

    @property
    def training(self) -> pd.Series:
        """The training days that have a count."""
        return self.views.iloc[: default_splits(len(self.views)).validation].dropna()

    def lagged(self, *lags: int) -> pd.DataFrame:
        """By known day: the day each of `lags` before it, actual and split. A gap repeats the last day."""
        days, filled = len(self.views), self.views.ffill()
        table = pd.DataFrame({lag: filled.shift(lag) for lag in lags}).assign(actual=self.views)
        return table.assign(split=np.repeat(SPLITS, np.diff([0, *default_splits(days), days]))).dropna()

    def window(self, most: int) -> int:
        """The longest usual window, up to `most`, that leaves half of the training days to learn from."""
        return max(days for days in WINDOWS if days <= min(most, len(self.training) / 2))

    def config(self, window: int, batches: int = 16, **settings: Any) -> Config:
        """Like the lecture's models: raw inputs and no early stopping, unless `settings` differ.

        An epoch has about `batches` updates whatever the data's length, so a short file trains as far.
        """
        window = self.window(window)
        # Rounding up avoids a last batch of a few days, whose noisy update would end every epoch.
        size = math.ceil((len(self.training) - window) / batches)
        usual: dict[str, Any] = {"inputs": "raw", "patience": None, "device": "cpu", "batch_size": size}
        return Config(window=window, **(usual | settings))

    def examples(self, config: Config) -> Examples:
        return examples(self.views, config, split(self.views, config))

"""A trained model: all that is needed to predict, apart from the views."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import torch

from forecast.learning.config import Config
from forecast.learning.descent import outputs
from forecast.learning.examples import windows
from forecast.learning.network import Network
from forecast.learning.scaling import Scaling
from forecast.learning.special_days import SpecialDays

# A model that is fed its own output can run away. It is held to this many times the best day so far.
HEADROOM = 10


@dataclass(frozen=True, eq=False)
class Model:
    """`network` holds the ensemble's members, on the CPU, as they were at `kept_epoch`."""

    config: Config
    scaling: Scaling
    special_days: SpecialDays
    network: Network
    kept_epoch: int

    @property
    def window(self) -> int:
        return self.network.shape.inputs - self.special_days.columns

    @property
    def country(self) -> str | None:
        return self.special_days.country

    @property
    def events(self) -> tuple[pd.Timestamp, ...]:
        return self.special_days.events

    def output(self, x: np.ndarray) -> np.ndarray:
        """The members' mean output for scaled inputs (rows, inputs)."""
        return outputs(self.network, torch.from_numpy(x).float()).mean(0).numpy()

    def roll(
        self,
        views: pd.Series,
        origins: Sequence[int] | np.ndarray,
        days: int,
        *,
        country: str | None = None,
        events: Iterable[Any] | None = None,
    ) -> np.ndarray:
        """Forecast (origins, days), each day from the forecasts before it.

        An origin is the number of days seen. `country` and `events` default to the training run's,
        and have no effect on a model that was trained without them.
        """
        seen = np.asarray(origins, dtype=int)
        if not ((seen >= 1) & (seen <= len(views))).all():
            raise ValueError(f"origins must be from 1 to {len(views)}")
        past = windows(views, seen, self.window)
        marks = self.special_days.inputs(views.index[0], len(views) + days, country, events)
        ceiling = HEADROOM * np.maximum.accumulate(views.fillna(0).to_numpy(float))[seen - 1]
        ahead = np.empty((len(seen), days))
        for day in range(days):
            output = self.output(np.hstack([self.scaling.inputs(past), marks[seen + day]]))
            ahead[:, day] = np.minimum(self.scaling.views(output, past[:, 0]), ceiling)
            past = np.hstack([ahead[:, day, None], past[:, :-1]])
        return ahead

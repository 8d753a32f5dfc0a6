"""The interface that all forecasters share, and the one loop that runs them."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from forecast.errors import SettingsError
from forecast.outlook import paths
from forecast.outlook.history import History, Units
from forecast.outlook.paths import Distribution
from forecast.outlook.pretrained.forecaster import pretrained
from forecast.regression import one_thread
from forecast.series import MOST_VIEWS, Kind
from forecast.stopping import pulse

if TYPE_CHECKING:
    from forecast.learning.model import Model
    from forecast.learning.run import Run

# From histories of counts and a number of days, to their distributions in one stack.
Forecaster = Callable[[Sequence[History], int], Distribution]
# Far tails are poorly known, and in a long total they would outweigh all else. So a day is held to some
# times the best day so far or its own median, whichever is more, and always to the headroom.
_OVER_PEAK, _OVER_MEDIAN, _HEADROOM = 2, 10, 300
# Paths are drawn for this many days at once, over all series, which keeps them in the processor's cache.
_DAYS_AT_ONCE = 256


def forecaster_for(model: "Run | Model | None") -> Forecaster:
    """The pretrained forecaster, or that of a model which the user trained. Only the second needs torch."""
    if model is None:
        return pretrained
    from forecast.outlook.trained import Trained

    return Trained.of(model)


@dataclass(frozen=True, eq=False)
class Forecasts:
    """The same number of days after each of `histories`, as counts in each one's `units`.

    `estimates` has each one's medians for its last days, where those are not counted yet.
    """

    histories: Sequence[History]
    distribution: Distribution
    units: Sequence[Units]
    estimates: Sequence[np.ndarray]

    @property
    def days(self) -> int:
        return self.distribution.logs.shape[1]

    def paths(self, row: int = 0) -> np.ndarray:
        """One series' futures (days, PATHS), in its own units. For a level they are its changes."""
        counts = paths.tied(self._ordered(slice(row, row + 1))[0], self.distribution.shares[row])
        return counts.astype(float) * self.units[row].size - self.units[row].offset

    def quantiles(self, levels: Sequence[float]) -> tuple[np.ndarray, np.ndarray]:
        """Those of each day and of the total up to it, both (series, days, levels).

        A level's total is its change, and a rate's is NaN.
        """
        count, days, _ = self.distribution.logs.shape
        daily, totals = np.empty((2, count, days, len(levels)))
        for start in range(0, count, step := max(1, _DAYS_AT_ONCE // days)):
            rows = slice(start, start + step)
            daily[rows] = paths.quantiles(ordered := self._ordered(rows), levels)
            totals[rows] = paths.quantiles(
                paths.running_sums(ordered, self.distribution.shares[rows]), levels
            )
        size, offset = np.array([units[:2] for units in self.units]).T[..., None, None]
        daily, totals = daily * size - offset, totals * size - offset * np.arange(1, days + 1)[:, None]
        for row, history in enumerate(self.histories):
            if history.kind is Kind.LEVEL:
                daily[row] = history.values[-1] + totals[row]
            elif history.kind is Kind.RATE:
                totals[row] = np.nan
        return daily, totals

    def _ordered(self, rows: slice) -> np.ndarray:
        with one_thread():
            ordered = paths.ordered_counts(self.distribution.logs[rows])
        for counts, units in zip(ordered, self.units[rows], strict=True):
            if units.whole:
                np.rint(counts, out=counts)
        return ordered


def run(forecaster: Forecaster, histories: Sequence[History], days: int) -> Forecasts:
    """Days that are not counted yet are hidden from the forecaster, which forecasts them too."""
    pulse()
    counts, units = zip(*(history.settled().as_counts() for history in histories), strict=True)
    by_lead = defaultdict(list)
    for row, (history, shown) in enumerate(zip(histories, counts, strict=True)):
        by_lead[history.last_day - shown.last_day].append(row)
    made: list[Any] = [None] * len(histories)
    for lead, rows in by_lead.items():
        with one_thread():
            found = forecaster([counts[row] for row in rows], lead + days)
        for row, logs, shares in zip(rows, *found, strict=True):
            made[row] = (
                logs[lead:],
                shares[lead:],
                np.expm1(logs[:lead, paths.MEDIAN].clip(0)) * units[row].size,
            )
    logs, shares, estimates = zip(*made, strict=True)
    bounded = np.stack(logs)
    peaks = np.array([max(np.fmax.reduce(history.values), 1) for history in counts])[:, None, None]
    highest = np.maximum(
        _OVER_PEAK * peaks, _OVER_MEDIAN * np.expm1(bounded[..., paths.MEDIAN, None].clip(0, 40))
    )
    bounded.clip(0, np.log1p(np.minimum(highest, np.minimum(_HEADROOM * peaks, MOST_VIEWS))), out=bounded)
    bounded[[each.constant for each in units]] = np.log(2)
    return Forecasts(histories, Distribution(bounded, np.stack(shares)), units, estimates)


def checked_levels(levels: Any) -> list[float]:
    try:
        found = np.asarray(levels, float).ravel().tolist()
    except (TypeError, ValueError):
        found = []
    if not found or not all(0 < level < 1 for level in found):
        raise SettingsError("Quantiles are numbers between 0 and 1, such as [0.05, 0.5, 0.95].")
    return found

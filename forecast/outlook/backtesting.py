"""How far to trust a forecast: replay the past, with each method shown only the days before."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from forecast.covariates import Covariates
from forecast.errors import InputError
from forecast.learning.model import Model
from forecast.learning.run import Run
from forecast.outlook import general, own
from forecast.outlook.bands import COLUMNS, Bands
from forecast.outlook.baselines import BASELINES
from forecast.outlook.prediction import FEWEST_DAYS, check_horizon, horizon
from forecast.outlook.spread import following
from forecast.phrases import counted
from forecast.series import checked
from forecast.stopping import pulse

PRETRAINED, OWN = "Viewcast", "Your model"
MOST_ORIGINS = 12
_ENOUGH_ORIGINS = 3
_CLOSE = 0.05


@dataclass(frozen=True, eq=False)
class Replay:
    """Each method's forecasts, stacked by origin, and the `actual` views (origins, days) that followed."""

    starts: pd.DatetimeIndex
    actual: np.ndarray
    made: dict[str, Bands]

    def scores(self) -> pd.DataFrame:
        """A row per method. A figure with no meaning, such as a share of no views, is NaN."""
        sums, rows = self.actual.sum(1), {}
        for method, (daily, totals) in self.made.items():
            mae = _mean(np.abs(daily[..., 1] - self.actual))
            rows[method] = {
                "mae": mae,
                "relative_error": mae / (_mean(self.actual) or np.nan),
                "total_mae": _mean(np.abs(totals[:, -1, 1] - sums)),
                "coverage": _held(daily, self.actual),
                "total_coverage": _held(totals[:, -1], sums),
                "forecasts": len(sums),
            }
        return pd.DataFrame.from_dict(rows, "index").rename_axis("method")

    def forecasts(self, method: str) -> pd.DataFrame:
        """A method's past forecasts by date, with the first day of each as `start`."""
        count, days = self.actual.shape
        starts = self.starts.repeat(days)
        dates = starts + pd.to_timedelta(np.tile(np.arange(days), count), "D")
        table = pd.DataFrame(self.made[method].daily.reshape(-1, 3), dates.rename("date"), COLUMNS)
        return table.assign(actual=self.actual.ravel(), start=starts)

    def verdict(self, method: str = PRETRAINED) -> str:
        count, days = self.actual.shape
        if count < _ENOUGH_ORIGINS:
            return f"The history is too short to tell: it has room for {counted(count, 'past forecast')}."
        errors = self.scores()["mae"]
        rival = errors[list(BASELINES)].idxmin()
        intro, simple = (
            f"Over {count} past forecasts of {days} days",
            f"the best simple method ({rival.lower()})",
        )
        name = "your model" if method == OWN else method
        if abs(errors[method] - errors[rival]) <= _CLOSE * errors[rival]:
            return f"{intro}, {name} was about as close as {simple}."
        if errors[method] > errors[rival]:
            gain = 1 - errors[rival] / errors[method]
            return f"{intro}, {simple} did better, with {gain:.0%} less error than {name}."
        ours, theirs = (
            np.nansum(np.abs(self.made[m].daily[..., 1] - self.actual), 1) for m in (method, rival)
        )
        gain = 1 - errors[method] / errors[rival]
        wins = (ours < theirs).sum()
        return f"{intro}, {name} had {gain:.0%} less error than {simple}, and was closer in {wins} of them."


def backtest(
    views: pd.Series,
    days: int | None = None,
    *,
    country: str | None = None,
    events: Iterable[Any] | None = None,
    model: Run | Model | None = None,
) -> pd.DataFrame:
    """Each method's errors and coverage over past forecasts of `days` days (28, or 7 on a short history)."""
    return replay(views, days, country=country, events=events, model=model).scores()


def replay(
    views: pd.Series,
    days: int | None = None,
    *,
    country: str | None = None,
    events: Iterable[Any] | None = None,
    model: Run | Model | None = None,
) -> Replay:
    views = checked(views)
    history, planned = general.History.of(views), Covariates.of(events=events).event_days
    if days is None:
        days = 28 if len(_origins(history.values, 28)) >= _ENOUGH_ORIGINS else 7
    check_horizon(history.values, days)
    if not (origins := _origins(history.values, days)):
        raise InputError(
            f"The history is too short to tell: replaying a forecast of {days} days needs at least "
            f"{FEWEST_DAYS + days} days."
        )
    made: dict[str, list[Bands]] = {}
    if model is not None:
        # All methods are judged on the same days, so an origin too early for this model is left out for all.
        replayed = own.replayed(own.prepared(model, country, planned), views, origins, days)
        origins, made[OWN] = list(replayed), list(replayed.values())
    earlier = [history.until(origin) for origin in origins]
    made = {PRETRAINED: list(map(general.central, general.quantiles(earlier, days, country, planned)))} | made
    for name, baseline in BASELINES.items():
        made[name] = []
        for past in earlier:
            pulse()
            made[name].append(baseline(past.values, days))
    stacked = {name: Bands(*map(np.stack, zip(*bands, strict=True))) for name, bands in made.items()}
    return Replay(views.index[origins], following(history.values, np.array(origins), days), stacked)


def _origins(values: np.ndarray, days: int) -> list[int]:
    """The latest back-to-back spans with enough history before them, and something to score."""
    found = []
    for origin in range(len(values) - days, 0, -days):
        known = np.isfinite(values[origin - 1 : origin + days])
        if horizon(values[:origin]) >= days and known[0] and known[1:].any():
            found.append(origin)
        if len(found) == MOST_ORIGINS:
            break
    return found[::-1]


def _mean(values: np.ndarray) -> float:
    known = values[np.isfinite(values)]
    return float(known.mean()) if len(known) else np.nan


def _held(bands: np.ndarray, actual: np.ndarray) -> float:
    inside = (bands[..., 0] <= actual) & (actual <= bands[..., 2])
    return _mean(np.where(np.isnan(actual + bands[..., 0]), np.nan, inside))

"""How far to trust a forecast: replay the past, with each method shown only the days before."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from forecast.covariates import Covariates
from forecast.errors import InputError, ViewcastError
from forecast.outlook.bands import COLUMNS
from forecast.outlook.baselines import BASELINES
from forecast.outlook.forecasters import forecaster_for
from forecast.outlook.history import History
from forecast.outlook.many import Named, OnProgress, Request, histories, progress_printer, reported
from forecast.outlook.panel import is_panel
from forecast.outlook.prediction import check_horizon, checked_days, days_needed
from forecast.outlook.pretrained.channel import HISTORY
from forecast.outlook.residuals import following
from forecast.phrases import counted, views_text
from forecast.series import Kind

if TYPE_CHECKING:
    from forecast.learning.model import Model
    from forecast.learning.run import Run

PRETRAINED, OWN = "Viewcast", "Your model"
MOST_ORIGINS = 12
_ENOUGH_ORIGINS = 3
_CLOSE = 0.05


def cross_validate(
    views: Any,
    days: int = 28,
    windows: int = MOST_ORIGINS,
    step: int | None = None,
    *,
    country: str | None = None,
    events: Any = None,
    uploads: Any = None,
    kind: str | None = None,
    model: "Run | Model | None" = None,
    quantiles: Any = None,
    workers: int | None = None,
    on_progress: OnProgress | None = None,
) -> pd.DataFrame:
    """Forecasts from up to `windows` cutoffs, `step` days apart, with a row for each cutoff and day.

    A cutoff is the last day seen, and the latest window ends on the last day. A frame of many series,
    as `predict_many` takes, gives a `series` column too.
    """
    request, covariates = Request.of(model, days, quantiles), Covariates.of(country, events, uploads)
    windows = checked_days(windows, "windows", 100_000)
    step = request.days if step is None else checked_days(step, "step", 100_000)
    if not is_panel(views):
        table, failed = _crossed(request, [("", History.of(views, covariates, kind))], windows, step, workers)
        if failed:
            raise InputError(failed[""])
        return table.drop(columns="series")
    count, named = histories(views, covariates, kind)
    report = on_progress or progress_printer()

    def watched() -> Iterator[Named]:
        for done, each in enumerate(named):
            report(done / count)
            yield each

    table, failed = _crossed(request, watched(), windows, step, workers)
    report(1)
    return reported(table, failed)


def _crossed(
    request: Request,
    named: Iterable[Named],
    windows: int,
    step: int,
    workers: int | None,
    planned: bool = True,
) -> tuple[pd.DataFrame, dict[Hashable, str]]:
    """The table of all series and cutoffs, and the reason for each series that has no row in it."""
    actual: dict[Hashable, np.ndarray] = {}

    def cut() -> Iterator[Named]:
        for name, history in named:
            history = history.settled() if isinstance(history, History) else history
            if isinstance(history, ViewcastError):
                yield (name, 0), history
            elif not (origins := _origins(history.values, request.days, windows, step)):
                yield (name, 0), _too_short(request.days)
            else:
                for origin, days in zip(
                    origins, following(history.values, np.array(origins), request.days), strict=True
                ):
                    totals = {Kind.LEVEL: days - history.values[origin - 1], Kind.RATE: days * np.nan}
                    actual[name, origin] = np.stack([days, totals.get(history.kind, days.cumsum())], -1)
                    earlier = history.until(origin)
                    yield (name, origin), earlier if planned else earlier.unplanned()

    keys: list[Any] = []
    failed: dict[Hashable, str] = {}
    last_days, numbers = [], [np.empty((0, request.days, len(request.columns)))]
    for batch in request.batches(cut(), workers):
        keys += batch.names
        last_days += [history.last_day for history in batch.histories]
        numbers.append(batch.numbers)
        failed |= {key[0]: reason for key, reason in batch.failed.items()}
    names = [name for name, _ in keys]
    table = request.table(names, last_days, np.concatenate(numbers))
    table.insert(
        1, "cutoff", np.array(last_days, "datetime64[D]").repeat(request.days).astype("datetime64[us]")
    )
    table[["actual", "total_actual"]] = np.array([actual[key] for key in keys]).reshape(-1, 2)
    scored = set(names)
    return table, {name: reason for name, reason in failed.items() if name not in scored}


@dataclass(frozen=True, eq=False)
class Replay:
    """Each method's table from `cross_validate`, all on the same cutoffs, which are `days` long."""

    tables: dict[str, pd.DataFrame]
    days: int
    kind: Kind = Kind.COUNT

    @property
    def actual(self) -> np.ndarray:
        """As (cutoffs, days)."""
        return self.tables[PRETRAINED]["actual"].to_numpy().reshape(-1, self.days)

    @property
    def count(self) -> int:
        return len(self.actual)

    def scores(self) -> pd.DataFrame:
        """A row per method. A figure with no meaning, such as a share of no views, is NaN."""
        rows = {}
        for method, table in self.tables.items():
            ends, mae = self._ends(method), (table["median"] - table["actual"]).abs().mean()
            rows[method] = {
                "mae": mae,
                "relative_error": mae / (table["actual"].abs().mean() or np.nan),
                "total_mae": (ends["median"] - ends["actual"]).abs().mean(),
                "coverage": _held(table).mean(),
                "total_coverage": _held(ends).mean(),
                "forecasts": self.count,
            }
        return pd.DataFrame.from_dict(rows, "index").rename_axis("method")

    def forecasts(self, method: str) -> pd.DataFrame:
        """A method's past forecasts by date, with the first day of each as `start`."""
        table = self.tables[method].set_index("date")
        return table[[*COLUMNS, "actual"]].assign(start=table["cutoff"] + pd.Timedelta(days=1))

    def trust(self, method: str = PRETRAINED) -> str:
        """How far off the totals were and how often their range held. Without totals, that of the days."""
        if self.count < _ENOUGH_ORIGINS:
            return (
                f"The history is too short to tell: it has room for {counted(self.count, 'past forecast')}."
            )
        rows, what = self._judged(method)
        misses, held = (rows["median"] - rows["actual"]).abs(), _held(rows)
        if (rows["actual"] > 0).all():
            share = (misses / rows["actual"]).median()
            off = f"within {max(share, 0.01):.0%}" if share < 0.25 else f"off by {share:.0%}"
        else:
            off = f"off by {views_text(misses.median())}"
        return (
            f"{what} were typically {off}, and {held.sum():,.0f} of {len(held):,} fell in the likely range."
        )

    def comparison(self, method: str = PRETRAINED) -> str:
        """How it did beside the best simple method, on the totals and on the days. "" if it is too soon."""
        if self.count < _ENOUGH_ORIGINS or not BASELINES.keys() <= self.tables.keys():
            return ""
        scores, parts = self.scores(), []
        for column, what in (("total_mae", "totals"), ("mae", "single days")):
            if scores[column].notna().all():
                ours, rival = scores.loc[method, column], scores.loc[list(BASELINES), column].idxmin()
                theirs, simple = scores.loc[rival, column], f"the best simple method ({rival.lower()})"
                name = "your model" if method == OWN else method
                if abs(ours - theirs) <= _CLOSE * theirs:
                    parts.append(f"On {what}, {name} was about as close as {simple}.")
                elif ours < theirs:
                    parts.append(f"On {what}, {name} had {1 - ours / theirs:.0%} less error than {simple}.")
                else:
                    parts.append(f"On {what}, {simple} did better, with {1 - theirs / ours:.0%} less error.")
        return " ".join(parts)

    def verdict(self, method: str = PRETRAINED) -> str:
        return f"{self.trust(method)} {self.comparison(method)}".strip()

    def _ends(self, method: str) -> pd.DataFrame:
        """The totals of the whole windows, under the days' names."""
        ends = self.tables[method].iloc[self.days - 1 :: self.days].filter(like="total_")
        return ends.rename(columns=lambda name: name.removeprefix("total_")).dropna()

    def _judged(self, method: str) -> tuple[pd.DataFrame, str]:
        table = self.tables[method]
        if len(ends := self._ends(method)) >= _ENOUGH_ORIGINS:
            return ends, f"{self.days}-day {'changes' if self.kind is Kind.LEVEL else 'totals'}"
        return table.dropna(subset="actual"), f"Single days, up to {self.days} ahead,"


def backtest(views: Any, days: int | None = None, **options: Any) -> pd.DataFrame:
    """Each method's errors and coverage over past forecasts of `days` days (28, or 7 on a short history).

    It sums up `cross_validate`, and the `options` are those of `replay`.
    """
    return replay(views, days, **options).scores()


def replay(
    views: Any,
    days: int | None = None,
    *,
    windows: int = MOST_ORIGINS,
    step: int | None = None,
    country: str | None = None,
    events: Any = None,
    uploads: Any = None,
    kind: str | None = None,
    model: "Run | Model | None" = None,
    baselines: bool = True,
    planned: bool = True,
) -> Replay:
    """Unless the uploads were `planned`, each forecast knows only those up to its cutoff."""
    history = History.of(views, Covariates.of(country, events, uploads), kind).settled()
    if days is None:
        days = 28 if len(_origins(history.values, 28, _ENOUGH_ORIGINS, 28)) == _ENOUGH_ORIGINS else 7
    check_horizon(history.values, days := checked_days(days))
    windows, step = checked_days(windows, "windows", 100_000), checked_days(step or days, "step", 100_000)
    methods = {
        PRETRAINED: forecaster_for(None),
        **({OWN: forecaster_for(model)} if model else {}),
        **(BASELINES if baselines else {}),
    }
    tables = {}
    for method, forecaster in methods.items():
        tables[method], failed = _crossed(
            Request(forecaster, days), [("", history)], windows, step, 1, planned
        )
        if failed:
            raise InputError(failed[""])
    # All methods are judged on the same days, so a cutoff too early for one is left out for all.
    shared = set.intersection(*(set(table["cutoff"]) for table in tables.values()))
    return Replay(
        {name: t[t["cutoff"].isin(shared)].drop(columns="series") for name, t in tables.items()},
        days,
        history.kind,
    )


def _origins(values: np.ndarray, days: int, windows: int, step: int) -> list[int]:
    """The days seen at the latest cutoffs that have enough history before them, and something to score."""
    known = np.append(0, np.isfinite(values).cumsum())
    origins = np.arange(len(values) - days, 0, -step)
    enough = known[origins] - known[(origins - HISTORY).clip(0)] >= days_needed(days)
    usable = enough & np.isfinite(values[origins - 1]) & (known[origins + days] > known[origins])
    return origins[usable][:windows][::-1].tolist()


def _too_short(days: int) -> InputError:
    return InputError(
        f"The history is too short to tell: replaying a forecast of {days} days needs at least "
        f"{days_needed(days) + days} days."
    )


def _held(table: pd.DataFrame) -> pd.Series:
    scored = table.dropna(subset=["actual", "low"])
    return scored["actual"].between(scored["low"], scored["high"])

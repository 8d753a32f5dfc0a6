"""`Outlook`: a forecast whose days, totals, chances and goal dates all come from the same sample paths."""

import html
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from forecast.days import day_number, day_of, parse_day
from forecast.errors import SettingsError
from forecast.outlook import attribution, paths
from forecast.outlook.forecasters import Forecaster, Forecasts, checked_levels
from forecast.outlook.history import History, interpolated
from forecast.outlook.notes import notes
from forecast.outlook.paths import RANGE
from forecast.phrases import day_text, quoted, views_text
from forecast.series import Kind

if TYPE_CHECKING:
    import altair as alt

COLUMNS = ["low", "median", "high"]
TABLE_COLUMNS = [*COLUMNS, *(f"total_{name}" for name in COLUMNS)]


class Total(NamedTuple):
    low: float
    median: float
    high: float


class Reach(NamedTuple):
    early: pd.Timestamp | None
    median: pd.Timestamp | None
    late: pd.Timestamp | None


class GoalDates(NamedTuple):
    """Each date is None if it is past the forecast. `chance` is that of getting there within it."""

    early: pd.Timestamp | None
    median: pd.Timestamp | None
    late: pd.Timestamp | None
    chance: float


@dataclass(frozen=True, eq=False, repr=False)
class Outlook:
    """`daily` has each day's median and 80% range, and `totals` those of the sum up to each day.

    A level's totals are its changes, and a rate has none. `label` says what is counted.
    """

    forecasts: Forecasts
    forecaster: Forecaster
    label: str = "Views"

    @property
    def kind(self) -> Kind:
        return self._past.kind

    @cached_property
    def daily(self) -> pd.DataFrame:
        return pd.DataFrame(self._ranges[0][0], self._dates, COLUMNS)

    @cached_property
    def totals(self) -> pd.DataFrame:
        return pd.DataFrame(self._ranges[1][0], self._dates, COLUMNS)

    @property
    def history(self) -> pd.Series:
        """The days that the forecast was made from. Those that were not counted yet are left out."""
        return self._past.settled().series()

    @cached_property
    def notes(self) -> list[str]:
        """What the forecast left out, could not use, or has little to go on for."""
        return notes(self._past, len(self._dates))

    def table(self) -> pd.DataFrame:
        return pd.DataFrame(np.concatenate(self._ranges, -1)[0], self._dates, TABLE_COLUMNS)

    def quantiles(self, levels: Sequence[float] | float, *, totals: bool = False) -> pd.DataFrame:
        """By date, a column for each level: of that day, or with `totals` of the sum up to it."""
        wanted = checked_levels(levels)
        if totals:
            self._check_totals()
        return pd.DataFrame(self.forecasts.quantiles(wanted)[bool(totals)][0], self._dates, wanted)

    def total(self, days: int | None = None, *, start: Any = None, end: Any = None) -> Total:
        """The sum of the first `days` days, or from `start` to `end`. Known days count as they are."""
        first, stop = self._period(days, start, end)
        if first == 0:
            return Total(*self._ranges[1][0, stop - 1].tolist())
        return Total(*paths.quantiles(np.sort(self._sums(first, stop)), RANGE).tolist())

    def sums(self, days: int | None = None, *, start: Any = None, end: Any = None) -> np.ndarray:
        """That period's total on each of the sample paths, for any other question."""
        return self._sums(*self._period(days, start, end))

    def chance(self, amount: float, days: int | None = None, *, start: Any = None, end: Any = None) -> float:
        """That the period's total reaches `amount`."""
        return float(np.mean(self.sums(days, start=start, end=end) >= _number(amount, "amount")))

    def reach(self, views: float) -> Reach:
        """The dates when `views` more views are in, each None if it is past the last day forecast."""
        if not _number(views, "views still to go") > 0:
            raise SettingsError("The views still to go must be more than 0.")
        return Reach(*self.goal(views, so_far=0)[:3])

    def goal(self, target: float, so_far: float | None = None, window: int | None = None) -> GoalDates:
        """When a running total first reaches `target`. If it already has, that is the history's last day.

        It starts at `so_far`, which by default is the history's sum, or a level's last value. With `window`
        it is the sum of only that many days up to each one, of which those before the history count as 0.
        """
        self._check_totals()
        known, ahead = self._known(), self.forecasts.paths()
        running = np.vstack([np.zeros_like(ahead[0]), ahead.cumsum(0)])
        if window is None:
            usual = self._past.values[-1] if self.kind is Kind.LEVEL else known.sum()
            running += usual if so_far is None else _number(so_far, "total so far")
        else:
            if so_far is not None or _number(window, "window") % 1 or window < 1:
                raise SettingsError(
                    "A window is a whole number of days from 1 up, and takes no total so far."
                )
            behind = np.append(0, known[::-1].cumsum())
            days, window = np.arange(len(running)), int(window)
            running += behind[(window - days).clip(0, len(known)), None] - running[(days - window).clip(0)]
        reached = running >= _number(target, "goal")
        places = paths.quantiles(np.sort(np.where(reached.any(0), reached.argmax(0), len(reached))), RANGE)
        dates = self._past.dates(len(ahead))[-len(reached) :]
        early, median, late = (dates[place] if place < len(dates) else None for place in places)
        return GoalDates(early, median, late, float(reached.any(0).mean()))

    @cached_property
    def effects(self) -> pd.DataFrame:
        """By date, what the holidays, the uploads and each kind of event that lie ahead add to the median."""
        return attribution.effects(self.forecaster, self._past, self.daily["median"])

    @cached_property
    def upload_worth(self) -> float | None:
        """What an upload adds over its first weeks, going by the past ones. None where they cannot tell."""
        return attribution.upload_worth(self._past)

    def plot(self) -> "alt.TopLevelMixin":
        """The dashboard's chart: the recent days, and the forecast with its range."""
        from forecast.charts.outlook import plot

        return plot(self.history, self.daily, self.label)

    def __repr__(self) -> str:
        return "\n".join([self._summary(), *self.notes, self.table().to_string(max_rows=10)])

    def _repr_html_(self) -> str:
        lines = "".join(f"<p>{html.escape(line)}</p>" for line in [self._summary(), *self.notes])
        return lines + self.table().to_html(max_rows=10)

    def _summary(self) -> str:
        span = f"{self.label} from {day_text(self._dates[0])} to {day_text(self._dates[-1])}"
        adds_up = self.kind in (Kind.COUNT, Kind.NET)
        low, median, high = map(views_text, (self.totals if adds_up else self.daily).iloc[-1])
        return f"{span}: {median} {'in all' if adds_up else 'at the end'}, likely {low} to {high}."

    @property
    def _past(self) -> History:
        return self.forecasts.histories[0]

    @cached_property
    def _dates(self) -> pd.DatetimeIndex:
        first = np.datetime64(self._past.last_day + 1, "D")
        return pd.date_range(first, periods=self.forecasts.days, name="date", unit="us")

    @cached_property
    def _ranges(self) -> tuple[np.ndarray, np.ndarray]:
        return self.forecasts.quantiles(RANGE)

    def _known(self) -> np.ndarray:
        """What each day of the history adds to a total. A missing or uncounted one is estimated."""
        estimates = self.forecasts.estimates[0]
        values = np.append(
            interpolated(self._past.values[: len(self._past.values) - len(estimates)]), estimates
        )
        return np.diff(values, prepend=values[0]) if self.kind is Kind.LEVEL else values

    def _sums(self, first: int, stop: int) -> np.ndarray:
        known = self._known()
        ahead = self.forecasts.paths()[max(first, 0) : max(stop, 0)]
        return known[len(known) + first : len(known) + stop].sum() + ahead.sum(0)

    def _period(self, days: int | None, start: Any, end: Any) -> tuple[int, int]:
        """Its first day and the one after its last, counted from the first day forecast."""
        self._check_totals()
        past, most = self._past, self.forecasts.days
        if days is not None and end is not None:
            raise SettingsError("Give a period by its days or by its end, and not by both.")
        first = 0 if start is None else _day(start, "start") - past.last_day - 1
        if days is not None and (_number(days, "days") % 1 or not 1 <= days <= most - first):
            raise SettingsError(
                f"This forecast has totals for 1 to {max(most - first, 1)} days, not for {days}."
            )
        stop = first + int(days) if days else most if end is None else _day(end, "end") - past.last_day
        if first < -len(past.values) or stop > most or first >= most:
            raise SettingsError(
                f"A period must lie between the history's first day, {day_of(past.first_day)}, and the "
                f"forecast's last, {day_of(past.last_day + most)}."
            )
        if stop <= first:
            raise SettingsError(f"The period ends before its start, {day_of(past.last_day + 1 + first)}.")
        return first, stop

    def _check_totals(self) -> None:
        if self.kind is Kind.RATE:
            raise SettingsError("These numbers are rates or averages, so they have no totals. Use the days.")


def _number(value: Any, what: str) -> float:
    if not isinstance(value, Real) or not np.isfinite(float(value)):
        raise SettingsError(f"The {what} must be a number, not {quoted(value)}.")
    return float(value)


def _day(value: Any, what: str) -> int:
    try:
        return day_number(parse_day(value))
    except ValueError:
        raise SettingsError(f"The {what} {quoted(value)} is not a date such as 2024-01-31.") from None

"""A forecast by the calendar: this month, the next, the quarter, the year, or any other days."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import NamedTuple

import pandas as pd

from forecast.channel.amounts import Estimate, exact
from forecast.errors import SettingsError
from forecast.outlook.bands import Outlook
from forecast.phrases import counted, day_text, rough
from forecast.series import Kind

DAY = timedelta(1)
USUAL_DAYS = 30
COLUMNS = ["start", "end", "so_far", "low", "median", "high", "missing_days"]


class Period(NamedTuple):
    """`before` is the period that it is compared with."""

    name: str
    start: date
    end: date
    before: "Period | None" = None

    def title(self, today: date) -> str:
        return self.name.removesuffix(f" {today.year}")


def between(start: date, end: date) -> Period:
    if end < start:
        raise SettingsError("The period ends before it starts.")
    return Period(day_text(start) + (f" to {day_text(end)}" if end > start else ""), start, end)


def calendar_period(day: date, unit: str) -> Period:
    """The month ("M"), quarter ("Q") or year ("Y") of a day."""
    span = pd.Period(day, unit)
    start, end = span.start_time.date(), span.end_time.date()
    return Period({"M": f"{end:%B %Y}", "Q": f"{start:%B}–{end:%B %Y}", "Y": f"{end:%Y}"}[unit], start, end)


def next_days(history: pd.Series, days: int | None = None) -> Period:
    """By default 30, or as many as a shorter history has to compare them with."""
    days, last = days or min(USUAL_DAYS, max(len(history), 7)), history.index[-1].date()
    before = Period(f"the last {days} days", last - (days - 1) * DAY, last)
    return Period(f"Next {days} days", last + DAY, last + days * DAY, before)


def calendar(outlook: Outlook) -> list[Period]:
    """The month that the forecast starts in, and then those of the usual periods that it covers."""
    first, last = outlook.history.index[0].date(), outlook.history.index[-1].date()
    month, quarter, year = (calendar_period(last + DAY, unit) for unit in "MQY")
    following = calendar_period(month.end + DAY, "M")
    if month.start < first and outlook.kind in (Kind.COUNT, Kind.NET):
        month = Period(f"{first.day}–{month.end.day} {month.name}", first, month.end)
    later = [
        following._replace(before=calendar_period(following.start - 360 * DAY, "M")),
        quarter._replace(before=calendar_period(quarter.start - DAY, "Q")._replace(name="last quarter")),
        year._replace(before=calendar_period(year.start - DAY, "Y")),
    ]
    fitting = [period for period in later if period.start >= first or outlook.kind == Kind.LEVEL]
    end = outlook.daily.index[-1].date()
    return [month, *(period for period in (*fitting, next_days(outlook.history)) if period.end <= end)]


def last_month(outlook: Outlook) -> Period | None:
    """The latest month that the history holds from end to end."""
    month = calendar_period(outlook.daily.index[0].date().replace(day=1) - DAY, "M")
    return month if month.start >= outlook.history.index[0].date() else None


@dataclass(frozen=True)
class Projection:
    """A period's total; for a level, where it ends; and for a rate, a typical day.

    `so_far` is the same for its days that are known, if any, and `before` for `period.before` if that is
    known in full. `missing` days have no figure in the history, and are estimated from those around them.
    """

    period: Period
    kind: Kind
    estimate: Estimate
    so_far: float | None
    before: float | None
    missing: int
    finished: bool

    @property
    def signed(self) -> bool:
        return self.kind == Kind.NET

    @property
    def value(self) -> str:
        known = self.finished and not self.caveat
        return self._exact(self.estimate.median) if known else self.estimate.text(self.signed)

    @property
    def likely(self) -> str:
        return self.estimate.likely(self.signed)

    @property
    def known(self) -> str | None:
        if self.so_far is None or self.finished:
            return None
        if self.kind == Kind.LEVEL:
            return f"{exact(self.so_far)} now"
        return f"{self._exact(self.so_far)} so far"

    @property
    def change(self) -> tuple[str, str] | None:
        """Such as "+4%" and "on March 2020"."""
        if self.before is None or self.period.before is None:
            return None
        rise = self.estimate.median - self.before
        if self.kind == Kind.COUNT and self.before > 0:
            if rise >= 2 * self.before:
                return f"{rough(1 + rise / self.before, 2)} times", f"that of {self.period.before.name}"
            return percent_change(rise / self.before), f"on {self.period.before.name}"
        return self.estimate.written(rise, signed=True), f"on {self.period.before.name}"

    @property
    def caveat(self) -> str | None:
        if not self.missing or self.kind not in (Kind.COUNT, Kind.NET):
            return None
        return f"This includes an estimate for {counted(self.missing, 'day')} missing from the files."

    def words(self) -> str:
        """Such as "412,310 so far, ending near 1.24 million (1.09–1.48 million)"."""
        near = self.value if self.finished else f"near {self.estimate.with_range(self.signed)}"
        if self.kind == Kind.RATE:
            return f"a typical day {'was' if self.finished else 'should be'} {near}"
        if self.finished:
            return f"ended at {near}" if self.kind == Kind.LEVEL else f"{near} in all"
        return f"{self.known}, ending {near}" if self.known else f"expected {near}"

    def scaled(self, factor: float) -> "Projection":
        so_far, before = (None if part is None else factor * part for part in (self.so_far, self.before))
        return replace(self, estimate=self.estimate.scaled(factor), so_far=so_far, before=before)

    def _exact(self, amount: float) -> str:
        return "+" * (self.signed and amount > 0) + exact(amount)


def percent_change(share: float) -> str:
    return f"{share:+,.0%}".replace("-0%", "+0%").replace("-", "−")


def project(outlook: Outlook, period: Period) -> Projection:
    history, kind = outlook.history, outlook.kind
    first, last, end = history.index[0].date(), history.index[-1].date(), outlook.daily.index[-1].date()
    if period.end > end or (period.end if kind in (Kind.LEVEL, Kind.RATE) else period.start) < first:
        raise SettingsError(f"Choose days from {day_text(first)} to {day_text(end)}.")
    days = _during(history, period)
    so_far, finished = _figure(days, kind), period.end <= last
    if kind in (Kind.COUNT, Kind.NET):
        estimate = Estimate(*outlook.total(start=period.start, end=period.end))
    elif finished:
        if so_far is None:
            raise SettingsError("Your files have no figure for any of these days.")
        estimate = Estimate(so_far, so_far, so_far)
    elif kind == Kind.LEVEL:
        so_far, estimate = float(history.iloc[-1]), Estimate(*_during(outlook.daily, period).iloc[-1])
    else:
        so_far, estimate = None, Estimate(*_during(outlook.daily, period).median())
    before = None
    if (earlier := period.before) and kind != Kind.LEVEL:
        known = _during(history, earlier).dropna()
        before = _figure(known, kind) if len(known) > (earlier.end - earlier.start).days else None
    return Projection(period, kind, estimate, so_far, before, int(days.isna().sum()), finished)


def chance_words(outlook: Outlook, projection: Projection, amount: float) -> str:
    """On whether the period's total reaches `amount`, or a level ends the period at it or above."""
    period, target = projection.period, exact(amount)
    if projection.finished:
        return f"It {'reached' if projection.estimate.median >= amount else 'did not reach'} {target}."
    if outlook.kind == Kind.LEVEL:
        period, amount = period._replace(start=outlook.daily.index[0]), amount - outlook.history.iloc[-1]
    elif outlook.kind == Kind.COUNT and projection.so_far is not None and projection.so_far >= amount:
        return f"It has already reached {target}."
    chance = outlook.chance(amount, start=period.start, end=period.end)
    return f"The chance of reaching {target} is {chance_text(chance)}."


def chance_text(probability: float) -> str:
    """No forecast is certain, however many of its paths agree."""
    return "under 1%" if probability < 0.01 else "over 99%" if probability > 0.99 else f"{probability:.0%}"


def periods_table(outlook: Outlook, periods: list[Period] | None = None) -> pd.DataFrame:
    """A row for each period, by default those of `calendar`."""
    found = [project(outlook, period) for period in periods or calendar(outlook)]
    rows = [(*each.period[1:3], each.so_far, *each.estimate, each.missing) for each in found]
    return pd.DataFrame(rows, pd.Index([each.period.name for each in found], name="period"), COLUMNS)


def _during(days: pd.Series | pd.DataFrame, period: Period) -> pd.Series | pd.DataFrame:
    return days.loc[pd.Timestamp(period.start) : pd.Timestamp(period.end)]


def _figure(days: pd.Series, kind: Kind) -> float | None:
    if not len(known := days.dropna()):
        return None
    return float(
        known.iloc[-1] if kind == Kind.LEVEL else known.median() if kind == Kind.RATE else known.sum()
    )

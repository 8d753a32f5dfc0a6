"""The forecasts on file: what each said, what came, and what that changed."""

from dataclasses import dataclass, replace
from datetime import date

import pandas as pd

from forecast.channel.amounts import Estimate, exact
from forecast.channel.notebook import DAYS_KEPT, MOST_FORECASTS, Notebook, PastForecast, PastPeriod
from forecast.channel.periods import DAY, Projection, calendar, last_month, project
from forecast.outlook.bands import Outlook
from forecast.phrases import counted, day_text
from forecast.series import Kind


def filed(notebook: Notebook, outlook: Outlook, metric: str, group: str) -> Notebook:
    """With this forecast in place of any from the same day. One from before the latest is hindsight."""
    day = outlook.daily.index[0].date() - DAY
    if outlook.kind == Kind.RATE or any(past.day > day for past in _on_file(notebook, metric, group)):
        return notebook
    totals = tuple(map(tuple, outlook.totals.to_numpy(float)[:DAYS_KEPT].round(2).tolist()))
    periods = tuple(
        PastPeriod(period.start, period.end, project(outlook, period).estimate)
        for period in calendar(outlook)
    )
    new = PastForecast(metric, day, totals, periods, group)
    kept = [
        past for past in notebook.forecasts if (past.metric, past.group, past.day) != (metric, group, day)
    ]
    # When there are too many, a glance at some other series makes room before this one's record does.
    kept.sort(key=lambda past: ((past.metric, past.group) == (metric, group), not past.group, past.day))
    return replace(notebook, forecasts=(*kept[-MOST_FORECASTS + 1 :], new))


@dataclass(frozen=True)
class Review:
    """A past forecast's total over the `days` after it, and what `came`. For a level, both are changes."""

    past: PastForecast
    days: int
    said: Estimate
    came: float
    signed: bool

    @property
    def span(self) -> str:
        first, last = self.past.day + DAY, self.past.day + self.days * DAY
        return day_text(last) if first == last else f"{first.day} {first:%b} to {day_text(last)}"

    @property
    def said_text(self) -> str:
        return self.said.with_range(self.signed)

    @property
    def came_text(self) -> str:
        return "+" * (self.signed and self.came > 0) + exact(self.came)

    @property
    def result(self) -> str:
        came = round(self.came, 2)
        return (
            f"{'above' if came > self.said.high else 'below' if came < self.said.low else 'within'} the range"
        )

    def words(self) -> str:
        off = self.came / self.said.median - 1 if self.said.median > 0 and not self.signed else 0
        by = f"{abs(off):,.0%} {'more' if off > 0 else 'less'}, and " if abs(off) >= 0.005 else ""
        return (
            f"For the {counted(self.days, 'day')} after {day_text(self.past.day)}, the forecast said "
            f"{self.said_text}. What came was {self.came_text}: {by}{self.result}."
        )


def outcomes(notebook: Notebook, outlook: Outlook, metric: str, group: str) -> list[Review]:
    """Latest first. Each is judged up to the next forecast, or else to the first day that is missing."""
    history, found = outlook.history, []
    until = history.index[-1].date()
    for past in _on_file(notebook, metric, group)[::-1]:
        if past.day >= until:
            continue
        after = history.reindex(pd.date_range(past.day, min(until, past.day + len(past.totals) * DAY)))
        came = (after - after.iloc[0] if outlook.kind == Kind.LEVEL else after).iloc[1:]
        came = came if outlook.kind == Kind.LEVEL else came.cumsum(skipna=False)
        if (last := came.last_valid_index()) is not None:
            days = (last.date() - past.day).days
            said = Estimate(*past.totals[days - 1])
            found.append(Review(past, days, said, float(came[last]), outlook.kind != Kind.COUNT))
        until = past.day
    return found


def changes(past: PastForecast, outlook: Outlook, today: date) -> list[str]:
    """How each calendar period's figure has moved since a past forecast, the finished ones first."""
    then = {(period.start, period.end): Estimate(*period.total) for period in past.periods}
    periods = dict.fromkeys(filter(None, (last_month(outlook), *calendar(outlook))))
    return [
        _moved(project(outlook, period), then[period.start, period.end], today)
        for period in periods
        if (period.start, period.end) in then and not period.name.startswith("Next")
    ]


def _moved(now: Projection, then: Estimate, today: date) -> str:
    name, said = now.period.title(today), then.text(now.signed)
    if now.finished:
        return f"{name} ended at {now.value}, for a forecast of {said}."
    if now.value == said:
        return f"{name} stays near {said}."
    return f"{name} went {'up' if now.estimate.median > then.median else 'down'} from {said} to {now.value}."


def _on_file(notebook: Notebook, metric: str, group: str) -> list[PastForecast]:
    same = (past for past in notebook.forecasts if (past.metric, past.group) == (metric, group))
    return sorted(same, key=lambda past: past.day)

"""Goals on any metric, lifetime or rolling, and the Partner Program's as presets."""

import math
from dataclasses import dataclass, replace
from datetime import date
from typing import NamedTuple

import pandas as pd

from forecast.channel.amounts import exact
from forecast.channel.notebook import LONGEST_WINDOW, MOST_LIFETIMES, Goal, Lifetime, Notebook, Preset
from forecast.channel.periods import DAY, USUAL_DAYS, chance_text
from forecast.intake import Reading, measure_of
from forecast.outlook.bands import Outlook
from forecast.phrases import counted, day_text
from forecast.series import MOST_VIEWS, Kind, checked, kind_of

SHORTS = "Shorts views"


class Need(NamedTuple):
    """What a preset counts, how to get that from YouTube Studio, and what to bear in mind."""

    words: str
    window: int | None
    export: str
    caveat: str = ""


NEEDS = {
    "subscribers": Need("subscribers", None, "Export with Subscribers as the metric, and add that file."),
    "hours": Need(
        "watch hours",
        365,
        "Export with Watch time as the metric, and add that file.",
        "YouTube leaves out hours from the Shorts feed and from private or unlisted videos. An export "
        "does not, so you may be further off than this.",
    ),
    "shorts": Need(
        SHORTS, 90, "Export by Content type, and add that file. If you post only Shorts, choose Views."
    ),
}
# YouTube's thresholds in 2026. Each tier needs the subscribers, and either the hours or the Shorts views.
PROGRAM: dict[str, dict[Preset, int]] = {
    "Ad revenue": {"subscribers": 1000, "hours": 4000, "shorts": 10_000_000},
    "Fan funding": {"subscribers": 500, "hours": 3000, "shorts": 3_000_000},
}


def metrics(reading: Reading) -> dict[str, pd.Series]:
    """The series that can have a goal: all but rates, and Shorts alone where an export sets them apart."""
    known = reading.metrics.dropna(how="all", axis=1)
    found = {name: reading.series(name) for name in known if reading.kinds[name] != Kind.RATE}
    for parts in reading.breakdowns.values():
        if (
            "Shorts" in parts
            and parts["Shorts"].any()
            and measure_of(reading.label) == "views"
            and not reading.group
        ):
            found[SHORTS] = checked(parts["Shorts"])
    return found


def measuring(reading: Reading, *measures: str) -> str | None:
    """The metric that is one of these `measure_of`, the one on show or a level or net one for choice."""
    order = {Kind.LEVEL: 0, Kind.NET: 1, Kind.COUNT: 2}
    names = [
        name for name in reading.metrics if measure_of(name) in measures and reading.kinds[name] in order
    ]
    return min(names, key=lambda name: (order[reading.kinds[name]], name != reading.label), default=None)


def paid_by(reading: Reading) -> str | None:
    """The metric that a rate per thousand applies to: views, or else the count on show, such as streams."""
    plain = reading.kind == Kind.COUNT and not measure_of(reading.label)
    return measuring(reading, "views") or (reading.label if plain else None)


def presets(tier: str, group: str) -> list[Goal]:
    return [Goal("", target, NEEDS[need].window, group, need) for need, target in PROGRAM[tier].items()]


def matched(goal: Goal, reading: Reading) -> Goal:
    """A preset takes its metric from the files, whenever they come to have it."""
    if goal.metric or not goal.need:
        return goal
    if goal.need == "shorts":
        return replace(goal, metric=SHORTS) if SHORTS in metrics(reading) else goal
    if metric := measuring(reading, goal.need):
        return replace(goal, metric=metric)
    if goal.need == "hours" and (metric := measuring(reading, "minutes")):
        return replace(goal, metric=metric, target=goal.target and min(60 * goal.target, MOST_VIEWS))
    return goal


def title(goal: Goal) -> str:
    as_preset = goal.need and (not goal.metric or measure_of(goal.metric) == goal.need)
    what = NEEDS[goal.need].words if as_preset else goal.metric
    what = what[0].lower() + what[1:] if what[1:].islower() and what != SHORTS else what
    amount = exact(goal.target) if goal.target else "A goal for"
    return f"{amount} {what}" + (f" in {counted(goal.window, 'day')}" if goal.window else "")


def so_far(notebook: Notebook, goal: Goal, series: pd.Series, is_lifetime: bool = False) -> float | None:
    """What counts toward the goal at the series' last day, or None if a lifetime total has to be typed."""
    if kind_of(series) == Kind.LEVEL:
        return float(series.iloc[-1])
    if goal.window:
        return float(series.interpolate().iloc[-goal.window :].sum())
    if typed := _typed(notebook, goal.metric, goal.group):
        return typed.total + float(series.interpolate().loc[pd.Timestamp(typed.day + DAY) :].sum())
    return float(series.sum()) if is_lifetime else None


def with_lifetime(notebook: Notebook, metric: str, group: str, total: float | None, day: date) -> Notebook:
    kept = [each for each in notebook.lifetimes if each != _typed(notebook, metric, group)]
    new = [] if total is None else [Lifetime(metric, total, day, group)]
    return replace(notebook, lifetimes=tuple(kept + new)[-MOST_LIFETIMES:])


def days_lacking(notebook: Notebook, goal: Goal, series: pd.Series) -> int:
    """How many of the days that count toward a goal come before the files' first."""
    last, typed = series.index[-1].date(), _typed(notebook, goal.metric, goal.group)
    days = goal.window or ((last - typed.day).days if typed else 0)
    return 0 if kind_of(series) == Kind.LEVEL else max(days - len(series), 0)


@dataclass(frozen=True)
class Progress:
    """The dates when a goal is met, each None if it is after `end`, and the `chance` that it is by then.

    `end` is the last of the forecast's `days`.
    """

    so_far: float
    target: float
    early: date | None
    median: date | None
    late: date | None
    chance: float
    end: date
    days: int

    @property
    def reached(self) -> bool:
        return self.so_far >= self.target

    @property
    def headline(self) -> str:
        if self.reached:
            return "Already reached"
        if self.median:
            return f"Around {day_text(self.median)}"
        return f"Unlikely in {'a year' if self.days == LONGEST_WINDOW else counted(self.days, 'day')}"

    @property
    def detail(self) -> str:
        if self.reached:
            return ""
        chance = f"The chance by {day_text(self.end)} is {chance_text(self.chance)}."
        if self.early is None or self.early == self.late:
            return chance
        if self.late is None:
            return f"It could be as early as {day_text(self.early)}. {chance}"
        return f"Likely from {day_text(self.early)} to {day_text(self.late)}. {chance}"


def progress(goal: Goal, outlook: Outlook, so_far: float) -> Progress:
    window = None if outlook.kind == Kind.LEVEL else goal.window
    month = 0 if window else outlook.total(min(USUAL_DAYS, len(outlook.daily))).median
    target = goal.target or _round_above(so_far + max(month, 0))
    reach = outlook.goal(target, window=window) if window else outlook.goal(target, so_far=so_far)
    early, median, late = (day and day.date() for day in reach[:3])
    return Progress(
        so_far, target, early, median, late, reach.chance, outlook.daily.index[-1].date(), len(outlook.daily)
    )


def _round_above(amount: float) -> float:
    near = max(amount + 1, 10)
    step = 10 ** math.floor(math.log10(near)) / (10 if near >= 100 else 1)
    return min(math.ceil(near / step) * step, MOST_VIEWS)


def _typed(notebook: Notebook, metric: str, group: str) -> Lifetime | None:
    return next((each for each in notebook.lifetimes if (each.metric, each.group) == (metric, group)), None)

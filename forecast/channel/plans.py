"""Upload dates: the past ones, and those that a plan stands for."""

import math
from collections import Counter
from dataclasses import replace
from datetime import date
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecast.channel.forecasts import farthest
from forecast.channel.notebook import MOST_PER_WEEK, Plan
from forecast.channel.periods import DAY, Projection
from forecast.covariates import Covariates
from forecast.errors import SettingsError
from forecast.outlook.bands import Outlook
from forecast.outlook.pretrained import drivers
from forecast.phrases import counted, day_text
from forecast.series import Kind

_BREAK_DAYS, _SMOOTH_DAYS = 28, 63


class Planned(NamedTuple):
    """The covariates with a plan's uploads, and its `words`, such as "With 2 uploads a week".

    A plan for a pace also has the covariates of the present `habit`, and the same habit as `steady` dates.
    """

    covariates: Covariates
    words: str
    habit: Covariates | None = None
    steady: Covariates | None = None

    @classmethod
    def of(cls, plan: Plan, covariates: Covariates, habit: Outlook) -> "Planned":
        last, end = habit.history.index[-1].date(), habit.daily.index[-1].date()
        pace = present_pace(covariates, habit.history)
        plan = completed(plan, pace, last)
        planned = cls(with_plan(covariates, plan, pace, last, end), f"With {_plan_text(plan, last)}")
        if plan.kind != "weekly":
            return planned
        return planned._replace(
            habit=covariates, steady=with_plan(covariates, Plan(per_week=pace), pace, last, end)
        )

    def outlook(self, views: pd.Series) -> Outlook:
        """The forecast with the plan.

        A model tells uploads on set days from a habit of as many. The days of a pace are made up here, so
        that difference is taken out, and the present pace gives the present forecast.
        """
        outlook = farthest(views, self.covariates)
        if self.habit is None or self.steady is None or outlook.kind != Kind.COUNT:
            return outlook
        totals = np.array([farthest(views, each).totals["median"] for each in (self.habit, self.steady)])
        usual, steady = (
            pd.DataFrame(np.diff(totals, prepend=0).T)
            .rolling(_SMOOTH_DAYS, 1, center=True)
            .sum()
            .T.to_numpy()
        )
        factor = np.divide(usual, steady, out=np.ones_like(usual), where=steady > 0)
        made = outlook.forecasts.distribution
        logs = np.log1p(np.expm1(made.logs) * factor[:, None]).astype(made.logs.dtype)
        return replace(outlook, forecasts=replace(outlook.forecasts, distribution=made._replace(logs=logs)))


def present_pace(covariates: Covariates, history: pd.Series) -> float:
    """The uploads a week that a forecast assumes when it is given no plan."""
    by_day = (
        pd.Series(covariates.uploads, dtype="datetime64[us]")
        .value_counts()
        .reindex(history.index, fill_value=0)
    )
    return float(drivers.habit(np.append(by_day, np.zeros(7))[None], len(history))[0, -7:].sum())


def completed(plan: Plan, habit: float, last: date) -> Plan:
    """With a suggestion for whatever has not been chosen: one more a week, or four weeks off."""
    start = plan.break_from or last + DAY
    return replace(
        plan,
        per_week=min(math.floor(habit + 1.5), MOST_PER_WEEK) if plan.per_week is None else plan.per_week,
        break_from=start,
        break_until=plan.break_until or start + (_BREAK_DAYS - 1) * DAY,
    )


def with_plan(covariates: Covariates, plan: Plan, habit: float, last: date, end: date) -> Covariates:
    """With the plan's uploads, for a forecast of the days after `last` up to `end`.

    `habit` is in uploads a week. It holds before a break, and after a break or the last date.
    """
    plan, past = completed(plan, habit, last), covariates.uploads
    assert plan.per_week is not None and plan.break_from and plan.break_until
    # A video may be out already on a day that is not counted yet.
    known = max(last, *past) if past else last
    if plan.kind == "weekly":
        planned, until = _spaced(plan.per_week, past, known, end), end
    elif plan.kind == "dates":
        planned = [day for day in plan.dates if day > known]
        if not planned:
            raise SettingsError(f"List the days of your next uploads, after {day_text(known)}.")
        until = planned[-1]
    else:
        if plan.break_until < plan.break_from:
            raise SettingsError("The break ends before it starts.")
        if plan.break_until <= last:
            raise SettingsError(f"That break is over. Choose one that ends after {day_text(last)}.")
        planned, until = _spaced(habit, past, known, min(plan.break_from - DAY, end)), plan.break_until
    return replace(
        covariates, uploads=tuple(sorted((*past, *planned))), planned_until=max(until, *planned, known)
    )


def against(planned: Projection, habit: Projection) -> Projection:
    """The plan's figure, with its change counted from the habit's."""
    period = planned.period._replace(before=habit.period._replace(name="your habit"))
    return replace(planned, period=period, before=habit.estimate.median)


def pace_text(per_week: float) -> str:
    if not per_week:
        return "no uploads"
    if per_week < 0.75:
        return f"an upload every {round(7 / per_week)} days"
    return f"{round(per_week, 1):g} upload{'s' * (round(per_week, 1) != 1)} a week"


def _plan_text(plan: Plan, last: date) -> str:
    """For a plan that is `completed`."""
    assert plan.per_week is not None and plan.break_from and plan.break_until
    if plan.kind == "weekly":
        return pace_text(plan.per_week)
    if plan.kind == "dates":
        return counted(sum(day > last for day in plan.dates), "planned upload")
    return f"a break of {counted((plan.break_until - plan.break_from).days + 1, 'day')}"


def _spaced(per_week: float, past: tuple[date, ...], after: date, until: date) -> list[date]:
    """Evenly, and on the channel's usual weekday where the pace allows."""
    if not per_week:
        return []
    usual = Counter(day.weekday() for day in past[-20:]).most_common(1)
    step = 7 / per_week
    first = ((usual[0][0] - after.weekday() - 1) % 7 if usual else 0) % step
    # The first one does not come early just because the plan is new.
    first += 7 * ((step / 2) // 7)
    offsets = np.arange(first, (until - after).days, step)
    return [after + (1 + math.floor(round(offset, 6))) * DAY for offset in offsets]

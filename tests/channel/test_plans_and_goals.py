from datetime import date

import pandas as pd
import pytest

import forecast
from forecast.channel import forecasts, goals, plans
from forecast.channel.notebook import Goal, Notebook, Plan
from forecast.covariates import Covariates
from forecast.intake import Reading
from forecast.resources import SAMPLE_FILES

LAST, END = date(2024, 3, 31), date(2024, 4, 28)
THURSDAYS = Covariates.of(uploads=pd.date_range("2024-01-04", LAST, freq="7D"), planned_until=LAST)


def planned(plan):
    covariates = plans.with_plan(THURSDAYS, plan, 1, LAST, END)
    return [day.day for day in covariates.uploads if day > LAST], covariates.planned_until


def test_a_plan_becomes_dates(daily):
    assert plans.present_pace(THURSDAYS, daily([1] * 91, "2024-01-01")) == 1
    assert planned(Plan(per_week=1)) == ([4, 11, 18, 25], END)
    assert planned(Plan(per_week=0)) == ([], END)
    assert [len(planned(Plan(per_week=pace))[0]) for pace in (0.5, 2, 7, 14)] == [2, 8, 28, 56]
    assert planned(Plan("dates", dates=(date(2024, 1, 1), date(2024, 4, 9)))) == ([9], date(2024, 4, 9))
    pause = Plan("break", break_from=date(2024, 4, 10), break_until=date(2024, 4, 20))
    assert planned(pause) == ([4], date(2024, 4, 20))
    with pytest.raises(forecast.SettingsError, match="is over"):
        planned(Plan("break", break_from=date(2024, 1, 1), break_until=date(2024, 2, 1)))


def test_the_present_pace_gives_the_present_forecast_and_more_gives_more():
    reading = forecast.read(SAMPLE_FILES)
    covariates = forecasts.with_uploads(Covariates(), reading, Notebook())
    habit = forecasts.outlook_of(reading, covariates)
    pace = plans.present_pace(covariates, habit.history)
    none, same, more = (
        plans.Planned.of(Plan(per_week=each), covariates, habit).outlook(reading.views).total(90).median
        for each in (0, pace, 1)
    )
    assert none < same < more
    assert same == pytest.approx(habit.total(90).median, rel=0.015)


def test_typed_upload_dates_join_the_exports_once(daily):
    videos = pd.DataFrame({"title": ["a", "b"], "published": pd.to_datetime(["2024-01-05"] * 2)}, ["a", "b"])
    notebook = Notebook(uploads=(date(2024, 1, 5), date(2024, 1, 9)))
    found = forecasts.with_uploads(
        Covariates(), Reading(daily([5] * 20, "2024-01-01"), videos=videos), notebook
    )
    assert ([day.day for day in found.uploads], found.planned_until) == ([5, 5, 9], date(2024, 1, 20))


def test_a_lifetime_total_grows_with_later_exports(daily):
    goal, views = Goal("Views", 5000), daily([10] * 30, "2024-01-01")
    assert goals.so_far(Notebook(), goal, views) is None
    notebook = goals.with_lifetime(Notebook(), "Views", "", 1000, date(2024, 1, 23))
    assert goals.so_far(notebook, goal, views) == goals.so_far(notebook, goal, views[10:]) == 1070
    assert [goals.days_lacking(notebook, goal, part) for part in (views, views[25:])] == [0, 2]


def test_a_rolling_goal_loses_its_oldest_days(daily):
    hours = daily([0] * 200 + [10] * 200, "2023-01-01")
    outlook = forecast.predict(daily([10] * 400, "2023-01-01"), 365)
    goal = Goal("Hours", 4000, 365)
    assert goals.so_far(Notebook(), goal, hours) == 2000
    assert goals.days_lacking(Notebook(), goal, hours[-28:]) == 337
    never = goals.progress(goal, outlook, 3650)
    assert (never.headline, never.detail) == ("Unlikely in a year", "The chance by 3 Feb 2025 is under 1%.")
    assert goals.progress(Goal("Hours", 3000, 365), outlook, 3650).headline == "Already reached"


def test_presets_find_their_metrics(daily):
    views = daily([10] * 30)
    metrics = pd.DataFrame({"Views": views, "watch_minutes": views, "Subscribers (net)": views - 11})
    kinds = {"watch_minutes": "count", "Subscribers (net)": "net"}
    split = {"Content type": pd.DataFrame({"Shorts": views - 4, "Videos": 4.0})}
    reading = Reading(views, metrics=metrics, kinds=kinds, breakdowns=split)
    assert [goals.title(goals.matched(goal, reading)) for goal in goals.presets("Ad revenue", "")] == [
        "1,000 subscribers",
        "240,000 watch_minutes in 365 days",
        "10,000,000 Shorts views in 90 days",
    ]
    assert goals.metrics(reading)[goals.SHORTS].sum() == 180
    assert not any(goals.matched(goal, Reading(views)).metric for goal in goals.presets("Fan funding", ""))

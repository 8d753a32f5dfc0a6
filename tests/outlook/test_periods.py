"""Totals, chances, quantiles and goals all tell the same story."""

import numpy as np
import pandas as pd
import pytest

import forecast


@pytest.fixture(scope="module")
def outlook(sample):
    return forecast.predict(sample, 120, country="TW")


@pytest.fixture(scope="module")
def own(sample):
    return forecast.predict(sample, 120, model=forecast.train(sample, forecast.Config(depth=0, epochs=5)))


@pytest.mark.parametrize("which", ["outlook", "own"])
def test_a_period_of_one_day_is_that_day(request, which):
    outlook = request.getfixturevalue(which)
    assert outlook.total(1) == outlook.total(1.0) == tuple(outlook.daily.iloc[0])
    for day, row in outlook.daily.iloc[::17].iterrows():
        assert outlook.total(start=day, end=day) == tuple(row)


def test_known_days_count_as_they_are(outlook, sample):
    so_far = sample["2021-02"].sum()
    month = outlook.total(start="2021-02-01", end="2021-02-28")
    assert month == tuple(so_far + part for part in outlook.total(14))
    assert outlook.total(start="2021-01-01", end="2021-01-31") == (sample["2021-01"].sum(),) * 3
    assert outlook.chance(so_far, start="2021-02-01", end="2021-02-28") == 1


def test_a_later_period_has_its_own_range(outlook):
    march, days = outlook.total(start="2021-03-01", end="2021-03-31"), outlook.daily.loc["2021-03"].sum()
    assert days["low"] < march.low < march.median < march.high < days["high"]
    assert march == outlook.total(31, start="2021-03-01")
    chances = [outlook.chance(amount, start="2021-03-01", end="2021-03-31") for amount in march]
    assert chances == pytest.approx([0.9, 0.5, 0.1], abs=0.005)


def test_quantiles_are_in_order_and_hold_the_range(outlook):
    for totals, table in ((False, outlook.daily), (True, outlook.totals)):
        found = outlook.quantiles([0.01, 0.1, 0.25, 0.5, 0.9, 0.99], totals=totals)
        assert (found.diff(axis=1).iloc[:, 1:] > 0).all().all()
        np.testing.assert_array_equal(found[[0.1, 0.5, 0.9]], table)


def test_goal_dates_agree_with_the_totals(outlook):
    early, median, late = outlook.reach(200_000)
    assert [early, median, late] == [
        (outlook.totals[c] >= 200_000).idxmax() for c in ("high", "median", "low")
    ]
    assert outlook.goal(700_000, so_far=500_000) == (early, median, late, 1.0)
    assert outlook.goal(5) == (pd.Timestamp("2021-02-14"),) * 3 + (1.0,)


def test_a_rolling_goal_loses_its_oldest_days(daily):
    outlook = forecast.predict(daily([1.0] * 300 + [10.0] * 1540)[-1840:], 60)
    assert outlook.goal(301, window=30) == (None, None, None, 0.0)
    grown = forecast.predict(daily(np.r_[[10] * 200, np.random.default_rng(0).poisson(100, 100)]), 200)
    # 100 days of 100 and 100 of 10 make 11,000, and each day ahead adds 90 more than it loses.
    goal = grown.goal(15_500, window=200)
    assert (goal.median - grown.history.index[-1]).days == pytest.approx(50, abs=5)
    assert goal.early < goal.median < goal.late and goal.chance > 0.9


def test_the_same_input_gives_the_same_output(outlook, sample):
    pd.testing.assert_frame_equal(forecast.predict(sample, 120, country="Taiwan").table(), outlook.table())


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda o: o.total(121), "1 to 120 days"),
        (lambda o: o.total("a week"), "must be a number"),
        (lambda o: o.total(end="2022-01-01"), "forecast's last, 2021-06-14"),
        (lambda o: o.total(start="2016-12-01", end="2017-01-31"), "first day, 2017-01-01"),
        (lambda o: o.total(start="2021-03-02", end="2021-03-01"), "ends before"),
        (lambda o: o.total(start="March"), "not a date"),
        (lambda o: o.quantiles([5, 95]), "between 0 and 1"),
        (lambda o: o.goal(5, window=0), "whole number"),
    ],
)
def test_a_question_without_an_answer_says_why(outlook, ask, message):
    with pytest.raises(forecast.SettingsError, match=message):
        ask(outlook)


def test_it_shows_itself_with_text_as_text(sample):
    outlook = forecast.predict(sample.rename("<b>Plays</b>"), 7)
    assert "&lt;b&gt;Plays" in outlook._repr_html_()
    assert f"{outlook.total(7).median:,.0f} in all" in repr(outlook)
    assert outlook.plot().to_dict()["layer"]

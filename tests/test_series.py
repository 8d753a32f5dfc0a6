import numpy as np
import pandas as pd
import pytest

from forecast.errors import InputError
from forecast.series import Kind, checked, kind_of, uncounted

DAYS = pd.date_range("2024-01-01", periods=70)
VIEWS = pd.Series(np.arange(70.0), DAYS)


@pytest.mark.parametrize(
    "given",
    [
        VIEWS[::-1],
        VIEWS.tz_localize("Pacific/Auckland"),
        VIEWS.to_period(),
        VIEWS.set_axis(DAYS.date),
        VIEWS.set_axis(DAYS.astype(str)),
        VIEWS.to_frame("Clicks"),
        pd.DataFrame({"unique_id": 1, "ds": DAYS.astype(str), "y": VIEWS.to_numpy(), "price": 3}),
    ],
)
def test_what_people_have_becomes_a_daily_series(given):
    views = checked(given)
    assert views.tolist() == VIEWS.tolist() and list(views.index) == list(DAYS)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (VIEWS[::7], "one row per week"),
        (VIEWS.set_axis(pd.period_range("2010-01", periods=70, freq="M")), "one row per month"),
        (VIEWS[::7].asfreq("D"), "one row per week"),
        (VIEWS.tolist(), "ds and y"),
        (VIEWS.reset_index(drop=True), "must be dates"),
        (pd.DataFrame({"a": VIEWS, "b": VIEWS}), "predict_many"),
    ],
)
def test_anything_else_is_refused_with_the_cause(given, message):
    with pytest.raises(InputError, match=message):
        checked(given)


def test_a_series_carries_its_kind():
    followers = VIEWS.copy()
    followers.attrs["kind"] = "level"
    assert [kind_of(checked(s)) for s in (VIEWS, VIEWS - 3, followers[5:])] == ["count", "net", Kind.LEVEL]


@pytest.mark.parametrize(
    ("level", "ending", "days"),
    [
        (1000, [0], 1),
        (1000, [0, 0], 2),
        (1000, [400, 100, 0], 3),
        (1000, [600], 0),
        (1000, [0] * 5, 0),
        (3, [0, 0], 0),
    ],
)
def test_days_that_are_not_counted_yet(level, ending, days):
    values = np.random.default_rng(0).poisson(level, 60).astype(float)
    assert uncounted(np.append(values, ending)) == days


def test_a_closed_weekend_and_a_habit_of_empty_days_are_real():
    assert uncounted(np.tile([900.0, 900, 900, 900, 900, 0, 0], 8)) == 0
    assert uncounted(np.where(np.arange(81) % 10, 900.0, 0)) == 0

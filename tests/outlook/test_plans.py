"""Uploads and events, past and planned."""

import numpy as np
import pandas as pd
import pytest

import forecast

T = np.arange(-350, 28)
DATES = pd.Timestamp("2024-05-01") + pd.to_timedelta(T, "D")


def channel(marked, size, keep=0.6):
    """A history, and the total that is to be expected after it."""
    expected = 800 + size * np.convolve(marked, keep ** np.arange(40))[: len(T)]
    views = np.random.default_rng(0).poisson(expected * np.random.default_rng(1).lognormal(0, 0.06, len(T)))
    return pd.Series(views, DATES)[T < 0], expected[T >= 0].sum()


@pytest.mark.parametrize("keyword", ["events", "uploads"])
@pytest.mark.parametrize(("before", "after"), [(25, 1), (5, 2), (4, 14)])
def test_more_or_fewer_add_views_and_do_not_multiply(keyword, before, after):
    marked = np.where(T < 0, T % before == 1, T % after == 0)
    views, expected = channel(marked, 5000)
    outlook = forecast.predict(views, **{keyword: DATES[marked]}, planned_until=DATES[-1])
    low, median, high = outlook.total(28)
    assert median == pytest.approx(expected, rel=0.3)
    assert 0.9 * low < expected < 1.1 * high and high > 1.05 * low
    assert any("rough guide" in note for note in outlook.notes) == (before != 4 or after > 14)


def test_a_break_falls_to_the_back_catalogue_and_the_habit_follows_the_plan():
    marked = (T < 0) & (T % 6 == 0)
    views, expected = channel(marked, 3000)
    habit, pause, short = (
        forecast.predict(views, uploads=DATES[marked], planned_until=until)
        for until in (None, DATES[-1], DATES[-15])
    )
    assert pause.total(28).median == pytest.approx(expected, rel=0.2)
    assert pause.total(28).median < short.total(28).median < habit.total(28).median
    assert habit.total(28).median == pytest.approx(28 * views[-90:].mean(), rel=0.2)
    assert "break" in pause.notes[0] and not habit.notes
    assert habit.upload_worth == pytest.approx(3000 / 0.4, rel=0.15)


def test_uploads_that_did_nothing_have_no_worth_and_do_no_harm():
    views, expected = channel(T % 9 == 0, 0)
    outlook = forecast.predict(views, uploads=DATES[np.where(T < 0, T % 9 == 0, T % 2 == 0)])
    assert outlook.upload_worth is None
    assert outlook.total(28).median == pytest.approx(expected, rel=0.08)


def test_only_planned_dates_change_nothing_and_say_so(sample):
    outlook = forecast.predict(sample, events="2021-02-20", uploads=["2021-02-21"])
    assert outlook.table().equals(forecast.predict(sample).table())
    assert [note.startswith("None of the") for note in outlook.notes] == [True, True]


def test_each_kind_of_event_tells_what_it_added():
    random = np.random.default_rng(2)
    spend = pd.Series(np.where(random.random(len(T)) < 0.15, random.uniform(50, 300, len(T)), 0), DATES)
    spend[DATES[-28:]] = 0.0
    spend[DATES[[-20, -10]]] = [100.0, 250.0]
    letters = DATES[T % 13 == 3]
    views = channel(4 * spend + 1500 * DATES.isin(letters), 1, keep=0)[0]
    effects = forecast.predict(views, events={"ads": spend, "newsletter": letters}).effects
    assert effects["ads"][DATES[[-20, -10]]].tolist() == pytest.approx([400, 1000], rel=0.3)
    assert effects["newsletter"][letters[-2:]].tolist() == pytest.approx([1500, 1500], rel=0.25)
    assert effects["ads"].iloc[:7].abs().max() < 40

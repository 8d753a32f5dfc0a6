"""What a person could read off the chart, and the kinds of series."""

import numpy as np
import pandas as pd
import pytest

import forecast


def channel(rate, seen=500, days=28, last="2024-09-10", seed=0):
    """A history, and the expected views that follow it. `rate` takes the dates and their numbers."""
    t = np.arange(-seen, days)
    dates = pd.Timestamp(last) + pd.to_timedelta(t + 1, "D")
    expected = pd.Series(np.broadcast_to(rate(dates, t), t.shape), dates, dtype=float)
    random = np.random.default_rng(seed)
    views = pd.Series(random.poisson(expected * random.lognormal(0, 0.07, len(t))), dates, dtype=float)
    return views[:seen], expected[seen:]


PATTERNS = {
    "a new week": (lambda d, t: np.where(d.day_of_week == np.where(t < -84, 1, 4), 5000, 2500), 700, 28),
    "closed on Mondays and Tuesdays": (lambda d, t: 400 * (d.day_of_week > 1), 200, 28),
    "pay day": (lambda d, t: np.where(d.day == 25, 2000, 800), 800, 28),
    "the month's end": (lambda d, t: np.where(d.is_month_end, 300, 800), 800, 28),
    "a yearly fair": (lambda d, t: np.where((d.month == 9) & d.day.isin([20, 21]), 2400, 600), 1200, 28),
    "steady growth": (lambda d, t: 3000 * np.exp(0.008 * t), 300, 60),
    "steady decline": (lambda d, t: 3000 * np.exp(-0.012 * t), 250, 60),
    "a step down": (lambda d, t: np.where(t < -25, 5000, 2000), 400, 28),
}


@pytest.mark.parametrize(("rate", "seen", "days"), PATTERNS.values(), ids=PATTERNS)
def test_a_plain_pattern_is_followed_on_every_day(rate, seen, days):
    views, expected = channel(rate, seen, days)
    np.testing.assert_allclose(forecast.predict(views, days).daily["median"], expected, rtol=0.35, atol=1)


@pytest.mark.parametrize(
    ("day", "factor", "country", "last"),
    [
        ("12-25", 0.4, "DE", "2023-12-10"),
        ("01-01", 2.5, "GB-ENG", "2023-12-20"),
        ("04-04", 0.5, "TW", "2026-03-20"),
    ],
)
def test_a_holiday_near_christmas_or_easter_is_learned(day, factor, country, last):
    views, expected = channel(
        lambda d, t: np.where(d.strftime("%m-%d") == day, 900 * factor, 900), 1200, last=last
    )
    outlook = forecast.predict(views, country=country)
    np.testing.assert_allclose(outlook.daily["median"], expected, rtol=0.25)
    added = outlook.effects["Holidays"]
    assert added[expected == 900].abs().max() < 150


@pytest.mark.parametrize("ending", [[0], [0, 0], [350, 60, 0]])
@pytest.mark.parametrize("own", [False, True])
def test_days_that_are_not_counted_yet_are_left_out(ending, own):
    views, _ = channel(lambda d, t: 1000, 200)
    views.iloc[-len(ending) :] = ending
    model = forecast.train(views, forecast.Config(depth=0, epochs=10)) if own else None
    outlook = forecast.predict(views, 7, model=model)
    assert outlook.total(7).median == pytest.approx(7000, rel=0.08)
    assert outlook.total(start=views.index[-3], end=views.index[-1]).median == pytest.approx(3000, rel=0.15)
    assert outlook.daily.index[0] == pd.Timestamp("2024-09-11")
    assert f"the last {len(ending)} day" in outlook.notes[0]
    assert views.index[-1] not in forecast.unusual(views).index


def test_tiny_counts_add_up():
    draws = [channel(lambda d, t: 0.25, 600, seed=seed)[0] for seed in range(7)]
    low, median, high = np.median([forecast.predict(views, 120).total(120) for views in draws], 0)
    assert low < 30 < high < 70 and median == pytest.approx(30, rel=0.3)


def test_cents_are_forecast_like_the_same_number_of_views():
    views, _ = channel(lambda d, t: 9)
    np.testing.assert_allclose(forecast.predict(views / 100).table(), forecast.predict(views).table() / 100)


def test_a_silent_channel_is_not_expected_to_outdo_its_past():
    views, _ = channel(lambda d, t: 500 * (t < -45))
    year = forecast.predict(views, 365).total(365)
    assert year.median < 0.3 * 365 * 500 and year.high < 1.5 * 365 * 500


def test_a_net_metric_keeps_its_losses():
    nets = [channel(lambda d, t: 4, seed=n)[0] - channel(lambda d, t: 7, seed=n + 9)[0] for n in range(7)]
    low, median, high = np.median([forecast.predict(net, 60).total(60) for net in nets], 0)
    outlook = forecast.predict(nets[0], 60)
    assert outlook.kind == "net" and low < -180 < high < 0
    assert median == pytest.approx(-180, rel=0.3)
    assert outlook.reach(100) == (None, None, None)


def test_a_level_is_forecast_through_its_changes():
    followers = 200 + channel(lambda d, t: 2, 200)[0].cumsum()
    outlook, now = forecast.predict(followers, 30, kind="level"), followers.iloc[-1]
    assert outlook.total(30).median == pytest.approx(60, rel=0.25)
    assert outlook.daily["median"].iloc[-1] == now + outlook.total(30).median
    assert 10 <= (outlook.goal(now + 30).median - followers.index[-1]).days <= 20
    assert forecast.backtest(followers, 7, kind="level")["mae"].max() < 10


def test_a_rate_has_days_and_no_totals():
    percent = channel(lambda d, t: 437)[0] / 100
    percent.attrs["kind"] = "rate"
    outlook = forecast.predict(percent)
    assert outlook.daily["median"].tolist() == pytest.approx([4.37] * 28, rel=0.06)
    assert outlook.totals.isna().all().all()
    with pytest.raises(forecast.SettingsError, match="no totals"):
        outlook.total(7)


@pytest.mark.parametrize(("day", "gap"), [(10, 0), (60, 9)])
def test_an_early_spike_and_one_after_a_gap_are_found(day, gap):
    views = channel(lambda d, t: 150, day + 15)[0]
    views.iloc[day] = 1300
    views.iloc[day - gap : day] = np.nan
    found = forecast.unusual(views)
    assert views.index[day] in found.index
    assert found.attrs["unjudged"] == list(views.index[:7] if day < 14 else [])


def test_an_own_model_neither_slides_nor_runs_away():
    random = np.random.default_rng(3)
    views = channel(lambda d, t: 800 * np.exp(0.5 * random.exponential(size=len(t))), 400)[0]
    views.iloc[300] = 500_000
    run = forecast.train(views, forecast.Config(epochs=15))
    low, median, high = forecast.predict(views, 365, model=run).total(365)
    assert low < 365 * 1500 < high < 365 * 15_000
    assert median == pytest.approx(365 * 1500, rel=0.35)


@pytest.mark.parametrize("model", ["model.safetensors", b"bytes", 3])
def test_what_is_no_model_says_what_to_pass(sample, model):
    with pytest.raises(forecast.SettingsError, match=r"forecast\.load"):
        forecast.predict(sample, model=model)

import numpy as np
import pandas as pd
import pytest

import forecast


def noisy(level, days, noise=0.08, seed=0):
    return np.rint(level * np.exp(noise * np.random.default_rng(seed).standard_normal(days)))


def test_the_days_follow_the_history_in_order(sample):
    daily = forecast.predict(sample, 365).daily
    assert list(daily.index) == list(pd.date_range("2021-02-15", periods=365))
    assert (daily["low"] < daily["median"]).all()
    assert (daily["median"] < daily["high"]).all()


def test_a_longer_forecast_starts_like_a_shorter_one(sample):
    short, long = (forecast.predict(sample, days, country="TW").table() for days in (28, 365))
    np.testing.assert_allclose(long[:28], short, atol=1)


def test_a_fall_never_goes_below_zero(daily):
    table = forecast.predict(daily(noisy(np.linspace(1000, 20, 120), 120)), 90).table()
    assert (table >= 0).all().all()
    assert table["median"].iloc[-1] < 200


@pytest.mark.parametrize("level", [0, 500])
def test_a_constant_stays_that_constant(daily, level):
    views = daily([level] * 150)
    outlook = forecast.predict(views, country="US")
    assert (outlook.daily == level).all().all()
    assert outlook.total(28) == (28 * level,) * 3
    scores = forecast.backtest(views)
    assert (scores["mae"] == 0).all()
    assert scores["relative_error"].isna().all() == (level == 0)


@pytest.mark.parametrize("days_ago", [1, 4, 7, 350, 360])
def test_a_viral_day_is_not_repeated(daily, days_ago):
    values = noisy(1000, 800)
    values[-days_ago] = 50_000
    median = forecast.predict(daily(values), 365).daily["median"]
    assert median.iloc[5:].max() < (3000 if days_ago == 1 else 1500)


def test_a_viral_day_is_flagged(daily):
    values = noisy(1000, 300)
    values[-9] = 50_000
    flagged = forecast.unusual(views := daily(values))
    assert flagged.loc[views.index[-9], "expected"] == pytest.approx(1000, rel=0.1)
    assert len(flagged) <= 2


def test_ordinary_days_are_rarely_flagged(daily):
    flagged = sum(len(forecast.unusual(daily(noisy(800, 400, 0.2, seed)), 250)) for seed in range(4))
    assert flagged <= 1000 / 50


def test_a_day_is_judged_without_later_days(daily):
    values = noisy(1000, 300)
    values[-20] = 5000
    changed = np.r_[values[:-19], values[-19:] * 9]
    before, after = (forecast.unusual(daily(v)).iloc[:1] for v in (values, changed))
    pd.testing.assert_frame_equal(before, after)


def test_a_dormant_channel_that_wakes_gets_a_sane_range(daily):
    views = daily([0] * 200 + [1, 0, 437, 553, 552, 447, 400, 418])
    first = forecast.predict(views).daily.iloc[0]
    assert 200 < first["median"] < 700
    assert first["high"] < 2000


def test_a_total_is_not_a_sum_of_daily_quantiles(daily):
    random, path = np.random.default_rng(1), [0.0]
    for _ in range(700):
        path.append(0.6 * path[-1] + 0.6 * random.standard_normal())
    outlook = forecast.predict(daily(np.rint(500 * np.exp(path))))
    total, summed = outlook.total(28), outlook.daily.sum()
    assert total.median > 1.1 * summed["median"]
    assert total.high - total.low < 0.7 * (summed["high"] - summed["low"])


def test_a_random_walk_widens(daily):
    walk = np.exp(np.cumsum(0.05 * np.random.default_rng(2).standard_normal(600)))
    days = forecast.predict(daily(np.rint(5000 * walk)), 90).daily
    width = days["high"] - days["low"]
    assert width.iloc[89] > width.iloc[27] > 2 * width.iloc[0]


def test_a_goal_has_a_range_of_dates(daily):
    views = daily(noisy(1000, 400))
    outlook = forecast.predict(views, 90)
    early, median, late = ((day - views.index[-1]).days for day in outlook.reach(30_000))
    assert 24 <= early < late <= 36
    assert 29 <= median <= 32
    assert outlook.reach(10**7) == (None, None, None)


def test_lunar_new_years_eve_dips_on_its_new_date(daily):
    views = daily(noisy(4000, 1110), "2019-01-01")
    views[["2019-02-04", "2020-01-24", "2021-02-11"]] *= 0.5
    told, untold = (forecast.predict(views, country=country).daily["median"] for country in ("TW", None))
    assert told["2022-01-31"] < 2700
    assert told.drop(pd.Timestamp("2022-01-31")).min() > 3400
    assert untold["2022-01-31"] > 3500


def test_a_planned_event_lifts_its_day_and_the_total(daily):
    views = daily(noisy(1000, 300))
    past = views.index[[20, 61, 99, 150, 204, 262]]
    views[past] *= 3
    planned = views.index[-1] + pd.Timedelta(days=10)
    without, with_it = (forecast.predict(views, events=events) for events in (past, [*past, planned]))
    assert with_it.daily["median"][planned] == pytest.approx(3000, rel=0.25)
    assert with_it.daily["median"].iloc[:9].max() < 1200
    assert with_it.total(14).median > without.total(14).median + 1000


def test_two_weeks_with_gaps_give_a_month_with_wider_ranges(daily):
    long = daily(noisy(1000, 600))
    long.iloc[[-5, -9]] = np.nan
    little, much = (forecast.predict(views, 30).total(30) for views in (long[-16:], long))
    assert little.low < 30_000 < little.high
    assert little.high - little.low > 1.3 * (much.high - much.low)


@pytest.mark.parametrize(
    ("length", "options", "message"),
    [
        (13, {}, "needs 14 days of history, and there are 13"),
        (20, {"days": 365}, "Ask for at most"),
        (100, {"days": 0}, "from 1 to 365"),
        (100, {"country": "Narnia"}, "no holidays"),
        (100, {"events": ["soon"]}, "not a date"),
    ],
)
def test_what_cannot_be_forecast_says_why(sample, length, options, message):
    with pytest.raises(forecast.ViewcastError, match=message):
        forecast.predict(sample[:length], **options)


@pytest.mark.parametrize("seed", range(12))
def test_any_series_gives_a_finite_ordered_forecast(daily, seed):
    random = np.random.default_rng(seed)
    values = np.rint(
        10 ** random.uniform(-1, 9) * random.lognormal(0, random.uniform(0, 3), random.integers(60, 900))
    )
    values[random.random(len(values)) < random.uniform(0, 0.5)] = np.nan
    values[-random.integers(2, 400) : -1] = [0, np.nan, 7][seed % 3]
    views = daily(np.r_[np.arange(14), values, 3])
    table = forecast.predict(views, 30, country="DE", events=views.index[::9]).table().to_numpy()
    assert np.isfinite(table).all()
    assert (np.diff(table.reshape(30, 2, 3)) >= 0).all()
    assert table[:, 2].max() <= 1000 * np.nanmax(views)


def test_an_own_model_forecasts_with_ranges(sample):
    run = forecast.train(sample[:900], forecast.Config(depth=0, epochs=15))
    outlook = forecast.predict(sample[:900], 28, model=run)
    low, median, high = outlook.total(28)
    assert low < median < high
    assert median == pytest.approx(sample[872:900].sum(), rel=0.2)
    assert forecast.predict(sample[:900], 28, model=forecast.load(forecast.save(run.model))).daily.equals(
        outlook.daily
    )


def test_the_chance_of_waking_does_not_lift_every_future_of_a_quiet_channel(daily):
    t = np.arange(200)
    rate = 0.4 + 3000 * 0.8**t + 60 * np.isin(t, [20, 70, 120])
    histories = [daily(np.random.default_rng(seed).poisson(rate)) for seed in range(12)]
    assert 12 < np.median([forecast.predict(views, 30).total(30).median for views in histories]) < 30

import numpy as np
import pandas as pd
import pytest

import forecast
from forecast.outlook.backtesting import OWN, PRETRAINED, Replay, replay
from forecast.outlook.bands import TABLE_COLUMNS
from forecast.outlook.baselines import BASELINES


def test_changing_later_days_changes_no_earlier_forecast(sample):
    views = sample[:200]
    changed = views.copy()
    changed.iloc[-56:] *= 7
    options = {"country": "TW", "events": views.index[::17]}
    config = forecast.Config(depth=1, width=8, epochs=6, window=7)
    before, after = (replay(v, 28, model=forecast.train(v, config), **options) for v in (views, changed))
    assert list(before.tables) == [PRETRAINED, OWN, *BASELINES]
    for method, table in before.tables.items():
        ours, theirs = table[TABLE_COLUMNS], after.tables[method][TABLE_COLUMNS]
        np.testing.assert_array_equal(ours[:-28], theirs[:-28])
        assert not np.array_equal(ours[-28:], theirs[-28:])


def test_a_replayed_forecast_is_the_one_that_predict_gave_then(sample):
    last = replay(sample[:300], 28).forecasts(PRETRAINED).iloc[-28:]
    np.testing.assert_allclose(last[["low", "median", "high"]], forecast.predict(sample[:272]).daily, atol=1)
    np.testing.assert_array_equal(last["actual"], sample[272:300])


def test_missing_days_are_not_scored(daily):
    views = daily(np.tile([10, 20, 30, 40, 50, 60, 70], 30))
    views.iloc[-20:-10] = np.nan
    scores = forecast.backtest(views, 28)
    assert scores.loc[["Repeat last week", "Weekday median"], "mae"].tolist() == [0, 0]


def test_it_beats_the_baselines_on_the_sample(sample):
    scores = forecast.backtest(sample, country="TW")
    assert scores["mae"].idxmin() == PRETRAINED
    assert 0.65 < scores.loc[PRETRAINED, "coverage"] < 0.97


@pytest.mark.parametrize(
    ("error", "origins", "words"),
    [
        (5, 4, "had 50% less error"),
        (10.2, 4, "about as close"),
        (20, 4, "did better, with 50%"),
        (5, 2, "too short"),
    ],
)
def test_the_verdict_is_honest(error, origins, words):
    assert words in replayed(error, origins).verdict()


def replayed(error, origins=4, total_error=None, reach=8):
    def off_by(miss, total_miss):
        days = np.tile(np.arange(1, 8), origins)
        daily = {"actual": 100.0, "low": 100 + miss - reach, "median": 100 + miss, "high": 100 + miss + reach}
        totals = {
            f"total_{name}": (value + (total_miss - miss) * (name != "actual")) * days
            for name, value in daily.items()
        }
        return pd.DataFrame(daily | totals)

    made = {PRETRAINED: off_by(error, total_error or error)} | {name: off_by(10, 10) for name in BASELINES}
    return Replay(made, 7)


def test_the_verdict_leads_with_the_totals_and_their_range():
    assert (
        replayed(5).trust() == "7-day totals were typically within 5%, and 4 of 4 fell in the likely range."
    )
    verdict = replayed(5, total_error=86).verdict()
    assert verdict.startswith("7-day totals were typically off by 86%, and 0 of 4 fell")
    assert verdict.index("did better") < verdict.index("50% less error")


def test_each_window_is_the_forecast_of_its_cutoff_beside_what_came(sample):
    table = forecast.cross_validate(sample[:400], 14, windows=5, step=3, country="TW", quantiles=[0.25])
    assert table["cutoff"].unique().tolist() == list(sample.index[373:386:3])
    for cutoff, rows in table.set_index("date").groupby("cutoff"):
        outlook = forecast.predict(sample[:cutoff], 14, country="TW")
        np.testing.assert_array_equal(rows[TABLE_COLUMNS], outlook.table())
        np.testing.assert_array_equal(rows["q0.25"], outlook.quantiles(0.25)[0.25])
        np.testing.assert_array_equal(rows["actual"], sample[rows.index])
        assert rows["total_actual"].iloc[-1] == sample[rows.index].sum()


def test_the_backtest_sums_up_the_cross_validation(sample):
    table, scores = (
        check(sample, 7, windows=4, step=5) for check in (forecast.cross_validate, forecast.backtest)
    )
    assert scores.loc[PRETRAINED, "mae"] == (table["median"] - table["actual"]).abs().mean()


def test_many_series_are_cross_validated_and_a_short_one_is_reported(sample):
    wide = pd.DataFrame({"a": sample[:200], "short": sample[:20], "b": sample[50:150] * 3})
    with pytest.warns(UserWarning, match="too short"):
        table = forecast.cross_validate(wide, 7, windows=2)
    assert list(table.attrs["failed"]) == ["short"]
    alone = forecast.cross_validate(wide["b"], 7, windows=2)
    np.testing.assert_array_equal(table[table["series"] == "b"].iloc[:, 1:], alone)


def test_a_short_history_is_replayed_by_the_week_or_not_at_all(sample):
    assert replay(sample[:28]).actual.shape == (2, 7)
    with pytest.raises(forecast.InputError, match="too short to tell"):
        forecast.backtest(sample[:18])


def test_a_replay_can_keep_later_uploads_from_each_forecast(sample):
    uploads = sample.index[5:300:11]
    last = replay(sample[:300], 28, uploads=uploads, planned=False, baselines=False).forecasts(PRETRAINED)[
        -28:
    ]
    then = forecast.predict(sample[:272], uploads=uploads[uploads < sample.index[272]])
    np.testing.assert_allclose(last[["low", "median", "high"]], then.daily, atol=1)

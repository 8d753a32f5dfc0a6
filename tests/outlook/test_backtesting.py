import numpy as np
import pandas as pd
import pytest

import forecast
from forecast.outlook.backtesting import OWN, PRETRAINED, Replay, replay
from forecast.outlook.bands import Bands
from forecast.outlook.baselines import BASELINES


def test_changing_later_days_changes_no_earlier_forecast(sample):
    views = sample[:200]
    changed = views.copy()
    changed.iloc[-56:] *= 7
    options = {"country": "TW", "events": views.index[::17]}
    config = forecast.Config(depth=1, width=8, epochs=6, window=7)
    before, after = (replay(v, 28, model=forecast.train(v, config), **options) for v in (views, changed))
    assert list(before.made) == [PRETRAINED, OWN, *BASELINES]
    for method, bands in before.made.items():
        for ours, theirs in zip(bands, after.made[method], strict=True):
            np.testing.assert_array_equal(ours[:-1], theirs[:-1])
        assert not np.array_equal(bands.daily[-1], after.made[method].daily[-1])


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
    def off_by(miss):
        return Bands(*np.full((2, origins, 7, 3), 100.0 + miss))

    made = {PRETRAINED: off_by(error)} | {name: off_by(10) for name in BASELINES}
    assert (
        words in Replay(pd.date_range("2024", periods=origins), np.full((origins, 7), 100.0), made).verdict()
    )


def test_a_short_history_is_replayed_by_the_week_or_not_at_all(sample):
    assert replay(sample[:28]).actual.shape == (2, 7)
    with pytest.raises(forecast.InputError, match="too short to tell"):
        forecast.backtest(sample[:18])

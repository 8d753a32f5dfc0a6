import numpy as np
import pandas as pd
import pytest

import forecast
from forecast.outlook.videos import lifetime_totals


def video(first, size=20_000, fade=1.2, floor=0.0, days=200, seed=0):
    age, random = np.arange(1, days + 1), np.random.default_rng(seed)
    rate = size * (age**-fade + floor) * random.lognormal(0, 0.1, days)
    return pd.Series(random.poisson(rate), pd.date_range(first, periods=days), dtype=float)


@pytest.mark.parametrize("age", [3, 7, 20, 150])
def test_a_fading_video_goes_on_fading(age):
    views = video("2024-03-01", days=age + 60)
    low, median, high = forecast.predict_video(views[:age], 60).total(60)
    assert low < views[age:].sum() < high
    assert views[:age].sum() + median == pytest.approx(views.sum(), rel=0.6 if age == 3 else 0.3)


def test_it_learns_from_the_channels_earlier_videos():
    totals = []
    for floor in (0.0, 0.08):
        earlier = [
            video(f"2023-{month:02}-01", 15_000 + 1000 * month, floor=floor, seed=month)
            for month in range(1, 9)
        ]
        new = video("2024-06-01", floor=floor)
        totals.append(forecast.predict_video(new[:3], 87, earlier=earlier).total(87))
        assert totals[-1].median == pytest.approx(new[3:90].sum(), rel=0.3)
    assert totals[0].high < totals[1].low


def test_two_days_are_too_few_and_three_equal_ones_are_no_constant():
    with pytest.raises(forecast.InputError, match="first 3 days"):
        forecast.predict_video(video("2024-03-01")[:2])
    low, _, high = forecast.predict_video(pd.Series(50, pd.date_range("2024", periods=3)), 27).total(27)
    assert high > 2 * low


def test_lifetime_totals_are_each_videos_own_forecast():
    videos = {
        "old": video("2024-01-01")[:160],
        "new": video("2024-05-01", seed=1)[:39],
        "today": video("2024-06-08")[:1],
    }
    table = lifetime_totals(videos)
    assert table.loc[("old", 90)].tolist() == [videos["old"][:90].sum()] * 3 + [True]
    assert table.loc["new", "known"].tolist() == [True, False]
    ahead = forecast.predict_video(videos["new"], 51, earlier=[videos["old"]]).total(51)
    assert table.loc[("new", 90)].iloc[:3].tolist() == pytest.approx(
        videos["new"].sum() + np.array(ahead), abs=3
    )
    assert table.loc["today", "median"].isna().all()

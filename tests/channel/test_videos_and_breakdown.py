import altair as alt
import numpy as np
import pandas as pd
import pytest

import forecast
from forecast.channel import forecasts
from forecast.channel.breakdown import REST, breakdown
from forecast.channel.videos import Videos, standing, videos_table
from forecast.charts import outlook as outlook_charts
from forecast.charts import videos as video_charts
from forecast.covariates import Covariates
from forecast.intake import VIDEO, Reading, merge
from forecast.outlook.backtesting import replay
from forecast.resources import SAMPLE_FILES

DAYS = pd.date_range("2024-01-01", periods=200, name="date")


def channel(**starts):
    """Each video gets its `size` over its age a day, from the day that it is published."""
    ages = {name: np.arange(200) - start + 1.0 for name, (start, _) in starts.items()}
    days = pd.DataFrame(
        {name: np.where(age > 0, starts[name][1] // age.clip(1), np.nan) for name, age in ages.items()}, DAYS
    )
    published = [DAYS[0] + pd.Timedelta(days=start) for start, _ in starts.values()]
    videos = pd.DataFrame({"title": [f"On {name}" for name in starts], "published": published}, list(starts))
    return Reading(days.sum(axis=1) + 100, breakdowns={VIDEO: days}, videos=videos)


@pytest.fixture(scope="module")
def reading():
    return channel(old=(-9, 900), a=(5, 600), b=(20, 1200), c=(40, 6000), new=(196, 3600), today=(199, 600))


def split(reading, by, days=30):
    return breakdown(reading, by, forecast.predict(reading.whole, 90), days, Covariates())


def test_each_video_is_held_against_the_usual_at_its_age(reading):
    videos = Videos.of(reading)
    table = videos.table()
    assert list(table.index) == ["today", "new", "c", "b", "a"]
    assert table.loc["new", ["age", "so_far", "usual"]].tolist() == [4, 7500, 2500]
    assert standing(table.loc["new"], "Views") == "3 times your usual at day 4"
    assert table.loc["b", "day_30_median"] == (1200 // np.arange(1, 31)).sum()
    assert table.loc["today"].filter(like="day_3").isna().all()
    assert "1 video came out before" in videos.left_out()


def test_a_new_video_has_one_forecast_on_every_page(reading):
    videos = Videos.of(reading)
    row, alone = videos.table().loc["new"], forecasts.outlook_of(merge([reading], group="new"), Covariates())
    assert 7500 < row["day_30_low"] < row["day_30_median"] < row["day_90_median"]
    assert 7500 + alone.total(86).median == pytest.approx(row["day_90_median"], rel=1e-3)
    assert videos.curves("new")[0].loc[90, "median"] == pytest.approx(row["day_90_median"], rel=1e-3)
    assert "no track record" in forecasts.trust(merge([reading], group="new"), Covariates())


def test_a_first_view_on_the_eve_of_publication_starts_the_video():
    reading = channel(a=(5, 600))
    reading.videos["published"] += pd.Timedelta(days=1)
    assert videos_table(reading).loc["a", "first_day"] == DAYS[5]
    with pytest.raises(forecast.InputError, match="by Content"):
        videos_table(Reading(reading.views))


def test_videos_yet_to_come_are_with_the_rest(reading):
    found = split(reading, VIDEO)
    assert found.parts["forecast"].sum() == found.whole.estimate.median
    assert (found.parts.index[-1], found.parts.loc["c", "name"]) == (REST, "On c")
    assert found.parts["recent"].sum() == reading.views[-30:].sum()


@pytest.mark.parametrize("unlisted", [0, 40])
def test_the_parts_add_up_and_other_is_what_is_left_out(unlisted):
    groups = pd.DataFrame(
        np.random.default_rng(0).poisson([500, 90, 3], (200, 3)), DAYS, ["ID", "y", "Other"]
    )
    groups.iloc[-10, 1] = 900
    found = split(Reading(groups.sum(axis=1) + 1.0 * unlisted, breakdowns={"Geography": groups}), "Geography")
    parts = found.parts
    assert parts["name"].tolist() == ["ID", "y", "Other", "Everything else"][: 3 + bool(unlisted)]
    assert parts["forecast"].sum() == found.whole.estimate.median
    assert parts["share"].sum() == pytest.approx(1)
    assert parts.loc["ID", "forecast"] == pytest.approx(15_000, rel=0.1)
    assert parts.loc["y", "unusual"] == "High on 9 Jul 2024"


def test_a_split_from_an_earlier_export_compares_its_own_last_days():
    groups = pd.DataFrame({"a": 30.0, "b": 10.0}, DAYS[:-7])
    found = split(Reading(pd.Series(40.0, DAYS), breakdowns={"Source": groups}), "Source", 7)
    assert found.until == DAYS[-8].date()
    assert found.parts[["recent", "forecast"]].to_numpy().tolist() == [[210, 210], [70, 70]]


def test_rates_have_no_parts():
    views = pd.Series(4.0, DAYS)
    with pytest.raises(forecast.InputError, match="do not add up"):
        split(Reading(views, kinds={"Views": "rate"}, breakdowns={"Source": views.to_frame("a")}), "Source")


def test_the_samples_exports_split_its_views_and_leave_them_alone(sample):
    whole = forecast.read(SAMPLE_FILES)
    assert whole.views.tolist() == sample.tolist() == whole.breakdowns["Traffic source"].sum(axis=1).tolist()
    assert (whole.breakdowns[VIDEO].sum(axis=1) < sample).all()
    assert {"Watch time (hours)", "Subscribers (net)"} < set(whole.metrics)


def test_the_charts_are_valid(reading):
    views = reading.views.mask(DAYS.day == 9)
    net, daily = forecast.predict(views - 400), forecast.predict(views).daily
    figures = [
        outlook_charts.ahead(views, daily, views.to_frame()[-3:], "Bob's a.b"),
        outlook_charts.ahead(net.history, net.daily, pd.DataFrame(), "Subscribers"),
        outlook_charts.past(replay(views, baselines=False).forecasts("Viewcast"), "Views", reading.kind),
        outlook_charts.plan(views, daily, daily, [DAYS[-1].date()], "Views"),
        video_charts.curve(*Videos.of(reading).curves("new"), "Views"),
    ]
    for figure in figures:
        alt.Root.validate(figure | {"datasets": {}})
        assert len(figure["datasets"]["rows"])
    assert "domain" not in figures[1]["layer"][1]["encoding"]["y"]["scale"]
    assert '"median": ' in outlook_charts.plot(views, daily, "Views").to_json()

"""What the numbers are, which days are zero, and which are not counted yet."""

import numpy as np
import pandas as pd
import pytest

from forecast.series import kind_of
from tests.intake.files import (
    assert_reads,
    channel,
    long,
    question,
    read,
    refusal,
    rows,
    text,
    totals,
    wide,
    zipped,
)

VIEWS = channel(120)
CHANCE = np.random.default_rng(0)
NET = 0 * VIEWS + [3, *CHANCE.integers(-3, 6, 119)]
SMALL = 0 * VIEWS + [1, *CHANCE.poisson(1.2, 118), 2]


@pytest.mark.parametrize(
    "heading", ["Subscribers", "Suscriptores", "Áskrifendur", "Net followers", "Likes", "y"]
)
def test_a_net_change_keeps_its_losses(heading):
    assert assert_reads(totals(NET, heading), NET, "net change").kind == "net"


@pytest.mark.parametrize(
    "heading", ["followers", "Subscribers", "Total followers", "Подписчики", "subscriberCount"]
)
@pytest.mark.parametrize("level", [200 + NET.cumsum(), SMALL.cumsum(), 0 * VIEWS + 228])
def test_a_level_stays_a_level(heading, level):
    reading = assert_reads(totals(level, heading), level, "level")
    assert kind_of(reading.views) == reading.kind == "level"


def test_many_new_subscribers_are_no_level():
    steady = 5000 + VIEWS // 10
    assert read(totals(steady, "Subscribers")).kind == "net"
    assert read(totals(steady, "Subscribers gained")).kind == "count"


def test_a_levels_changes_on_request():
    level = 200 + NET.cumsum()
    assert (
        assert_reads(
            totals(level, "followers"), level.diff()[1:].loc[lambda x: x.ne(0).cummax()], counts="running"
        ).kind
        == "net"
    )


def test_an_unknown_level_is_asked_about():
    data = totals(9000 + NET.cumsum(), "Fylgjendur")
    assert question(data, "kind") == ("level", "count")
    assert assert_reads(data, 9000 + NET.cumsum(), kind="level").kind == "level"


@pytest.mark.parametrize(
    "heading",
    ["Porcentaje promedio reproducido (%)", "CTR", "Average view duration", "RPM (USD)", "クリック率"],
)
def test_a_rate_is_known_by_its_heading(heading):
    assert assert_reads(wide({heading: VIEWS / 64}), VIEWS / 64, "no totals").kind == "rate"


def test_rates_are_never_summed():
    data = long({"US": VIEWS, "TW": VIEWS + 5}, "Country").replace(b"Views", b"CTR")
    assert question(data, "group") == ("US", "TW")
    assert_reads(data, VIEWS, group="US")
    hours = pd.Series(4.0, pd.date_range("2024-01-01", periods=240, freq="h"))
    assert (read(totals(hours, "CTR", "%F %H:%M")).views == 4).all()


def test_the_kind_can_be_corrected():
    reading = assert_reads(totals(VIEWS, "Average view duration"), VIEWS, kind="count")
    assert (reading.kind, reading.chosen["kind"], reading.notes) == ("count", "count", [])
    assert_reads(totals(NET), NET, kind="net")


def test_a_chosen_metric_has_no_note():
    assert read(wide({"Views": VIEWS, "streams": VIEWS + 1}), metric="streams").notes == []


def test_a_zip_that_lacks_a_metric_says_what_it_has():
    lifetime = channel(900, "2021-01-01")
    cut = text(
        [["Date", "Views", "Likes"], *rows(lifetime.nlargest(500), after=[7]), ["Showing top 500 results"]]
    )
    data = zipped({"Totals.csv": totals(lifetime), "Table data.csv": cut})
    for metric in ("Likes", "Shares"):
        error = refusal(data, f"no metric “{metric}”.* offers: “Views”", metric=metric)
        assert "whole zip" not in str(error)


@pytest.mark.parametrize("dash", [False, True])
def test_gaps_among_small_counts_are_zero(dash):
    listed = [[day, count or "-"] for day, count in rows(SMALL) if count or dash]
    data = text([["Date", "Views"], *listed])
    assert assert_reads(data, SMALL, "Read as zero").chosen["gaps"] == "zero"
    assert_reads(data, SMALL.where(SMALL > 0), gaps="missing")


def test_other_gaps_are_zero_only_on_request():
    for views in (VIEWS, SMALL):
        holed = views.drop(views.index[40:45])
        assert assert_reads(totals(holed), holed.asfreq("D")).choices["gaps"] == ("missing", "zero")
        assert_reads(totals(holed), holed.asfreq("D", fill_value=0), gaps="zero")


def test_scattered_days_offer_zeros():
    rare = SMALL.iloc[[0, 4, 6, 19, 22, 40, 43, 47, 60, 75, 119]] + 1
    assert question(totals(rare), "gaps") == ("zero",)
    assert_reads(totals(rare), rare.asfreq("D", fill_value=0), gaps="zero")
    refusal(totals(VIEWS[::7]), "one row per week", gaps="zero")


@pytest.mark.parametrize("ending", [[0], [0, 0], [900, 0], [40]])
def test_days_not_counted_yet_are_left_out(ending):
    views = 0 * VIEWS + 3000 + VIEWS % 300
    views.iloc[-len(ending) :] = ending
    assert_reads(totals(views), views[: -len(ending)], "not counted yet")
    assert assert_reads(totals(views), views, last_days="keep").views.attrs["counted"]


def test_a_small_channels_last_zeros_stay():
    views = SMALL.copy()
    views.iloc[-2:] = 0
    assert "last_days" not in assert_reads(totals(views), views).choices


def test_a_small_group_ends_where_the_sum_is_counted():
    groups = {
        "US": VIEWS.where(VIEWS.index < VIEWS.index[-1], 0),
        "IS": SMALL.where(SMALL.index < SMALL.index[-1], 0),
    }
    assert_reads(long(groups, "Country"), SMALL[:-1], group="IS")

from datetime import date

import numpy as np
import pandas as pd
import pytest

from tests.intake.files import TODAY, assert_reads, channel, long, read, refusal, rows, text, totals

VIEWS = channel(120)


def test_a_clean_file_has_no_notes():
    reading = assert_reads(totals(VIEWS), VIEWS)
    assert reading.notes == []
    assert reading.views.index.freq == "D"


def test_a_gap_is_named_and_stays_missing():
    kept = VIEWS.drop(pd.date_range("2024-01-01", periods=45))
    assert_reads(totals(kept), kept.asfreq("D"), "45 days (2024-01-01 to 2024-02-14)")


@pytest.mark.parametrize("direction", [1, -1])
@pytest.mark.parametrize("newer_first", [False, True])
def test_overlapping_exports_count_each_day_once_and_trust_the_newer(direction, newer_first):
    older = VIEWS[:70].copy()
    older.iloc[-1] = 5
    exports = [totals(older[::direction]), totals(VIEWS[50:][::direction])]
    assert_reads(b"".join(exports[:: -1 if newer_first else 1]), VIEWS, "20 repeated rows", "differ (1)")


def test_videos_are_summed_and_their_repeats_are_not():
    other = channel(120, seed=1)
    data = long({"a": VIEWS[:70], "b": other[:70]}) + long({"a": VIEWS[50:], "b": other[50:]})
    assert_reads(data, VIEWS + other, "sum of 2 groups", "only part of the channel", "40 repeated rows")


def test_a_group_without_a_number_is_noted():
    data = long({"a": VIEWS, "b": VIEWS[1:]}) + b"2023-12-10,b,\r\n"
    assert "On 1 day, a group has no number" in " ".join(read(data).notes)


def test_rows_that_nothing_sets_apart_are_refused():
    refusal(text([*rows(VIEWS), *rows(channel(120, seed=1))]), "no column says what sets them apart")


@pytest.mark.parametrize("offset", [0, 20_000_000])
@pytest.mark.parametrize("days", [8, 28, 120])
def test_a_running_total_is_read_as_its_rises(offset, days):
    assert_reads(totals(VIEWS[:days].cumsum() + offset), VIEWS[1:days], "running total")


def test_each_group_has_its_own_running_total():
    other = channel(120, seed=1)
    assert_reads(long({"a": VIEWS.cumsum(), "b": other.cumsum()}), (VIEWS + other)[1:], "running total")


def test_a_running_total_that_drops_out_makes_no_spike():
    total, expected = VIEWS.cumsum() + 5e6, VIEWS.copy()
    total.iloc[40], expected.iloc[40:42] = 0, np.nan
    assert_reads(totals(total), expected[1:], "negative number")


def test_a_gap_in_a_running_total_makes_no_spike():
    expected = VIEWS.copy()
    expected.iloc[40:46] = np.nan
    assert_reads(totals(VIEWS.cumsum().drop(VIEWS.index[40:45])), expected[1:], "Missing: 6 days")


@pytest.mark.parametrize(
    "growth",
    [
        lambda day, noise: 100 + 5 * day,
        lambda day, noise: 1000 * 1.01**day,
        lambda day, noise: (500 + 40 * day) * noise**0.1,
    ],
)
def test_a_growing_channel_is_no_running_total(growth):
    views = growth(np.arange(120), VIEWS / 3000) + 0 * VIEWS
    assert_reads(totals(views.round()), views.round())


def test_the_kind_of_counts_can_be_corrected():
    assert_reads(totals(VIEWS.cumsum()), VIEWS.cumsum(), counts="daily")
    steady = 0 * VIEWS + 5
    assert_reads(totals(steady.cumsum()), steady.cumsum(), "If they are a running total")
    assert_reads(totals(steady.cumsum()), steady[1:], counts="running")


def test_today_is_left_out():
    views = channel(30, "2024-05-17")
    assert views.index[-1].date() == TODAY
    assert_reads(totals(views), views[:-1], "unfinished")


def test_days_filled_ahead_with_zeros_are_left_out():
    views = VIEWS.where(VIEWS.index < "2024-03-01", 0)
    assert_reads(totals(views), VIEWS[:"2024-02-29"], "unfinished", today=date(2024, 3, 1))


def test_days_in_the_future_are_noted():
    assert_reads(totals(VIEWS), VIEWS, "into the future", today=date(2024, 1, 1))


def test_leading_zeros_are_cut_and_other_zeros_kept():
    views = VIEWS.copy()
    views.iloc[[*range(30), 50, 118]] = 0
    assert_reads(totals(views), views[30:], "30 days of zeros")
    assert_reads(totals(0 * VIEWS), 0 * VIEWS)


def test_a_negative_day_is_missing():
    views = VIEWS.copy()
    views.iloc[10] = -4
    assert_reads(totals(views), views.where(views > 0), "negative number", "2023-12-20")


def test_the_range_can_be_corrected():
    data = totals(VIEWS)
    assert_reads(data, VIEWS["2024-01-05":"2024-02-01"], start="2024-01-05", end=date(2024, 2, 1))
    refusal(data, "No finished day", start="2025-01-01")
    assert refusal(data, "YYYY-MM-DD", end="soon").option == "end"


@pytest.mark.parametrize("counts", [100 + np.arange(120) % 7, np.random.default_rng(0).poisson(1, 120) + 0.0])
def test_a_running_total_of_quiet_days(counts):
    views = 0 * VIEWS + counts
    views.iloc[:2] = 1
    assert_reads(totals(views.cumsum()), views[1:], "running total")


def test_days_without_a_visit_are_zero_in_every_metric():
    visits = 0 * VIEWS + np.random.default_rng(0).poisson(1.5, len(VIEWS))
    visits.iloc[[0, -3, -2, -1]] = 2
    table = pd.DataFrame({"Visits": visits, "Bounces": visits // 2})[visits > 0]
    data = table.astype(int).to_csv(index_label="Date").encode()
    chosen = read(data, metric="Bounces")
    assert chosen.views.tolist() == read(data).metrics["Bounces"].tolist() == (visits // 2).tolist()
    assert any(note.startswith("Read as zero") for note in chosen.notes)

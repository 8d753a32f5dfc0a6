import io
import json
import zipfile
from dataclasses import replace
from datetime import date
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from forecast import InputError, Limits, intake
from forecast.channel.file import open_channel, read
from forecast.channel.history import Export
from forecast.channel.notebook import Goal, Lifetime, Notebook, PastForecast, Plan
from forecast.covariates import Covariates, Event
from forecast.errors import TooLargeError

VERSION_1 = Path(__file__).parents[1] / "fixtures" / "channel_v1.viewcast.zip"
DAYS = pd.date_range("2024-01-01", periods=120, name="Date")
VIEWS = pd.Series(1000.0 + 37 * (np.arange(120) % 7) + np.arange(120), DAYS, name="Views")
COVARIATES = Covariates.of("GB-ENG", [Event(date(2024, 2, 1), '=sale, "big"', 2.5), date(2024, 6, 1)])
NOTEBOOK = Notebook(
    "Ünï <b>",
    plan=Plan("dates", dates=(date(2024, 6, 3),)),
    goals=(Goal("Views", 1e6),),
    lifetimes=(Lifetime("Views", 5e5, date(2024, 4, 1)),),
    forecasts=(PastForecast("Views", date(2024, 4, 1), ((900.0, 1000.0, 1100.0),)),),
)


def csv(table):
    return table.to_csv().encode()


def by_country(views):
    """Two metrics for each of two countries, one of them named like a formula."""
    shares = {"=Atlantis": views // 4, "Mu": views - views // 4}
    table = pd.concat(shares, names=["Country"]).rename("Views").to_frame().swaplevel()
    return csv(table.assign(Likes=table["Views"] // 10))


def by_video(views):
    rows = [
        (day, id, title, f"{views.index[start]:%b %d, %Y}", views[day] // 5)
        for id, title, start in (("abcdefghij1", "First, again", 0), ("abcdefghij2", "=Second", 30))
        for day in views.index[start:]
    ]
    columns = ["Date", "Content", "Video title", "Video publish time", "Views"]
    return pd.DataFrame(rows, columns=columns).to_csv(index=False).encode()


def whole_channel():
    hours = (VIEWS / 30).rename("Watch time (hours)")
    files = [csv(VIEWS[:100]), by_country(VIEWS[80:]), by_video(VIEWS), csv(hours)]
    return replace(open_channel(files, start="2024-01-08"), covariates=COVARIATES, notebook=NOTEBOOK)


def assert_same(one, other):
    assert (one.label, one.subject, one.kinds) == (other.label, other.subject, other.kinds)
    assert one.views.attrs == other.views.attrs and list(one.breakdowns) == list(other.breakdowns)
    pd.testing.assert_series_equal(one.views, other.views, check_exact=True)
    for ours, theirs in zip(
        *([each.metrics, each.videos, *each.breakdowns.values()] for each in (one, other)), strict=True
    ):
        pd.testing.assert_frame_equal(ours, theirs, check_exact=True, check_freq=False, check_names=False)


def rezipped(data, change=lambda name, content: content, folder=""):
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(out := io.BytesIO(), "w", 8) as new:
        for name in old.namelist():
            if (content := change(name, old.read(name))) is not None:
                new.writestr(folder + name, content)
    return out.getvalue()


@pytest.fixture(scope="module")
def saved():
    return whole_channel().to_bytes()


def test_nothing_is_lost_in_a_round_trip(saved):
    before, after = whole_channel(), open_channel(saved)
    assert (after.covariates, after.notebook) == (COVARIATES, NOTEBOOK)
    assert_same(after.reading, before.reading)
    assert after.reading.notes == before.reading.notes
    assert after.to_bytes() == saved


@pytest.mark.parametrize(
    "choice", [{"start": None}, {"metric": "Likes"}, {"metric": "Likes", "group": "Mu"}, {"group": "=Second"}]
)
def test_what_a_correction_hid_is_still_in_the_file(saved, choice):
    before, after = (
        replace(each, history=each.history.corrected({"": choice}))
        for each in (whole_channel(), open_channel(saved))
    )
    assert_same(after.reading, before.reading)


def test_version_1_opens_whole():
    channel = open_channel(VERSION_1)
    assert (channel.covariates, channel.notebook) == (COVARIATES, NOTEBOOK)
    assert channel.reading.views.tolist() == VIEWS[7:].tolist()
    assert channel.reading.videos["title"].tolist() == ["First, again", "=Second"]
    assert set(channel.reading.breakdowns["Country"]) == {"=Atlantis", "Mu"}
    assert channel.reading.series("Watch time (hours)").iloc[-1] == pytest.approx(VIEWS.iloc[-1] / 30)


def test_the_zip_is_csv_and_json_that_is_safe_in_a_spreadsheet(saved):
    archive = zipfile.ZipFile(io.BytesIO(saved))
    assert json.loads(archive.read("viewcast.json"))["version"] == 1
    assert pd.read_csv(archive.open("history.csv"))["Views"].tolist() == VIEWS[7:].tolist()
    headings = [name for file in archive.namelist()[1:] for name in pd.read_csv(archive.open(file))]
    assert "'=Atlantis" in headings and not any(name.startswith("=") for name in headings)
    assert_same(read(rezipped(saved, folder="unpacked/")), read(saved))


def test_next_weeks_export_joins_the_saved_channel_in_either_order():
    last_week = replace(open_channel(csv(VIEWS[:100]), end="2024-04-05"), notebook=NOTEBOOK).to_bytes()
    recounted = VIEWS[90:] + 3
    for files in ([last_week, csv(recounted)], [csv(recounted), last_week]):
        channel = open_channel(files)
        assert channel.reading.views.tolist() == [*VIEWS[:90], *recounted] and channel.notebook == NOTEBOOK


def test_another_channel_is_never_merged(saved):
    with pytest.raises(intake.OtherChannelError, match="File 2"):
        read([saved, csv(VIEWS * 3)])


def test_an_export_can_be_taken_out_after_saving():
    channel = open_channel(open_channel([csv(VIEWS[:100]), csv(VIEWS[90:] + 3)]).to_bytes())
    assert channel.without(channel.history.exports[1].id).reading.views.tolist() == VIEWS[:100].tolist()


def test_a_file_given_twice_counts_once(saved):
    channel = open_channel([saved, saved, csv(VIEWS[:100])])
    assert [export.saved for export in channel.history.exports] == [None, 1, 2, 3]


def test_a_choice_goes_with_the_file_that_offered_it():
    channel = open_channel([csv(VIEWS), by_country(VIEWS)], group="Mu", start="2024-02-01")
    assert channel.without(channel.history.exports[1].id).history.selection == {"start": "2024-02-01"}


def test_the_next_export_is_read_as_the_last_was_corrected_to_be():
    first, second = (
        csv((VIEWS[days] / 1000).rename("Views").map("{:.3f}".format))
        for days in (slice(99), slice(80, None))
    )
    channel, refused = open_channel(first, decimal="comma").with_files([Export.of("next", second)], {})
    assert not refused and channel.reading.views.tolist() == VIEWS.tolist()


def test_an_unfinished_day_stays_out_when_the_file_is_opened_later():
    channel = open_channel(csv(VIEWS), today=DAYS[-1].date())
    assert read([channel.to_bytes(), csv(VIEWS)]).views.index[-1] == DAYS[-2]


def test_a_list_of_videos_joins_the_file_before_or_after_it():
    listing = b"Content,Video title,Video publish time,Views\nTotal,,,9\n" + b"".join(
        b'abcdefghij%d,Part %d,"Jan %d, 2024",3\n' % (n, n, 5 * n) for n in (1, 2, 3)
    )
    for files in ([listing, csv(VIEWS)], [csv(VIEWS), listing]):
        assert read(open_channel(files).to_bytes()).videos["title"].tolist() == ["Part 1", "Part 2", "Part 3"]


def test_weekly_exports_do_not_make_the_file_grow_for_ever():
    weeks = [by_country(VIEWS[end - 28 : end] + end) for end in range(28, 120, 7)]
    whole = open_channel(weeks)
    for limits, most in ((Limits(), 9), (Limits(cells=600), 4)):
        channel = open_channel(replace(whole, limits=limits).to_bytes(), limits=limits)
        assert len(channel.history.exports) <= most
        assert_same(channel.reading, whole.reading)


@pytest.mark.parametrize(
    "limit", [{"bytes": 900}, {"unzipped": 5000}, {"cells": 200}, {"span": 100}, {"series": 5}]
)
def test_it_is_limited_like_any_upload(saved, limit):
    with pytest.raises(TooLargeError):
        read(saved, limits=Limits(**limit))


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("viewcast.json", b'"version":1', b'"version":2', "Update Viewcast"),
        ("viewcast.json", b"GB-ENG", b"XX", "damaged"),
        ("viewcast.json", b'"target":1000000.0', b'"target":-1', "damaged"),
        ("viewcast.json", b'"corrections":{}', b'"corrections":{"limits":1}', "damaged"),
        ("viewcast.json", b"export-2/metrics", b"export-1/metrics", "damaged"),
        ("viewcast.json", b'"label":"Views"', b'"label":"None"', "damaged"),
        ("export-1/metrics.csv", b"2024-01-02", b"2024-01-01", "damaged"),
        ("export-1/metrics.csv", b",1000\n", b",-5\n", "damaged"),
        ("export-1/metrics.csv", b",1000\n", b",inf\n", "damaged"),
        ("export-1/metrics.csv", b",1000\n", b",many\n", "damaged"),
        ("export-1/metrics.csv", b"2024-01-01,1000\n", b"", "damaged"),
    ],
)
def test_a_damaged_file_is_refused_in_words(saved, file, old, new, message):
    changed = rezipped(saved, lambda name, content: content.replace(old, new) if name == file else content)
    with pytest.raises(InputError, match=message):
        read(changed)


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(st.floats(0.01, 0.99), st.binary(max_size=3))
def test_a_cut_or_garbled_file_is_refused_or_read_right(saved, place, noise):
    cut = int(place * len(saved))
    try:
        views = read(saved[:cut] + noise + (saved[cut + len(noise) :] if noise else b"")).views
    except InputError:
        return
    assert views.tolist() == VIEWS[7:].tolist()


def test_read_takes_paths_open_files_and_pipes(saved, tmp_path):
    (path := tmp_path / "notes.txt").write_text("hello")
    with pytest.raises(InputError, match=r"notes\.txt"):
        read([path, io.BytesIO(saved)])
    for data in (saved, csv(VIEWS[7:])):
        pipe = SimpleNamespace(read=io.BytesIO(data).read)
        assert read(pipe).views.tolist() == read(io.BytesIO(data)).views.tolist() == VIEWS[7:].tolist()

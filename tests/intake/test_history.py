"""The metrics, groups and videos of a file, and one history from several."""

import numpy as np
import pandas as pd
import pytest
from babel.dates import format_date

from forecast.intake import Limits, OtherChannelError, Reading, measure_of, merge
from tests.intake.files import assert_reads, channel, long, read, refusal, rows, text, totals, wide, zipped

VIEWS, OTHER = channel(120), channel(120, seed=1)
CATS, DOGS = VIEWS // 3, (VIEWS // 4).where(VIEWS.index >= "2024-01-09", 0)
SOURCES = {"Search": VIEWS // 3, "Browse": VIEWS - VIEWS // 3}
ENGLISH = ("Date", "Content", "Video title", "Video publish time", "Duration", "Views")


def by_content(headings=ENGLISH, language="en"):
    def about(name, title, day):
        return [name, title, format_date(pd.Timestamp(day), locale=language) if day else "", 61]

    cats, dogs = about("a1B", "March 3, 2021", "2023-11-20"), about("-c2", "My dogs", "2024-01-10")
    listed = [cats, dogs, about("e3F", "My dogs", "2022-05-14"), about("g4H", "A private one", None)]
    return {
        "Totals.csv": text([[headings[0], headings[-1]], *rows(VIEWS)]),
        "Chart data.csv": text([headings, *rows(CATS, before=cats), *rows(DOGS, before=dogs)]),
        "Table data.csv": text(
            [headings[1:], ["Total", "", "", "", 9999], *([*each, 99] for each in listed), ["Showing top 4"]]
        ),
    }


def same(found, expected):
    pd.testing.assert_series_equal(found, expected, check_names=False, check_freq=False)


def test_a_plain_file_has_one_metric_and_no_groups():
    reading = read(totals(VIEWS))
    assert (list(reading.metrics), reading.subject, reading.grouped_by) == (["Views"], "", "")
    assert reading.groups.empty
    assert reading.videos.empty


def test_every_daily_measure_is_a_metric():
    gained, lost = VIEWS % 9, OTHER % 7
    columns = {"Aufrufe": VIEWS, "Watch time (hours)": VIEWS / 16, "Subscribers gained": gained}
    data = wide(columns | {"Subscribers lost": lost, "CTR (%)": OTHER / 512, "Row": range(120)})
    reading = read(data)
    assert list(reading.kinds.values()) == ["count"] * 4 + ["rate", "net"]
    assert list(map(measure_of, reading.metrics)) == ["views", "hours", "", "", "", "subscribers"]
    same(reading.series("Subscribers (net)"), gained - lost)
    assert reading.series("CTR (%)").attrs == {"kind": "rate", "label": "CTR (%)"}
    for name in reading.metrics:
        same(merge([reading], metric=name).views, read(data, metric=name).views)


def test_the_subject_says_what_is_forecast():
    table = [
        [day, name, count, count % 9, count / 512]
        for name, part in SOURCES.items()
        for day, count in rows(part)
    ]
    data = text([["date", "channel", "views", "likes", "CTR"], *table])
    whole, one = read(data), read(data, group="Search")
    assert (whole.subject, whole.grouped_by, one.subject) == (
        "the sum of 2 groups by channel",
        "channel",
        "Search",
    )
    assert (list(whole.metrics), list(one.metrics)) == (["Views", "likes"], ["Views", "likes", "CTR"])
    same(one.series("likes"), SOURCES["Search"] % 9)
    same(one.whole, VIEWS)
    same(one.groups.sum(axis=1), VIEWS)


def test_rows_that_name_their_metric():
    reading = assert_reads(long({"Impressions": 9 * VIEWS, "Views": VIEWS, "Likes": OTHER}, "Metric"), VIEWS)
    assert (list(reading.metrics), reading.subject) == (["Impressions", "Views", "Likes"], "")


def test_a_totals_parts_are_its_groups():
    assert list(read(wide(SOURCES | {"Total": VIEWS})).groups) == list(SOURCES)
    assert_reads(wide(SOURCES | {"Total": VIEWS}), SOURCES["Search"], group="Search")
    assert list(read(long(SOURCES | {"Total": VIEWS}, "Source")).groups) == list(SOURCES)


@pytest.mark.parametrize(
    ("headings", "language"),
    [
        (ENGLISH, "en"),
        (
            ("Fecha", "Contenido", "Título del video", "Hora de publicación del video", "Duración", "Vistas"),
            "es",
        ),
        (("日付", "コンテンツ", "動画のタイトル", "動画公開時刻", "長さ", "視聴回数"), "ja"),
        (("Dagsetning", "Efni", "Heiti", "Birt", "Lengd", "Áhorf"), "de"),
    ],
)
@pytest.mark.parametrize("pack", [zipped, lambda files: list(files.values())])
def test_studios_export_by_content(headings, language, pack):
    data = pack(by_content(headings, language))
    reading = assert_reads(data, VIEWS)
    assert (reading.subject, reading.grouped_by, list(reading.metrics)) == ("", "Video", [reading.label])
    assert reading.videos["title"].to_dict() == {
        "a1B": "March 3, 2021", "-c2": "My dogs", "e3F": "My dogs", "g4H": "A private one",
    }  # fmt: skip
    assert reading.videos["published"].astype(str).tolist()[:3] == ["2023-11-20", "2024-01-10", "2022-05-14"]
    same(reading.groups["a1B"], CATS)
    same(reading.groups["-c2"].dropna(), DOGS["2024-01-09":])
    for name in ("-c2", "My dogs"):
        one = assert_reads(data, DOGS["2024-01-09":], group=name)
        assert (one.subject, one.group, reading.group) == ("My dogs", ("Video", "-c2"), None)


def test_other_lists_are_no_videos():
    notes = text(
        [["Owner", "Remark", "Date"], ["Ann", "Began it", "2024-01-02"], ["Bo", "Checked", "2024-02-09"]]
    )
    assert read(zipped({"Totals.csv": totals(VIEWS), "Notes.csv": notes})).videos.empty


def test_an_accent_typed_apart_makes_no_new_group():
    assert list(
        read(long({"Caf\u00e9": VIEWS[:50], "Cafe\u0301": VIEWS[50:], "b": 9 * OTHER}, "Place")).groups
    ) == ["Café", "b"]


def test_a_video_with_no_row_had_no_views():
    faded = (VIEWS % 3).where(VIEWS.index > VIEWS.index[1], 500)
    same(read(long({"a": VIEWS, "b": faded[faded > 0]})).groups["b"], faded)
    assert read(long({"a": VIEWS, "b": OTHER.drop(OTHER.index[9])})).groups["b"].isna().sum() == 1


def test_too_many_sparse_groups_keep_the_largest():
    ends = channel(9000, "1999-01-01")
    data = long({"long": ends} | {f"v{n}": ends[n : n + 2] * 0 + n + 1 for n in range(200)})
    reading = read(data, limits=Limits(cells=1_000_000))
    assert reading.groups.shape == (9000, 111)
    assert {"long", "v199"} < set(reading.groups)
    assert "111 largest" in " ".join(reading.notes)


@pytest.mark.parametrize("order", [1, -1])
def test_the_export_that_reaches_furthest_wins(order):
    older = (VIEWS[:100] * 0.98).round()
    older.iloc[-1] //= 2
    expected = pd.concat([older[:92], VIEWS[92:]])
    assert_reads([totals(older), totals(VIEWS[92:], "Aufrufe")][::order], expected, "2 exports were joined")


def test_one_common_day_that_was_unfinished():
    older = VIEWS[:93].copy()
    older.iloc[-1] //= 2
    assert_reads([totals(older), totals(VIEWS[92:])], VIEWS)


def test_a_filled_gap_loses_its_note():
    holed = totals(VIEWS.drop(VIEWS.index[50:60]))
    assert len(assert_reads([holed, totals(VIEWS[40:70])], VIEWS).notes) == 1
    assert_reads(
        [totals(VIEWS[:50]), totals(VIEWS[60:])], read(holed).views, "Missing: 10 days", "share no day"
    )


def test_metrics_groups_and_videos_join():
    files = [
        totals(VIEWS[:100]),
        zipped(by_content()),
        long(SOURCES, "Source"),
        totals(OTHER % 9 - 2, "Subscribers"),
    ]
    reading = assert_reads(files, VIEWS)
    assert (reading.subject, reading.kinds) == ("", {"Views": "count", "Subscribers": "net"})
    assert (list(reading.breakdowns), len(reading.videos)) == (["Video", "Source"], 4)
    assert_reads(files, OTHER % 9 - 2, metric="Subscribers")
    part = assert_reads(files, SOURCES["Search"][:"2024-02-01"], group="Search", end="2024-02-01")
    same(part.whole, VIEWS[:"2024-02-01"])
    assert refusal(files, "no group", group="Eels").choices[:2] == ("March 3, 2021", "My dogs")
    assert refusal(files, "no metric", metric="Eels").choices == ("Views", "Subscribers")


def test_a_part_extends_the_whole_only_if_it_adds_up_to_it():
    assert_reads([totals(VIEWS[:100]), long(SOURCES, "Source")], VIEWS)
    assert_reads([totals(VIEWS[:100]), long({"Cats": CATS, "Dogs": DOGS})], VIEWS[:100], "newer days are not")


def test_exports_of_different_videos_join():
    reading = assert_reads([long({"Cats": CATS}), long({"Dogs": DOGS})], CATS + DOGS)
    assert reading.subject == "the sum of 2 videos"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (totals(VIEWS), totals(OTHER[-28:])),
        (totals(VIEWS), totals(VIEWS * 1.3)),
        (totals(VIEWS[:61]), totals(OTHER[60:] * 40)),
        (totals(VIEWS % 4), totals(OTHER % 4)),
        (totals(VIEWS // 9), long(SOURCES, "Source")),
        (long(SOURCES, "Source"), long({"Search": OTHER, "Browse": OTHER + 1}, "Source")),
        (long({"Mine": VIEWS}, "channel"), long({"Yours": OTHER}, "channel")),
        (totals(VIEWS), totals(OTHER // 90, "Engaged views")),
    ],
    ids=range(8),
)
def test_another_channel_is_never_merged(first, second):
    for files in ([first, second], [second, first]):
        with pytest.raises(OtherChannelError, match="different channels"):
            read(files)


def test_engaged_views_join_views():
    assert list(assert_reads([totals(VIEWS // 2, "Engaged views"), totals(VIEWS)], VIEWS).metrics) == [
        "Engaged views", "Views",
    ]  # fmt: skip


def test_a_bad_file_is_named_and_a_table_without_days_noted(tmp_path):
    (tmp_path / "weeks.csv").write_bytes(totals(VIEWS[::7]))
    refusal([totals(VIEWS), tmp_path / "weeks.csv"], "In “weeks.csv”: .*one row per week")
    assert_reads([totals(VIEWS), b"Geography,Views\nUS,5\n"], VIEWS, "Nothing was read from file 2")


def test_a_correction_goes_to_the_files_that_it_fits():
    few = totals(VIEWS["2024-02-01":"2024-02-03"], spelling="%d/%m/%Y")
    assert_reads([few, totals(VIEWS, spelling="%m/%d/%Y")], VIEWS, date_order="dmy")


def test_a_reading_is_rebuilt_from_its_tables():
    first = read(zipped(by_content()))
    stored = {"metrics": first.metrics, "breakdowns": first.breakdowns, "videos": first.videos}
    again = merge(
        [Reading(pd.Series(first.views.to_numpy(), first.views.index), kinds={"Views": "count"}, **stored)]
    )
    same(again.views, VIEWS)
    pd.testing.assert_frame_equal(again.groups, first.groups)
    assert np.array_equal(again.choices["group"], first.choices["group"])

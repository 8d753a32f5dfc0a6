"""Workbooks of every kind, JSON, and what Python passes."""

import io
import json
import struct

import pandas as pd
import pytest

import forecast
from forecast.intake import Limits
from tests.intake.files import (
    assert_reads,
    channel,
    long,
    ods,
    read,
    refusal,
    rows,
    text,
    totals,
    xls,
    zipped,
)

VIEWS = channel()
TYPED = [["Date", "Views"], *([day.date(), int(count)] for day, count in VIEWS.items())]
RECORDS = [{"date": day, "views": count} for day, count in rows(VIEWS)]
BY_DAY = dict(rows(VIEWS))


def repeated(count, cell):
    return f'<table:table-row table:number-rows-repeated="{count}">{cell}</table:table-row>'


@pytest.mark.parametrize("write", [xls, ods])
def test_other_workbooks(write):
    assert_reads(write(TYPED), VIEWS)
    assert_reads(zipped({f"Days.{write.__name__}": write(TYPED)}), VIEWS)
    assert_reads(write([[day, count / 1000] for day, count in TYPED[1:]]), VIEWS / 1000)
    refusal(write(TYPED), "limit of 121 cells", limits=Limits(cells=121))
    refusal(write(TYPED)[:900], "damaged or cut off")


def test_an_xls_with_long_texts():
    table = [[*row, f"{n % 7} {'觀é'[n % 2] * 3000}"] for n, row in enumerate(TYPED)]
    assert_reads(xls(table), VIEWS)
    refusal(xls(table), "once unpacked", limits=Limits(unzipped=200_000))


def test_the_empty_rest_of_an_ods_sheet_costs_nothing():
    assert_reads(
        ods(TYPED, repeated(1_048_000, '<table:table-cell table:number-columns-repeated="1024"/>')), VIEWS
    )


@pytest.mark.parametrize(
    "data",
    [
        xls({0: ["x"], 65_535: ["x"] * 256}),
        ods([], repeated(9999, '<table:table-cell table:number-columns-repeated="999" office:value="1"/>')),
        ods(
            [],
            repeated(
                999,
                '<table:table-cell office:value-type="string"><text:s text:c="99999999"/></table:table-cell>',
            ),
        ),
    ],
    ids=["far cell", "repeated cells", "repeated spaces"],
)
def test_a_small_workbook_that_would_grow_huge_is_refused(data):
    refusal(data, "past the limit", limits=Limits(cells=1_000_000))


def test_a_refusal_names_its_cause():
    refusal(ods(TYPED, manifest="<manifest:encryption-data/>"), "password")
    code_page = struct.pack("<HH", 0x42, 2)
    refusal(xls(TYPED).replace(code_page, struct.pack("<HH", 0x2F, 2), 1), "password")
    refusal(zipped({"xl/workbook.bin": b"x"}), "xlsb")
    refusal(b"\x1f\x8b\x08" + bytes(99), "gzip")
    refusal(json.dumps(RECORDS).encode()[:-30], "JSON is damaged or cut off")
    refusal(b"[" * 100_000, "limit|damaged")
    refusal(text([[f"1445/{1 + n // 28}/{1 + n % 28}", 5] for n in range(60)]), "Dates such as “1445/")


@pytest.mark.parametrize(
    "document",
    [
        RECORDS,
        {"start": "2023-12-10", "total": 9, "data": {"items": RECORDS}},
        [{"day": {"utc": each["date"]}, "stats": {"views": each["views"], "likes": 3}} for each in RECORDS],
        {
            "columnHeaders": [{"name": "day"}, {"name": "likes"}, {"name": "views"}],
            "rows": rows(VIEWS, before=[9999]),
        },
        {"views": BY_DAY},
        pd.DataFrame(RECORDS).to_dict(),
        pd.DataFrame(RECORDS).to_dict("index"),
        {day: {"nb_visits": count, "bounce_rate": "4%"} for day, count in BY_DAY.items()},
        {"dates": list(BY_DAY), "views": list(BY_DAY.values())},
        [[int(day.timestamp()) * 1000, count] for day, count in VIEWS.items()],
        {
            "data": [
                {
                    "name": name,
                    "values": [{"value": count * times, "end_time": day} for day, count in BY_DAY.items()],
                }
                for name, times in (("page_impressions", 9), ("page_views", 1))
            ]
        },
        {
            "rows": [
                {"dimensionValues": [{"value": d}], "metricValues": [{"value": str(v)}]}
                for d, v in BY_DAY.items()
            ]
        },
        {
            "rows": [
                {"keys": [day], "clicks": count, "impressions": 9 * count} for day, count in BY_DAY.items()
            ]
        },
    ],
    ids=range(13),
)
def test_json(document):
    assert_reads(json.dumps(document, indent=1).encode(), VIEWS)


def test_json_lines_and_its_limits():
    data = "\n".join(map(json.dumps, RECORDS)).encode()
    assert_reads(data, VIEWS)
    refusal(data, "past the limit", limits=Limits(cells=100))
    assert_reads(b"[Report] of 2024\n" + totals(VIEWS), VIEWS)


def test_file_objects(tmp_path):
    (path := tmp_path / "a.csv").write_bytes(totals(VIEWS, "觀看次數"))
    with (
        path.open("rb") as binary,
        path.open(encoding="utf-8") as lines,
        path.open(encoding="ascii") as wrong,
    ):
        for file in (binary, binary, lines, io.BytesIO(xls(TYPED)), io.StringIO(totals(VIEWS).decode())):
            assert assert_reads(file, VIEWS).label == "Views"
        refusal(wrong, 'Open it with "rb"')
        refusal(binary, "past the limit", limits=Limits(bytes=99))
    refusal(binary, "closed")


@pytest.mark.parametrize(
    "table",
    [
        VIEWS,
        VIEWS.rename(None).rename_axis(None)[::-1],
        VIEWS.to_period("D"),
        VIEWS.tz_localize("Asia/Taipei"),
        VIEWS.to_frame().assign(likes=3),
        VIEWS.rename("y").rename_axis("ds").reset_index(),
        VIEWS.astype("Int64").reset_index().sample(frac=1, random_state=0),
        pd.DataFrame(rows(VIEWS, "%d.%m.%Y")),
        pd.read_csv(io.BytesIO(long({"a": VIEWS - 1, "b": 0 * VIEWS + 1}))).set_index(["Video", "Date"]),
    ],
    ids=range(9),
)
def test_frames_and_series(table):
    assert_reads(table, VIEWS)


def test_a_series_keeps_its_decimals_and_its_kind():
    level = VIEWS / 1000
    level.attrs["kind"] = "level"
    assert assert_reads(level, level).kind == "level"


@pytest.mark.parametrize("source", [None, 7, {"a": 1}, VIEWS.to_numpy(), [1, 2]], ids=range(5))
def test_anything_else_says_what_to_pass(source):
    refusal(source, "Pass a path, a file object")


def test_an_unknown_correction_says_what_to_pass():
    with pytest.raises(forecast.ViewcastError, match=r"no correction “column”.*metric"):
        read(totals(VIEWS), column="Views")
    refusal(totals(VIEWS), "whole number", year="last")
    refusal([], "empty")
    refusal(pd.DataFrame(), "empty")


def test_a_reading_shows_itself_and_keeps_text_as_text():
    reading = read(long({"<b>a": VIEWS}, "Country").replace(b"Views", b"<img src=x>"))
    assert "60 days, 2023-12-10 to 2024-02-07" in repr(reading)
    assert "Every row is about “<b>a”" in repr(reading)
    assert "&lt;b&gt;a" in (page := reading._repr_html_())
    assert "<img" not in page
    assert "<b>a" not in page

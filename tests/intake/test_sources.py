import re
import subprocess
import sys
import zipfile
from datetime import timedelta
from pathlib import Path

import numpy as np
import pytest

from forecast.intake import Limits
from tests.intake.files import (
    assert_reads,
    channel,
    long,
    read,
    refusal,
    rows,
    text,
    totals,
    unzipped,
    wide,
    workbook,
    zipped,
)

VIEWS = channel()
CSV = totals(VIEWS)
BOOK = workbook(Sheet=[["Date", "Views"], *rows(VIEWS)])
SHEET = "xl/worksheets/sheet1.xml"


def book_of(cells, **parts):
    """A workbook whose sheet holds this XML."""
    files = unzipped(BOOK)
    files[SHEET] = re.sub(
        b"<sheetData>.*</sheetData>", f"<sheetData>{cells}</sheetData>".encode(), files[SHEET]
    )
    return zipped(files | {f"xl/{name}.xml": part for name, part in parts.items()})


def test_a_path_is_read_whatever_its_name(tmp_path):
    path = tmp_path / "觀看 (2).xlsx"
    path.write_bytes(CSV)
    assert_reads(path, VIEWS)
    assert_reads(str(path), VIEWS)
    refusal(tmp_path / "gone.csv", "cannot be opened")
    refusal(tmp_path, "cannot be opened")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n", "empty"),
        (b"Date,Views\n", "no column of dates"),
        (b"Date,Views\n2024-01-01,5\n", "single day"),
        (b"Country,Views\nUS,5\nTW,7\n", "no column of dates"),
        (b"<html><body>Sign in</body></html>", "web page"),
        (b"%PDF-1.7\n", "not a table"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\r" + np.random.default_rng(0).bytes(999), "not a table"),
        (b"\xd0\xcf\x11\xe0" + bytes(99), "damaged"),
        (CSV[: CSV.rindex(b"-")], "cut off"),
        (CSV + b'"2024-02-08","12', "cut off"),
        (BOOK[:-300], "cut off"),
        (zipped({"Totals.csv": CSV})[:300], "cut off"),
        (zipped({"content.xml": b"<a/>"}), "no CSV, JSON or workbook, only “content.xml”"),
        (zipped({"Totals.csv": CSV}, zipfile.ZIP_BZIP2), "unusual compression"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_without_a_series_names_the_cause(data, cause):
    refusal(data, cause)


def test_a_file_that_may_stop_inside_its_last_number_is_noted():
    assert assert_reads(CSV.rstrip(), VIEWS).notes == []
    cut = VIEWS.copy()
    cut.iloc[-1] //= 100
    assert_reads(CSV.rstrip()[:-2], cut, "may have been cut off", last_days="keep")


@pytest.mark.parametrize(
    ("data", "limit", "amount"),
    [
        (CSV, "bytes", len(CSV)),
        (zipped({"a.csv": CSV, "b.csv": CSV}), "unzipped", 2 * len(CSV)),
        (zipped({"a.csv": CSV, "b.csv": CSV}), "cells", 2 * 61 * 2),
        (BOOK, "cells", 61 * 2),
        (CSV, "span", 60),
        (long(dict.fromkeys("abcde", VIEWS)), "series", 5),
        (wide(dict.fromkeys("abcde", VIEWS)), "series", 6),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_limits(data, limit, amount):
    refusal(data, f"limit of {amount - 1:,} ", limits=Limits(**{limit: amount - 1}))
    metric = "a" if data.startswith(b"Date,a") else None
    assert len(read(data, limits=Limits(**{limit: amount}), metric=metric).views) == 60


def test_a_mistyped_century_is_past_the_span():
    refusal(CSV + b"1904-01-01,5\r\n", "mistyped year")


def test_twenty_years_are_within_the_limits():
    views = channel(7305, "2004-01-01")
    assert_reads(totals(views), views)


@pytest.mark.parametrize(
    "data",
    [
        text([["x"] * 20_000, *[["x"]] * 20_000]),
        b"ab," * 1_100_000,
        book_of('<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'),
        book_of(f"<row>{'<c><v>1</v></c>' * 9000}</row>{'<row><c><v>1</v></c></row>' * 9000}"),
        book_of(
            '<row><c t="s"><v>0</v></c></row>' * 20_000,
            sharedStrings=f"<sst><si><t>{'x' * 30_000}</t></si></sst>",
        ),
        book_of("", sharedStrings='<sst uniqueCount="99999999999"/>'),
    ],
    ids=["ragged", "one row", "far cell", "unnumbered cells", "shared text", "promised texts"],
)
def test_a_small_file_that_would_grow_huge_is_refused(data):
    refusal(data, "past the limit")


def test_entities_in_a_workbook_are_refused():
    refusal(book_of("", sharedStrings='<!DOCTYPE sst [<!ENTITY a "b">]><sst/>'), "damaged")


def test_a_duration_that_the_workbook_library_cannot_hold_is_refused():
    files = unzipped(workbook(Sheet=[[timedelta(days=7)]]))
    files[SHEET] = files[SHEET].replace(b"<v>7</v>", b"<v>-1e99</v>")
    refusal(zipped(files), "damaged")


def test_many_ids_do_not_crowd_out_the_dates():
    ids = ["".join("1abc"[int(digit)] for digit in np.base_repr(n, 4)) + "x1" for n in range(5000)]
    views = VIEWS[:2]
    table = [row for name in ids for row in rows(views, "%b %d, %Y", before=[name])]
    assert_reads(text([["Date", "Id", "Views"], *table]), 5000 * views)


def test_reading_imports_nothing_heavy():
    code = "import sys, forecast.intake; print(*{'torch', 'streamlit', 'statsmodels'} & set(sys.modules))"
    root = Path(__file__).parents[2]
    assert subprocess.check_output([sys.executable, "-c", code], cwd=root, text=True).strip() == ""


def test_different_values_have_a_limit_of_their_own():
    table = np.arange(120_000).reshape(-1, 10).tolist()
    refusal(text(table), "100,000 different values", limits=Limits(cells=200_000))


@pytest.mark.parametrize("ending", [b"", b"Showing all\r\n"])
def test_a_large_file_reads_the_same_whether_or_not_its_rows_are_regular(ending):
    groups = {f'Part {n},\n"the\u00a0end" ': channel(1000, "2020-01-01", seed=n) for n in range(6)}
    data = long(groups).replace(b"\r\n", b"\r\n\r\n", 3) + ending
    reading = assert_reads(data, sum(groups.values()))
    assert len(data) > 200_000
    assert list(reading.groups) == [f'Part {n}, "the end"' for n in range(6)]
    refusal(data + b'2024-01-01,a,"5', "cut off")

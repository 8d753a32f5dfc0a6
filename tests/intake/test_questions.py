"""Where two readings differ widely, the file's other evidence decides. With none, the reader asks."""

import numpy as np
import pytest

from forecast.intake import ALL_GROUPS, choice_name
from tests.intake.files import assert_reads, channel, long, question, read, refusal, rows, text, totals, wide

VIEWS = channel()
A, B, C = (channel(seed=seed) for seed in (1, 2, 3))
NONE = 0 * VIEWS


def spelled(heading, cells, separator=",", **more):
    days = VIEWS.index.strftime("%Y-%m-%d")
    return text([["Date", heading, *more], *zip(days, cells, *more.values(), strict=True)], separator)


@pytest.mark.parametrize(
    ("columns", "label"),
    [
        ({"Impressions": VIEWS, "Likes": A // 99, "Video views": NONE}, "Impressions"),
        ({"Video views": NONE, "Impressions": VIEWS}, "Impressions"),
        ({"Impressions": VIEWS, "Likes": A // 99, "Video views": B // 9}, "Impressions"),
        ({"impressions": VIEWS, "url clicks": A // 99, "media views": B // 50}, "impressions"),
        ({"Impressionen": VIEWS, "Klicks": A // 30, "Reaktionen": B // 50}, "Impressionen"),
        ({"Impressions": 20 * A, "Likes": A // 99, "Views": VIEWS}, "Views"),
        ({"Impressions": 20 * A, "Likes": A // 99, "Engaged views": VIEWS}, "Engaged views"),
        ({"Clicks": VIEWS, "Impressions": 900 * A, "Position": A / 77}, "Clicks"),
        ({"Clip Views": A // 2, "Live Views": VIEWS, "Minutes Watched": 9 * B}, "Live Views"),
        ({"Tiempo de reproducción (horas)": 9 * A, "Reproducciones": VIEWS}, "Reproducciones"),
        ({"Total views": VIEWS.cumsum() + 1e7, "Views": VIEWS}, "Views"),
        ({"Daily Impressions": VIEWS, "28 Days Impressions": 28 * A}, "Daily Impressions"),
        ({"Impressions": 4 * A, "Plays": VIEWS, "Finishes": B // 3}, "Plays"),
        ({"Views": NONE, "Plays": VIEWS}, "Plays"),
        ({"Unique visitors": A // 2, "Visits": VIEWS, "Bytes": 999 * B}, "Visits"),
        ({"Áhorf": VIEWS, "Áskrifendur": A // 999, "Likes": B}, "Áhorf"),
        ({"Views (paid)": VIEWS // 3, "Views (organic)": VIEWS - VIEWS // 3, "Σ": VIEWS, "Foo": A}, "Σ"),
    ],
)
def test_a_column_is_weighed_by_what_it_holds(columns, label):
    assert assert_reads(wide(columns), VIEWS).label == label


@pytest.mark.parametrize("paid", [NONE, VIEWS // 3])
def test_a_total_beats_its_parts(paid):
    parts = {"Impressions (organic)": VIEWS - paid, "Impressions (sponsored)": paid}
    data = wide(parts | {"Impressions (total)": VIEWS, "Clicks (total)": A // 40})
    assert assert_reads(data, VIEWS).label == "Impressions (total)"


def test_a_dormant_channel_keeps_its_empty_column():
    assert_reads(wide({"Views": NONE, "Subscribers": NONE + 15, "Watch time (hours)": NONE}), NONE)


@pytest.mark.parametrize(
    "columns",
    [
        {"Birtingar": 12 * A, "Áhorf": VIEWS},
        {"Áhorf": VIEWS, "Unique visits": A // 5 + B // 9, "New visits": A // 5, "Returning visits": B // 9},
        {"Impressions": 12 * A, "Áhorf": VIEWS},
        {"Áhorf": VIEWS, "Likes": A // 99, "Video views": B // 30},
        {"Organic views": A, "Áhorf views": VIEWS},
    ],
)
def test_unknown_headings_are_asked_about(columns):
    name = next(name for name in columns if name.startswith("Áhorf"))
    assert name in question(wide(columns), "metric")[:2]
    assert assert_reads(wide(columns), VIEWS, metric=name).notes == []


def test_unknown_tables_are_asked_about():
    data = text([["Date", "Notendur"], *rows(A), [], ["Date", "Áhorf"], *rows(VIEWS)])
    assert question(data, "table") == ("Notendur", "Áhorf")
    assert_reads(data, VIEWS, table="Áhorf")


@pytest.mark.parametrize("length", ["Duration", "Lengd"])
def test_a_videos_length_is_no_daily_count(length):
    body = [[day, name, size, "0:00:31"] for name, size in (("a", 298), ("b", 61)) for day, _ in rows(VIEWS)]
    refusal(text([["Date", "Content", length, "Average view duration"], *body]), "no counts")


THOUSANDS = VIEWS % 9000 + 1001
POINTS, COMMAS = ([f"{value:,.0f}".replace(",", mark) for value in THOUSANDS] for mark in ".,")


@pytest.mark.parametrize(
    ("data", "scale"),
    [
        (spelled("Views", POINTS), 1),
        (spelled("Views", COMMAS, ";"), 1),
        (spelled("Áhorf", COMMAS), 1),
        (spelled("Áhorf", POINTS, ";"), 1),
        (spelled("y", POINTS), 1000),
        (spelled("Revenue", POINTS, CTR=["4.5"] * 60).replace(b",", b", "), 1000),
        (spelled("Revenue", POINTS, CTR=["4.5"] * 60), 1000),
        (spelled("Revenue", POINTS, ";", CTR=["4,5"] * 60), 1),
        (spelled("Revenue", COMMAS, ";", CTR=["4,5"] * 60), 1000),
    ],
    ids=range(9),
)
def test_evidence_for_the_decimal_mark(data, scale):
    assert_reads(data, THOUSANDS / scale)


@pytest.mark.parametrize(
    ("heading", "separator"), [("Revenue", ","), ("Watch time (hours)", ";"), ("Áhorf", ",")]
)
def test_three_decimals_are_asked_about(heading, separator):
    data = spelled(heading, POINTS, separator)
    assert question(data, "decimal") == ("point", "comma")
    assert assert_reads(data, THOUSANDS / 1000, decimal="point").choices["decimal"] == ("point", "comma")
    assert_reads(data, THOUSANDS, decimal="comma")


def test_a_column_of_views_shows_the_mark_of_the_others():
    assert_reads(spelled("Minutes", POINTS, Views=POINTS), THOUSANDS, metric="Minutes")


def test_round_thousands_stay_thousands():
    assert_reads(spelled("Views", ["1,000"] * 60), NONE + 1000)
    assert_reads(spelled("Views", ["162.000"] * 60), NONE + 162)


@pytest.mark.parametrize(
    ("cell", "other", "value"),
    [
        ("2,3 B", "987", 2300),
        ("2,3 B", "1,1 Mn", 2300),
        ("2,3 B", "950 M", 2.3e9),
        ("2.3B", "2.3B", 2.3e9),
        ("2.3億", "9000萬", 2.3e8),
        ("2,3 tys.", "987", 2300),
        ("2,3 млн", "987", 2.3e6),
        ("2,3 mil", "987", 2300),
        ("R$ 2,30", "R$ 0,50", 2.3),
    ],
)
def test_suffixes(cell, other, value):
    assert read(spelled("y", [cell, other] * 30, ";")).views.iloc[0] == value


def test_a_lone_b_is_asked_about():
    data = spelled("Views", ["2,3 B"] * 60, ";")
    assert question(data, "suffix") == ("thousand", "billion")
    assert_reads(data, NONE + 2300, suffix="thousand")
    assert_reads(data, NONE + 2.3e9, suffix="billion")


GROWTH = (100 * 1.07 ** np.arange(60) * (VIEWS / 3000) ** 0.03).round()


def test_fast_growth_or_its_total_is_asked_about():
    for data in (totals(GROWTH), totals(GROWTH.cumsum() + 1400)):
        assert question(data, "counts") == ("daily", "running")
    assert_reads(totals(GROWTH), GROWTH, counts="daily")
    assert_reads(totals(GROWTH.cumsum()), GROWTH[1:], counts="running")


def test_evidence_for_growth_or_a_total():
    both = wide({"Áhorf": GROWTH, "Samtals": GROWTH.cumsum() + 1400})
    assert_reads(both, GROWTH, metric="Áhorf")
    assert_reads(both, GROWTH[1:], metric="Samtals")
    assert_reads(totals(GROWTH) + f"Total,{GROWTH.sum():.0f}\r\n".encode(), GROWTH)
    assert_reads(totals(GROWTH.cumsum() + 1400, "Cumulative views"), GROWTH[1:])


LONG = channel(300, "2023-01-01")
SHARE = np.random.default_rng(5).beta(2, 1, 300)


@pytest.mark.parametrize(
    "groups",
    [
        {"with_bots": LONG, "without_bots": LONG // 3},
        {"p": LONG, "q": (LONG * SHARE).round()},
    ],
)
def test_a_group_that_may_contain_another_is_asked_about(groups):
    data, (whole, part) = long(groups, "Category"), groups
    assert question(data, "group") == (whole, part, ALL_GROUPS)
    assert assert_reads(data, LONG, group=whole).subject == whole
    assert_reads(data, sum(groups.values()), group=ALL_GROUPS)


@pytest.mark.parametrize(
    "groups",
    [
        {"Subscribed": LONG // 9, "Not subscribed": LONG - LONG // 9},
        {"Mobile": (LONG * (0.6 + SHARE / 9)).round(), "Desktop": LONG - (LONG * (0.6 + SHARE / 9)).round()},
        {"All users": LONG, "Mobile": LONG // 2},
        {
            "DE": LONG // 5,
            "FR": LONG // 7,
            "Europe": LONG // 5 + LONG // 7,
            "US": LONG - LONG // 5 - LONG // 7,
        },
    ],
)
def test_groups_that_need_no_question(groups):
    reading = assert_reads(long(groups, "Segment"), LONG)
    assert (reading.groups.sum(axis=1) <= LONG).all()


def test_a_title_with_all_in_it_is_no_total():
    assert_reads(long({"All about cats": VIEWS, "Life without dogs": VIEWS // 3}), VIEWS + VIEWS // 3)


@pytest.mark.parametrize(
    ("heading", "encoding"),
    [
        ("观看次数", "gbk"),
        ("觀看次數", "cp950"),
        ("การดู", "cp874"),
        ("Просмотры", "cp1251"),
        ("視聴回数", "cp932"),
    ],
)
def test_the_encoding_can_be_corrected(heading, encoding):
    data = text([["Date", "Likes", heading], *rows(VIEWS, before=[7])], encoding=encoding)
    assert assert_reads(data, VIEWS, encoding=encoding).label == "Views"
    assert "cp1252" in read(data).choices["encoding"]
    assert question(data, "encoding", encoding="nonsense")


def test_unknown_headings_in_a_code_page_ask_for_it_first():
    data = text(
        [["Data", "Parodymai", "Peržiūros"], *([*row, row[1] // 9] for row in rows(VIEWS))], ";", "cp1257"
    )
    assert "cp1257" in question(data, "encoding")
    assert question(data, "metric", encoding="cp1257") == ("Parodymai", "Peržiūros")


def test_garbled_dates_ask_for_the_encoding():
    views = channel(60, "2023-07-20")
    names = {7: "juillet", 8: "août", 9: "septembre"}
    data = text([[f"{d.day} {names[d.month]} {d.year}", int(v)] for d, v in views.items()], ";", "cp1252")
    assert "cp1252" in question(data, "encoding", encoding="cp1250")
    assert_reads(data, views, encoding="cp1252")


@pytest.mark.parametrize("heading", ["觀看次數", "Προβολές", "é", "ا\u200f", "Ω😀", "BMW", "MZ", "ID3"])
def test_valid_utf8_is_always_utf8(heading):
    data = text([[heading, "Date", "Views"], *([heading, *row] for row in rows(VIEWS))])
    for options in ({}, {"encoding": "cp1251"}):
        reading = assert_reads(data, VIEWS, **options)
        assert reading.subject == heading.strip("\u200f")
        assert "encoding" not in reading.choices


def test_choices_have_words():
    assert (choice_name("date_order", "dmy"), choice_name("metric", "dmy")) == ("day first", "dmy")
    assert question(totals(VIEWS), "gaps", gaps="none") == ("missing", "zero")

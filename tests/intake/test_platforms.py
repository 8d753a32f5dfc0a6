"""The shapes that the platforms export, with made-up numbers."""

import csv

import pytest

from tests.intake.files import (
    assert_reads,
    channel,
    long,
    read,
    refusal,
    rows,
    text,
    totals,
    wide,
    workbook,
    zipped,
)

VIEWS, OTHER = channel(), channel(seed=1, level=300)
LIFETIME = channel(900, "2021-01-01")


def table_data(views, heading=("Date", "Views"), total="Total", footer="Showing top 500 results"):
    best = views.nlargest(500)
    cut = [[footer]] if len(views) > 500 and footer else []
    body = rows(best, after=["12.3456", "0:03:21"])
    return text(
        [[*heading, "Watch time (hours)", "Duration"], [total, int(views.sum()), 9.5, "0:03"], *body, *cut]
    )


def videos(published, heading):
    body = [
        [f"x{n}Yz", f"Part {n}, again", f"{day:%b %d, %Y}", 60 + n, 9 * n] for n, day in enumerate(published)
    ]
    return text([heading, ["Total", "", "", "", 99_999], *body])


@pytest.mark.parametrize(
    ("names", "heading", "total"),
    [
        (("Totals", "Table data", "Chart data"), ("Date", "Views"), "Total"),
        (("Gesamtwerte", "Tabellendaten", "Diagrammdaten"), ("Datum", "Auf\u00adrufe"), "Gesamt"),
        (("總計", "表格資料", "圖表資料"), ("日期", "觀看次數"), "總計"),
        (("Alls", "Tafla", "Graf"), ("Dagsetning", "Áhorf"), "Samtals"),
    ],
)
def test_studios_zip_gives_the_file_with_every_day(names, heading, total):
    chart = [
        [heading[0], "x", heading[1]],
        *rows(LIFETIME // 2, before=["US"]),
        *rows(LIFETIME // 9, before=["NA"]),
    ]
    files = [text([heading, *rows(LIFETIME)]), table_data(LIFETIME, heading, total), text(chart)]
    data = zipped({f"{name}.csv": file for name, file in zip(names[::-1], files[::-1], strict=True)})
    assert assert_reads(data, LIFETIME).chosen["table"] == f"{names[0]}.csv"


def test_every_day_of_engaged_views_beats_some_days_of_views():
    data = zipped({"Table data.csv": table_data(LIFETIME), "Totals.csv": totals(LIFETIME, "Engaged views")})
    assert assert_reads(data, LIFETIME).label == "Engaged views"


def test_views_beat_the_charted_metric():
    data = zipped({"Totals.csv": totals(OTHER, "Subscribers"), "Table data.csv": table_data(VIEWS)})
    assert_reads(data, VIEWS)
    assert_reads(data, OTHER, metric="Subscribers")


def test_the_table_can_be_corrected():
    data = zipped({"Totals.csv": totals(VIEWS), "Chart data.csv": long({"US": OTHER, "TW": OTHER + 1})})
    assert assert_reads(data, VIEWS, "also has").choices["table"] == ("Totals.csv", "Chart data.csv")
    assert_reads(data, 2 * OTHER + 1, table="Chart data.csv")
    assert_reads(data, OTHER, group="US")


@pytest.mark.parametrize("footer", ["Showing top 500 results", "顯示前 500 項結果", None])
def test_a_table_cut_to_its_best_days_is_refused(footer):
    refusal(table_data(LIFETIME, footer=footer), "500 best days.*Totals")


def test_a_whole_table_is_read_without_its_total_row():
    assert assert_reads(table_data(VIEWS), VIEWS).notes == []


def test_a_total_above_the_sum_of_the_rows_is_noted():
    assert_reads(totals(VIEWS) + b"Total,9999999\r\n", VIEWS, "total row says 9,999,999")


@pytest.mark.parametrize(
    "published", [VIEWS.index, VIEWS.index[::-1], VIEWS.index[::3], VIEWS.index.repeat(2)]
)
@pytest.mark.parametrize(
    "heading",
    [
        ("Content", "Video title", "Video publish time", "Duration", "Views"),
        ("Efni", "Heiti", "Birt", "Lengd", "Áhorf"),
    ],
)
def test_a_list_of_videos_is_refused(published, heading):
    refusal(videos(published, heading), "one row per video.*Advanced mode")


def test_chart_data_is_read_by_its_date_and_named_by_its_titles():
    chart = [
        ["Date", "Content", "Video title", "Video publish time", "Duration", "Views"],
        *rows(VIEWS, before=["a1B", "Cats", "Sep 29, 2023", 394]),
        *rows(OTHER, before=["c2D", "Dogs", "Sep 30, 2023", 61]),
    ]
    assert assert_reads(text(chart), VIEWS + OTHER, "sum of 2 groups").choices["group"] == ("Cats", "Dogs")
    assert_reads(text(chart), OTHER, group="Dogs")
    assert refusal(text(chart), "no group “Eels”", group="Eels").choices == ("Cats", "Dogs")


def test_one_video_is_noted():
    assert_reads(long({"Cats": VIEWS}), VIEWS, "Every row is about “Cats”")


@pytest.mark.parametrize(
    "groups",
    [
        {"US": VIEWS, "Total": VIEWS + 9},
        {"US": OTHER, "TW": VIEWS + 9 - OTHER, "Worldwide": VIEWS + 9},
    ],
)
def test_a_group_that_stands_for_the_rest_is_not_added_to_them(groups):
    assert_reads(long(groups), VIEWS + 9, "The rows of")


@pytest.mark.parametrize(
    ("frequency", "spelling", "cause"),
    [
        ("7D", "%F", "one row per week"),
        ("MS", "%Y-%m", "one row per month"),
        ("MS", "%b-%y", "one row per month"),
        ("ME", "%d/%m/%Y", "one row per month"),
        ("QS", "%F", "one row per quarter"),
        ("YS", "%Y", "no column of dates"),
        ("7D", "%b %d - %d", "no column of dates"),
    ],
)
def test_longer_periods_are_refused(frequency, spelling, cause):
    periods = channel(2500, "2017-01-02").asfreq(frequency)[:10]
    refusal(totals(periods, spelling=spelling), f"{cause}.*Advanced mode")


def test_ga4_numbers_its_days_in_stacked_tables():
    def block(heading, views):
        comments = [["# Start date: 20231210"], ["# End date: 20240207"]]
        return [*comments, ["Nth day", heading], *([f"{n:04}", int(v)] for n, v in enumerate(views)), []]

    pages = [["Page title", "Views"], ["Home", 9], ["Top 10", 5], []]
    table = [["# ----"], ["# Reports snapshot"], [], *block("Users", OTHER), *pages, *block("Views", VIEWS)]
    assert_reads(text(table), VIEWS, "also has “Users”")
    assert_reads(text(table), OTHER, table="Users")


def test_ga4_exploration_with_a_grand_total():
    head = [["# 20231210-20240207"], [], ["Date", "Views"], ["", int(VIEWS.sum()), "Grand total"]]
    assert_reads(text([*head, *rows(VIEWS.sort_values(ascending=False), "%Y%m%d")]), VIEWS)


def test_universal_analytics_after_a_table_of_pages():
    pages = [["Page", "Pageviews", "Avg. Time"], *([f"/{n}/a", f"{n},000", "00:00:45"] for n in range(1, 90))]
    days = [[f"{day.month}/{day.day}/{day:%y}", f"{count:,.0f}"] for day, count in VIEWS.items()]
    table = [["# 20231210-20240207"], [], *pages, [], ["Day Index", "Pageviews"], *days, ["", "3,410"]]
    assert_reads(text(table), VIEWS)


def test_search_console_as_zip_and_workbook():
    dates = [["Date", "Clicks", "Impressions", "CTR", "Position"], *rows(VIEWS[::-1], after=[9, "1.4%", 4.3])]
    queries = [["Top queries", "Clicks"], ["cats", 5]]
    archive = zipped({"Queries.csv": text(queries), "Dates.csv": text(dates), "__MACOSX/._Dates.csv": b"\0"})
    for data in (archive, workbook(Queries=queries, Dates=dates)):
        assert assert_reads(data, VIEWS).label == "Clicks"


def test_meta_names_its_metric_in_a_title():
    def block(title, views):
        return [[title], ["Date", "Primary"], *rows(views, "%Y-%m-%dT00:00:00"), []]

    body = text([*block("Reach", OTHER), *block("Views", VIEWS)], quoting=csv.QUOTE_ALL)
    data = f"sep=,\n{body.decode()}".encode("utf-16")
    assert assert_reads(data, VIEWS).label == "Views"
    assert assert_reads(data, OTHER, table="Reach").label == "Reach"


def test_tiktok_as_a_zip_of_a_csv_or_a_workbook():
    table = [["Date", "Video Views", "Profile Views"], *rows(VIEWS, "%B %d", after=[3])]
    assert_reads(zipped({"Overview.csv": text(table, encoding="utf-8-sig")}), VIEWS, "no year")
    assert_reads(zipped({"Overview.xlsx": workbook(Overview=table)}), VIEWS, "no year")


def test_spotify_gives_streams():
    data = wide({"listeners": OTHER, "streams": VIEWS, "followers": OTHER.cumsum()})
    assert assert_reads(data, VIEWS).label == "streams"


@pytest.mark.parametrize("spelling", ["%Y-%m-%d", "%Y%m%d"])
def test_wikimedia_with_the_dates_as_columns(spelling):
    table = [
        ["Project", "Title", *VIEWS.index.strftime(spelling), "Sum"],
        ["en", "Cat", *VIEWS.astype(int), 9],
        ["en", "Dog", *OTHER.astype(int), 9],
    ]
    assert refusal(text(table), "which column").choices == ("Cat", "Dog")
    assert_reads(text(table), OTHER, metric="Dog")
    assert_reads(text(table[:2]), VIEWS)


def test_forecasting_tools_files():
    assert_reads(VIEWS.div(7).rename("y").rename_axis("ds").reset_index().to_csv().encode(), VIEWS / 7)
    ids = [[n, *row] for n, views in enumerate([VIEWS, OTHER]) for row in rows(views)]
    assert_reads(text([["unique_id", "ds", "y"], *ids]), OTHER, group="1")


@pytest.mark.parametrize(
    "head",
    [
        [],
        [["My channel"], [], ["Exported", "2024-03-01"], [], ["Date", "Likes", "Views"]],
        [["", "Audience", "Reach"], ["Date", "Likes", "Views"]],
        [["Date", "Likes", "Views"], ["", "count", "count"]],
    ],
)
def test_what_stands_above_the_rows(head):
    assert_reads(text([*head, *rows(VIEWS, before=[7]), ["Exported on 1 March 2024"]]), VIEWS)


def test_tables_side_by_side():
    later = rows(OTHER.shift(90, "D"))
    table = [[*left, "", *right] for left, right in zip(later, rows(VIEWS), strict=True)]
    assert_reads(text([["Day", "Likes", "", "Date", "Views"], *table]), VIEWS)


def test_pieces_under_dated_titles_are_one_table():
    pieces = [
        [[f"{name} 2024"], ["Date", "Views"], *rows(views), []]
        for name, views in (("Dec", VIEWS[:22]), ("Jan", VIEWS[22:]))
    ]
    assert_reads(text([*pieces[0], *pieces[1]]), VIEWS)


def test_a_remark_on_each_day_is_noted_but_read():
    table = [[*row, f"day {n} was fine"] for n, row in enumerate(rows(VIEWS))]
    assert "Each row has its own “Diary”" in read(text([["Date", "Views", "Diary"], *table])).notes[0]


def test_lines_that_a_spreadsheet_left_in_one_column():
    lines = [[line] for line in totals(VIEWS).decode().splitlines()]
    assert_reads(workbook(Sheet=lines), VIEWS)
    assert_reads(text(lines, quoting=csv.QUOTE_ALL), VIEWS)


def test_dates_in_a_line_of_details_are_no_row_of_days():
    details = ["From", "2023-12-10", "to", "2024-02-07", "exported", "2024-02-08"]
    assert_reads(text([details, [], ["Date", "Views"], *rows(VIEWS)]), VIEWS)


def test_a_blank_line_after_every_row():
    table = [[day, day, day, count] for day, count in rows(VIEWS)]
    assert_reads(text([["Day", "Start", "End", "Views"], *table], lineterminator="\r\r\n"), VIEWS)


def test_other_numbers_under_a_stated_range_are_no_days():
    stated, small = ["# 20231210-20240207"], VIEWS % 50 + 2
    assert_reads(text([stated, ["Views", "Date"], *(row[::-1] for row in rows(small))]), small)
    pages = [[n, "/page", 900 - n] for n in range(1, 50)]
    refusal(text([stated, ["No.", "Page", "Views"], *pages]), "no column of dates")


def test_a_comparison_keeps_each_period_with_its_own_dates():
    earlier = OTHER.shift(-60, "D")
    table = [now + then for now, then in zip(rows(VIEWS), rows(earlier), strict=True)]
    data = text([["Date", "Views", "Date", "Views"], *table])
    assert assert_reads(data, VIEWS).choices["metric"] == ("Views",)
    assert_reads(data, earlier, table="Views (2)")


def test_groups_named_without_letters():
    assert_reads(long({"18-24": VIEWS, "65+": OTHER}, "Age"), VIEWS + OTHER, "2 groups")


def test_a_few_videos_are_refused_too():
    table = [
        ["Title", "Date", "Views"],
        *([name, *row] for name, row in zip("abcd", rows(VIEWS), strict=False)),
    ]
    refusal(text(table), "one row per video")


@pytest.mark.parametrize("named_by_date", [False, True])
def test_r_writes_no_heading_over_its_row_names(named_by_date):
    table = [["date", "likes", "views"], *([n + 81, *row] for n, row in enumerate(rows(VIEWS, before=[7])))]
    assert_reads(text([row[named_by_date:] for row in table], " ", quoting=csv.QUOTE_NONNUMERIC), VIEWS)


@pytest.mark.parametrize("count", [10, 60, 90])
def test_a_list_of_videos_pasted_beside_the_days(count):
    listed = [
        [f"My part {n}", f"{day:%d %b %Y}", 9000 + n % 7] for n, day in enumerate(LIFETIME.index[::9][:count])
    ]
    days = rows(VIEWS) + [["", ""]] * 30
    table = [days[n] + (listed[n] if n < count else []) for n in range(max(count, 60))]
    reading = assert_reads(text([["Date", "Plays", "Video title", "Published", "Views"], *table]), VIEWS)
    assert list(reading.metrics) == ["Plays"]

import json
from datetime import datetime

import pandas as pd
import pytest
from babel.dates import format_date

from forecast.intake.cells.months import LANGUAGES, standard_names
from forecast.resources import DATE_WORDS
from tests.intake.files import assert_reads, channel, read, refusal, rows, text, totals, wide, workbook

VIEWS = channel()


@pytest.mark.parametrize(
    "spelling",
    [
        "%Y-%m-%dT00:00+08:00",
        "%Y-%m-%dT23:30:00-08:00",
        "%Y-%m-%dT00:00:00.000Z",
        "%Y-%m-%d 00:00:00 UTC",
        "%a %b %d %Y 00:00:00 GMT+0800 (Taipei Standard Time)",
        "%a, %d %b %Y 07:00:00 GMT",
        "%m/%d/%Y 12:00:00 AM",
        "%d/%m/%Y 12:00:00 a. m.",
        "%Y/%m/%d 上午 12:00:00",
        "%Y%m%d",
        "%Y%m%d00",
        "%Y%m%dT000000Z",
        "%d.%m.%y",
        "%y-%m-%d",
        "%d-%b-%y",
        "%d%b%Y",
        "%d - %m - %Y",
        "%B %dth, %Y",
        "%Y年%m月%d日",
        "%Y. %m. %d.",
    ],
)
def test_the_day_is_read_as_written(spelling):
    assert_reads(totals(VIEWS, spelling=spelling), VIEWS)


@pytest.mark.parametrize("language", LANGUAGES)
def test_dates_in_every_language(language):
    year = channel(365, "2023-01-01")
    for style in ("short", "medium", "long", "full"):
        table = [[format_date(day, style, language), int(count)] for day, count in year.items()]
        assert_reads(text([["Date", "Views"], *table], encoding="utf-8-sig"), year)


def test_one_day_in_a_month_that_english_lacks():
    views = channel(29, "2023-04-03").iloc[5:]
    table = [[format_date(day, "long", "de"), int(count)] for day, count in views.items()]
    assert_reads(text(table), views)


def test_buddhist_years():
    table = [[f"{day.day}/{day.month}/{day.year + 543}", int(count)] for day, count in VIEWS.items()]
    assert_reads(text(table), VIEWS)


def test_the_order_that_gives_consecutive_days_is_used_for_the_whole_column():
    views = channel(12, "2024-02-01").drop("2024-02-06")
    assert_reads(totals(views, spelling="%d/%m/%Y"), views.asfreq("D"), "day first")
    assert_reads(totals(views, spelling="%m/%d/%Y"), views.asfreq("D"), "month first")


def test_days_that_could_be_months_offer_both_orders():
    views = channel(3, "2024-02-01")
    data = totals(views, spelling="%d/%m/%Y")
    error = refusal(data, "Choose the date order")
    assert (error.option, error.choices) == ("date_order", ("dmy", "mdy"))
    assert_reads(data, views, date_order="dmy")
    refusal(data, "one row per month", date_order="mdy")


def test_two_orders_in_one_column_are_refused():
    data = text([*rows(VIEWS[:30], "%d/%m/%Y"), *rows(VIEWS[30:], "%m/%d/%Y")])
    refusal(data, "mix two orders")


def test_dates_that_a_spreadsheet_swapped_are_swapped_back():
    year = channel(365, "2023-01-01")
    table = [
        [datetime(day.year, day.day, day.month) if day.day <= 12 else f"{day:%d/%m/%Y}", count]
        for day, count in year.items()
    ]
    assert_reads(workbook(Sheet=[["Date", "Views"], *table]), year, "swapped back")


@pytest.mark.parametrize("spelling", ["%B %d", "%d-%b", "%m/%d", "%m月%d日"])
@pytest.mark.parametrize("direction", [1, -1])
def test_a_missing_year_is_guessed_across_new_year(spelling, direction):
    assert_reads(totals(VIEWS[::direction], spelling=spelling), VIEWS, "no year", "2024-02-07")


def test_the_guessed_year_fits_29_february():
    views = channel(20, "2024-02-20")
    assert_reads(totals(views, spelling="%B %d"), views, today=pd.Timestamp("2026-01-01").date())


def test_more_than_a_year_without_years():
    views = channel(500, "2023-01-01")
    data = text([["Date", "Account", "Views"], *rows(views, "%B %d", before=["me"])])
    assert_reads(data, views)


@pytest.mark.parametrize(
    ("number", "note"),
    [
        (lambda day: [(day - pd.Timestamp("1899-12-30")).days], "day numbers"),
        (lambda day: [int(day.timestamp())], "Unix time"),
        (lambda day: [int(day.timestamp()) * 1000], "Unix time"),
        (lambda day: [day.year, day.month, day.day], "year, month and day"),
        (lambda day: [day.day, day.month, day.year], "year, month and day"),
    ],
)
def test_days_given_as_numbers(number, note):
    assert_reads(text([[*number(day), int(count)] for day, count in VIEWS.items()]), VIEWS, note)


@pytest.mark.parametrize("spelling", ["%Y-%m-%d", "%Y%m%d"])
def test_eight_digit_counts_are_no_dates(spelling):
    views = channel(level=20_000_000)
    views.iloc[20:30] = range(20_230_101, 20_230_111)
    reading = assert_reads(totals(views, spelling=spelling), views)
    assert reading.choices["date_column"] == ("Date",)


def test_a_row_of_eight_digit_counts_is_no_row_of_dates():
    columns = {name: channel(level=20_000_000, seed=seed) for seed, name in enumerate("abcde")}
    for place, views in enumerate(columns.values()):
        views.iloc[9] = 20_230_101 + place
    assert_reads(wide(columns), columns["a"], metric="a")


@pytest.mark.parametrize(
    "title",
    [["Dec 10, 2023 - Feb 7, 2024"], ["2023-12-10", "2024-02-07"], ["10 Dec - 7 Feb", 5], ["Dec 2023", 81]],
)
def test_a_range_in_the_title_is_no_day(title):
    assert_reads(text([title, ["Date", "Views"], *rows(VIEWS)]), VIEWS)


def test_a_monthly_subtotal_is_not_the_first_of_its_month():
    table = [["Date", "Views"], *rows(VIEWS[:53]), ["Jan 2024", 99_999], *rows(VIEWS[53:])]
    assert_reads(text(table), VIEWS, "Jan 2024")


def test_a_few_unreadable_dates_are_noted_and_many_refused():
    table = rows(VIEWS)
    table[5][0] = "2023-13-45"
    assert_reads(text(table), VIEWS.drop(VIEWS.index[5]).asfreq("D"), "“2023-13-45” in row 6")
    for row in table[5:20]:
        row[0] = "########"
    refusal(text(table), "Many dates cannot be read")


def test_hours_are_summed_and_an_unfinished_day_left_out():
    hours = pd.Series(channel(24 * 10 + 5).to_numpy(), pd.date_range("2024-01-01", periods=245, freq="h"))
    days = hours[:240].resample("D").sum()
    assert_reads(totals(hours, spelling="%Y-%m-%d %H:%M"), days, "summed per day", "last day lacks")
    snapshots = totals(hours.cumsum()[::-1], spelling="%Y-%m-%d %H:%M")
    assert_reads(snapshots, days[1:], "last was kept", "running total")


def test_the_date_column_can_be_corrected():
    table = [
        [*row, f"{day + pd.Timedelta(days=1):%F}"] for row, day in zip(rows(VIEWS), VIEWS.index, strict=True)
    ]
    data = text([["From", "Views", "To"], *table])
    assert assert_reads(data, VIEWS).choices["date_column"] == ("From", "To")
    assert_reads(data, VIEWS.shift(1, "D"), date_column="To")


def test_the_year_can_be_corrected():
    data = totals(VIEWS, spelling="%B %d")
    reading = assert_reads(data, channel(start="2020-12-10"), year=2021)
    assert (reading.notes, reading.chosen["year"], read(data).chosen["year"]) == ([], "2021", "2024")
    assert refusal(totals(channel(20, "2024-02-20"), spelling="%B %d"), "2023", year=2023).option == "year"


def test_a_column_of_years_completes_the_dates():
    views = channel(start="2020-12-10")
    table = [[day.year, f"{day:%b %d}", int(count)] for day, count in views.items()]
    assert_reads(text([["Year", "Date", "Views"], *table]), views)


def test_years_that_could_be_days_offer_the_orders():
    yearly = channel(2900, "2012-01-01").asfreq("YS")
    assert "mdy" in refusal(totals(yearly, spelling="%m/%d/%y"), "Choose the date order").choices


@pytest.mark.parametrize(
    "spell",
    [
        lambda day: f"{day.year - 1911}/{day:%m/%d}",
        lambda day: f"{day.year - 1911}.{day.month}.{day.day}",
        lambda day: f"民國{day.year - 1911}年{day.month}月{day.day}日",
        lambda day: f"{day.year - 1911}{day:%m%d}",
        lambda day: f"R{day.year - 2018:02}/{day:%m/%d}",
        lambda day: f"R{day.year - 2018}.{day.month}.{day.day}",
        lambda day: f"令和{day.year - 2018}年{day.month}月{day.day}日",
        lambda day: f"{day.day}/{day.month}/{(day.year + 543) % 100}",
    ],
)
def test_years_of_other_eras(spell):
    assert_reads(
        text([["Date", "Views"], *([spell(day), int(count)] for day, count in VIEWS.items())]), VIEWS
    )


def test_a_change_of_era():
    days = ["平成31年4月29日", "平成31年4月30日", "令和元年5月1日", "令和元年5月2日"]
    views = channel(4, "2019-04-29")
    assert_reads(text(zip(days, views, strict=True)), views)


def test_the_persian_calendar():
    days = ["1403/12/29", "1403/12/30", "1404/01/01", "1404/01/02"]
    views = channel(4, "2025-03-19")
    assert_reads(text(zip(days, views, strict=True)), views, today=datetime(2026, 1, 1).date())


@pytest.mark.parametrize(
    "parts",
    [
        lambda day: [day.year, f"Qtr {day.quarter}", f"{day:%B}", day.day],
        lambda day: [day.day, format_date(day, "LLLL", "de"), day.year],
        lambda day: [f"{day:%b %Y}", day.day],
        lambda day: [f"{day:%b}", day.day],
        lambda day: [day.year, f"{day.month}月", day.day],
        lambda day: (
            [day.year, f"{day:%b}", day.day] if day.day == 1 or day == VIEWS.index[0] else ["", "", day.day]
        ),
    ],
)
def test_a_month_in_a_column_of_its_own(parts):
    table = [[*parts(day), int(count)] for day, count in VIEWS.items()]
    assert_reads(text([[*"abcd"[: len(table[0]) - 1], "Views"], *table]), VIEWS, "put together")


@pytest.mark.parametrize("direction", [1, -1])
@pytest.mark.parametrize(
    "slips",
    [
        {9: "2024-12-19"},
        {0: "2013-12-10"},
        {59: "2025-02-07"},
        {30: "2024-10-09"},
        {22 + n: f"2023-01-0{n + 1}" for n in range(4)},
    ],
)
def test_a_mistyped_date_is_mended_by_its_neighbours(slips, direction):
    table = [[slips.get(place, day), count] for place, (day, count) in enumerate(rows(VIEWS))]
    assert_reads(text(table[::direction]), VIEWS, "mistyped date")


def test_a_gap_of_a_year_is_no_slip():
    views = pd.concat([channel(60, "2022-01-01"), channel(60, "2023-03-02")])
    assert_reads(totals(views), views.asfreq("D"))


def test_the_stored_names_of_months_and_days_are_the_standards():
    assert json.loads(DATE_WORDS.read_bytes()) == standard_names()

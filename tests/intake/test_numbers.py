import numpy as np
import pytest

from tests.intake.files import assert_reads, channel, read, refusal, rows, text, totals, wide, workbook

VIEWS = channel()


def of_cells(*cells):
    return text([["Date", "y"], *([f"2024-01-{13 + n}", cell] for n, cell in enumerate(cells))], ";")


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234", "987", "1,234,567"], [1234, 987, 1234567]),
        (["1.234", "987", "12.000"], [1234, 987, 12000]),
        (["1\u202f234", "1\u00a0235", "1’236"], [1234, 1235, 1236]),
        (["12,34,567", "1,000"], [1234567, 1000]),
        (["1.234,5", "0,25"], [1234.5, 0.25]),
        (["0.125", "1.234"], [0.125, 1.234]),
        (["12.000", "7.000"], [12_000, 7000]),
        (["1.234000000000000000e+03", "5E-1"], [1234, 0.5]),
        (["１２", "٣٤", "'56", '="78"', "9 views"], [12, 34, 56, 78, 9]),
        (["1.2K", "3M", "1.5万"], [1200, 3e6, 15000]),
        (["(5)", "7-", "-$2", "$-3", "１．５"], [-5, -7, -2, -3, 1.5]),
        (["5", "n/a", "-", "", "7"], [5, np.nan, np.nan, np.nan, 7]),
    ],
)
def test_spellings_of_numbers(cells, values):
    np.testing.assert_array_equal(read(of_cells(*cells)).views, values)


@pytest.mark.parametrize(
    ("cells", "note"),
    [
        (["1.234", "987"], "“1.234” were read as 1234"),
        (["1.2K", "987"], "rounded"),
        (["5", "#DIV/0!", "7"], "“#DIV/0!” in row 3"),
        (["5%", "7%"], "has no totals"),
    ],
)
def test_doubtful_numbers_are_noted(cells, note):
    assert note in " ".join(read(of_cells(*cells)).notes)


def test_fractions_of_a_view_are_noted():
    assert_reads(wide({"Views": VIEWS / 100}), VIEWS / 100, "not whole numbers")


def test_a_workbooks_decimals_are_never_thousands():
    table = [[day, count / 1000] for day, count in VIEWS.items()]
    assert_reads(workbook(Sheet=table), VIEWS / 1000)


def test_numbers_that_cannot_be_counts_are_refused():
    refusal(of_cells("1.5", "2.5", "3,5"), "mix decimal points and commas")
    refusal(of_cells("5", "1e99", "7"), "“1e99” in row 3 is too large")


def test_unquoted_thousands_are_joined_where_that_is_certain():
    views = channel(level=1500)
    lines = [f"{day:%F},{count:,.0f}" for day, count in views.items()]
    assert_reads("\n".join(["Date,Views", *lines, ""]).encode(), views, "joined again")
    refusal(",3\n".join(["Date,Views,Likes\n" + lines[0], *lines[1:], ""]).encode(), "more cells")


@pytest.mark.parametrize(
    ("other", "views"),
    [
        ("Engaged views", "Views"),
        ("Profile Views", "Video Views"),
        ("Likes", "Views per day"),
        ("Average view duration", "Engaged views"),
        ("activeUsers", "screenPageViews"),
        ("Profilaufrufe", "Video\u00adaufrufe"),
        ("Impressions", "Clicks"),
        ("訂閱人數", "觀看次數"),
        ("Заинтересованные просмотры", "Просмотры"),
    ],
)
def test_headings_break_ties(other, views):
    assert_reads(wide({other: channel(seed=1), views: VIEWS}), VIEWS)


def test_contents_decide_under_unknown_headings():
    others = {"a": range(60), "b": channel(seed=1) / 7, "c": channel(seed=2).cumsum(), "d": "0:03:21"}
    assert_reads(wide({**others, "e": VIEWS}), VIEWS, "The column “e” was read")


def test_another_metric_is_noted_and_labelled():
    assert assert_reads(totals(VIEWS, "Subscribers"), VIEWS, "net change").label == "Subscribers"
    assert assert_reads(totals(VIEWS, "Users"), VIEWS, "“Users”, not views").label == "Users"
    assert read(totals(VIEWS, "views")).label == read(totals(VIEWS, "y")).label == "Views"


def test_durations_are_no_counts():
    table = [[day, f"0:{count % 60:02}:07"] for day, count in rows(VIEWS)]
    refusal(text([["Date", "Average view duration"], *table]), "no counts, only “Average view duration”")


@pytest.mark.parametrize("heading", ["Total", "Összesen"])
def test_a_column_that_sums_the_others_is_the_channel(heading):
    videos = {"Cats views": VIEWS, "Dogs views": channel(seed=1)}
    total = sum(videos.values())
    assert_reads(wide({**videos, heading: total}), total, "the sum of")


def test_the_metric_can_be_corrected():
    data = wide({"Views": VIEWS, "Likes": channel(seed=1)})
    reading = assert_reads(data, channel(seed=1), metric="Likes")
    assert (reading.label, reading.choices["metric"]) == ("Likes", ("Views", "Likes"))
    error = refusal(data, "no metric “Shares”", metric="Shares")
    assert (error.option, error.choices) == ("metric", ("Views", "Likes"))

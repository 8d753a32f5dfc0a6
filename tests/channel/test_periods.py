from datetime import date

import numpy as np
import pytest

import forecast
from forecast.channel import periods, record
from forecast.channel.notebook import MOST_FORECASTS, Notebook
from forecast.series import Kind


@pytest.fixture
def ahead(daily):
    def ahead(values, start, days=90, kind=None):
        return forecast.predict(daily(values, start), days, kind=kind)

    return ahead


def names(outlook):
    return [period.name for period in periods.calendar(outlook)]


def test_the_calendar_has_what_the_history_allows(ahead):
    assert names(ahead([10] * 400, "2023-01-10", 365)) == [
        "February 2024", "March 2024", "January–March 2024", "2024", "Next 30 days",
    ]  # fmt: skip
    assert names(ahead([10] * 28, "2024-04-19")) == ["May 2024", "June 2024", "Next 28 days"]
    assert names(ahead([10] * 31, "2024-12-01"))[:3] == [
        "January 2025",
        "February 2025",
        "January–March 2025",
    ]


def test_a_month_that_began_before_the_file_is_named_by_its_days(ahead):
    outlook = ahead([10] * 20, "2024-03-05")
    month = periods.project(outlook, periods.calendar(outlook)[0])
    assert (month.period.name, month.words()) == ("5–31 March 2024", "200 so far, ending near 270")


def test_the_year_is_dropped_only_if_it_is_this_one():
    month = periods.calendar_period(date(2027, 1, 4), "M")
    assert (month.title(date(2027, 6, 1)), month.title(date(2028, 1, 1))) == ("January", "January 2027")


def test_missing_days_are_estimated_and_owned_up_to(ahead):
    outlook = ahead([10] * 65 + [np.nan] * 3 + [10] * 7, "2024-01-01")
    month = periods.project(outlook, periods.calendar(outlook)[0])
    assert (month.so_far, month.estimate.median) == (120, 310)
    assert "estimate for 3 days" in month.caveat
    assert periods.project(outlook, periods.next_days(outlook.history)).change is None


def test_a_period_is_compared_with_the_one_before(ahead):
    outlook = ahead([10] * 500, "2023-01-01", 365)
    changes = [periods.project(outlook, period).change for period in periods.calendar(outlook)[1:4]]
    assert changes == [("+0%", "on June 2023"), ("+0%", "on last quarter"), ("+0%", "on 2023")]


def test_a_finished_period_is_exact_and_has_no_chance(ahead):
    outlook = ahead(1000 + np.arange(70), "2024-01-01")
    february = periods.project(outlook, periods.last_month(outlook))
    assert february.words() == f"{(1000 + np.arange(31, 60)).sum():,} in all"
    assert periods.chance_words(outlook, february, 1e6) == "It did not reach 1,000,000."
    with pytest.raises(forecast.SettingsError, match="Choose days from 1 Jan 2024"):
        periods.project(outlook, periods.between(date(2023, 12, 31), date(2024, 1, 9)))


def test_a_level_ends_a_period_at_a_level(ahead):
    outlook = ahead(200 + 2 * np.arange(40), "2024-01-01", kind=Kind.LEVEL)
    month = periods.project(outlook, periods.calendar(outlook)[0])
    assert month.words() == "278 now, ending near 318"
    assert "over 99%" in periods.chance_words(outlook, month, 318)
    assert "under 1%" in periods.chance_words(outlook, month, 319)


def test_the_table_has_the_apis_totals(sample):
    outlook = forecast.predict(sample, 365)
    table = periods.periods_table(outlook)
    for row in table.itertuples():
        assert (row.low, row.median, row.high) == outlook.total(start=row.start, end=row.end)
    assert table.loc["2021", "so_far"] == sample["2021":].sum()


def test_each_forecast_on_file_is_judged_up_to_the_next(ahead):
    views, notebook = [100] * 50 + [90] * 7 + [150] * 7, Notebook()
    for days in (50, 50, 57, 64):
        outlook = ahead(views[:days], "2024-01-01")
        notebook = record.filed(notebook, outlook, "Views", "")
    assert Notebook.from_json(notebook.to_json()) == notebook
    latest, first = record.outcomes(notebook, outlook, "Views", "")
    assert (latest.days, latest.came, latest.result) == (7, 1050, "above the range")
    assert (first.span, first.said_text, first.came) == ("20 Feb to 26 Feb 2024", "700", 630)
    assert record.changes(first.past, outlook, date(2024, 3, 5))[0] == (
        "February ended at 2,980, for a forecast of 2,900."
    )
    assert not record.outcomes(notebook, outlook, "Views", "US")
    assert record.filed(notebook, ahead(views[:40], "2024-01-01"), "Views", "") == notebook


def test_a_forecast_is_judged_only_as_far_as_the_days_are_known(ahead):
    notebook = record.filed(Notebook(), ahead([100] * 50, "2024-01-01"), "Views", "")
    later = ahead([100] * 53 + [np.nan] * 10 + [100] * 5, "2024-01-01")
    assert [(each.days, each.came) for each in record.outcomes(notebook, later, "Views", "")] == [(3, 300)]


def test_looking_at_many_parts_does_not_push_out_the_channels_record(ahead):
    outlook = ahead([100] * 20, "2024-01-01")
    notebook = record.filed(Notebook(), outlook, "Views", "")
    for group in range(MOST_FORECASTS + 1):
        notebook = record.filed(notebook, outlook, "Views", str(group))
    assert len(notebook.forecasts) == MOST_FORECASTS
    assert "" in [past.group for past in notebook.forecasts]

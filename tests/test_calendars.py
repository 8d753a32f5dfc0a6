import pandas as pd
import pytest

from forecast.calendars import LUNAR_EVE, holiday_names, place_code, place_name, weekends
from forecast.errors import SettingsError


@pytest.mark.parametrize("country", ["TW", "CN", "HK", "KR", "VN"])
def test_lunar_new_years_eve_is_one_day_each_year(country):
    names = holiday_names(country, pd.date_range("2022-01-01", "2026-12-31"))
    eves = names.index[names == LUNAR_EVE].strftime("%Y-%m-%d").tolist()
    assert eves == ["2022-01-31", "2023-01-21", "2024-02-09", "2025-01-28", "2026-02-16"]


def test_names_are_english_and_sundays_are_no_holidays():
    assert holiday_names("de", pd.DatetimeIndex(["2024-10-03"])).iloc[0] == "German Unity Day"
    assert (holiday_names("SE", pd.date_range("2024-02-01", "2024-02-28")) == "").all()


def test_regions_have_their_own_holidays():
    assert holiday_names("GB-ENG", pd.DatetimeIndex(["2024-04-01"])).iloc[0] == "Easter Monday"
    assert holiday_names("GB", pd.DatetimeIndex(["2024-04-01"])).iloc[0] == ""
    assert holiday_names("Ontario, Canada", pd.DatetimeIndex(["2024-10-14"])).iloc[0] == "Thanksgiving Day"


@pytest.mark.parametrize(
    ("given", "code", "name"),
    [
        ("hk", "HK", "Hong Kong"),
        ("South Korea", "KR", "South Korea"),
        ("USA", "US", "United States"),
        ("Timor-Leste", "TL", "Timor-Leste"),
        ("gb-eng", "GB-ENG", "England, United Kingdom"),
    ],
)
def test_a_place_is_given_by_code_or_name(given, code, name):
    assert (place_code(given), place_name(code)) == (code, name)


@pytest.mark.parametrize("given", ["Atlantis", "GB-XXX", 7])
def test_an_unknown_place_is_refused(given):
    with pytest.raises(SettingsError, match="no holidays"):
        place_code(given)


def test_weekends_follow_the_country_and_its_make_up_days():
    days = pd.date_range("2024-02-15", "2024-02-18")  # Thursday to Sunday
    assert weekends(None, days).tolist() == [False, False, True, True]
    assert weekends("SA", days).tolist() == [False, True, True, False]
    assert weekends("TW", days).tolist() == [False, False, False, True]

import pandas as pd
import pytest

from forecast.occasions import LUNAR_EVE, holiday_names


@pytest.mark.parametrize("country", ["TW", "CN", "HK", "KR", "VN"])
def test_lunar_new_years_eve_is_one_day_each_year(country):
    names = holiday_names(country, pd.date_range("2022-01-01", "2026-12-31"))
    eves = names.index[names == LUNAR_EVE].strftime("%Y-%m-%d").tolist()
    assert eves == ["2022-01-31", "2023-01-21", "2024-02-09", "2025-01-28", "2026-02-16"]


def test_names_are_english_and_sundays_are_no_holidays():
    assert holiday_names("de", pd.DatetimeIndex(["2024-10-03"])).iloc[0] == "German Unity Day"
    assert (holiday_names("SE", pd.date_range("2024-02-01", "2024-02-28")) == "").all()

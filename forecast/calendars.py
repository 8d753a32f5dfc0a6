"""A country's or region's holidays and weekends. A place is a code such as US, or GB-ENG for a region."""

import re
from contextlib import suppress
from datetime import date, timedelta
from functools import cache, lru_cache
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from forecast.errors import SettingsError
from forecast.phrases import quoted

if TYPE_CHECKING:
    from holidays import HolidayBase

LUNAR_EVE = "Lunar New Year's Eve"
DAY_OFF = "Day off"
_LUNAR = re.compile(r"(Chinese|Lunar|Korean) New Year")
_MOVED = re.compile(r"observed|substituted|Alternative holiday|bridge", re.IGNORECASE)


@cache
def countries() -> dict[str, str]:
    """Names by two-letter code, in the order of the names."""
    from babel import Locale
    from holidays.registry import COUNTRIES

    known = Locale("en").territories
    names = {
        codes[1]: known.get(codes[1], name.replace("_", " ").title()).removesuffix(" SAR China")
        for name, codes in COUNTRIES.items()
    }
    return dict(sorted(names.items(), key=lambda item: item[1]))


@cache
def regions(country: str) -> dict[str, str]:
    """The names of a country's regions, by codes such as GB-ENG."""
    aliases = _calendar(country, 2000).get_subdivision_aliases()
    return {f"{country}-{code}": (names or [code])[0] for code, names in aliases.items()}


def place_name(place: str) -> str:
    country = place.partition("-")[0]
    return countries()[country] if place == country else f"{regions(country)[place]}, {countries()[country]}"


def place_code(given: object) -> str:
    """The code of a place that is given by code or by name: "us", "Taiwan", "GB-ENG" or "England, GB"."""
    text = str(given).strip()
    with suppress(KeyError):
        return _country_code(_plain(text))
    for country, _, region in (text.partition("-"), text.rpartition(",")[::-1]):
        with suppress(KeyError, StopIteration):
            code = _country_code(_plain(country))
            return next(
                place
                for place, name in regions(code).items()
                if _plain(region) in (_plain(place.partition("-")[2]), _plain(name))
            )
    raise SettingsError(
        f"There are no holidays for the country {quoted(text)}. "
        "Give a code such as US or TW, a name such as Germany, or a region such as GB-ENG."
    )


def holiday_names(place: str | None, days: pd.DatetimeIndex) -> pd.Series:
    """Each day's holiday, or "". A holiday has one name in all years, so that its effect can be learned."""
    if not place or days.empty:
        return pd.Series("", days, dtype=object)
    code = place_code(place)
    names: dict[date, str] = {}
    for year in range(days.min().year, days.max().year + 1):
        names |= _holidays(code, year)
    return pd.Series([names.get(day, "") for day in days.date], days, dtype=object)


def weekends(place: str | None, days: pd.DatetimeIndex) -> np.ndarray:
    """Whether each day is on the place's weekend, and is not a working day that makes up for a holiday."""
    if not place:
        return np.asarray(days.day_of_week >= 5)
    code = place_code(place)
    return np.array([day in _weekend_days(code, day.year) for day in days.date], bool)


def years_without_holidays(place: str, first: int, last: int) -> list[int]:
    return [year for year in range(first, last + 1) if not _holidays(place, year)]


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


@cache
def _country_code(name: str) -> str:
    from holidays.registry import COUNTRIES

    spellings = {_plain(spelling): codes[1] for codes in COUNTRIES.values() for spelling in codes}
    return spellings.get(name) or {_plain(known): code for code, known in countries().items()}[name]


def _calendar(place: str, year: int) -> "HolidayBase":
    import holidays

    country, _, region = place.partition("-")
    return holidays.country_holidays(country, region or None, year, language="en_US", expand=False)


@lru_cache(maxsize=512)
def _weekend_days(place: str, year: int) -> frozenset[date]:
    listed = _calendar(place, year)
    days = pd.date_range(date(year, 1, 1), date(year, 12, 31)).date
    return frozenset(filter(listed.is_weekend, days)) - listed.weekend_workdays


@lru_cache(maxsize=512)
def _holidays(place: str, year: int) -> dict[date, str]:
    listed = _calendar(place, year)
    names = {}
    for day, joined in listed.items():
        own = [name for name in joined.split("; ") if not _MOVED.search(name) and name != "Sunday"]
        if joined != "Sunday":
            names[day] = re.sub(r" \(estimated\)", "", own[0]) if own else DAY_OFF
    lunar = sorted(day for day, name in listed.items() if _LUNAR.search(name))
    if lunar:
        # Countries name these days in their own ways, and some list the eve in some years only.
        chinese = _calendar("SG", year)
        first = min((day for day, name in chinese.items() if _LUNAR.search(name)), default=lunar[0])
        first = next((day for day in lunar if _LUNAR.fullmatch(listed[day]) and day <= first), first)
        names |= dict.fromkeys(lunar, "Lunar New Year holiday")
        names |= {first - timedelta(1): LUNAR_EVE, first: "Lunar New Year"}
    return names

"""Special days: a country's holidays, and the user's own events."""

import re
from collections.abc import Iterable
from datetime import date, timedelta
from functools import cache, lru_cache
from typing import Any

import pandas as pd

from forecast.errors import SettingsError

LUNAR_EVE = "Lunar New Year's Eve"
DAY_OFF = "Day off"
EVENT = "Your event"
_LUNAR = re.compile(r"(Chinese|Lunar|Korean) New Year")
_MOVED = re.compile(r"observed|substituted|Alternative holiday|bridge", re.IGNORECASE)


@cache
def countries() -> dict[str, str]:
    """Names by two-letter code, in the order of the names."""
    from holidays.registry import COUNTRIES

    return {codes[1]: name.replace("_", " ").title() for name, codes in sorted(COUNTRIES.items())}


def holiday_names(country: str | None, days: pd.DatetimeIndex) -> pd.Series:
    """Each day's holiday, or "". A holiday has one name in all years, so that its effect can be learned."""
    if not country or days.empty:
        return pd.Series("", days, dtype=object)
    if (code := str(country).upper()) not in countries():
        raise SettingsError(
            f"There are no holidays for the country “{country}”. Give a code such as US or TW."
        )
    names: dict[date, str] = {}
    for year in range(days.min().year, days.max().year + 1):
        names |= _holidays(code, year)
    return pd.Series([names.get(day, "") for day in days.date], days, dtype=object)


def occasion_names(country: str | None, events: Iterable[Any], days: pd.DatetimeIndex) -> pd.Series:
    """Each day's holiday, or else EVENT, or else ""."""
    names = holiday_names(country, days)
    return names.mask((names == "") & days.isin(event_days(events)), EVENT)


def event_days(events: Iterable[Any] | None) -> pd.DatetimeIndex:
    """The distinct days of `events`, which are dates or texts such as 2024-01-31, in order."""
    days = set()
    for event in () if events is None else [events] if isinstance(events, str | date) else events:
        try:
            days.add(date.fromisoformat(str(event).strip()[:10]))
        except ValueError as error:
            raise SettingsError(f"The event “{str(event)[:40]}” is not a date such as 2024-01-31.") from error
    return pd.DatetimeIndex(sorted(days))


@lru_cache(maxsize=512)
def _holidays(country: str, year: int) -> dict[date, str]:
    import holidays

    listed = holidays.country_holidays(country, years=year, language="en_US", expand=False)
    names = {}
    for day, joined in listed.items():
        own = [name for name in joined.split("; ") if not _MOVED.search(name) and name != "Sunday"]
        if joined != "Sunday":
            names[day] = re.sub(r" \(estimated\)", "", own[0]) if own else DAY_OFF
    lunar = sorted(day for day, name in listed.items() if _LUNAR.search(name))
    if lunar:
        # Countries name these days in their own ways, and some list the eve in some years only.
        chinese = holidays.country_holidays("SG", years=year, language="en_US")
        first = min((day for day, name in chinese.items() if _LUNAR.search(name)), default=lunar[0])
        first = next((day for day in lunar if _LUNAR.fullmatch(listed[day]) and day <= first), first)
        names |= dict.fromkeys(lunar, "Lunar New Year holiday")
        names |= {first - timedelta(1): LUNAR_EVE, first: "Lunar New Year"}
    return names

"""A day as users give it, and as models count it: from 1970-01-01."""

import re
from datetime import date

_WRITTEN = re.compile(
    r"(\d{4})(?:([-/.])(\d\d?)\2(\d\d?)|(\d\d)(\d\d))(?:[T ]\d\d?:\d\d[\d:.]*(?: ?(?:Z|[+-]\d\d:?\d\d))?)?"
)
_EPOCH = date(1970, 1, 1).toordinal()


def parse_day(value: object) -> date:
    """The day of any kind of date, or of a text with the year first. Anything else is a ValueError."""
    if not (found := _WRITTEN.fullmatch(str(value).strip())):
        raise ValueError(f"not a date: {str(value)[:40]}")
    return date(int(found[1]), int(found[3] or found[5]), int(found[4] or found[6]))


def day_number(day: date) -> int:
    return day.toordinal() - _EPOCH


def day_of(number: int) -> date:
    return date.fromordinal(int(number) + _EPOCH)

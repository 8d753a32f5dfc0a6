"""Dates as people write them, each read under every order of day, month and year."""

import re
from typing import NamedTuple

import numpy as np

from forecast.intake.cells.months import LANGUAGES, language, words_of
from forecast.intake.cells.patterns import Pattern
from forecast.intake.options import ORDERS

NO_YEAR = 4  # A leap year, so that 29 February passes until the real year is known.
_BUDDHIST_ERA = 543
_MONTH_STARTS = np.arange("0000", "3000", dtype="datetime64[M]").astype("datetime64[D]").astype(np.int32)
_TIME = re.compile(
    r"9?9:99(:99([.,]9+)?)? ?([ap]\.? ?m\b\.?)? ?([a-z]{1,4}\b)? ?([+-]99?:?(99)?)?( \(.*\))?", re.I
)
_DIGITS = re.compile("9+")
_COMPACT = re.compile(r"9{8}(99|T?9{6}Z?|\.9)?[ T]*")
# A number, an amount, a range of days, or anything with a symbol in it.
_NO_DATE = re.compile(
    r"^ *-?(9+([.,]9+)?|9{1,3}([., ]999)+([.,]9+)?) *$|[^\W\d].*9 - |9 - .*[^\W\d]|9–|[%$€£_#|=+?!\"]"
)
_Field = tuple[int, int]


class Spellings(NamedTuple):
    """Per code. `parts` is (orders, 3, codes): the year, month and day, or zeros where they are no date.

    A month alone, such as 2024-03, stands as its first day and is marked in `whole_month`.
    """

    parts: np.ndarray
    valid: np.ndarray
    whole_month: np.ndarray


def spellings(patterns: list[Pattern], code_count: int) -> Spellings:
    parts = np.zeros((len(ORDERS), 3, code_count), np.int16)
    whole_month = np.zeros(code_count, bool)
    shaped = [(pattern, fields) for pattern in patterns if (fields := _fields(_untimed(pattern.text)))]
    for (pattern, fields), month in zip(shaped, _months([pattern for pattern, _ in shaped]), strict=True):
        if month is None:
            continue
        values = [pattern.number(*field) for field in fields]
        widths = [end - start for start, end in fields]
        month_first = bool(re.search("9 ?[月월]", pattern.text))
        roles = [_roles(widths, bool(month), month_first, order) for order in ORDERS]
        read = {role: _parts(dict(zip(role, values, strict=True)), month) for role in set(roles) if role}
        for index, role in enumerate(roles):
            if role:
                parts[index][:, pattern.codes] = read[role]
        whole_month[pattern.codes] = any("d" not in role for role in read)
    return Spellings(parts, parts[:, 1].max(0) > 0, whole_month)


def day_numbers(year: np.ndarray, month: np.ndarray, day: np.ndarray) -> np.ndarray:
    """Days since 1970-01-01."""
    return _MONTH_STARTS.take(year.astype(np.int32) * 12 + month - 1, mode="clip") + day - 1


def exists(year: np.ndarray, month: np.ndarray, day: np.ndarray) -> np.ndarray:
    leap = (year % 4 == 0) & ((year % 100 != 0) | (year % 400 == 0))
    length = np.where(month == 2, 28 + leap, 30 + (month + month // 8) % 2)
    return (month >= 1) & (month <= 12) & (day >= 1) & (day <= length)


def steps(days: np.ndarray) -> np.ndarray:
    """The distance from each distinct day to the next."""
    between = np.diff(np.sort(days, kind="stable"))
    return between[between > 0]


def written(day: int | np.integer) -> str:
    return str(np.datetime64(int(day), "D"))


def _untimed(pattern: str) -> str:
    """The pattern with spaces in place of its time of day. The day stays as written, in any time zone."""
    return _TIME.sub(lambda time: " " * len(time[0]), pattern)


def _fields(pattern: str) -> list[_Field]:
    """Where the numbers of a date stand in a pattern, or nothing if it cannot be one."""
    if _COMPACT.fullmatch(pattern):
        return [(0, 4), (4, 6), (6, 8)]
    fields = [match.span() for match in _DIGITS.finditer(pattern)]
    usable = len(fields) <= 3 and all(end - start in (1, 2, 4) for start, end in fields)
    return fields if usable and not _NO_DATE.search(pattern) else []


def _months(patterns: list[Pattern]) -> list[int | None]:
    """The month that each pattern names, in the one language that explains the most texts.

    It is 0 where the month is not in words, and None where the words are not those of a date.
    """
    words = [words_of(_untimed(pattern.text)) for pattern in patterns]
    best: list[int | None] = [None if found else 0 for found in words]

    def unexplained(months: list[int | None]) -> int:
        return sum(len(p.codes) for p, month in zip(patterns, months, strict=True) if month is None)

    worded = left = unexplained(best)
    for code in LANGUAGES if worded else ():
        months = list(map(language(code).month, words))
        if (count := unexplained(months)) < left:
            best, left = months, count
        # Languages take time to load, so a title or two with a number in it must not start the search.
        if not left or worded < 3:
            break
    return best


def _roles(widths: list[int], named_month: bool, month_first: bool, order: str) -> str | None:
    """Which of y, m and d each number is, or None if they cannot be a date in this order."""
    if widths.count(4) > 1:
        return None
    if named_month:
        if 4 in widths and len(widths) <= 2:
            return "".join("y" if width == 4 else "d" for width in widths)
        if widths[-1] == 1 and len(widths) == 2:
            return "yd" if order == "ymd" and widths[0] == 2 else None
        return {1: "d", 2: "yd" if order == "ymd" else "dy"}.get(len(widths))
    if len(widths) == 3:
        if widths[0] == 4 or month_first:
            return "ymd"
        return order if widths[order.index("y")] == max(2, *widths) else None
    if len(widths) == 2:
        if 4 in widths:
            return "ym" if widths[0] == 4 else "my"
        return "dm" if order == "dmy" and not month_first else "md"
    return None


def _parts(values: dict[str, np.ndarray], named_month: int) -> np.ndarray:
    parts = np.empty((3, len(next(iter(values.values())))), np.int16)
    parts[0], parts[1], parts[2] = values.get("y", NO_YEAR), values.get("m", named_month), values.get("d", 1)
    year = parts[0]
    if "y" not in values:
        return parts * exists(*parts)
    year[year < 69] += 2000
    year[year < 100] += 1900
    year[(year > 2530) & (year < 2600)] -= _BUDDHIST_ERA
    return parts * (exists(*parts) & (year >= 1900) & (year < 2200))

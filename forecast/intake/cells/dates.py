"""Dates as people write them, each read under every order of day, month and year."""

import re
from typing import NamedTuple

import numpy as np

from forecast.intake.cells.months import LANGUAGES, language, words_of
from forecast.intake.cells.patterns import Pattern
from forecast.intake.corrections import ORDERS

NO_YEAR = 4  # A leap year, so that 29 February passes until the real year is known.
_BUDDHIST_ERA = 543
TAIWAN_ERA = 1911
# The year before each era's first.
_ERAS = {"令和": 2018, "令": 2018, "r": 2018, "平成": 1988, "平": 1988, "h": 1988}
_ERAS |= dict.fromkeys(("中華民國", "民國", "民国"), TAIWAN_ERA)
_ERA = re.compile(rf"({'|'.join(_ERAS)})\.? ?(?=9+ ?[年./-] ?9+ ?[月./-] ?9|(元年)9)", re.I)
_PERSIAN_1404 = np.datetime64("2025-03-21")
_MONTH_STARTS = np.arange("0000", "3000", dtype="datetime64[M]").astype("datetime64[D]").astype(np.int32)
_TIME = re.compile(
    r"9?9:99(:99([.,]9+)?)? ?([ap]\.? ?m\b\.?)? ?([a-z]{1,4}\b)? ?([+-]99?:?(99)?)?( \(.*\))?", re.I
)
_WORDED_DATE = re.compile(
    r"99?\.? \D{3,20} 9999\D{0,5}|\w{3,9}\.? 99?, 9999|9999\D{1,12}99?\D{0,3}99?\D{0,2}"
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
        if era := _ERA.match(pattern.text):
            first_year = [np.ones_like(values[0])] if era[2] else []
            values, roles = [*first_year, *values], ["ymd"] * len(ORDERS)
            values[0] = values[0] + _ERAS[era[1].casefold()]
        elif widths[0] == 3:
            values[0] = np.where((values[0] >= 100) & (values[0] < 150), values[0] + TAIWAN_ERA, 9999)
            roles = ["ymd"] * len(ORDERS)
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
    """The pattern with spaces in place of its era and time of day. The day stays as written, in any zone."""
    if era := _ERA.match(pattern):
        length = era.end(2) if era[2] else era.end()
        pattern = " " * length + pattern[length:]
    return _TIME.sub(lambda time: " " * len(time[0]), pattern)


def _fields(pattern: str) -> list[_Field]:
    """Where the numbers of a date stand in a pattern, or nothing if it cannot be one."""
    if _COMPACT.fullmatch(pattern):
        return [(0, 4), (4, 6), (6, 8)]
    fields = [match.span() for match in _DIGITS.finditer(pattern)]
    widths = [end - start for start, end in fields]
    # Taiwan's years have three digits.
    usable = len(widths) <= 3 and {1, 2, 4}.issuperset(widths[1:] if widths[:-2] == [3] else widths)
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
    # Trying every language takes time, so a title or two with a number in it must not start the search.
    promising = worded > 2 or any(_WORDED_DATE.fullmatch(pattern.text) for pattern in patterns)
    for code in LANGUAGES if worded else ():
        months = list(map(language(code).month, words))
        if (count := unexplained(months)) < left:
            best, left = months, count
        if not left or not promising:
            break
    # A full date may be in another language than the rest, as a video's title can be.
    strays = [
        n for n, pattern in enumerate(patterns) if best[n] is None and _WORDED_DATE.fullmatch(pattern.text)
    ]
    for place in strays[:50]:
        if len(meanings := {language(code).month(words[place]) for code in LANGUAGES} - {None, 0}) == 1:
            best[place] = meanings.pop()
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
    year[year < 50] += 2000
    year[year < 80] += 2500  # No daily counts date from the 1960s, but Thailand's year 2568 is written 68.
    year[year < 100] += 1900
    year[(year > 2530) & (year < 2600)] -= _BUDDHIST_ERA
    if (persian := (year > 1380) & (year < 1420)).any():
        parts[:, persian] = _from_persian(*parts[:, persian].astype(int))
    return parts * (exists(*parts) & (year >= 1900) & (year < 2200))


def _from_persian(year: np.ndarray, month: np.ndarray, day: np.ndarray) -> np.ndarray:
    """Six months have 31 days and the rest 30, but for the last. Of 33 years, 8 are leap years."""
    new_year = 365 * (year - 1404) + (8 * year + 21) // 33 - 341
    since = new_year + 30 * (month - 1) + np.minimum(month - 1, 6) + day - 1
    days = _PERSIAN_1404 + since.astype("timedelta64[D]")
    months = days.astype("datetime64[M]")
    count = months.astype(int)
    parts = np.array([1970 + count // 12, 1 + count % 12, 1 + (days - months).astype(int)])
    return parts * ((month >= 1) & (month <= 12) & (day >= 1) & (day <= 31))

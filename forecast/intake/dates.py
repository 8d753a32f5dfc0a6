"""Dates as people write them, each read under every order of day, month and year."""

import re
from typing import NamedTuple

import numpy as np

from forecast.intake.months import LANGUAGES, WORD, language
from forecast.intake.options import ORDERS

NO_YEAR = 4  # A leap year, so that 29 February passes until the real year is known.
_TIME = re.compile(r"9?9:99(:99([.,]9+)?)? ?([ap]\.?m\.?)? ?([a-z]{1,4}\b)? ?([+-]99:?(99)?)?( \(.*\))?", re.I)
_DIGITS = re.compile("9+")
_NUMBER = re.compile(r"-?9+([.,]9+)?|9{1,3}([., ]999)+([.,]9+)?")
_COMPACT = {"9" * 8, "9" * 10, "9" * 14}
_Field = tuple[int, int]


class Spellings(NamedTuple):
    """Per code. `parts` is (orders, 3, codes): the year, month and day, or zeros where they are no date."""

    parts: np.ndarray
    valid: np.ndarray


def spellings(texts: list[str], patterns: dict[str, list[int]]) -> Spellings:
    parts = np.zeros((len(ORDERS), 3, len(texts)), np.int16)
    bare = {pattern: _TIME.sub(lambda time: " " * len(time[0]), pattern) for pattern in patterns}
    fields = {pattern: found for pattern in patterns if (found := _fields(bare[pattern]))}
    for pattern, month in _months({pattern: bare[pattern] for pattern in fields}, patterns).items():
        codes = patterns[pattern]
        joined = "".join(map(texts.__getitem__, codes)).encode("ascii", "replace")
        digits = np.frombuffer(joined, np.uint8).reshape(len(codes), -1) - 48
        values = [digits[:, start:end] @ 10 ** np.arange(end - start)[::-1] for start, end in fields[pattern]]
        widths = [end - start for start, end in fields[pattern]]
        done: dict[str | None, np.ndarray | int] = {None: 0}
        for index, order in enumerate(ORDERS):
            roles = _roles(widths, bool(month), "月" in pattern or "월" in pattern, order)
            if roles not in done:
                done[roles] = _parts(dict(zip(roles or "", values, strict=True)), month)
            parts[index][:, codes] = done[roles]
    return Spellings(parts, parts[:, 1].any(0))


def day_numbers(year: np.ndarray, month: np.ndarray, day: np.ndarray) -> np.ndarray:
    """Days since 1970-01-01."""
    months = ((year.astype(int) - 1970) * 12 + month - 1).astype("datetime64[M]")
    return months.astype("datetime64[D]").astype(int) + day - 1


def exists(year: np.ndarray, month: np.ndarray, day: np.ndarray) -> np.ndarray:
    leap = (year % 4 == 0) & ((year % 100 != 0) | (year % 400 == 0))
    length = np.where(month == 2, 28 + leap, 30 + (month + month // 8) % 2)
    return (month >= 1) & (month <= 12) & (day >= 1) & (day <= length)


def written(day: int) -> str:
    return str(np.datetime64(int(day), "D"))


def _fields(pattern: str) -> list[_Field]:
    """Where the numbers of a date stand in a pattern, or nothing if it cannot be one."""
    if pattern.rstrip(" T") in _COMPACT:
        return [(0, 4), (4, 6), (6, 8)]
    fields = [match.span() for match in _DIGITS.finditer(pattern)]
    usable = len(fields) <= 3 and all(end - start in (1, 2, 4) for start, end in fields)
    return fields if usable and not _NUMBER.fullmatch(pattern.strip()) else []


def _months(bare: dict[str, str], patterns: dict[str, list[int]]) -> dict[str, int]:
    """The month that each pattern names (0 for none), in the one language that explains most texts."""
    words = {pattern: WORD.findall(text.casefold()) for pattern, text in bare.items()}
    best: dict[str, int] = {pattern: 0 for pattern, found in words.items() if not found}
    plain, worded = dict(best), {pattern: found for pattern, found in words.items() if 0 < len(found) <= 5}
    # Other languages take time to load, so they are tried only for words that recur as a month's would.
    recurring = [pattern for pattern in worded if len(patterns[pattern]) > 1]
    most = 0
    for code in LANGUAGES if worded else ():
        months = {p: month for p, found in worded.items() if (month := language(code).month(found)) is not None}
        if (explained := sum(len(patterns[pattern]) for pattern in months)) > most:
            most, best = explained, plain | months
        if all(pattern in best for pattern in recurring):
            break
    return best


def _roles(widths: list[int], named_month: bool, month_first: bool, order: str) -> str | None:
    """Which of y, m and d each number is, or None if they cannot be a date in this order."""
    if widths.count(4) > 1:
        return None
    if named_month:
        if 4 in widths and len(widths) <= 2:
            return "".join("y" if width == 4 else "d" for width in widths)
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
    year, month, day = np.broadcast_arrays(values.get("y", NO_YEAR), values.get("m", named_month), values.get("d", 1))
    plausible = True
    if "y" in values:
        year = np.where(year < 100, year + np.where(year < 69, 2000, 1900), year)
        plausible = (year >= 1900) & (year < 2200)
    return np.stack([year, month, day]) * (exists(year, month, day) & plausible)

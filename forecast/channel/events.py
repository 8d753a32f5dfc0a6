"""Events as a creator types them: a line each, with a date and perhaps a kind and a size."""

import csv
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date

from forecast.covariates import EVENT, Covariates, Event
from forecast.days import parse_day
from forecast.errors import SettingsError
from forecast.phrases import quoted

_DAY = re.compile(r"[\s,;]*([^\s,;]+(?: \d\d?:\d\d[^\s,;]*)?)")
_SIZE = re.compile(r"\d*\.?\d+(e[+-]?\d+)?")


def parse_events(text: str) -> tuple[tuple[Event, ...], list[str]]:
    """The events of the lines that can be read, and what is wrong with each other line."""
    events: set[Event] = set()
    problems = []
    for line in filter(str.strip, text.splitlines()):
        try:
            events.update(Covariates.of(events=_line(line)).events)
        except SettingsError as error:
            problems.append(f"{quoted(line.strip())} is left out. {error}")
    return tuple(sorted(events)), problems


def events_text(events: Iterable[Event]) -> str:
    """The text that `parse_events` reads as these."""
    lines = []
    for day, kind, size in events:
        named = "" if kind == EVENT else " ".join(kind.split())
        if re.search('[,;"]', named):
            named = '"' + named.replace('"', '""') + '"'
        sized = size != 1 or re.search(r"\d", named)
        lines.append(f"{day}, {named}, {repr(size).removesuffix('.0') if sized else ''}".rstrip(", "))
    return "\n".join(lines)


def _line(line: str) -> list[Event]:
    days, rest = _leading_days(line)
    if not days:
        raise SettingsError("Start the line with a date, with its year first, such as 2024-01-31.")
    separated = re.sub(r'("[^"]*")|[\t;]', lambda found: found[1] or ",", rest.strip(" ")).rstrip(", ")
    cells = next(csv.reader([separated.removeprefix(",")], skipinitialspace=True), [])
    kind, size, *more = [cell.strip() for cell in cells] + [""] * (2 - len(cells))
    if not size and _SIZE.fullmatch(kind):
        kind, size = "", kind
    # A last word of digits could be a size, or a date with a slip in it, as well as part of a name.
    unclear = not size and re.search(r"(^|\s)\d[\d./-]*$", kind)
    if more or unclear or (size and not _SIZE.fullmatch(size)):
        raise SettingsError("Write the date, kind and size like this: 2024-01-31, sale, 1200.5")
    return [Event(day, kind or EVENT, float(size or 1)) for day in days]


def _leading_days(line: str) -> tuple[list[date], str]:
    days, end = [], 0
    with suppress(ValueError):
        while found := _DAY.match(line, end):
            days.append(parse_day(found[1]))
            end = found.end()
    return days, line[end:]

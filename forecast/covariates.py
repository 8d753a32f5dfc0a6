"""What is known ahead about a series' days: its country's holidays, its events and its uploads."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from datetime import date
from numbers import Real
from typing import Any, NamedTuple

import pandas as pd

from forecast.calendars import holiday_names, place_code, place_name, years_without_holidays
from forecast.days import parse_day
from forecast.errors import SettingsError
from forecast.phrases import quoted
from forecast.series import DATE_COLUMNS, MOST_VIEWS, column_named

EVENT = "Your event"


class Event(NamedTuple):
    """Events of one `kind` share an effect, which is in proportion to their `size`."""

    day: date
    kind: str = EVENT
    size: float = 1.0


@dataclass(frozen=True)
class Covariates:
    """`uploads` may repeat a day. Their list is complete up to `planned_until`, or else its last day."""

    country: str | None = None
    events: tuple[Event, ...] = ()
    uploads: tuple[date, ...] = ()
    planned_until: date | None = None

    @classmethod
    def of(
        cls, country: Any = None, events: Any = None, uploads: Any = None, planned_until: Any = None
    ) -> "Covariates":
        """From the public keywords, in any of the forms that the API takes."""
        return cls(
            place_code(country) if country else None,
            tuple(sorted({event for event in _events(events, EVENT) if event.size})),
            tuple(sorted(_day(day, "upload") for day in _each(uploads))),
            None if planned_until is None else _day(planned_until, "end of the plan"),
        )

    @property
    def keywords(self) -> dict[str, Any]:
        """The public keywords that give this value. Those that are not set are left out."""
        return {field.name: value for field in fields(self) if (value := getattr(self, field.name))}

    @property
    def event_days(self) -> pd.DatetimeIndex:
        return pd.DatetimeIndex(sorted({event.day for event in self.events}))

    def occasions(self, days: pd.DatetimeIndex) -> pd.Series:
        """Each day's holiday, or else EVENT, or else ""."""
        names = holiday_names(self.country, days)
        return names.mask((names == "") & days.isin(self.event_days), EVENT)

    def notes(self, today: date) -> list[str]:
        """A note if the country has no holidays on record for the years around `today`."""
        if self.country and (years := years_without_holidays(self.country, today.year - 1, today.year + 1)):
            return [
                f"No holidays of {place_name(self.country)} are on record for {', '.join(map(str, years))}."
            ]
        return []


def _each(given: Any) -> Iterable[Any]:
    """Several dates, from one date, a text that lists some, or any collection of those."""
    if given is None:
        return ()
    if isinstance(given, str):
        return re.findall(r"[^\s,;]+(?: \d\d?:\d\d[^\s,;]*)?", given)
    if isinstance(given, Iterable) and not isinstance(given, Event):
        return [day for item in given for day in (_each(item) if isinstance(item, str) else [item])]
    return [given]


def _day(value: Any, what: str) -> date:
    try:
        return parse_day(value)
    except ValueError:
        raise SettingsError(f"The {what} {quoted(value)} is not a date such as 2024-01-31.") from None


def _events(given: Any, kind: str) -> list[Event]:
    """Dates; a Series of sizes by date; a mapping from kinds to either; or a frame of date, kind and size."""
    if isinstance(given, pd.DataFrame):
        dates = column_named(given, DATE_COLUMNS)
        table = given if dates is None else given.set_index(dates)
        if not {"kind", "size"} & set(table) and len(table.columns):
            return _events(dict(table.items()), kind)
        kinds, sizes = (
            table.get(name, [usual] * len(table)) for name, usual in (("kind", kind), ("size", 1))
        )
        return [_event(*row) for row in zip(table.index, kinds, sizes, strict=True)]
    if isinstance(given, Mapping):
        return [event for name, days in given.items() for event in _events(days, str(name))]
    if isinstance(given, pd.Series) and pd.api.types.is_numeric_dtype(given):
        return [_event(day, kind, size) for day, size in given.dropna().astype(float).items()]
    return [_event(*item) if isinstance(item, Event) else _event(item, kind, 1) for item in _each(given)]


def _event(day: Any, kind: Any, size: Any) -> Event:
    if not isinstance(size, Real) or not (math.isnan(size) or 0 <= float(size) <= MOST_VIEWS):
        raise SettingsError(f"An event's size must be a number from 0 up, not {quoted(size)}.")
    return Event(
        _day(day, "event"), EVENT if pd.isna(kind) else str(kind), 1.0 if math.isnan(size) else float(size)
    )

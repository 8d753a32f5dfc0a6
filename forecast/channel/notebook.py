"""What a creator has typed, and what was forecast for them: all that is saved beside the history."""

from dataclasses import dataclass, field
from datetime import date
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from forecast.errors import InputError, SettingsError
from forecast.series import MOST_VIEWS

LONGEST_NAME, MOST_GOALS, MOST_DATES, MOST_PER_WEEK, LONGEST_WINDOW = 80, 12, 5000, 70, 365
MOST_RATE = 1e6
# A year of weekly visits to two series, each forecast kept for a quarter ahead.
MOST_FORECASTS, DAYS_KEPT = 104, 92
MOST_LIFETIMES = 50
FIRST_DAY, LAST_DAY = date(1900, 1, 1), date(2200, 1, 1)

Name = Annotated[str, Meta(max_length=LONGEST_NAME)]
Amount = Annotated[float, Meta(ge=-1000 * MOST_VIEWS, le=1000 * MOST_VIEWS)]
Dates = Annotated[tuple[date, ...], Meta(max_length=MOST_DATES)]
Preset = Literal["", "subscribers", "hours", "shorts"]
Range = tuple[Amount, Amount, Amount]


def _check(*days: date | None) -> None:
    if any(day and not FIRST_DAY <= day <= LAST_DAY for day in days):
        raise SettingsError(f"The dates must be from {FIRST_DAY.year} to {LAST_DAY.year}")


@dataclass(frozen=True)
class Plan:
    """Uploads ahead. `kind` says which of the other fields count; the rest are kept for a change of mind."""

    kind: Literal["weekly", "dates", "break"] = "weekly"
    per_week: Annotated[float, Meta(ge=0, le=MOST_PER_WEEK)] | None = None
    dates: Dates = ()
    break_from: date | None = None
    break_until: date | None = None

    def __post_init__(self) -> None:
        _check(*self.dates, self.break_from, self.break_until)


@dataclass(frozen=True)
class Goal:
    """A metric's lifetime total, or with a `window` its sum over that many days. `group` is "" for all.

    With no `target` it is the next round number. A preset says what it `need`s, and has no
    `metric` until one is chosen.
    """

    metric: str
    target: Annotated[float, Meta(gt=0, le=MOST_VIEWS)] | None = None
    window: Annotated[int, Meta(ge=1, le=LONGEST_WINDOW)] | None = None
    group: str = ""
    need: Preset = ""

    def __post_init__(self) -> None:
        if not self.metric and not self.need:
            raise SettingsError("A goal needs a metric")


@dataclass(frozen=True)
class Lifetime:
    """A metric's true total at the end of `day`. Later exports add their days to it."""

    metric: str
    total: Amount
    day: date
    group: str = ""

    def __post_init__(self) -> None:
        _check(self.day)


@dataclass(frozen=True)
class PastPeriod:
    start: date
    end: date
    total: Range

    def __post_init__(self) -> None:
        _check(self.start, self.end)


@dataclass(frozen=True)
class PastForecast:
    """What was said when the history ended on `day`. `totals` are the sums up to each day after it."""

    metric: str
    day: date
    totals: Annotated[tuple[Range, ...], Meta(min_length=1, max_length=DAYS_KEPT)]
    periods: Annotated[tuple[PastPeriod, ...], Meta(max_length=8)] = ()
    group: str = ""

    def __post_init__(self) -> None:
        _check(self.day)


@dataclass(frozen=True)
class Notebook:
    """`uploads` are past publish dates that were typed in, for an export that has none."""

    name: Name = ""
    uploads: Dates = ()
    plan: Plan = field(default_factory=Plan)
    goals: Annotated[tuple[Goal, ...], Meta(max_length=MOST_GOALS)] = ()
    lifetimes: Annotated[tuple[Lifetime, ...], Meta(max_length=MOST_LIFETIMES)] = ()
    rate_per_thousand: Annotated[float, Meta(ge=0, le=MOST_RATE)] | None = None
    forecasts: Annotated[tuple[PastForecast, ...], Meta(max_length=MOST_FORECASTS)] = ()

    def __post_init__(self) -> None:
        _check(*self.uploads)

    def to_json(self) -> dict[str, Any]:
        """Plain values, for `json.dumps`."""
        return msgspec.to_builtins(self)

    @classmethod
    def from_json(cls, values: object) -> "Notebook":
        """From what `json.loads` gives. Missing fields take their defaults, and unknown ones are ignored."""
        try:
            return msgspec.convert(values, cls)
        except msgspec.ValidationError as error:
            raise InputError(f"The saved plan, goals or past forecasts are damaged: {error}.") from None

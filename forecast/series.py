"""The form that every model expects of a series, and what its numbers mean."""

from enum import StrEnum
from typing import Any

import numpy as np
import pandas as pd

from forecast.days import parse_day
from forecast.errors import InputError, SettingsError
from forecast.phrases import listed

MOST_VIEWS = 1e15
DATE_COLUMNS, VALUE_COLUMNS = ("ds", "date", "day", "timestamp"), ("y", "views", "target", "value")
_PERIODS = ((6, 8, "week"), (28, 31, "month"), (89, 92, "quarter"), (365, 366, "year"))
_WHAT_TO_PASS = "Pass a pandas Series indexed by date, or a DataFrame with the columns ds and y."
# A platform takes up to this many days to count a day in full.
MOST_UNCOUNTED = 3


class Kind(StrEnum):
    """A series carries its kind as `attrs["kind"]`, which `forecast.read` sets."""

    COUNT = "count"  # Views or revenue: days add up, and none is negative.
    NET = "net"  # Subscribers gained less lost: days add up, and may be negative.
    LEVEL = "level"  # Followers: what matters is how it changes.
    RATE = "rate"  # A percentage or an average: days do not add up.


def kind_of(views: pd.Series) -> Kind:
    return likely_kind(views.attrs.get("kind"), views.to_numpy())


def likely_kind(carried: object, values: np.ndarray) -> Kind:
    """The kind that a series carries, or else a count. But pandas hands it on to differences too."""
    kind = as_kind(carried or Kind.COUNT)
    return Kind.NET if kind is not Kind.RATE and (values < 0).any() else kind


def as_kind(name: object) -> Kind:
    if name not in list(Kind):
        raise SettingsError(f"The kind must be one of {', '.join(Kind)}.")
    return Kind(str(name))


def checked(views: Any) -> pd.Series:
    """Floats on consecutive days, NaN where missing, from the first known day to the last."""
    views = one_series(views)
    first, daily = on_every_day(as_days(views.index), as_numbers(views))
    unit = getattr(views.index, "unit", None)
    index = pd.date_range(np.datetime64(first, "D"), periods=len(daily), name="date", unit=unit or "us")
    result = pd.Series(daily, index, name=views.name, copy=False)
    result.attrs.update(views.attrs)
    return result


def one_series(views: Any) -> pd.Series:
    if isinstance(views, pd.DataFrame):
        return _only_series(views)
    if not isinstance(views, pd.Series):
        raise InputError(f"A {type(views).__name__} cannot be forecast. {_WHAT_TO_PASS}")
    return views


def as_days(dates: pd.Index | pd.Series) -> np.ndarray:
    """Any kind of dates as day numbers. A day stays as written, whatever its time zone."""
    index = dates if isinstance(dates, pd.Index) else pd.Index(dates)
    if isinstance(index, pd.PeriodIndex):
        index = index.to_timestamp()
    if index.hasnans:
        raise InputError("The series has a day without a date.")
    if isinstance(index, pd.DatetimeIndex):
        local = index if index.tz is None else index.tz_localize(None)
        return local.to_numpy().astype("datetime64[D]").astype(np.int64)
    codes, distinct = pd.factorize(index)
    try:
        return np.array([parse_day(day) for day in distinct], "datetime64[D]").astype(np.int64)[codes]
    except ValueError as error:
        raise InputError(f"The days must be dates such as 2024-01-31. {_WHAT_TO_PASS}") from error


def as_numbers(values: pd.Series | pd.DataFrame) -> np.ndarray:
    if (plain := values.to_numpy()).dtype.kind in "iuf":
        return plain.astype(float, copy=False)
    try:
        return values.to_numpy(float, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise InputError("The views must be numbers.") from error


def on_every_day(days: np.ndarray, values: np.ndarray) -> tuple[int, np.ndarray]:
    """The first known day, and the value on each day from it to the last known one."""
    if not (known := ~np.isnan(values)).all():
        days, values = days[known], values[known]
    if not len(days):
        raise InputError("The series has no days with views.")
    if np.abs(values).max() > MOST_VIEWS:
        raise InputError("Some of the views are far too large to be counts.")
    first = int(days.min())
    if (np.diff(days) == 1).all():
        return first, values.copy()
    between = np.diff(np.sort(days))
    if not between.all():
        raise InputError("The series has more than one value for a day. Sum them by day first.")
    if found := not_daily(between):
        raise InputError(f"The series has {found}, and a forecast needs one row per day.")
    daily = np.full(days.max() - first + 1, np.nan)
    daily[days - first] = values
    return first, daily


def not_daily(between: np.ndarray) -> str | None:
    """What rows this many days apart are, such as "one row per week", or None if they are daily."""
    if (between == 1).mean() >= 0.2:
        return None
    period = next((name for low, high, name in _PERIODS if low <= np.median(between) <= high), None)
    return f"one row per {period}" if period else "scattered dates"


def uncounted(values: np.ndarray) -> int:
    """How many days at the end of these daily counts the platform has yet to count in full.

    They lie far below the lowest of their weekday in the weeks before, on a channel that is too large
    for that to be chance and that has no habit of such days.
    """
    if len(values) < 12 or not values[-1] <= 0.2 * np.fmin.reduce(values[-8::-7][:4]):
        return 0
    recent = np.append(np.full(28, np.nan), values[-91:])
    floor = np.fmin.reduce([recent[28 - lag : -lag] for lag in (7, 14, 21, 28)])
    share = recent[28:] / np.where(floor >= 10, floor, np.nan)
    for limit in (0.5, 0.2):
        days = int(np.argmin(share[::-1] <= limit))
        if days <= MOST_UNCOUNTED:
            rare = (share[: len(share) - days] <= 0.2).sum() <= 2
            return days if rare and np.isfinite(values[-days - 1]) else 0
    return 0


def stretches(marked: np.ndarray) -> np.ndarray:
    """A row for each run of True, such as a gap: its first position, and the one after its last."""
    return np.flatnonzero(np.diff(marked, prepend=False, append=False)).reshape(-1, 2)


def column_named(frame: pd.DataFrame, names: tuple[str, ...]) -> Any:
    """The frame's column with the first of these names, in any case, or None."""
    found = {str(column).casefold(): column for column in frame.columns}
    return next((found[name] for name in names if name in found), None)


def _only_series(frame: pd.DataFrame) -> pd.Series:
    if "unique_id" in frame and frame["unique_id"].nunique() > 1:
        raise InputError("The frame holds several series. Pass one, or give it to forecast.predict_many.")
    if (dates := column_named(frame, DATE_COLUMNS)) is not None:
        frame = frame.set_index(dates)
    numeric = list(frame.select_dtypes("number").columns.drop("unique_id", errors="ignore"))
    values = column_named(frame, VALUE_COLUMNS)
    if values is None and len(numeric) != 1:
        raise InputError(
            f"The frame's columns of numbers are {listed(list(map(str, numeric)))}. Pass the one to "
            "forecast, name it y, or give the frame to forecast.predict_many for all of them."
        )
    return frame[numeric[0] if values is None else values]

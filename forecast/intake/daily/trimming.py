"""Settle the gaps and the ends of a value per day, and cut it down to the series to forecast."""

from datetime import date
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecast.days import day_number, parse_day
from forecast.errors import InputError
from forecast.intake.cells.dates import written
from forecast.intake.corrections import GAPS, LAST_DAYS, Corrections, Log
from forecast.phrases import counted
from forecast.series import Kind, stretches, uncounted

# How the notes start that are about days which another export may fill.
GAP_NOTE, START_NOTE, END_NOTE = "Missing:", "Left out at the start:", "Left out from"
ZERO_NOTE = "Read as zero:"
_GAPS_NAMED = 3
_QUIET = 10  # Beside a count this small, a day with none is no surprise.


class Days(NamedTuple):
    """A value for each day from day number `first`, NaN where unknown. With a column per series, several."""

    first: int
    values: np.ndarray

    @classmethod
    def of(cls, table: pd.Series | pd.DataFrame) -> "Days":
        """From a series or a frame by date, which may skip days."""
        days = table.index.to_numpy().astype("datetime64[D]").astype(int)
        values = np.full((np.ptp(days) + 1, *table.shape[1:]), np.nan)
        values[days - days.min()] = table.to_numpy(float)
        return cls(int(days.min()), values)

    @property
    def end(self) -> int:
        """The day after the last."""
        return self.first + len(self.values)

    @property
    def dates(self) -> pd.DatetimeIndex:
        return pd.date_range(
            written(self.first), periods=len(self.values), freq=pd.offsets.Day(), name="date"
        )

    def on(self, first: int, end: int) -> "Days":
        """Cut or padded to these days."""
        if self.first <= first <= end <= self.end:
            return Days(first, self.values[first - self.first : end - self.first])
        values = np.full((max(end - first, 0), *self.values.shape[1:]), np.nan)
        if (low := max(first, self.first)) < (high := min(end, self.end)):
            values[low - first : high - first] = self.values[low - self.first : high - self.first]
        return Days(first, values)

    def known(self) -> "Days":
        """From the first known day to the last. It may be empty."""
        found = np.flatnonzero(np.isfinite(self.values))
        return self.on(self.first + found[0], self.first + found[-1] + 1) if len(found) else self.on(0, 0)

    def active(self) -> "Days":
        """As `known`, and without the zeros before the first other value."""
        days = self.known()
        return days.on(days.first + int(np.argmax(np.abs(days.values) > 0)), days.end) if days.end else days


def with_gaps_settled(days: Days, kind: Kind, listed: np.ndarray | None, log: Log) -> Days:
    """Many exports list no row, or a dash, for a day with nothing. `listed` is as in `quiet_days`."""
    values = days.values
    if kind in (Kind.LEVEL, Kind.RATE) or not (gaps := np.isnan(values)).any():
        return days
    zeros = gaps if log.wanted.gaps == "zero" else np.zeros_like(gaps)
    if log.wanted.gaps is None and not (values > np.floor(values)).any():
        if listed is not None:
            zeros = quiet_days(values[:, None], listed)[:, 0]
        if not (values == 0).any() and np.nanmin(np.abs(values)) <= 3:
            lengths = np.diff(stretches(gaps))[:, 0]
            # Weeks with nothing take a far quieter channel than a day or two do.
            beside = _neighbours(values[:, None])[gaps, 0] * np.repeat(np.where(lengths > 7, 3, 1), lengths)
            zeros = gaps if np.median(beside) <= _QUIET else zeros
        if zeros.any():
            log.notes.append(
                f"{ZERO_NOTE} {counted(int(zeros.sum()), 'day')} with no number, since they lie among "
                "small counts. If they are unknown, set Gaps to unknown."
            )
    days = Days(days.first, np.where(zeros, 0.0, values))
    if zeros.any() or np.isnan(days.known().values).any():
        log.choose("gaps", list(GAPS), "zero" if zeros.any() else "missing")
    return days


def quiet_days(groups: np.ndarray, listed: np.ndarray) -> np.ndarray:
    """Where a group has no row on a day that is `listed` for others, because it had nothing.

    Small counts around a gap show that. Where they show it of most of a group's gaps, or of most of the
    table's, it holds for the rest.
    """
    gaps = np.isnan(groups) & listed[:, None]
    quiet, later = (
        gaps & (_neighbours(groups) <= _QUIET),
        gaps & np.logical_or.accumulate(np.isfinite(groups)),
    )
    shown, every = (quiet & later).sum(0), later.sum(0)
    return quiet | later & ((2 * shown >= every) | (2 * shown.sum() >= every.sum()))


def finished(days: Days, kind: Kind, today: date, log: Log) -> Days:
    """Without today, and without last days that the platform has yet to count."""
    days, now = days.known(), day_number(today)
    numbers = np.arange(days.first, days.end)
    # Tomorrow's date is today's somewhere, and a sheet may be filled ahead with zeros.
    if days.end > now and not (days.values[numbers > now + 1] > 0).any():
        unfinished = numbers[days.values > 0].max(initial=now)
        log.notes.append(f"{END_NOTE} {written(unfinished)} on, since that day is unfinished.")
        days = days.on(days.first, unfinished).known()
    elif days.end > now + 1:
        log.notes.append(f"The dates run into the future, to {written(days.end - 1)}. Check the year.")
    return counted_days(days, kind, log)


def counted_days(days: Days, kind: Kind, log: Log) -> Days:
    if kind in (Kind.NET, Kind.RATE) or not (count := uncounted(days.values)):
        return days
    if log.choose("last_days", list(LAST_DAYS), "drop") == "keep":
        return days
    log.notes.append(
        f"{END_NOTE} {written(days.end - count)} on: {counted(count, 'day')} far below the usual, and so "
        "probably not counted yet."
    )
    return days.on(days.first, days.end - count).known()


def wanted_range(days: Days, wanted: Corrections) -> tuple[int, int]:
    """The first of these days that the corrections keep, and the day after the last."""
    first = days.first if wanted.start is None else max(days.first, _day(wanted.start, "start"))
    return first, days.end if wanted.end is None else min(days.end, _day(wanted.end, "end") + 1)


def as_series(days: Days, kind: Kind, log: Log) -> pd.Series:
    """The wanted range, from the first day with any views."""
    known = days.on(*wanted_range(days, log.wanted)).known()
    if not len(known.values):
        raise InputError("No finished day with a number is left in this range of dates.")
    days = known.active()
    if zeros := days.first - known.first:
        log.notes.append(f"{START_NOTE} {counted(zeros, 'day')} of zeros before {written(days.first)}.")
    _note_gaps(days, log)
    views = pd.Series(days.values, days.dates, name="views", copy=True)
    views.attrs["kind"] = kind
    if log.chosen.get("last_days") == "keep":
        views.attrs["counted"] = True
    return views


def _neighbours(values: np.ndarray) -> np.ndarray:
    """For each gap in a column: the larger of the known values before and after it."""
    frame = pd.DataFrame(np.abs(values), copy=False)
    return np.fmax(frame.ffill().to_numpy(), frame.bfill().to_numpy())


def _note_gaps(days: Days, log: Log) -> None:
    if not len(found := stretches(np.isnan(days.values))):
        return
    lengths = found[:, 1] - found[:, 0]
    longest = days.first + found[np.sort(np.argsort(-lengths, kind="stable")[:_GAPS_NAMED])]
    named = [written(a) + (f" to {written(b - 1)}" if b - a > 1 else "") for a, b in longest]
    if len(found) > _GAPS_NAMED:
        named.append(f"and {counted(len(found) - _GAPS_NAMED, 'more gap')}")
    log.notes.append(
        f"{GAP_NOTE} {counted(int(lengths.sum()), 'day')} ({', '.join(named)}), kept as unknown, not as zero."
    )


def _day(value: object, option: str) -> int:
    try:
        return day_number(parse_day(value))
    except ValueError as error:
        raise InputError(f"Write the {option} date as YYYY-MM-DD.", option) from error

"""Cut a value per day down to the series that is worth forecasting."""

from datetime import date

import numpy as np
import pandas as pd

from forecast.errors import InputError
from forecast.intake.cells.dates import written
from forecast.intake.log import Log
from forecast.phrases import counted
from forecast.series import stretches

_GAPS_NAMED = 3


def trimmed(first: int, values: np.ndarray, log: Log, today: date) -> pd.Series:
    """The finished days of the wanted range, from the first with any views."""
    days = first + np.arange(len(values))
    now = _day(today, "today")
    keep = np.isfinite(values)
    # Tomorrow's date is today's somewhere, and a sheet may be filled ahead with zeros.
    if days[-1] >= now and not (values[days > now + 1] > 0).any():
        unfinished = days[values > 0].max(initial=now)
        log.notes.append(f"Left out from {written(unfinished)} on, since that day is unfinished.")
        keep &= days < unfinished
    elif days[-1] > now:
        log.notes.append(f"The dates run into the future, to {written(days[-1])}. Check the year.")
    if log.wanted.start is not None:
        keep &= days >= _day(log.wanted.start, "start")
    if log.wanted.end is not None:
        keep &= days <= _day(log.wanted.end, "end")
    if not keep.any():
        raise InputError("No finished day with a number is left in this range of dates.")
    start, end = np.flatnonzero(keep)[[0, -1]]
    if zeros := int(np.argmax(values[start : end + 1] > 0)):
        log.notes.append(f"Left out: {counted(zeros, 'day')} of zeros before {written(days[start + zeros])}.")
    days, values = days[start + zeros : end + 1], values[start + zeros : end + 1]
    _note_gaps(days, values, log)
    index = pd.date_range(written(days[0]), periods=len(days), freq=pd.offsets.Day(), name="date")
    return pd.Series(values, index, name="views", copy=False)


def _note_gaps(days: np.ndarray, values: np.ndarray, log: Log) -> None:
    if not len(found := stretches(np.isnan(values))):
        return
    lengths = found[:, 1] - found[:, 0]
    longest = found[np.sort(np.argsort(-lengths, kind="stable")[:_GAPS_NAMED])]
    named = [written(days[a]) + (f" to {written(days[b - 1])}" if b - a > 1 else "") for a, b in longest]
    if len(found) > _GAPS_NAMED:
        named.append(f"and {counted(len(found) - _GAPS_NAMED, 'more gap')}")
    log.notes.append(
        f"Missing: {counted(int(lengths.sum()), 'day')} ({', '.join(named)}), kept as unknown, not as zero."
    )


def _day(value: date | str, option: str) -> int:
    try:
        return (date.fromisoformat(str(value)[:10]) - date(1970, 1, 1)).days
    except ValueError as error:
        raise InputError(f"Write the {option} date as YYYY-MM-DD.", option) from error

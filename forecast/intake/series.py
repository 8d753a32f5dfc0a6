"""From a table's rows to one value per day, with a note for each repair."""

from datetime import date
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecast.errors import InputError
from forecast.intake import words
from forecast.intake.dates import written
from forecast.intake.options import COUNTS, Log, counted

_GAPS_NAMED = 3


class Rows(NamedTuple):
    days: np.ndarray
    values: np.ndarray
    part: np.ndarray

    def where(self, index: np.ndarray) -> "Rows":
        return Rows(self.days[index], self.values[index], self.part[index])


def once_each(rows: Rows, log: Log) -> Rows:
    """The rows with a number, sorted by part and day. Of repeats, the newest export's is kept."""
    rows = rows.where(np.isfinite(rows.values))
    if not len(rows.days):
        raise InputError("The column has no numbers on these days.")
    if not rows.part.any() and (np.diff(rows.days) > 0).all():
        return rows
    # An export is a run of days in one direction, and the one that reaches furthest is the newest.
    steps = np.sign(np.diff(rows.days, prepend=rows.days[0]))
    turns = steps == (1 if steps.sum() < 0 else -1)
    reach = np.maximum.reduceat(rows.days, np.r_[0, np.flatnonzero(turns)])[np.cumsum(turns)]
    rows = rows.where(np.lexsort((reach, rows.days, rows.part)))
    repeated = (np.diff(rows.days) == 0) & (np.diff(rows.part) == 0)
    if not repeated.any():
        return rows
    differing = int((repeated & (np.diff(rows.values) != 0)).sum())
    if differing > max(3, (len(rows.days) - repeated.sum()) / 2):
        raise InputError(
            "Most days have several rows with different numbers, and no column says what sets them apart. "
            "Add the video or channel to each row, or export the daily totals."
        )
    choice = f" Where the numbers differ ({differing:,}), the newer export's is used." if differing else ""
    log.notes.append(f"Counted once: {counted(int(repeated.sum()), 'repeated row')} for the same day.{choice}")
    return rows.where(np.append(~repeated, True))


def daily(rows: Rows, header: str, log: Log) -> tuple[int, np.ndarray]:
    """The first day, and the sum of the rows on each day from it: NaN where there are none."""
    same = np.diff(rows.part) == 0
    steps = np.diff(rows.values)
    running = _is_running(steps[same], hinted=bool(words.RUNNING.search(header)))
    if log.choose("counts", COUNTS, COUNTS[running]) == "running":
        log.notes.append("The numbers are a running total, so each day is its rise over the day before.")
        rows = Rows(rows.days[1:], steps, rows.part[1:]).where(same & (np.diff(rows.days) == 1))
        if not len(rows.days):
            raise InputError("A running total needs consecutive days, and this one has none.")
    first = int(rows.days.min())
    values = np.where(np.bincount(rows.days - first), np.bincount(rows.days - first, rows.values), np.nan)
    if (negative := values < 0).any():
        log.notes.append(
            f"Left as missing: {counted(int(negative.sum()), 'day')} with a negative number, which is a "
            f"correction and not a count. The first is {written(first + negative.argmax())}."
        )
        values[negative] = np.nan
    return first, values


def trimmed(first: int, values: np.ndarray, log: Log, today: date) -> pd.Series:
    """The finished days of the wanted range, from the first with any views."""
    days = first + np.arange(len(values))
    now = _day(today, "today")
    keep = np.isfinite(values)
    # Tomorrow's date is today's somewhere, and a sheet may be filled ahead with zeros.
    if days[-1] >= now and not (values[days > now + 1] > 0).any():
        unfinished = max(now, days[values > 0].max(initial=now))
        log.notes.append(f"Left out from {written(unfinished)} on, since that day is not over.")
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
    index = pd.date_range(written(days[0]), periods=len(days), name="date")
    return pd.Series(values, index, name="views")


def _is_running(steps: np.ndarray, hinted: bool) -> bool:
    """Daily counts fall about as often as they rise. A total falls only by a rare correction."""
    rises, falls = steps[steps > 0], steps[steps < 0]
    return bool(len(rises) >= (2 if hinted else 8) + 12 * len(falls) and -falls.sum() < 0.3 * rises.sum())


def _note_gaps(days: np.ndarray, values: np.ndarray, log: Log) -> None:
    if not (missing := np.isnan(values)).any():
        return
    gaps = np.flatnonzero(np.diff(missing, prepend=False, append=False)).reshape(-1, 2)
    longest = sorted(sorted(gaps.tolist(), key=lambda gap: gap[0] - gap[1])[:_GAPS_NAMED])
    named = ", ".join(written(days[a]) + (f" to {written(days[b - 1])}" if b - a > 1 else "") for a, b in longest)
    more = f", and {counted(len(gaps) - _GAPS_NAMED, 'shorter gap')}" if len(gaps) > _GAPS_NAMED else ""
    log.notes.append(f"Missing: {counted(int(missing.sum()), 'day')} ({named}{more}), kept as unknown, not as zero.")


def _day(value: date | str, option: str) -> int:
    try:
        return (date.fromisoformat(str(value)[:10]) - date(1970, 1, 1)).days
    except ValueError as error:
        raise InputError(f"Write the {option} date as YYYY-MM-DD.", option) from error

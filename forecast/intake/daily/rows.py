"""From a table's rows to one row per part and day."""

from typing import NamedTuple

import numpy as np

from forecast.errors import InputError
from forecast.intake.corrections import Log
from forecast.intake.daily.kinds import only_rises
from forecast.phrases import counted
from forecast.series import Kind


class Rows(NamedTuple):
    """Rows of one `part` are about the same thing, such as one video."""

    days: np.ndarray
    values: np.ndarray
    part: np.ndarray

    def where(self, index: np.ndarray | slice) -> "Rows":
        return Rows(self.days[index], self.values[index], self.part[index])

    def follows(self, days: int) -> np.ndarray:
        """For each row but the first: whether it is the same part as the row before, `days` later."""
        return (self.part[1:] == self.part[:-1]) & (self.days[1:] - self.days[:-1] == days)

    def steps(self) -> tuple[np.ndarray, np.ndarray]:
        """Each value that follows one of the same part, and its change from that."""
        same = self.part[1:] == self.part[:-1]
        return self.values[1:][same], np.diff(self.values)[same]


def once_each(rows: Rows, log: Log) -> Rows:
    """Of the repeats of a part and day, the last is kept: that of the newest export."""
    if not (repeated := rows.follows(0)).any():
        return rows
    differing = np.count_nonzero(repeated & (np.diff(rows.values) != 0))
    if differing > max(3, (len(rows.days) - repeated.sum()) / 2):
        raise InputError(
            "Most days have several rows with different numbers, and no column says what sets them apart. "
            "Add the video or channel to each row, or export the daily totals."
        )
    choice = f" Where the numbers differ ({differing:,}), the newer export's is used." if differing else ""
    log.notes.append(f"Counted once: {counted(int(repeated.sum()), 'repeated row')} for a day.{choice}")
    return rows.where(np.append(~repeated, True))


def whole_days(rows: Rows, stamps: np.ndarray, kind: Kind | None, log: Log) -> Rows:
    """One row per part and day, from rows for times of day."""
    if rows.days[0] > rows.days[-1]:
        rows, stamps = rows.where(slice(None, None, -1)), stamps[::-1]
    order = np.lexsort((stamps, rows.days, rows.part))
    repeated = rows.where(order).follows(0) & (np.diff(stamps[order]) == 0)
    rows = rows.where(np.sort(order[np.append(~repeated, True)]))
    rows = rows.where(np.lexsort((rows.days, rows.part)))
    same_day = rows.follows(0)
    starts = np.flatnonzero(np.r_[True, ~same_day])
    ends = np.r_[starts[1:], len(rows.days)]
    if kind == Kind.LEVEL or (log.wanted.counts != "daily" and only_rises(np.diff(rows.values)[same_day])):
        values, kept = rows.values[ends - 1], "each day's last was kept"
    elif kind == Kind.RATE:
        values, kept = np.add.reduceat(rows.values, starts) / (ends - starts), "were averaged per day"
    else:
        values, kept = np.add.reduceat(rows.values, starts), "were summed per day"
    log.notes.append(f"The rows are times of day, and {kept}.")
    # A day at either end that lacks some hours is unfinished.
    per_day = np.bincount(rows.days - rows.days.min())
    rows = rows.where(starts)._replace(values=values)
    for name, edge, day in (("first", 0, rows.days.min()), ("last", -1, rows.days.max())):
        if per_day[edge] < 0.9 * np.median(per_day):
            log.notes.append(f"The {name} day lacks some hours, and was left out.")
            rows = rows.where(rows.days != day)
    return rows


def rises(rows: Rows) -> Rows:
    """The days of a running total."""
    known, steps = rows.follows(1), np.diff(rows.values)
    if not known.any():
        raise InputError("A running total needs consecutive days, and this one has none.")
    # A total that drops out for a day and comes back has not gained all that in one day.
    dropped = np.r_[False, known[:-1] & (steps[:-1] < -5 * np.median(np.abs(steps[known])))]
    known &= ~(dropped & (steps + np.roll(steps, 1) >= 0))
    return Rows(rows.days[1:], steps, rows.part[1:]).where(known)

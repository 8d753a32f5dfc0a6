"""From a table's rows to one value per day."""

from typing import NamedTuple

import numpy as np

from forecast.errors import InputError
from forecast.intake.cells.dates import written
from forecast.intake.daily.kinds import is_running, only_rises
from forecast.intake.log import Log
from forecast.phrases import counted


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


def daily(rows: Rows, stamps: np.ndarray | None, hinted: bool, log: Log) -> tuple[int, np.ndarray]:
    """The first day, and the sum of the parts on each day from it: NaN where there are none.

    `stamps` tell the rows' times of day apart, if they have any. `hinted` is as in `is_running`.
    """
    if not (known := np.isfinite(rows.values)).any():
        raise InputError("The column has no numbers on these days.")
    if not known.all():
        if partial := np.count_nonzero(
            np.isin(np.unique(rows.days[~known]), rows.days[known]) & rows.part.any()
        ):
            log.notes.append(
                f"On {counted(int(partial), 'day')}, a group has no number, so the sum may be low."
            )
        rows, stamps = rows.where(known), None if stamps is None else stamps[known]
    rows = _once_each(rows, log) if stamps is None else _whole_days(rows, stamps, log)
    same, steps = rows.part[1:] == rows.part[:-1], np.diff(rows.values)
    if is_running(rows.values[1:][same], steps[same], hinted, log):
        log.notes.append("The numbers are a running total, so each day is its rise over the day before.")
        rows = _rises(rows, steps)
    first = int(rows.days.min())
    places = rows.days - first
    values = np.where(np.bincount(places), np.bincount(places, rows.values), np.nan)
    if (negative := values < 0).any():
        log.notes.append(
            f"Left as missing: {counted(int(negative.sum()), 'day')} with a negative number, which is a "
            f"correction and not a count. The first is {written(first + negative.argmax())}."
        )
        values[negative] = np.nan
    return first, values


def _once_each(rows: Rows, log: Log) -> Rows:
    """The rows sorted by part and day. Of repeats, the newest export's is kept."""
    moves, part_moves = np.sign(np.diff(rows.days)).astype(np.int8), np.diff(rows.part)
    if ((part_moves > 0) | ((part_moves == 0) & (moves > 0))).all():
        return rows
    # An export is a run of days in one direction, and the one that reaches furthest is the newest.
    turns = np.r_[False, moves == (1 if moves.sum() < 0 else -1)]
    reach = np.maximum.reduceat(rows.days, np.r_[0, np.flatnonzero(turns)])[np.cumsum(turns)]
    rows = rows.where(np.lexsort((reach, rows.days, rows.part)))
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


def _whole_days(rows: Rows, stamps: np.ndarray, log: Log) -> Rows:
    """One row per part and day, from rows for times of day."""
    if rows.days[0] > rows.days[-1]:
        rows, stamps = rows.where(slice(None, None, -1)), stamps[::-1]
    order = np.lexsort((stamps, rows.days, rows.part))
    repeated = rows.where(order).follows(0) & (np.diff(stamps[order]) == 0)
    rows = rows.where(np.sort(order[np.append(~repeated, True)]))
    rows = rows.where(np.lexsort((rows.days, rows.part)))
    same_day = rows.follows(0)
    starts = np.flatnonzero(np.r_[True, ~same_day])
    is_total = log.wanted.counts != "daily" and only_rises(np.diff(rows.values)[same_day])
    values = (np.maximum if is_total else np.add).reduceat(rows.values, starts)
    kept = "each day's last was kept" if is_total else "were summed per day"
    log.notes.append(f"The rows are times of day, and {kept}.")
    # A day at either end that lacks some hours is unfinished.
    per_day = np.bincount(rows.days - rows.days.min())
    rows = rows.where(starts)._replace(values=values)
    for name, edge, day in (("first", 0, rows.days.min()), ("last", -1, rows.days.max())):
        if per_day[edge] < 0.9 * np.median(per_day):
            log.notes.append(f"The {name} day lacks some hours, and was left out.")
            rows = rows.where(rows.days != day)
    return rows


def _rises(rows: Rows, steps: np.ndarray) -> Rows:
    known = rows.follows(1)
    if not known.any():
        raise InputError("A running total needs consecutive days, and this one has none.")
    # A total that drops out for a day and comes back has not gained all that in one day.
    dropped = np.r_[False, known[:-1] & (steps[:-1] < -5 * np.median(np.abs(steps[known])))]
    known &= ~(dropped & (steps + np.roll(steps, 1) >= 0))
    return Rows(rows.days[1:], steps, rows.part[1:]).where(known)

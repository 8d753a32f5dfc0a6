"""Settle which day each row of a table is about, and whether the rows are a daily series at all."""

from datetime import date

import numpy as np

from forecast.errors import InputError
from forecast.intake import words
from forecast.intake.dates import NO_YEAR, day_numbers, exists, written
from forecast.intake.options import ORDERS, Log, quoted
from forecast.intake.tables import Table

EXPORT = "In YouTube Studio, export Analytics in Advanced mode by day, and upload the zip or its Totals file."
_PERIODS = ((6, 8, "week"), (28, 31, "month"), (89, 92, "quarter"), (365, 366, "year"))


def row_days(table: Table, log: Log, today: date) -> np.ndarray:
    """Each row's day. The order of day and month is decided once, for the whole column."""
    codes = table.codes(table.date_column)
    parts = table.grid.dates.parts[:, :, codes]
    unfit = parts[:, 1] == 0
    fitting = [index for index in range(len(ORDERS)) if not unfit[index].any()]
    if not fitting:
        first, second = sorted({int(misses.argmax()) for misses in unfit} | {0})[-2:]
        cells = " and ".join(quoted(table.grid.texts[codes[row]]) for row in (first, second))
        raise InputError(f"The dates mix two orders of day and month, as in {cells}. Write them all one way.")
    spelled_once = len(fitting) == len(ORDERS) and (parts == parts[0]).all()
    yearless = parts[fitting[0], 0] == NO_YEAR
    readings = {}
    for index in fitting[:1] if spelled_once else fitting:
        year, month, day = parts[index].astype(int)
        if yearless.any():
            year = np.where(yearless, _years(table, year, month, day, log.wanted.year, today), year)
        readings[list(ORDERS)[index]] = day_numbers(year, month, day)
    if spelled_once:
        days = readings.popitem()[1]
    else:
        days = readings[_order(readings, log, table.grid.texts[codes[0]])]
    if yearless.any():
        log.chosen["year"] = written(days.max())[:4]
        if log.wanted.year is None:
            log.notes.append(
                f"The dates have no year, so the last is taken to be {written(days.max())}. "
                "If it is not, set the year, or the weekdays will be wrong."
            )
    return days


def check_daily(table: Table, days: np.ndarray) -> None:
    steps = np.diff(np.unique(days))
    if _lists_items(table, days, steps):
        raise InputError(f"The file has one row per video or post, with its date of publication, not one per day. {EXPORT}")
    if not len(steps):
        raise InputError(f"The file covers a single day. {EXPORT}")
    if _consecutive(steps) < 0.2:
        period = next((name for low, high, name in _PERIODS if low <= np.median(steps) <= high), None)
        found = f"one row per {period}" if period else "scattered dates"
        raise InputError(f"The file has {found}, and a forecast needs one row per day. {EXPORT}")


def _order(readings: dict[str, np.ndarray], log: Log, example: str) -> str:
    steps = {order: np.diff(np.unique(days)) for order, days in readings.items()}
    best = max(steps, key=lambda order: _consecutive(steps[order]))
    rivals = [
        order
        for order, other in steps.items()
        if not np.array_equal(readings[order], readings[best])
        and _consecutive(steps[best]) > 0
        and (_consecutive(other) > 0.9 * _consecutive(steps[best]) or ((other >= 28) & (other <= 31)).all())
    ]
    if rivals and log.wanted.date_order is None:
        both = [best, *rivals]
        meanings = " or ".join(f"{written(readings[order][0])} ({ORDERS[order]}, {order})" for order in both)
        raise InputError(f"The date {quoted(example)} could be {meanings}. Choose the date order.", "date_order", both)
    if len(readings) > 1 and log.wanted.date_order is None:
        log.notes.append(f"The dates were read {ORDERS[best]}, which gives consecutive days.")
    return log.choose("date_order", list(readings), best)


def _consecutive(steps: np.ndarray) -> float:
    return float((steps == 1).mean()) if len(steps) else 0.0


def _years(
    table: Table, year: np.ndarray, month: np.ndarray, day: np.ndarray, last: int | None, today: date
) -> np.ndarray:
    """Years for dates without one: they turn wherever the rows pass New Year."""
    place = month * 31 + day
    turns = np.cumsum(np.rint(-np.diff(place, prepend=place[0]) / 372).astype(int))
    if any(table.grid.is_word[table.codes(column)].all() for column in table.columns):
        # Each video or country goes through the same days again.
        _, first, inverse = np.unique(place, return_index=True, return_inverse=True)
        turns = turns[first][inverse]
    if (stated := np.flatnonzero(year != NO_YEAR)).size:
        return turns - turns[stated[0]] + year[stated[0]]
    turns -= turns.max()
    if last is None:
        latest = today.year - int(place[turns == 0].max() > today.month * 31 + today.day + 1)

        def misfit(guess: int) -> tuple[bool, int]:
            return not exists(turns + guess, month, day).all(), np.ptp(day_numbers(turns + guess, month, day))

        last = min(range(latest, latest - 4, -1), key=misfit)
    if not (1900 <= last < 2200 and exists(turns + last, month, day).all()):
        raise InputError(f"These dates cannot end in the year {last}. Set another year.", "year")
    return turns + last


def _lists_items(table: Table, days: np.ndarray, steps: np.ndarray) -> bool:
    if words.PUBLISHED.search(table.header[table.date_column]):
        return True
    if (np.abs(np.diff(days)) == 1).mean() > 0.9 if len(steps) else False:
        return False
    # Outside a run of days, a name that is new on every row marks a list of things.
    named = (codes[table.grid.is_word[codes]] for codes in map(table.codes, table.columns))
    return any(len(names) > 0.9 * len(days) and len(np.unique(names)) > max(7, 0.9 * len(days)) for names in named)

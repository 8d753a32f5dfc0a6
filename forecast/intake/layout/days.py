"""Settle which day each row of a table is about."""

from datetime import date

import numpy as np

from forecast.errors import InputError
from forecast.intake.cells.dates import NO_YEAR, day_numbers, exists, steps, written
from forecast.intake.corrections import ORDERS, Log
from forecast.intake.layout import words
from forecast.intake.layout.tables import Table
from forecast.phrases import counted, quoted


def row_days(table: Table, log: Log, today: date) -> np.ndarray:
    """The order of day and month is decided once, for the whole column."""
    codes = table.codes(table.date_column)
    parts = dict(zip(ORDERS, table.grid.dates.parts.take(codes, axis=2), strict=True))
    fitting = {order: each for order, each in parts.items() if each[1].all()}
    if not fitting:
        rows = sorted({int(parts[order][1].argmin()) for order in ("dmy", "mdy")})
        cells = " and ".join(map(quoted, table.grid.cells(codes[rows])))
        raise InputError(f"The dates mix two orders of day and month, as in {cells}. Write them all one way.")
    self_evident = (parts["dmy"] == parts["mdy"]).all(0) & (parts["dmy"] == parts["ymd"]).all(0)

    def days_of(each: np.ndarray) -> np.ndarray:
        year = years(table, each, log.wanted.year, today) if NO_YEAR in each[0] else each[0]
        return day_numbers(year, each[1], each[2])

    order = "ymd"
    if self_evident.all():
        days = days_of(parts[order])
    else:
        readings = {order: days_of(each) for order, each in fitting.items()}
        order = _order(readings, log, table.grid.text(codes[self_evident.argmin()]))
        days = _unswapped(readings[order], parts[order], self_evident, log)
    days = _without_slips(table, days, log)
    if NO_YEAR in parts[order][0]:
        log.chosen["year"] = written(days.max())[:4]
        if log.wanted.year is None:
            log.notes.append(
                f"The dates have no year, so the last is taken to be {written(days.max())}. "
                "If it is not, set the year, or the weekdays will be wrong."
            )
    return days


def consecutive(between: np.ndarray) -> float:
    """The share of the steps between days that are one day long."""
    return np.count_nonzero(np.abs(between) == 1) / max(len(between), 1)


def _order(readings: dict[str, np.ndarray], log: Log, example: str) -> str:
    between = {order: steps(days) for order, days in readings.items()}
    # Sorted, a whole year of 1sts to 12ths looks the same either way. The order of the rows does not.
    score = {order: consecutive(between[order]) + consecutive(np.diff(readings[order])) for order in readings}
    best = max(score, key=score.__getitem__)
    rivals = [
        order
        for order, other in between.items()
        if score[best] > 0
        and not np.array_equal(readings[order], readings[best])
        and (score[order] > 0.9 * score[best] or _is_calendar(other, best))
    ]
    if log.wanted.date_order is None and rivals:
        both = [best, *rivals]
        meanings = (
            f"{written(readings[o].min())} to {written(readings[o].max())} ({ORDERS[o]}, {o})" for o in both
        )
        raise InputError(
            f"Dates such as {quoted(example)} could run from {' or from '.join(meanings)}. "
            "Choose the date order.",
            "date_order",
            both,
        )
    if log.wanted.date_order is None and len(readings) > 1:
        log.notes.append(f"The dates were read {ORDERS[best]}, which gives consecutive days.")
    return log.choose("date_order", list(readings), best)


def _is_calendar(between: np.ndarray, best: str) -> bool:
    """Whether the steps are months. Years count only against yy/mm/dd, or any one month would be in doubt."""
    yearly = best == "ymd" and ((between == 365) | (between == 366)).all()
    return bool(yearly or ((between >= 28) & (between <= 31)).all())


def _unswapped(days: np.ndarray, parts: np.ndarray, converted: np.ndarray, log: Log) -> np.ndarray:
    """A spreadsheet set to the other order converts the dates up to the 12th wrongly, and leaves the rest."""
    year, month, day = parts
    if not converted.any() or (day[converted] > 12).any() or NO_YEAR in year:
        return days
    swapped = np.where(converted, day_numbers(year, day, month), days)
    if consecutive(np.diff(swapped)) <= consecutive(np.diff(days)):
        return days
    log.notes.append("A spreadsheet had swapped the day and month of some dates. They were swapped back.")
    return swapped


def _without_slips(table: Table, days: np.ndarray, log: Log) -> np.ndarray:
    """Where the rows run day by day, their order shows up a mistyped date, or a January in the old year."""
    between = np.diff(days)
    if len(days) < 7 or not 0.7 < consecutive(between) < 1 or _has_groups(table):
        return days
    way = 1 if np.median(between) > 0 else -1
    leaps = between - way
    in_years = np.rint(leaps / 365.25)
    is_slip = (in_years != 0) & (np.abs(leaps - 365.25 * in_years) < 1)
    alone = np.flatnonzero((leaps[:-1] == -leaps[1:]) & (leaps[1:] != 0))
    is_slip[alone] = is_slip[alone + 1] = True
    shifts = np.r_[0, np.cumsum(leaps * is_slip)]
    shifts -= np.sort(shifts)[len(shifts) // 2]
    mended = days - shifts.astype(days.dtype)
    wrong = np.flatnonzero(shifts)
    if not 0 < len(wrong) <= max(2, min(31, len(days) // 5)) or np.isin(mended[wrong], days).any():
        return days
    cell = quoted(table.grid.text(table.codes(table.date_column)[wrong[0]]))
    log.notes.append(
        f"Mended from the order of the rows: {counted(len(wrong), 'mistyped date')}, such as {cell} in row "
        f"{table.rows[wrong[0]] + 1}, read as {written(mended[wrong[0]])}."
    )
    return mended


def years(table: Table, parts: np.ndarray, last: int | None, today: date) -> np.ndarray:
    """Each row's year. It turns wherever the rows pass New Year, and ends in `last` or before today."""
    year, month, day = parts
    place = month * 31 + day
    turns = np.cumsum(np.rint(-np.diff(place, prepend=place[0]) / 372).astype(np.int32), dtype=np.int32)
    if _has_groups(table):
        # Each video or country goes through the same days again.
        _, first, inverse = np.unique(place, return_index=True, return_inverse=True)
        turns = turns[first][inverse]
    if (stated := year != NO_YEAR).any():
        return np.where(stated, year, turns - turns[stated.argmax()] + year[stated.argmax()])
    turns -= turns.max()
    if last is None:
        last = _from_column(table, turns)
    if last is None:
        latest = today.year - int(place[turns == 0].max() > today.month * 31 + today.day + 1)

        def misfit(guess: int) -> tuple[bool, int]:
            """29 February needs a leap year, and days that skip it need another."""
            return not exists(turns + guess, month, day).all(), np.ptp(day_numbers(turns + guess, month, day))

        last = min(range(latest, latest - 4, -1), key=misfit)
    if not (1900 <= last < 2200 and exists(turns + last, month, day).all()):
        raise InputError(f"These dates cannot end in the year {last}. Set another year.", "year")
    return turns + last


def _from_column(table: Table, turns: np.ndarray) -> int | None:
    """The last year, if a column gives years that turn where the dates do."""
    for column in table.first_columns:
        lasts = table.grid.numbers.values[0][table.codes(column)] - turns
        named = turns.any() or words.YEAR.fullmatch(table.header[column])
        if named and 1990 < lasts[0] < 2100 and (lasts == lasts[0]).all():
            return int(lasts[0])
    return None


def _has_groups(table: Table) -> bool:
    columns = map(table.codes, table.first_columns)
    return any(table.grid.is_word[codes].all() and np.ptp(codes) for codes in columns)

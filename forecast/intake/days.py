"""Settle which day each row of a table is about."""

from datetime import date

import numpy as np

from forecast.errors import InputError
from forecast.intake.dates import NO_YEAR, day_numbers, steps, written
from forecast.intake.log import Log
from forecast.intake.options import ORDERS
from forecast.intake.tables import Table
from forecast.intake.years import years
from forecast.phrases import quoted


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

"""Years for dates that are written without one."""

from datetime import date

import numpy as np

from forecast.errors import InputError
from forecast.intake import words
from forecast.intake.dates import NO_YEAR, day_numbers, exists
from forecast.intake.tables import Table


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

"""Where each day falls in the week, the month and the year. Days are counted from 1970-01-01."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from dateutil.easter import easter

YEAR = 365.25


class Dates(NamedTuple):
    """Arrays with one value per day. Distances are to the nearest such day, negative before it.

    `day_of_month` counts from 0, and is 30 on the last day of any month.
    """

    weekday: np.ndarray
    day_of_month: np.ndarray
    year: np.ndarray
    day_of_year: np.ndarray
    from_christmas: np.ndarray
    from_easter: np.ndarray


def weekday(days: np.ndarray) -> np.ndarray:
    """Monday is 0."""
    return (days + 3) % 7


@lru_cache(maxsize=1024)
def _easter(year: int) -> int:
    return int(np.datetime64(easter(year), "D").astype(int))


def dates_of(days: np.ndarray) -> Dates:
    years = days.astype("datetime64[D]").astype("datetime64[Y]")
    year = years.astype(int) + 1970
    since = days - years.astype("datetime64[D]").astype(int)
    until = days - (years + np.timedelta64(1, "Y")).astype("datetime64[D]").astype(int)
    easters = np.array([_easter(y) for y in range(year.min(), year.max() + 1)])
    months = days.astype("datetime64[D]").astype("datetime64[M]")
    starts, ends = ((months + np.timedelta64(n, "M")).astype("datetime64[D]").astype(int) for n in (0, 1))
    return Dates(
        weekday=weekday(days),
        day_of_month=np.where(days == ends - 1, 30, days - starts),
        year=year,
        # Counted from the year's end after February, so that a date keeps its number in leap years.
        day_of_year=np.where(since < 59, since, until + 365),
        from_christmas=np.where(since < 180, since, until) + 7,
        from_easter=days - easters[year - year.min()],
    )

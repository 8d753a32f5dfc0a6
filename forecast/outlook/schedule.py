"""A history's uploads and each kind of its events, day by day."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from forecast.days import day_number
from forecast.outlook.history import History
from forecast.outlook.paths import MOST_DAYS

UPLOADS = "Uploads"


class Schedule(NamedTuple):
    """The drivers with a past. `sizes` (drivers, days) runs over the days seen and the MOST_DAYS after.

    Each one's list is complete for its `planned_days` ahead.
    """

    names: list[str]
    sizes: np.ndarray
    planned_days: np.ndarray


_NONE = Schedule([], np.empty((0, 0)), np.empty(0))


def schedule(history: History, most_seen: int) -> Schedule:
    """`planned_until` ends the plan of the uploads or, where there are none, of the events."""
    known = history.covariates
    if not (known.events or known.uploads):
        return _NONE
    listed = defaultdict(list)
    for day, kind, size in [*((day, UPLOADS, 1.0) for day in known.uploads), *known.events]:
        listed[kind].append((day_number(day) - history.last_day - 1, size))
    counted = np.isfinite(history.values[-most_seen:])
    seen, found = len(counted), []
    for name, entries in listed.items():
        days, sizes = (np.array(part) for part in zip(*entries, strict=True))
        inside = (days >= -seen) & (days < MOST_DAYS)
        by_day = np.bincount(days[inside] + seen, sizes[inside], seen + MOST_DAYS)
        planned = days.max() + 1
        if known.planned_until and (name == UPLOADS or not known.uploads):
            planned = max(planned, day_number(known.planned_until) - history.last_day)
        if by_day[:seen][counted].any():
            found.append((name, by_day, max(planned, 0)))
    if not found:
        return _NONE
    names, *arrays = zip(*found, strict=True)
    return Schedule(list(names), *map(np.array, arrays))

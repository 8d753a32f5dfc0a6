"""What a forecast left out, could not use, or has little to go on for."""

import numpy as np

from forecast.covariates import EVENT
from forecast.days import day_of
from forecast.outlook.history import History
from forecast.outlook.paths import MOST_DAYS
from forecast.outlook.pretrained.drivers import FITTED_DAYS
from forecast.outlook.schedule import UPLOADS, Schedule, schedule
from forecast.phrases import counted, quoted

_MONTH = 28


def notes(history: History, days: int) -> list[str]:
    found = history.covariates.notes(day_of(history.last_day))
    if left_out := history.last_day - history.settled().last_day:
        found.append(
            f"Left out: the last {counted(left_out, 'day')}, which the platform has yet to count in full."
        )
    return found + _plan_notes(history, schedule(history, FITTED_DAYS), days)


def _plan_notes(history: History, listed: Schedule, days: int) -> list[str]:
    """Where a plan has no past to go by, or lies far outside it."""
    notes, seen = [], listed.sizes.shape[1] - MOST_DAYS
    known = history.covariates
    for name in sorted(
        {*(event.kind for event in known.events), *[UPLOADS] * bool(known.uploads)} - {*listed.names}
    ):
        notes.append(
            f"None of the {_plural(name)} falls on a day of the last two years' history, so nothing shows "
            "what one is worth, and they do not change the forecast. List past ones too."
        )
    for name, sizes, planned in zip(*listed, strict=True):
        past, plan = sizes[:seen], sizes[seen : seen + min(planned, days)]
        busiest, most = (np.convolve(np.append(part, 0), np.ones(_MONTH)).max() for part in (past, plan))
        gaps = np.diff(np.flatnonzero(np.r_[past, plan, 1]))
        before = np.count_nonzero(past) - 1
        longest = max(gaps[:before].max(initial=0), seen - np.flatnonzero(past)[-1])
        if most > 2 * busiest:
            notes.append(
                f"The plan's busiest four weeks have {most / busiest:.2g} times the {_plural(name)} of any "
                "four so far. The past says little about such a plan, so take its forecast as a rough guide."
            )
        elif (pause := gaps[before:].max()) > max(2 * longest, 14):
            notes.append(
                f"The plan has {pause} days between {_plural(name)}, and the longest so far was {longest}. "
                "The past says little about such a break, so take its forecast as a rough guide."
            )
    return notes


def _plural(name: str) -> str:
    return {UPLOADS: "uploads", EVENT: "events"}.get(name, f"{quoted(name)} events")

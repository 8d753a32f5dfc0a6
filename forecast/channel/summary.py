"""A forecast in a creator's words."""

import math
from datetime import date
from typing import NamedTuple

import pandas as pd

from forecast.outlook.bands import Outlook, Total
from forecast.phrases import day_text

PERIODS = (7, 30, 90)
_STALE_DAYS = 7


class Period(NamedTuple):
    """`before` is the sum of as many days before, and `change` the forecast's rise over it, where known."""

    days: int
    total: Total
    before: float | None
    change: float | None


def periods(views: pd.Series, outlook: Outlook) -> list[Period]:
    found = []
    for days in PERIODS:
        if days <= len(outlook.daily):
            last, total = views.iloc[-days:], outlook.total(days)
            before = float(last.sum()) if last.count() == days else None
            found.append(Period(days, total, before, total.median / before - 1 if before else None))
    return found


def next_milestone(so_far: float, outlook: Outlook) -> int:
    """A round total that is about a month or more away."""
    near = max(so_far + outlook.total(min(30, len(outlook.daily))).median, so_far + 1, 10)
    step = 10 ** math.floor(math.log10(near)) / (10 if near >= 1000 else 1)
    return int(math.ceil(near / step) * step)


def goal(outlook: Outlook, to_go: float) -> tuple[str, str]:
    """A headline and the detail under it."""
    if to_go <= 0:
        return "Already reached", "Set a higher goal."
    early, median, late = outlook.reach(to_go)
    end = day_text(outlook.daily.index[-1])
    if median is None:
        luck = f" With luck it could be {day_text(early)}." if early else ""
        return f"After {end}", f"That is past the end of this forecast, with {to_go:,.0f} to go.{luck}"
    assert early is not None
    last = day_text(late) if late else f"some time after {end}"
    return f"Around {day_text(median)}", f"Likely from {day_text(early)} to {last}, with {to_go:,.0f} to go."


def staleness(views: pd.Series, today: date) -> str | None:
    last = views.index[-1].date()
    if (today - last).days <= _STALE_DAYS:
        return None
    return (
        f"This data ends on {day_text(last)}, {(today - last).days:,} days ago, so the forecast starts then. "
        "Upload a fresh export to look ahead from today."
    )

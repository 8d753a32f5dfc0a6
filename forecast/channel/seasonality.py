"""A series' usual week and year: how far each weekday and month lies above or below its level."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from forecast.series import Kind, kind_of

WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]
MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]


class Seasonal(NamedTuple):
    """A count's `lift` is in percent. Any other kind's is in its own units, and a level's is per day."""

    lift: pd.Series
    in_percent: bool


def weekly(views: pd.Series) -> Seasonal | None:
    """None with fewer than three weeks."""
    return _seasonal(views, 7, views.index.day_of_week, WEEKDAYS) if views.count() >= 21 else None


def yearly(views: pd.Series) -> Seasonal | None:
    """None with fewer than two years."""
    return _seasonal(views, 365, views.index.month - 1, MONTHS) if views.count() >= 730 else None


def _seasonal(views: pd.Series, period: int, slots: pd.Index, names: list[str]) -> Seasonal:
    kind = kind_of(views)
    values = views.diff() if kind == Kind.LEVEL else views
    values = np.log1p(values) if kind == Kind.COUNT else values
    # Gaps are bridged only to find the level around each day. They add nothing to the pattern.
    level = values.interpolate().rolling(period, center=True).mean()
    lift = (values - level).groupby(slots).median().reindex(range(len(names))).set_axis(names)
    lift -= lift.mean()
    return Seasonal(np.expm1(lift) * 100, True) if kind == Kind.COUNT else Seasonal(lift, False)

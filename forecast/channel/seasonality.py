"""A series' usual week and year, as percentages above or below its level."""

import numpy as np
import pandas as pd

WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]
MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]


def weekly(views: pd.Series) -> pd.Series | None:
    """None with fewer than three weeks."""
    return _seasonal(views, 7, views.index.day_of_week, WEEKDAYS) if views.count() >= 21 else None


def yearly(views: pd.Series) -> pd.Series | None:
    """None with fewer than two years."""
    return _seasonal(views, 365, views.index.month - 1, MONTHS) if views.count() >= 730 else None


def _seasonal(views: pd.Series, period: int, slots: pd.Index, names: list[str]) -> pd.Series:
    logs = np.log1p(views)
    # Gaps are bridged only to find the level around each day. They add nothing to the pattern.
    level = logs.interpolate().rolling(period, center=True).mean()
    lift = (logs - level).groupby(slots).median().reindex(range(len(names)))
    return (np.expm1(lift - lift.mean()) * 100).set_axis(names)

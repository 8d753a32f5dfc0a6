"""The form that every model expects of a series."""

import numpy as np
import pandas as pd

from forecast.errors import InputError


def checked(views: pd.Series) -> pd.Series:
    """Floats on consecutive days, NaN where missing, from the first known day to the last."""
    if not isinstance(views, pd.Series) or not isinstance(views.index, pd.DatetimeIndex):
        raise InputError("The views must be a pandas Series indexed by date, as forecast.read gives them.")
    try:
        values = views.to_numpy(float, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise InputError("The views must be numbers.") from error
    known = ~np.isnan(values)
    if not known.any() or views.index.hasnans:
        raise InputError("The series has no days with views, or has a day without a date.")
    if (values < 0).any() or (values > 1e15).any():
        raise InputError("The views must be counts, and some are negative or far too large.")
    local = views.index if views.index.tz is None else views.index.tz_localize(None)
    days = local.to_numpy().astype("datetime64[D]")[known]
    places = (days - days.min()).astype(int)
    if np.bincount(places).max() > 1:
        raise InputError("The series has more than one value for a day.")
    daily = np.full(places.max() + 1, np.nan)
    daily[places] = values[known]
    index = pd.date_range(days.min(), periods=len(daily), name="date", unit=views.index.unit)
    return pd.Series(daily, index, name=views.name)


def stretches(marked: np.ndarray) -> np.ndarray:
    """A row for each run of True, such as a gap: its first position, and the one after its last."""
    return np.flatnonzero(np.diff(marked, prepend=False, append=False)).reshape(-1, 2)

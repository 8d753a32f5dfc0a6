"""Adapt tomorrow's forecast to the channel: lean toward a regression on its own past days."""

import numpy as np

from forecast.outlook.regression import robust_fit

_LAGS = np.array([2, 3, 6, 7, 8, 14, 15, 21, 22])
_SPAN, _FITTED, _FEWEST = 28, 730, 22
_SIZES = np.array([0.18] * (len(_LAGS) + 2) + [0.35] * 7)
_MOST_TRUST = 0.4


def lean(values: np.ndarray, low: float, median: float, high: float) -> float:
    """The factor for tomorrow's views plus one. The regression counts only within the network's range."""
    logs = np.log1p(values[-(_FITTED + _SPAN) :], dtype=float)
    known = np.isfinite(logs)
    fitted = np.flatnonzero(known[_SPAN:] & known[_SPAN - 1 : -1])
    if len(fitted) < _FEWEST:
        return 1.0
    filled = np.interp(np.arange(len(logs)), np.flatnonzero(known), logs[known])
    days, sums = np.arange(_SPAN, len(logs) + 1), np.append(0, filled.cumsum())
    means = [(sums[days] - sums[days - n]) / n for n in (7, _SPAN)]
    last = filled[days - 1]
    x = np.vstack(
        [np.vstack([filled[days - _LAGS[:, None]], *means]) - last, days % 7 == np.arange(7)[:, None]]
    )
    recency = np.exp((fitted - len(days)) / 300)
    slopes = robust_fit(x[:, fitted], np.diff(last)[fitted], np.zeros(len(x)), _SIZES, recency)
    guess = np.clip(last[-1] + slopes @ x[:, -1], np.log1p(low), np.log1p(high))
    return float(np.exp((guess - np.log1p(median)) * _MOST_TRUST * len(fitted) / (len(fitted) + 60)))

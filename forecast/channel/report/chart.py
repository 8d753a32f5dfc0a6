"""The coordinates of the report's SVG chart. The dashboard's own charts need a script to be drawn."""

import math
from typing import Any

import numpy as np
import pandas as pd

from forecast.channel.periods import Period
from forecast.outlook.bands import Outlook
from forecast.phrases import rough
from forecast.series import Kind, stretches

_WIDTH, _HEIGHT, _LEFT, _TOP, _BOTTOM = 680, 205, 84, 10, 181
_DAYS_BEFORE, _DAYS_AHEAD = 90, 30


def chart(outlook: Outlook, period: Period) -> dict[str, Any]:
    start, end, last = pd.Timestamp(period.start), pd.Timestamp(period.end), outlook.history.index[-1]
    past = outlook.history.loc[min(start, last - pd.Timedelta(days=_DAYS_BEFORE)) :]
    ahead = outlook.daily.loc[: max(end, last + pd.Timedelta(days=_DAYS_AHEAD))]
    first, final = past.index[0], ahead.index[-1]
    values = np.concatenate([past.dropna(), ahead.to_numpy().ravel(), [0] * (outlook.kind != Kind.LEVEL)])
    ticks = _round_ticks(values.min(), values.max())

    def x(days: Any) -> Any:
        return np.round(_LEFT + (days - first) / (final - first) * (_WIDTH - _LEFT), 1)

    def y(amounts: Any) -> Any:
        return np.interp(amounts, ticks[[0, -1]], [_BOTTOM, _TOP]).round(1)

    def line(series: pd.Series) -> str:
        return "M" + " ".join(f"{a},{b}" for a, b in zip(x(series.index), y(series), strict=True))

    months = pd.date_range(first, final - (final - first) / 15, freq="MS")
    return {
        "width": _WIDTH,
        "height": _HEIGHT,
        "left": _LEFT,
        "top": _TOP,
        "bottom": _BOTTOM,
        "period": (x(max(start, first)), x(min(end + pd.Timedelta(days=1), final))),
        "y_ticks": [(y(tick), rough(tick, 9)) for tick in ticks],
        "x_ticks": [(x(day), f"{day:%b %Y}") for day in months[:: len(months) // 6 + 1]],
        "actual": "".join(line(past.iloc[a:b]) for a, b in stretches(past.notna().to_numpy())),
        "median": line(ahead["median"]),
        "band": line(pd.concat([ahead["low"], ahead["high"][::-1]])) + "Z",
    }


def _round_ticks(low: float, high: float) -> np.ndarray:
    """About five round numbers that span these."""
    span = high - low or 1.0
    power = 10 ** math.floor(math.log10(span / 5))
    step = next(size * power for size in (1, 2, 5, 10) if size * power >= span / 5)
    return step * np.arange(math.floor(low / step), math.ceil((low + span) / step) + 1)

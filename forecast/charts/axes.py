"""The axes and tooltips that charts share."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from forecast.charts import theme

ERROR = "Mean error"
# 0.5 for a tiny channel, and 12k or 3B for a large one.
_SHORT_COUNT = "replace(format(datum.value, abs(datum.value) < 1000 ? '~f' : '~s'), 'G', 'B')"


def counts(**more: Any) -> alt.Axis:
    return alt.Axis(labelExpr=_SHORT_COUNT, **more)


def date_axis() -> alt.X:
    formats = alt.TimeFormatSpecifier(
        year="%Y", quarter="%b %Y", month="%b %Y", week="%e %b", date="%e %b", hours=" "
    )
    return alt.X("date:T", title="Date", axis=alt.Axis(format=formats, tickCount=8, labelSeparation=8))


def epoch_axis() -> alt.X:
    ticks = alt.Axis(format=",d", tickMinStep=1)
    return alt.X("epoch:Q", title="Epoch", axis=ticks, scale=alt.Scale(nice=False))


def views_axis(field: str, label: str) -> alt.Y:
    """`label` may come from a file: it is only ever a title, never a field or an expression."""
    return alt.Y(f"{field}:Q", title=label, axis=counts())


def fitted(label: str, values: pd.Series, zero: bool = True, room: float = 0.05) -> dict[str, Any]:
    """The title, scale and ticks for these views, with `room` above as a share of their span.

    The scale is logarithmic where a spike would flatten the other days.
    """
    low, high = float(values.min()), max(1.0, float(values.max()))
    ticks: dict[str, Any] = {"labelExpr": _SHORT_COUNT}
    if not needs_log(values):
        bottom = 0.0 if zero else max(0.0, low - 0.1 * high)
        scale = {"domain": [bottom, high + room * (high - bottom)], "nice": False}
        return {"title": label, "scale": scale, "axis": ticks}
    bottom = 0.7 * low
    scale = {"type": "symlog", "domain": [bottom, high * (high / (1 + bottom)) ** room], "nice": False}
    ticks["values"] = [0, *_log_ticks(0, halves=high < 1000 * (1 + bottom))]
    return {"title": f"{label} (log scale)", "scale": scale, "axis": ticks}


def needs_log(views: pd.Series) -> bool:
    """Whether a spike would flatten the other days."""
    return bool(views.max() > 12 * max(np.nanquantile(views, 0.75), 10))


def error_axis(field: str, title: str, log: bool = False) -> alt.Y:
    scale = alt.Scale(type="log", nice=False, padding=10) if log else alt.Scale(zero=False)
    ticks = counts(values=_log_ticks(-6), labelOverlap=True) if log else counts(tickCount=5)
    return alt.Y(f"{field}:Q", title=title + " (log scale)" * log, scale=scale, axis=ticks)


def _log_ticks(lowest_power: int, halves: bool = True) -> list[float]:
    return [step * 10**power for power in range(lowest_power, 16) for step in ((1, 3) if halves else (1,))]


def far_apart(*errors: pd.Series) -> bool:
    """Whether these errors need a log scale, and can have one."""
    return bool(max(part.max() for part in errors) > 30 * min(part.min() for part in errors) > 0)


def date_tip() -> alt.Tooltip:
    return alt.Tooltip("date:T", title="Date", format="%a %e %b %Y")


def count_tip(field: str, title: str) -> alt.Tooltip:
    """In full."""
    return alt.Tooltip(f"{field}:Q", title=title, format=",.2~f")


def number_tip(field: str, title: str) -> alt.Tooltip:
    """To three digits."""
    return alt.Tooltip(f"{field}:Q", title=title, format=",.3~r")


def nearest_day(field: str, tips: list[alt.Tooltip]) -> alt.Chart:
    """An unseen layer with the tooltip of the nearest day. It is one shape, where points need one a day."""
    return (
        theme.table()
        .transform_filter(f"isValid(datum.{field})")
        .mark_area(opacity=0, clip=True)
        .encode(date_axis(), y=alt.value(0), y2=alt.value("height"), tooltip=[date_tip(), *tips])
    )

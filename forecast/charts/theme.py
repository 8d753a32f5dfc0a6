"""One colour for one meaning, and the parts that all charts share.

The colours are Okabe and Ito's, which colour-blind people can tell apart, in light and in dark.
"""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd
from altair.utils.schemapi import disable_debug_mode

# Checking each object against the schema costs more than drawing it. The tests check whole charts.
disable_debug_mode()

ACTUAL = "#858C96"
PREDICTED = "#0F7FC4"
TRAIN = "#009E73"
VALIDATION = "#E69F00"
TEST = "#CC79A7"
ALERT = "#D55E00"
SPLITS = {"train": TRAIN, "validation": VALIDATION, "test": TEST}
SERIES = ["#0F7FC4", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#858C96", "#B5A800"]
COUNT_FORMAT = ",.0f"
_SHORT_COUNT = "replace(format(datum.value, abs(datum.value) < 1000 ? '~f' : '~s'), 'G', 'B')"

Figure = dict[str, Any]


def table(name: str = "rows") -> alt.Chart:
    """A chart of the table that `figure` is given under `name`. Its columns need explicit types."""
    return alt.Chart(alt.NamedData(name))


def figure(chart: Any, height: int = 320, **tables: pd.DataFrame) -> Figure:
    """The finished specification. Dates must be naive datetimes to show the same day in every time zone."""
    spec = chart.properties(height=height).to_dict(validate=False, context={"pre_transform": False})
    return spec | {
        "config": {"legend": {"orient": "top", "title": None, "labelLimit": 260, "symbolOpacity": 1}},
        "datasets": tables,
    }


def colours(field: str, by_name: dict[str, str]) -> alt.Color:
    return alt.Color(f"{field}:N", scale=alt.Scale(domain=list(by_name), range=list(by_name.values())))


def date_axis(**scale: Any) -> alt.X:
    formats = alt.TimeFormatSpecifier(
        year="%Y", quarter="%b %Y", month="%b %Y", week="%e %b", date="%e %b", hours=" "
    )
    return alt.X("date:T", title="Date", scale=alt.Scale(**scale), axis=alt.Axis(format=formats, tickCount=8))


def date_tip() -> alt.Tooltip:
    return alt.Tooltip("date:T", title="Date", format="%a %e %b %Y")


def views_axis(field: str, label: str, log: bool = False) -> alt.Y:
    """`label` may come from a file: it is only ever a title, never a field or an expression."""
    if not log:
        return alt.Y(f"{field}:Q", title=label, axis=alt.Axis(labelExpr=_SHORT_COUNT))
    ticks = alt.Axis(labelExpr=_SHORT_COUNT, values=[0] + [10**power for power in range(1, 13)])
    return alt.Y(
        f"{field}:Q", title=f"{label} (log scale)", scale=alt.Scale(type="symlog", zero=False), axis=ticks
    )


def needs_log(views: pd.Series) -> bool:
    """Whether a spike would flatten the other days."""
    return bool(views.max() > 12 * max(np.nanquantile(views, 0.75), 10))

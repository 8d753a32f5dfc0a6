"""Charts that set runs side by side."""

from collections.abc import Mapping
from functools import lru_cache

import altair as alt
import pandas as pd

from forecast.charts import theme
from forecast.charts.axes import ERROR, epoch_axis, error_axis, far_apart
from forecast.charts.theme import SPLIT_COLOURS, SPLIT_NAMES

NUMBER = ",.4~r"


def curves(histories: Mapping[str, pd.DataFrame], part: str) -> theme.Figure:
    """The error on one split by epoch, for each named run."""
    errors = {name: history[f"{part}_mae"] for name, history in histories.items()}
    rows = pd.concat(errors, names=["run"]).rename("error").reset_index()
    return _curves(tuple(histories), far_apart(rows["error"])) | {"datasets": {"rows": rows}}


@lru_cache(maxsize=32)
def _curves(names: tuple[str, ...], log: bool) -> theme.Figure:
    colour = theme.colours("run", theme.contenders(names))
    base = theme.table().encode(epoch_axis(), error_axis("error", ERROR, log), colour)
    tips = [
        alt.Tooltip("run:N", title="Run"),
        alt.Tooltip("epoch:Q", title="Epoch"),
        alt.Tooltip("error:Q", title="Error", format=NUMBER),
    ]
    return theme.figure(
        base.mark_line(strokeWidth=2) + base.mark_circle(opacity=0, size=80).encode(tooltip=tips), 320
    )


def seed_ranges(
    table: pd.DataFrame, across: str, title: str, by: str = "split", legend: str | None = None
) -> theme.Figure:
    """Mean errors along `across`, with bars from the best seed to the worst, in a colour per `by`."""
    rows = table[["mean", "low", "high"]].assign(value=table[across], series=table[by])
    if by == "split":
        rows["series"], palette = rows["series"].map(SPLIT_NAMES), SPLIT_COLOURS
    else:
        palette = theme.contenders(rows["series"].unique())
    log = far_apart(rows["low"], rows["high"])
    order = list(rows["value"].unique())
    base = theme.table().encode(
        alt.X(
            "value:N",
            title=title,
            sort=order,
            axis=alt.Axis(labelAngle=0 if len("".join(order)) < 30 else -40),
        ),
        theme.colours("series", palette, legend),
        tooltip=[
            alt.Tooltip("value:N", title=title),
            alt.Tooltip("series:N", title=legend or "Days"),
            alt.Tooltip("mean:Q", title="Mean error", format=NUMBER),
            alt.Tooltip("low:Q", title="Best seed", format=NUMBER),
            alt.Tooltip("high:Q", title="Worst seed", format=NUMBER),
        ],
    )
    chart = alt.layer(
        base.mark_rule(strokeWidth=7, opacity=0.35).encode(error_axis("low", ERROR, log), alt.Y2("high:Q")),
        base.mark_line(point={"size": 60}, strokeWidth=2).encode(error_axis("mean", ERROR, log)),
    )
    return theme.figure(chart, 360, rows=rows)

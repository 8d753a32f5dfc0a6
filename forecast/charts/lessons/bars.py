"""Bars: errors with the seeds' range, and values side by side."""

from collections.abc import Iterable

import altair as alt
import pandas as pd

from forecast.charts import theme
from forecast.charts.axes import counts, number_tip
from forecast.charts.theme import SPLIT_COLOURS, SPLIT_NAMES


def error_bars(
    table: pd.DataFrame,
    order: Iterable[str],
    row: str,
    by: str,
    colours: dict[str, str],
    title: str = "Error",
) -> theme.Figure:
    """A bar of `mean` for each `row` and `by`. Where the table has `low` and `high`, a whisker spans them."""
    order = list(order)
    rows = theme.table().encode(
        alt.Y(f"{row}:N", title=None).scale(domain=order, paddingInner=0.25).axis(labelLimit=130),
        alt.YOffset(f"{by}:N").scale(domain=list(colours)),
    )
    axis = alt.X("mean:Q", title=title, axis=counts(tickCount=4))
    tips = [*(alt.Tooltip(f"{name}:N", title=name.title()) for name in (row, by)), number_tip("mean", title)]
    layers = [rows.mark_bar().encode(axis, theme.colours(by, colours), tooltip=tips)]
    if "low" in table:
        whiskers = rows.mark_rule(color=theme.ACTUAL, strokeWidth=2.5)
        layers.append(whiskers.encode(alt.X("low:Q", title=title), alt.X2("high:Q")))
    return theme.figure(alt.layer(*layers), max(320, 110 + 34 * len(order)), rows=table)


def split_errors(table: pd.DataFrame, order: Iterable[str]) -> theme.Figure:
    named = table.assign(days=table["split"].map(SPLIT_NAMES))
    return error_bars(named, order, "model", "days", {name: SPLIT_COLOURS[name] for name in named["days"]})


def columns(wide: pd.DataFrame, x: str, y: str, colours: dict[str, str], form: str = ".2f") -> theme.Figure:
    """A group of upright bars for each row of a wide table."""
    table = wide.rename_axis(index="group", columns=None).melt(ignore_index=False, var_name="name")
    chart = (
        theme.table()
        .mark_bar()
        .encode(
            alt.X("group:O", title=x, sort=None).axis(labelAngle=0),
            alt.XOffset("name:N").scale(domain=list(colours)),
            alt.Y("value:Q", title=y).axis(format=form),
            theme.colours("name", colours),
            tooltip=[alt.Tooltip("name:N", title="Bar"), alt.Tooltip("value:Q", title=y, format=form)],
        )
    )
    return theme.figure(chart, 340, rows=table.reset_index())

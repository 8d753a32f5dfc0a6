"""Charts of curves that are built from units: side by side in a layer, or folded layer upon layer."""

import altair as alt
import pandas as pd

from forecast.charts import theme
from forecast.charts.axes import ERROR, date_axis, date_tip, number_tip, views_axis
from forecast.charts.lessons.shared import stressed

_SUM, _EARLIER, _NEWEST = "Sum of the units", "Earlier units", "Newest unit"


def built(sums: pd.DataFrame, kind: str, units: int, label: str) -> theme.Figure:
    chosen = sums[(sums["kind"] == kind) & (sums["units"] == units)]
    rows = chosen.rename(columns={"target": "Actual", "sum": _SUM}).melt(
        "date", ["Actual", _SUM], "line", "views"
    )
    by_line = theme.colours("line", {"Actual": theme.ACTUAL, _SUM: theme.PREDICTED})
    low, high = float(chosen["target"].min()), float(chosen["target"].max())
    y = views_axis("views", label).scale(domain=[low - (high - low) / 10, high + (high - low) / 10])
    chart = theme.table().mark_line(strokeWidth=2.2, clip=True, strokeJoin="round")
    tips = [date_tip(), number_tip("views", label)]
    return theme.figure(chart.encode(date_axis(), y, by_line, tooltip=tips), 380, rows=rows)


def parts(table: pd.DataFrame, units: int) -> theme.Figure:
    rows = table.assign(age=(table["unit"] == units).map({True: _NEWEST, False: _EARLIER}))
    chart = (
        theme.table()
        .mark_line(strokeJoin="round")
        .encode(
            date_axis(),
            views_axis("views", "Added to the sum (views)"),
            theme.colours("age", {_EARLIER: theme.PART, _NEWEST: theme.PREDICTED}),
            strokeWidth=stressed("age", _NEWEST, 3, 1.3),
            detail="unit:N",
            tooltip=[alt.Tooltip("unit:Q", title="Unit")],
        )
    )
    return theme.figure(chart, 380, rows=rows)


def errors(table: pd.DataFrame, kind: str, units: int) -> theme.Figure:
    line = table[table["kind"] == kind].assign(kind="Straight line", error=table["line"])
    by_kind = theme.colours(
        "kind", theme.contenders(table["kind"].unique()) | {"Straight line": theme.ACTUAL}
    )
    base = theme.table().encode(
        alt.X("units:Q", title="Units").scale(nice=False),
        views_axis("error", ERROR),
        by_kind,
        tooltip=[alt.Tooltip("units:Q", title="Units"), number_tip("error", "Error")],
    )
    now = base.transform_filter("datum.now").mark_circle(size=140, opacity=1)
    rows = pd.concat([table, line], ignore_index=True)
    rows["now"] = (rows["kind"] == kind) & (rows["units"] == units)
    return theme.figure(base.mark_line() + now, 340, rows=rows)


def pair(table: pd.DataFrame) -> theme.Figure:
    *relus, total = table["line"].unique()
    by_line = dict(zip(relus, theme.CONTENDERS[2:], strict=False)) | {total: theme.PREDICTED}
    chart = (
        theme.table()
        .mark_line()
        .encode(
            alt.X("input:Q", title="Input"),
            alt.Y("output:Q", title="Output"),
            theme.colours("line", by_line),
            strokeWidth=stressed("line", total, 4, 1.5),
        )
    )
    return theme.figure(chart, 340, rows=table)


def zigzag(table: pd.DataFrame, layers: int) -> theme.Figure:
    names = {layers - 1: "Before the last fold", layers: "After it"}
    rows = table.assign(line=table["layers"].map(names)).dropna()
    chart = (
        theme.table()
        .mark_line(strokeJoin="round")
        .encode(
            alt.X("input:Q", title="Input"),
            alt.Y("output:Q", title="Output"),
            theme.colours("line", dict(zip(names.values(), (theme.PART, theme.PREDICTED), strict=True))),
            strokeWidth=stressed("line", names[layers], 2.5, 1),
        )
    )
    return theme.figure(chart, 340, rows=rows)


def piece_counts(table: pd.DataFrame, layers: int) -> theme.Figure:
    base = theme.table().encode(
        alt.X("relus:Q", title="ReLUs").axis(tickMinStep=2).scale(zero=False),
        alt.Y("pieces:Q", title="Straight pieces"),
        theme.colours("layout", theme.contenders(table["layout"].unique())),
        tooltip=[alt.Tooltip("relus:Q", title="ReLUs"), alt.Tooltip("pieces:Q", title="Pieces")],
    )
    now = base.transform_filter(f"datum.relus == {2 * layers}").mark_circle(size=140, opacity=1)
    return theme.figure(base.mark_line() + now, 340, rows=table)

"""Charts of what a lesson's trained models predict, and of their weights."""

import altair as alt
import pandas as pd

from forecast.charts import theme
from forecast.charts.axes import date_axis, date_tip, fitted, number_tip

_BEFORE, _AFTER = pd.Timedelta(days=10), pd.Timedelta(days=7)


def around(days: pd.DataFrame, day: pd.Timestamp, label: str, models: dict[str, str]) -> theme.Figure:
    """The predictions near one special day, with each special day shaded."""
    near = days.loc[day - _BEFORE : day + _AFTER]
    rows = near.reset_index().melt(["date", "holiday"], var_name="line", value_name="views")
    half = pd.Timedelta(hours=12)
    special = near.index[near["holiday"] != ""]
    shades = pd.DataFrame({"date": special - half, "end": special + half, "chosen": special == day})
    x = date_axis().axis(format="%e %b", tickCount=6)
    y = alt.Y("views:Q", **fitted(label, rows["views"], zero=False))
    lines = theme.table().encode(x, y, theme.colours("line", {"Actual": theme.ACTUAL} | models))
    tips = [date_tip(), alt.Tooltip("holiday:N", title="Occasion"), number_tip("views", label)]
    strength = alt.when(alt.datum.chosen).then(alt.value(0.28)).otherwise(alt.value(0.1))
    chart = alt.layer(
        theme.table("shades").mark_rect(color=theme.ACTUAL).encode(x, alt.X2("end:T"), opacity=strength),
        lines.mark_line(strokeWidth=2.2, strokeJoin="round"),
        lines.mark_circle(size=45, opacity=1).encode(tooltip=tips),
    )
    return theme.figure(chart, 400, rows=rows, shades=shades)


def day_weights(table: pd.DataFrame) -> theme.Figure:
    sources = dict(zip(table["source"].unique(), (theme.PREDICTED, theme.ACTUAL), strict=True))
    x = alt.X("days_back:O", title="Days back (1 is yesterday)")
    return _grouped(table, x, "weight", "Weight", ".2f", "source", sources)


def weight_sizes(table: pd.DataFrame) -> theme.Figure:
    plain, *penalized = table["model"].unique()
    models = {plain: theme.ALERT} | theme.contenders(penalized)
    x = alt.X("size:O", title="Size of a weight", sort=None)
    return _grouped(table, x, "share", "Share of the weights", ".0%", "model", models)


def thinned(table: pd.DataFrame, label: str) -> theme.Figure:
    one, average, whole = table["kind"].unique()
    kinds = {
        one: theme.PART,
        average: theme.CONTENDERS[2],
        whole: theme.PREDICTED,
    }
    lines = theme.table().encode(
        date_axis().axis(format="%e %b", tickCount=5),
        alt.Y("views:Q", **fitted(f"{label}, predicted", table["views"], zero=False)),
        theme.colours("kind", kinds),
        detail="line:N",
        tooltip=[date_tip(), alt.Tooltip("kind:N", title="Line"), number_tip("views", label)],
    )
    single = alt.datum.kind == one
    chart = alt.layer(
        lines.transform_filter(single).mark_line(strokeWidth=1, opacity=0.45),
        lines.transform_filter(~single).mark_line(strokeWidth=2.4, strokeJoin="round"),
    )
    return theme.figure(chart, 400, rows=table)


def _grouped(
    table: pd.DataFrame, x: alt.X, field: str, title: str, form: str, by: str, by_name: dict[str, str]
) -> theme.Figure:
    chart = (
        theme.table()
        .mark_bar()
        .encode(
            x.axis(labelAngle=0),
            alt.XOffset(f"{by}:N").scale(domain=list(by_name)),
            alt.Y(f"{field}:Q", title=title).axis(format=form),
            theme.colours(by, by_name),
            tooltip=[
                alt.Tooltip(f"{by}:N", title=by.title()),
                alt.Tooltip(f"{field}:Q", title=title, format=form),
            ],
        )
    )
    return theme.figure(chart, 400, rows=table)

"""The charts that several lessons share: errors as bars, and lines with the seeds' range around them."""

from collections.abc import Sequence
from typing import Any, cast

import altair as alt
import pandas as pd

from forecast.charts import theme
from forecast.charts.axes import ERROR, counts, epoch_axis, error_axis, number_tip
from forecast.charts.theme import SPLIT_COLOURS, SPLIT_NAMES

_FAINT_TEST = f"{theme.TEST}80"


def stressed(field: str, value: str, width: float, others: float) -> Any:
    """A stroke width that picks out one line."""
    return alt.when(alt.datum[field] == value).then(alt.value(width)).otherwise(alt.value(others))


def error_bars(
    table: pd.DataFrame,
    order: Sequence[str],
    by: str,
    by_name: dict[str, str],
    row: str = "model",
    title: str = ERROR,
) -> theme.Figure:
    """A bar for each `row` and `by`. Where the table has `low` and `high`, a whisker spans them."""
    rows = theme.table().encode(
        alt.Y(f"{row}:N", title=None, scale=alt.Scale(domain=list(order), paddingInner=0.25)),
        alt.YOffset(f"{by}:N", scale=alt.Scale(domain=list(by_name))),
    )
    axis = alt.X("mean:Q", title=title, axis=counts(tickCount=5))
    tips = [alt.Tooltip(f"{name}:N", title=name.title()) for name in (row, by)] + [
        number_tip("mean", "Error")
    ]
    layers = [rows.mark_bar().encode(axis, theme.colours(by, by_name), tooltip=tips)]
    if "low" in table:
        whiskers = rows.mark_rule(color=theme.ACTUAL, strokeWidth=2.5)
        layers.append(whiskers.encode(alt.X("low:Q", title=title), alt.X2("high:Q")))
    return theme.figure(alt.layer(*layers), max(400, 110 + 34 * len(order)), rows=table)


def split_errors(table: pd.DataFrame, order: Sequence[str]) -> theme.Figure:
    named = table.assign(days=table["split"].map(SPLIT_NAMES))
    return error_bars(named, order, "days", {name: SPLIT_COLOURS[name] for name in named["days"]})


def shape_errors(table: pd.DataFrame) -> theme.Figure:
    shares = dict(zip(table["data"].unique(), (theme.TEST, _FAINT_TEST), strict=False))
    return error_bars(table, list(table["model"].unique()), "data", shares, title="Test error in views")


def banded(
    table: pd.DataFrame, x: alt.X, y: alt.Y, by: str, by_name: dict[str, str], *extra: Any
) -> theme.Figure:
    """A line of `mean` for each `by`, in a band from `low` to `high`."""
    lines = theme.table().encode(x, theme.colours(by, by_name))
    along, up = (cast(dict[str, str], axis.to_dict()) for axis in (x, y))
    tips = [
        alt.Tooltip(f"{by}:N", title=by.title()),
        alt.Tooltip(f"{along['field']}:Q", title=along["title"]),
    ]
    tips.append(number_tip("mean", "Mean of the seeds"))
    band = alt.Y("low:Q", title=up["title"])
    chart = alt.layer(
        lines.mark_line(strokeWidth=2).encode(y),
        lines.mark_area(opacity=0.15).encode(band, alt.Y2("high:Q")),
        lines.mark_point(opacity=0, size=120).encode(y, tooltip=tips),
        *extra,
    )
    return theme.figure(chart, 400, rows=table)


def training_curves(curves: pd.DataFrame, by_name: dict[str, str], along: str = "epoch") -> theme.Figure:
    table = curves[curves["split"] == "train"]
    x = epoch_axis() if along == "epoch" else _updates()
    return banded(table, x, _error_axis(table, "Training error"), "model", by_name)


def batch_curves(curves: pd.DataFrame, along: str) -> theme.Figure:
    names = list(curves["model"].unique())
    return training_curves(curves, theme.contenders(names), along)


def split_curves(curves: pd.DataFrame, model: str) -> theme.Figure | None:
    """One model's three errors by epoch, on the same axes as every other. None until it has trained."""
    if not (curves["model"] == model).any():
        return None
    table = curves[curves["model"] == model].assign(days=lambda rows: rows["split"].map(SPLIT_NAMES))
    validation = table[table["split"] == "validation"]
    best = (
        theme.table()
        .transform_aggregate(rows="count()")
        .encode(x=alt.datum(int(validation["epoch"][validation["mean"].idxmin()])))
    )
    rule = best.mark_rule(color=theme.VALIDATION, strokeDash=[4, 4])
    x = epoch_axis().scale(domain=[0, int(curves["epoch"].max())], nice=False)
    y = _error_axis(curves, "Error", [float(curves["low"].min()), float(curves["high"].max())])
    return banded(table, x, y, "days", SPLIT_COLOURS, rule)


def gradients(table: pd.DataFrame, by_name: dict[str, str]) -> theme.Figure:
    x = alt.X("layer:Q", title="Hidden layer (1 is nearest the input)").axis(tickMinStep=1, format="d")
    y = alt.Y("mean:Q", title="Gradient size (log scale)").scale(type="log").axis(format=".0e", tickCount=5)
    return banded(table[table["low"] > 0], x.scale(zero=False, nice=False), y, "model", by_name)


def _updates() -> alt.X:
    return (
        alt.X("updates:Q", title="Updates (log scale)")
        .scale(type="log")
        .axis(values=[10**n for n in range(5)])
    )


def _error_axis(table: pd.DataFrame, title: str, span: list[float] | None = None) -> alt.Y:
    log = bool(table["high"].max() > 8 * table["mean"].median() and table["low"].min() > 0)
    axis = error_axis("mean", f"{title} in views", log)
    return axis.scale(domain=span, type="log" if log else "linear", nice=not log) if span else axis

"""Charts of one training run. Those on show after every change reuse their specification."""

from copy import deepcopy
from functools import lru_cache

import altair as alt
import numpy as np
import pandas as pd

from forecast.charts import theme

SPLIT_NAMES = {"train": "Training", "validation": "Validation", "test": "Test"}
SPLIT_COLOURS = {SPLIT_NAMES[part]: colour for part, colour in theme.SPLITS.items()}
MOST_EPOCHS_DRAWN = 400
# A longer series opens on its last years, since its days cannot be told apart. Zooming out shows the rest.
MOST_DAYS_AT_FIRST = 2200


def predictions(table: pd.DataFrame, label: str, held_out: bool = False) -> theme.Figure:
    """Predicted against actual, over all days or zoomed in on the validation and test days."""
    spans = table.reset_index().groupby("split", sort=False)["date"].agg(date="min", end="max").reset_index()
    spans["end"] = spans["date"].shift(-1).fillna(spans["end"])
    start = spans["date"].iloc[1] if held_out else table.index[-MOST_DAYS_AT_FIRST:][0]
    # Missing days come back as empty rows, so that the lines break there.
    rows = table.asfreq("D").reset_index()
    rows["split"], spans["split"] = rows["split"].map(SPLIT_NAMES), spans["split"].map(SPLIT_NAMES)
    left = spans["date"].clip(lower=start)
    spans["middle"] = (left + (spans["end"] - left) / 2).where(spans["end"] > left)
    shown = table.loc[start:, ["actual", "predicted"]]
    log = theme.needs_log(shown["actual"])
    figure = deepcopy(_predictions(log))
    axes = figure["layer"][2]["encoding"]
    days = [{"year": day.year, "month": day.month, "date": day.day} for day in (start, table.index[-1])]
    axes["x"]["scale"] = {"domain": days}
    low, high = float(shown.min().min()), max(1.0, float(shown.max().max()))
    # There is room above the lines for the names of the splits.
    domain = [0.5 * low, 2.5 * high] if log else [max(0.0, low - 0.1 * high), 1.1 * high]
    axes["y"].setdefault("scale", {}).update(domain=domain, nice=False)
    axes["y"]["title"] = axes["y"]["title"].replace("Views", label)
    return figure | {"datasets": {"rows": rows, "spans": spans}}


@lru_cache
def _predictions(log: bool) -> theme.Figure:
    shade = alt.Fill(
        "split:N",
        scale=alt.Scale(domain=list(SPLIT_COLOURS), range=list(SPLIT_COLOURS.values())),
        legend=None,
    )
    spans, day = theme.table("spans"), theme.date_axis()
    tips = [
        theme.date_tip(),
        alt.Tooltip("actual:Q", title="Actual", format=theme.COUNT_FORMAT),
        alt.Tooltip("predicted:Q", title="Predicted", format=theme.COUNT_FORMAT),
        alt.Tooltip("split:N", title="Used for"),
    ]
    chart = alt.layer(
        spans.mark_rect(opacity=0.11, clip=True).encode(day, alt.X2("end:T"), shade),
        spans.mark_text(baseline="top", dy=4, fontWeight="bold", clip=True).encode(
            alt.X("middle:T", title="Date"), alt.YValue(0), shade, text="split:N"
        ),
        theme.table()
        .transform_calculate(Actual="datum.actual", Predicted="datum.predicted")
        .transform_fold(["Actual", "Predicted"], as_=["kind", "views"])
        .mark_line(clip=True, strokeJoin="round")
        .encode(
            day,
            theme.views_axis("views", "Views", log),
            theme.colours("kind", {"Actual": theme.ACTUAL, "Predicted": theme.PREDICTED}),
            strokeWidth=alt.condition("datum.kind == 'Actual'", alt.value(2), alt.value(1.1)),
        )
        .interactive(name="zoom", bind_y=False),
        # An area gives the tooltip of the nearest day from one shape, where points would need one per day.
        theme.table()
        .transform_filter("isValid(datum.actual)")
        .mark_area(opacity=0, clip=True)
        .encode(day, y=alt.value(0), y2=alt.value("height"), tooltip=tips),
    )
    return theme.figure(chart.resolve_scale(fill="independent"), 370)


def thinned(history: pd.DataFrame) -> pd.DataFrame:
    """At most `MOST_EPOCHS_DRAWN` evenly spaced epochs, the first and the last among them."""
    return history.iloc[np.linspace(0, len(history) - 1, min(len(history), MOST_EPOCHS_DRAWN)).astype(int)]


def losses(
    history: pd.DataFrame, loss: str | None, naive: pd.Series | None = None, kept: int | None = None
) -> theme.Figure:
    """Each split's curve, as the minimized `loss` or (None) as MAE in views.

    A finished run also gives each split's `naive` error and the `kept` epoch.
    """
    names = {part if loss else f"{part}_mae": name for part, name in SPLIT_NAMES.items()}
    curves = thinned(history)[list(names)].rename(columns=names)
    rows = curves.reset_index().melt("epoch", var_name="split", value_name="loss")
    rows = rows[np.isfinite(rows["loss"])]
    tables = {"rows": rows}
    if naive is not None:
        tables["naive"] = naive.rename(SPLIT_NAMES).rename("loss").rename_axis("split").reset_index()
        tables["kept"] = pd.DataFrame({"epoch": [kept]})
    log = rows["loss"].max() > 30 * rows["loss"].min() > 0 and (naive is None or naive.min() > 0)
    return _losses(loss, bool(log), len(history) == 1, naive is not None) | {"datasets": tables}


@lru_cache
def _losses(loss: str | None, log: bool, points: bool, finished: bool) -> theme.Figure:
    title = f"Loss ({loss.upper()}, scaled)" if loss else "Error in views (MAE)"
    number = ".3~f" if loss else ",.1~f"
    x, y = epoch_axis(), error_axis("loss", title, log)
    colour = theme.colours("split", SPLIT_COLOURS)
    split = alt.Tooltip("split:N", title="Days")
    curves, kept = theme.table().encode(x, y, colour), theme.table("kept").encode(x)
    references = [
        theme.table("naive")
        .mark_rule(strokeDash=[5, 4], strokeWidth=1.5)
        .encode(y, colour, tooltip=[split, alt.Tooltip("loss:Q", title="Naive guess", format=number)]),
        kept.mark_rule(color=theme.ACTUAL),
        kept.mark_text(text="kept", color=theme.ACTUAL, dy=-7).encode(y=alt.value(0)),
    ]
    chart = alt.layer(
        *(references if finished else []),
        curves.mark_line(strokeWidth=2),
        curves.mark_circle(opacity=int(points), size=90).encode(
            tooltip=[
                split,
                alt.Tooltip("epoch:Q", title="Epoch"),
                alt.Tooltip("loss:Q", title=title, format=number),
            ]
        ),
    )
    return theme.figure(chart, 340)


def epoch_axis() -> alt.X:
    return alt.X(
        "epoch:Q", title="Epoch", axis=alt.Axis(format=",d", tickMinStep=1), scale=alt.Scale(nice=False)
    )


def error_axis(field: str, title: str, log: bool = False) -> alt.Y:
    scale = alt.Scale(type="log", nice=False, padding=10) if log else alt.Scale(zero=False)
    return alt.Y(
        f"{field}:Q", title=title + ", log scale" * log, scale=scale, axis=alt.Axis(format=",~r", tickCount=5)
    )


def day_weights(weights: pd.Series) -> theme.Figure:
    chart = (
        theme.table()
        .transform_calculate(left="datum.days_back - 0.4", right="datum.days_back + 0.4", zero="0")
        .mark_rect(color=theme.PREDICTED)
        .encode(
            alt.X("left:Q", title="Days back (1 is yesterday)", scale=alt.Scale(nice=False, zero=False)).axis(
                format="d", tickMinStep=1
            ),
            alt.X2("right:Q"),
            alt.Y("weight:Q", title="Effective weight"),
            alt.Y2("zero:Q"),
            tooltip=[
                alt.Tooltip("days_back:Q", title="Days back"),
                alt.Tooltip("weight:Q", title="Weight", format=".3f"),
            ],
        )
    )
    return theme.figure(chart, 240, rows=weights.reset_index())


def gradient_sizes(sizes: pd.Series) -> theme.Figure:
    """A layer with no gradient at all has no place on the log scale, and is left empty."""
    chart = (
        theme.table()
        .mark_line(color=theme.PREDICTED, point={"color": theme.PREDICTED, "size": 70})
        .encode(
            alt.X("layer:N", title="Layer, from the input", sort=None, axis=alt.Axis(labelAngle=0)),
            alt.Y("gradient:Q", title="Gradient (log scale)", scale=alt.Scale(type="log")).axis(
                format="~e", tickCount=4
            ),
            tooltip=[
                alt.Tooltip("layer:N", title="Layer"),
                alt.Tooltip("gradient:Q", title="Gradient", format=".2e"),
            ],
        )
    )
    return theme.figure(chart, 240, rows=sizes[sizes > 0].reset_index())


def weight_histogram(bins: pd.DataFrame) -> theme.Figure:
    chart = (
        theme.table()
        .mark_bar(color=theme.PREDICTED)
        .encode(
            alt.X("low:Q", title="Weight", bin="binned", axis=alt.Axis(format=".2~r", tickCount=6)),
            alt.X2("high:Q"),
            alt.Y("count:Q", title="Number of weights", axis=alt.Axis(format="~s", tickMinStep=1)),
            tooltip=[
                alt.Tooltip("low:Q", title="From", format=".3f"),
                alt.Tooltip("high:Q", title="To", format=".3f"),
                alt.Tooltip("count:Q", title="Weights", format=","),
            ],
        )
    )
    return theme.figure(chart, 240, rows=bins)

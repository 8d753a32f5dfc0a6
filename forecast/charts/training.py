"""Charts of one training run. Those on show after every change reuse their specification."""

from copy import deepcopy
from functools import lru_cache

import altair as alt
import numpy as np
import pandas as pd

from forecast.charts import theme
from forecast.charts.axes import (
    ERROR,
    count_tip,
    date_axis,
    epoch_axis,
    error_axis,
    far_apart,
    fitted,
    nearest_day,
)
from forecast.charts.theme import SPLIT_COLOURS, SPLIT_NAMES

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
    shown = table.loc[start:]
    figure = deepcopy(_predictions())
    lines = figure["layer"][2]["encoding"]
    days = [{"year": day.year, "month": day.month, "date": day.day} for day in (start, table.index[-1])]
    lines["x"]["scale"] = {"domain": days}
    # There is room above the lines for the names of the splits.
    lines["y"] |= fitted(label, pd.concat([shown["actual"], shown["predicted"]]), zero=False, room=0.12)
    return figure | {"datasets": {"rows": rows, "spans": spans}}


@lru_cache
def _predictions() -> theme.Figure:
    shade = alt.Fill(
        "split:N",
        scale=alt.Scale(domain=list(SPLIT_COLOURS), range=list(SPLIT_COLOURS.values())),
        legend=None,
    )
    spans, day = theme.table("spans"), date_axis()
    tips = [count_tip("actual", "Actual"), alt.Tooltip("predicted:Q", title="Predicted", format=",.0f")]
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
            alt.Y("views:Q"),
            theme.colours("kind", {"Actual": theme.ACTUAL, "Predicted": theme.PREDICTED}),
            strokeWidth=alt.condition("datum.kind == 'Actual'", alt.value(2), alt.value(1.1)),
        )
        .interactive(name="zoom", bind_y=False),
        nearest_day("actual", [*tips, alt.Tooltip("split:N", title="Used for")]),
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
    log = far_apart(rows["loss"], *([] if naive is None else [naive]))
    return _losses(loss, log, len(history) == 1, naive is not None) | {"datasets": tables}


@lru_cache
def _losses(loss: str | None, log: bool, points: bool, finished: bool) -> theme.Figure:
    title = f"Loss ({loss.upper()}, scaled)" if loss else ERROR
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

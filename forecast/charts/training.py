"""Charts of one training run. The curves are redrawn while they grow, and reuse their specification."""

from collections.abc import Sequence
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
    nearest_day,
    needs_log,
    views_axis,
)
from forecast.charts.theme import SPLIT_COLOURS, SPLIT_NAMES

MOST_EPOCHS_DRAWN = 400
FEWEST_DAYS_AT_FIRST = 28


def first_day(table: pd.DataFrame) -> pd.Timestamp:
    """Where a chart of predictions opens: on the test days, or a little more if they are few."""
    return table.index[-max(int((table["split"] == "test").sum()), FEWEST_DAYS_AT_FIRST) :][0]


def predictions(table: pd.DataFrame, label: str) -> theme.Figure:
    """Predicted against actual on the test days, over a strip of all days that moves along them."""
    spans = table.reset_index().groupby("split", sort=False)["date"].agg(date="min", end="max").reset_index()
    spans["end"] = spans["date"].shift(-1).fillna(spans["end"])
    # Missing days come back as empty rows, so that the lines break there.
    rows = table.asfreq("D").reset_index()
    rows["split"], spans["split"] = rows["split"].map(SPLIT_NAMES), spans["split"].map(SPLIT_NAMES)
    ends = [alt.DateTime(year=d.year, month=d.month, date=d.day) for d in (first_day(table), table.index[-1])]
    outline = alt.BrushConfig(fillOpacity=0.1, stroke=theme.ACTUAL, strokeWidth=2)
    brush = alt.selection_interval("days", encodings=["x"], value={"x": ends}, mark=outline)
    log = needs_log(table["actual"])
    scale = alt.Scale(type="symlog" if log else "linear", zero=False)
    day, shown = date_axis(), date_axis().scale(domain=brush).title(None)
    tips = [count_tip("actual", "Actual"), count_tip("predicted", "Predicted")]
    lines = (
        theme.table()
        .transform_filter(brush)
        .transform_calculate(Actual="datum.actual", Predicted="datum.predicted")
        .transform_fold(["Actual", "Predicted"], as_=["kind", "views"])
        .mark_line(clip=True, strokeJoin="round", strokeWidth=1.6)
        .encode(
            shown,
            views_axis("views", label + " (log scale)" * log).scale(scale),
            theme.colours("kind", {"Actual": theme.ACTUAL, "Predicted": theme.PREDICTED}),
        )
    )
    hover = nearest_day("actual", [*tips, alt.Tooltip("split:N", title="Used for")]).encode(shown)
    shade = alt.Fill(
        "split:N", scale=alt.Scale(domain=list(SPLIT_COLOURS), range=list(SPLIT_COLOURS.values()))
    )
    strip = alt.layer(
        theme.table("spans").mark_rect(opacity=0.2).encode(day, alt.X2("end:T"), shade.legend(None)),
        theme.table("spans")
        .mark_text(baseline="top", align="left", dx=3, dy=2, fontSize=10)
        .encode(day, alt.YValue(0), shade.legend(None), text="split:N"),
        theme.table()
        .mark_line(color=theme.ACTUAL, strokeWidth=1)
        .encode(day, alt.Y("actual:Q", scale=scale, axis=None))
        .add_params(brush),
    )
    chart = alt.vconcat((lines + hover).properties(height=260), strip.properties(height=50))
    return theme.figure(chart, None, rows=rows, spans=spans) | {
        "autosize": {"type": "fit-x", "contains": "padding"}
    }


def thinned(history: pd.DataFrame, keeping: Sequence[int] = ()) -> pd.DataFrame:
    """`MOST_EPOCHS_DRAWN` evenly spaced epochs at most, from the first to the last, and those to keep."""
    spaced = np.linspace(0, len(history) - 1, min(len(history), MOST_EPOCHS_DRAWN)).astype(int)
    return history[history.index.isin([*history.index[spaced], *keeping])]


def losses(
    history: pd.DataFrame, loss: str | None, naive: pd.Series | None = None, kept: int | None = None
) -> theme.Figure:
    """Each split's curve, as the minimized `loss` or (None) as the MAE.

    A finished run also gives each split's `naive` error and the `kept` epoch.
    """
    names = {part if loss else f"{part}_mae": name for part, name in SPLIT_NAMES.items()}
    curves = thinned(history)[list(names)].rename(columns=names)
    rows = curves.reset_index().melt("epoch", var_name="split", value_name="loss")
    rows = rows[np.isfinite(rows["loss"])]
    tables = {"rows": rows}
    if naive is not None:
        tables["naive"] = naive.rename(SPLIT_NAMES).rename("loss").rename_axis("split").reset_index()
        tables["kept"] = pd.DataFrame({"epoch": [] if kept is None else [kept]}, dtype=int)
    log = far_apart(rows["loss"], *([] if naive is None else [naive]))
    return _losses(loss, log, len(history) == 1, naive is not None) | {"datasets": tables}


@lru_cache
def _losses(loss: str | None, log: bool, points: bool, finished: bool) -> theme.Figure:
    title = f"Loss ({loss.upper()}, scaled)" if loss else ERROR
    number = ",.4~r"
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

"""Charts of gradient descent on a loss that can be drawn: a surface of two parameters, and a plateau."""

from collections.abc import Sequence

import altair as alt
import pandas as pd

from forecast.charts import theme
from forecast.charts.axes import ERROR, counts, number_tip

_STEP_TIPS = [
    alt.Tooltip("optimizer:N", title="Optimizer"),
    alt.Tooltip("step:Q", title="Step"),
    number_tip("error", "Error"),
]


def surface(
    contours: pd.DataFrame, lowest: pd.DataFrame, paths: pd.DataFrame, shown: Sequence[str]
) -> theme.Figure:
    w, b, unit = lowest.iloc[0][["w", "b", "unit"]]
    across = [min(-0.7, w - 0.3), max(1.3, w + 0.3)]
    up = [min(-0.35 * unit, b - 0.6 * unit), max(1.5 * unit, b + 0.2 * unit)]
    axes = (
        alt.X("w:Q", title="w, the weight on yesterday")
        .scale(domain=across, nice=False)
        .axis(grid=False, values=[half / 2 for half in range(-4, 7)]),
        alt.Y("b:Q", title="b, the bias (views)").scale(domain=up, nice=False).axis(counts(grid=False)),
    )
    rings = theme.table("contours").mark_line(
        interpolate="linear-closed",
        fill=theme.ACTUAL,
        fillOpacity=0.07,
        stroke=theme.ACTUAL,
        strokeOpacity=0.45,
        strokeWidth=0.8,
        clip=True,
    )
    steps = theme.table("paths").encode(
        *axes, theme.colours("optimizer", theme.contenders(paths["optimizer"].unique()))
    )
    tips = [*_STEP_TIPS, number_tip("w", "w"), number_tip("b", "b")]
    marked = theme.table("marks").encode(*axes)
    chart = alt.layer(
        rings.encode(*axes, detail="level:N", order="order:Q"),
        steps.mark_line(strokeWidth=1.6, opacity=0.85, clip=True, strokeJoin="round").encode(order="step:Q"),
        steps.mark_circle(size=16, opacity=0.85, clip=True).encode(tooltip=tips),
        steps.transform_filter("datum.last").mark_circle(size=130, opacity=1, clip=True, stroke="white"),
        marked.mark_point(shape="diamond", size=260, strokeWidth=2, opacity=1, color=theme.PREDICTED),
        marked.mark_text(dy=24, fontSize=13, fontWeight="bold", color=theme.PREDICTED).encode(text="text:N"),
    )
    start = paths.iloc[0]
    marks = pd.DataFrame({"w": [w, start["w"]], "b": [b, start["b"]], "text": ["Lowest", "Start"]})
    # A path that has left for good would cross the view at every step, and hide the others.
    best_to_come = paths[::-1].groupby("optimizer")["error"].cummin()[::-1]
    left = (best_to_come > 2 * start["error"]).groupby(paths["optimizer"]).shift(fill_value=False)
    chosen = paths[paths["optimizer"].isin(shown) & ~left]
    chosen = chosen.assign(last=~chosen["optimizer"].duplicated(keep="last"))
    return theme.figure(chart, 540, contours=contours, paths=chosen, marks=marks)


def descents(paths: pd.DataFrame, shown: Sequence[str]) -> theme.Figure:
    """The error at each step of the paths on the surface."""
    span = [0.9 * float(paths["error"].min()), 1.5 * float(paths["error"].iloc[0])]
    y = alt.Y("error:Q", title=f"{ERROR} (log scale)").axis(counts(tickCount=5))
    y = y.scale(type="log", domain=[max(span[0], span[1] / 1e4), span[1]], nice=False)
    chart = (
        theme.table()
        .mark_line(clip=True, strokeWidth=1.8, strokeJoin="round")
        .encode(
            alt.X("step:Q", title="Step").axis(tickCount=5),
            y,
            theme.colours("optimizer", theme.contenders(paths["optimizer"].unique())),
        )
    )
    rows = paths[paths["optimizer"].isin(shown) & (paths["error"] > 0)]
    return theme.figure(chart.encode(tooltip=_STEP_TIPS), 540, rows=rows)


def plateau(ground: pd.DataFrame, rolls: pd.DataFrame) -> theme.Figure:
    span = [float(ground["bias"].min()), float(ground["bias"].max())]
    axes = (
        alt.X("bias:Q", title="The sigmoid's bias").axis(tickCount=6).scale(domain=span, nice=False),
        alt.Y("error:Q", title=ERROR).axis(counts(tickCount=5)).scale(padding=14, zero=False),
    )
    names = list(rolls["optimizer"].unique())
    balls = theme.table("rolls").encode(*axes, theme.colours("optimizer", theme.contenders(names)))
    chart = alt.layer(
        theme.table("ground").mark_line(color=theme.ACTUAL, strokeWidth=2).encode(*axes),
        balls.mark_circle(size=40, opacity=0.6, clip=True).encode(tooltip=_STEP_TIPS),
        balls.transform_filter(f"datum.step == {rolls['step'].max()}").mark_circle(
            size=260, opacity=1, clip=True
        ),
    )
    # Plain descent stays near the start, and is drawn last so that it is not hidden.
    return theme.figure(chart, 340, ground=ground, rolls=rolls[::-1])

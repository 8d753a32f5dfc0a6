"""Charts of forecasts: the one ahead, past ones over what happened, and a plan beside the present habit."""

from collections.abc import Sequence
from datetime import date
from typing import Any

import altair as alt
import pandas as pd

from forecast.charts import theme
from forecast.charts.axes import count_tip, counts, date_axis, date_tip, fitted
from forecast.series import Kind, kind_of

_NAMES = {"actual": "Actual", "median": "Forecast", "low": "Low", "high": "High"}
FORECAST = "Forecast, with its likely range"
# A pale fill shows on a dark page, and its edge on a light one.
RANGE: dict[str, Any] = {
    "fill": theme.PART,
    "fillOpacity": 0.35,
    "stroke": theme.PREDICTED,
    "strokeOpacity": 0.5,
    "strokeWidth": 0.7,
}
_FEWEST_PAST_DAYS = 120


def ahead(history: pd.Series, daily: pd.DataFrame, unusual: pd.DataFrame, label: str) -> theme.Figure:
    """The days of `daily`, after enough of `history` to put them in view."""
    past = history.iloc[-max(3 * len(daily), _FEWEST_PAST_DAYS) :]
    rows = pd.concat([past.rename("actual").to_frame(), daily]).rename_axis("date").reset_index()
    rows["unusual"] = rows["actual"].where(rows["date"].isin(unusual.index))
    return _figure(rows.assign(start=daily.index[0]), label, kind_of(history), 360)


def plot(history: pd.Series, daily: pd.DataFrame, label: str) -> Any:
    """`ahead` as an Altair chart that holds its data."""
    return theme.as_chart(ahead(history, daily, pd.DataFrame(), label))


def past(forecasts: pd.DataFrame, label: str, kind: Kind) -> theme.Figure:
    return _figure(forecasts.asfreq("D").reset_index(), label, kind, 300)


def plan(
    history: pd.Series, habit: pd.DataFrame, planned: pd.DataFrame, uploads: Sequence[date], label: str
) -> theme.Figure:
    """Two forecasts of the same days, with a tick for each of the plan's `uploads` and the past ones."""
    days = {"actual": history.iloc[-max(len(habit), 60) :], "habit": habit["median"]}
    rows = pd.concat([pd.DataFrame(days), planned], axis=1, sort=True).rename_axis("date").reset_index()
    rows["upload"] = rows["date"].isin(pd.DatetimeIndex(uploads))
    legend = {"Actual": theme.ACTUAL, "Present habit": theme.PREDICTED, "Your plan": theme.CONTENDERS[0]}
    kinds = theme.colours("kind", legend | {"Upload": theme.VALIDATION})
    scale = _scale(rows[["actual", "habit", "low", "high"]], label, kind_of(history))
    tips = {"actual": "Actual", "habit": "Present habit", "median": "Your plan"}
    ticks = _named("Upload").transform_filter("datum.upload").mark_tick(size=10, thickness=2, opacity=1)
    layers = [
        _layer("Your plan", "low", scale, kinds).mark_area(opacity=0.3).encode(y2="high:Q"),
        _layer("Actual", "actual", scale, kinds).mark_line(strokeWidth=1.5),
        _layer("Present habit", "habit", scale, kinds).mark_line(strokeWidth=2, strokeDash=[4, 2]),
        _layer("Your plan", "median", scale, kinds).mark_line(strokeWidth=2),
        ticks.encode(date_axis(), kinds, y=alt.value(alt.expr("height - 5"))),
        pointer(date_axis(), "date", [date_tip(), *(count_tip(*tip) for tip in tips.items())]),
    ]
    return theme.figure(alt.layer(*layers), 340, rows=rows)


def pointer(x: alt.X, field: str, tips: list[alt.Tooltip]) -> alt.Chart:
    """A rule that follows the pointer, with the nearest row's tooltip."""
    pointed = alt.selection_point(
        name="pointed", nearest=True, on="pointerover", fields=[field], empty=False, clear="pointerout"
    )
    shown = alt.when(pointed).then(alt.value(0.5)).otherwise(alt.value(0))
    return (
        theme.table().mark_rule(color=theme.ACTUAL).encode(x, opacity=shown, tooltip=tips).add_params(pointed)
    )


def _figure(rows: pd.DataFrame, label: str, kind: Kind, height: int) -> theme.Figure:
    flagged = "unusual" in rows and rows["unusual"].notna().any()
    legend = {"Actual": theme.ACTUAL, FORECAST: theme.PREDICTED}
    kinds = theme.colours("kind", legend | ({"Unusual day": theme.ALERT} if flagged else {}))
    scale = _scale(rows[["actual", "low", "high"]], label, kind)
    band = theme.table().mark_area(**RANGE).encode(date_axis(), alt.Y("low:Q", **scale))
    layers = [
        band.encode(y2="high:Q", detail="start:T"),
        _layer("Actual", "actual", scale, kinds).mark_line(strokeWidth=1.5).interactive(bind_y=False),
        _layer(FORECAST, "median", scale, kinds).mark_line(strokeWidth=2).encode(detail="start:T"),
        pointer(date_axis(), "date", [date_tip(), *(count_tip(*tip) for tip in _NAMES.items())]),
    ]
    if flagged:
        layers.append(
            _layer("Unusual day", "unusual", scale, kinds).mark_point(size=70, filled=True, opacity=1)
        )
    return theme.figure(alt.layer(*layers), height, rows=rows)


def _scale(values: pd.DataFrame, label: str, kind: Kind) -> dict[str, Any]:
    if kind == Kind.COUNT and values.max(axis=None) >= 1:
        return fitted(label, pd.Series(values.to_numpy(float).ravel()))
    # Millions of followers differ by less than the short form of a count shows.
    axis = alt.Axis(format=",~f") if kind == Kind.LEVEL else counts()
    return {"title": label, "scale": alt.Scale(zero=kind != Kind.LEVEL), "axis": axis}


def _named(kind: str) -> alt.Chart:
    return theme.table().transform_calculate(kind=f"'{kind}'")


def _layer(kind: str, field: str, scale: dict[str, Any], kinds: alt.Color) -> alt.Chart:
    return _named(kind).encode(date_axis(), alt.Y(f"{field}:Q", **scale), kinds)

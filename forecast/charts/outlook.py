"""Charts of forecasts: the one ahead, and past ones over what happened."""

import altair as alt
import pandas as pd

from forecast.charts import theme
from forecast.charts.axes import count_tip, date_axis, date_tip, fitted

_NAMES = {"actual": "Actual", "median": "Forecast", "low": "Low", "high": "High"}


def ahead(history: pd.Series, daily: pd.DataFrame, unusual: pd.DataFrame, label: str) -> theme.Figure:
    rows = pd.concat([history.rename("actual").to_frame(), daily]).rename_axis("date").reset_index()
    rows["unusual"] = rows["actual"].where(rows["date"].isin(unusual.index))
    return _figure(rows.assign(start=daily.index[0]), label, 360)


def past(forecasts: pd.DataFrame, label: str) -> theme.Figure:
    return _figure(forecasts.asfreq("D").reset_index(), label, 280)


def _figure(rows: pd.DataFrame, label: str, height: int) -> theme.Figure:
    flagged = "unusual" in rows and rows["unusual"].notna().any()
    legend = {"Actual": theme.ACTUAL, "Forecast, with its 80% range": theme.PREDICTED}
    actual, forecast = legend
    kinds = theme.colours("kind", legend | ({"Unusual day": theme.ALERT} if flagged else {}))
    scale = fitted(label, pd.concat([rows["actual"], rows["low"], rows["high"]]))

    def layer(kind: str, field: str) -> alt.Chart:
        chart = theme.table().transform_calculate(kind=f"'{kind}'")
        return chart.encode(date_axis(), alt.Y(f"{field}:Q", **scale), kinds)

    pointed = alt.selection_point(
        nearest=True, on="pointerover", fields=["date"], empty=False, clear="pointerout"
    )
    tips = [count_tip(field, name) for field, name in _NAMES.items()]
    rule = theme.table().mark_rule(color=theme.ACTUAL).encode(date_axis())
    rule = rule.encode(opacity=alt.when(pointed).then(alt.value(0.5)).otherwise(alt.value(0)))
    layers = [
        layer(forecast, "low").mark_area(opacity=0.32).encode(y2="high:Q", detail="start:T"),
        layer(actual, "actual").mark_line(strokeWidth=1.5).interactive(bind_y=False),
        layer(forecast, "median").mark_line(strokeWidth=2).encode(detail="start:T"),
        rule.encode(tooltip=[date_tip(), *tips]).add_params(pointed),
    ]
    if flagged:
        layers.append(layer("Unusual day", "unusual").mark_point(size=70, filled=True, opacity=1))
    return theme.figure(alt.layer(*layers), height, rows=rows)

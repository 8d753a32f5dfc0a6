"""Charts of the series as it was read."""

import altair as alt
import pandas as pd

from forecast.charts import theme
from forecast.charts.axes import count_tip, date_axis, fitted, nearest_day
from forecast.series import stretches


def series(views: pd.Series, label: str) -> theme.Figure:
    edges = stretches(views.isna().to_numpy())
    missing = pd.DataFrame({"date": views.index[edges[:, 0] - 1], "end": views.index[edges[:, 1]]})
    kinds = theme.colours(
        "kind", {"Actual": theme.ACTUAL} | ({"Missing days": theme.ALERT} if len(missing) else {})
    )
    days = theme.table().transform_calculate(kind="'Actual'").mark_line(strokeWidth=1.3, strokeJoin="round")
    layers = [
        days.encode(date_axis(), alt.Y("views:Q", **fitted(label, views)), kinds).interactive(bind_y=False),
        nearest_day("views", [count_tip("views", label)]),
    ]
    tables = {"rows": views.rename("views").rename_axis("date").reset_index()}
    if len(missing):
        shaded = (
            theme.table("gaps").transform_calculate(kind="'Missing days'").mark_rect(opacity=0.2, clip=True)
        )
        layers.insert(0, shaded.encode(date_axis(), alt.X2("end:T"), kinds))
        tables["gaps"] = missing
    return theme.figure(alt.layer(*layers), 320, **tables)


def pattern(lift: pd.Series, title: str, in_percent: bool = True) -> theme.Figure:
    chart = (
        theme.table()
        .mark_bar(color=theme.ACTUAL)
        .encode(
            alt.X("slot:N", title=title, sort=None, axis=alt.Axis(labelAngle=0)),
            alt.Y("lift:Q", title="Above or below usual" + " (%)" * in_percent),
            tooltip=[
                alt.Tooltip("slot:N", title=title),
                alt.Tooltip("lift:Q", title="%" if in_percent else "Difference", format="+,.3~r"),
            ],
        )
    )
    return theme.figure(chart, 240, rows=pd.DataFrame({"slot": lift.index, "lift": lift.to_numpy()}))

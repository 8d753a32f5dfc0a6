"""Charts of the series as it was read."""

import altair as alt
import numpy as np
import pandas as pd

from forecast.charts import theme


def series(views: pd.Series, label: str) -> theme.Figure:
    edges = np.flatnonzero(np.diff(views.isna(), prepend=False, append=False)).reshape(-1, 2)
    gaps = pd.DataFrame({"date": views.index[edges[:, 0] - 1], "end": views.index[edges[:, 1]]})
    kinds = theme.colours(
        "kind", {"Actual": theme.ACTUAL} | ({"Missing days": theme.ALERT} if len(gaps) else {})
    )
    days = theme.table().transform_calculate(kind="'Actual'")
    days = days.encode(theme.date_axis(), theme.views_axis("views", label, theme.needs_log(views)), kinds)
    tips = [theme.date_tip(), alt.Tooltip("views:Q", title=label, format=",")]
    shaded = theme.table("gaps").transform_calculate(kind="'Missing days'").mark_rect(opacity=0.2, clip=True)
    chart = alt.layer(
        shaded.encode(theme.date_axis(), alt.X2("end:T"), kinds),
        days.mark_line(strokeWidth=1.3).interactive(bind_y=False),
        days.mark_point(opacity=0, size=80).encode(tooltip=tips),
    )
    return theme.figure(chart, rows=views.rename("views").rename_axis("date").reset_index(), gaps=gaps)


def pattern(lift: pd.Series, title: str) -> theme.Figure:
    chart = (
        theme.table()
        .mark_bar(color=theme.ACTUAL)
        .encode(
            alt.X("slot:N", title=title, sort=None, axis=alt.Axis(labelAngle=0)),
            alt.Y("lift:Q", title="Above or below usual (%)"),
            tooltip=[alt.Tooltip("slot:N", title=title), alt.Tooltip("lift:Q", title="%", format="+.1f")],
        )
    )
    return theme.figure(chart, 240, rows=pd.DataFrame({"slot": lift.index, "lift": lift.to_numpy()}))

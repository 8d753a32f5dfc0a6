"""One video's running total by age, among those of the videos before it."""

import altair as alt
import pandas as pd

from forecast.charts import theme
from forecast.charts.axes import count_tip, fitted
from forecast.charts.outlook import FORECAST, RANGE, pointer

_TIPS = {"total": "This video", "median": "Forecast", "low": "Low", "high": "High", "usual": "Your usual"}


def curve(rows: pd.DataFrame, others: pd.DataFrame, label: str) -> theme.Figure:
    """`rows` has age, total, usual, low, median and high, and `others` has video, age and total."""
    legend = {"This video": theme.PREDICTED}
    legend |= {FORECAST: theme.PART} if rows["median"].notna().any() else {}
    legend |= {"Your other videos": theme.ACTUAL} if len(others) else {}
    kinds = theme.colours("kind", legend)
    own = rows[["total", "low", "high"]].to_numpy(float).ravel()
    # One hit among the others would flatten this video's line, so it may run off the top.
    ends = others.groupby("video")["total"].max()
    top = max(pd.Series(own).max(), ends.quantile(0.8, "lower") if len(ends) else 0, 1)
    scale = fitted(f"{label} so far", pd.Series([top]))
    age = alt.X("age:Q", title="Day of the video's life", scale=alt.Scale(nice=False, zero=True))

    def layer(kind: str, field: str, table: str = "rows") -> alt.Chart:
        chart = theme.table(table).transform_calculate(kind=f"'{kind}'")
        return chart.encode(age, alt.Y(f"{field}:Q", **scale), kinds)

    tips = [alt.Tooltip("age:Q", title="Day"), *(count_tip(*tip) for tip in _TIPS.items())]
    layers = [
        layer("Your other videos", "total", "others")
        .mark_line(strokeWidth=1, opacity=0.55, clip=True)
        .encode(detail="video:N"),
        theme.table().mark_area(**RANGE).encode(age, alt.Y("low:Q", **scale), y2="high:Q"),
        layer("This video", "median").mark_line(strokeWidth=2, strokeDash=[5, 3]),
        layer("This video", "total").mark_line(strokeWidth=3),
        pointer(age, "age", tips),
    ]
    return theme.figure(alt.layer(*layers), 360, rows=rows, others=others)

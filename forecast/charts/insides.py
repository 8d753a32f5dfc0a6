"""Charts of what is inside a trained model."""

import altair as alt
import pandas as pd

from forecast.charts import theme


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

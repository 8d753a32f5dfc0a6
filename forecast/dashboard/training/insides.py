"""The Train page's look inside the model."""

from typing import Any

import streamlit as st

from forecast.charts import insides as charts
from forecast.charts.theme import SPLIT_NAMES
from forecast.dashboard.drawing import draw
from forecast.dashboard.hosting.jobs import job
from forecast.dashboard.training import runs
from forecast.dashboard.visitor import Channel, remember
from forecast.learning import inside
from forecast.learning.run import Run
from forecast.phrases import decimals


def insides(channel: Channel, run: Run) -> None:
    def compute() -> list[Any]:
        with job(runs.admit_current(channel)):
            return [
                charts.day_weights(inside.day_weights(run)),
                charts.gradient_sizes(inside.gradient_sizes(run)),
                charts.weight_histogram(inside.weight_histogram(run)),
                inside.worst_days(run, 7, channel.covariates.country),
            ]

    *figures, worst = remember("insides", runs.run_key(channel), compute)
    unit = "value" if run.config.inputs == "raw" else "logarithm"
    about = {
        "Weight on each past day": f"How far the prediction moves with each day's {unit}, on average.",
        "Gradient by layer": "If it shrinks toward the input, the first layers barely learn.",
        "The weights": "L2 narrows this, and L1 piles it up at zero.",
    }
    for place, figure, (title, caption) in zip(
        [st.container(), *st.columns(2)], figures, about.items(), strict=True
    ):
        with place:
            st.markdown(f"**{title}**")
            st.caption(caption)
            draw(figure)
    st.markdown("**The worst-missed days**")
    places = decimals(run.errors.loc["train", "model"]) + 2 * (worst["actual"].abs().max() < 1)
    count = st.column_config.NumberColumn
    st.dataframe(
        worst.assign(split=worst["split"].map(SPLIT_NAMES)).round(places).reset_index(),
        hide_index=True,
        column_order=["date", "actual", "predicted", "miss", "split", "occasion"],
        column_config={
            "date": st.column_config.DateColumn("Day", format="ddd D MMM YYYY"),
            **{name: count(name.title(), format="localized") for name in ("actual", "predicted", "miss")},
            "split": "Used for",
            "occasion": "Holiday or event",
        },
    )
    if not channel.covariates.country:
        st.caption("Choose a country under “Holidays and events” to see which of these were holidays.")

"""Revenue ahead: from its own column, or from views and the visitor's rate."""

from datetime import date

import streamlit as st

from forecast.channel import forecasts, goals, periods
from forecast.channel.notebook import MOST_RATE
from forecast.channel.periods import Projection
from forecast.channel.plans import Planned
from forecast.dashboard.parts import amount_field, card, cards, note
from forecast.dashboard.results import Results
from forecast.dashboard.text import literal
from forecast.dashboard.visitor import visitor
from forecast.errors import InputError, SettingsError

_SHOWN = 3


def revenue(results: Results, planned: Planned | None) -> None:
    st.subheader("What will I earn?", anchor=False)
    reading, factor = results.channel.reading, 1.0
    if metric := goals.measuring(reading, "revenue"):
        st.caption(f"From the column “{literal(metric)}” of your files.")
    elif (metric := goals.paid_by(reading)) is None:
        st.markdown("Add an export with **Estimated revenue** or **Views** as its metric.")
        return
    else:
        rate = visitor().notebook.rate_per_thousand
        with st.container(width=320):
            amount_field(
                f"What 1,000 {literal(metric.lower())} earn you",
                "rate",
                rate,
                _keep_rate,
                whole=False,
                placeholder="Such as 2.50",
                help="YouTube Studio calls it RPM. The figures are in its currency.",
            )
        if rate is None:
            st.caption("Type your rate, or add an export with Estimated revenue as its metric.")
            return
        factor = rate / 1000

    def compute() -> list[tuple[Projection, Projection | None]]:
        usual = forecasts.farthest(reading.series(metric), results.covariates)
        other = planned.outlook(reading.series(metric)) if planned and usual.upload_worth else None
        return [
            (periods.project(usual, period), periods.project(other, period) if other else None)
            for period in periods.calendar(usual)[:_SHOWN]
        ]

    try:
        found = results.computed("revenue", compute, metric, planned)
    except InputError as error:
        st.markdown(literal(error))
        return
    for place, (usual, with_plan) in zip(cards(len(found)), found, strict=True):
        with place:
            card(usual.period.title(date.today()), usual.scaled(factor))
            if planned and with_plan:
                st.markdown(f"{planned.words}: {with_plan.scaled(factor).value}")


def _keep_rate(rate: float | None) -> None:
    if rate is not None and not 0 <= rate <= MOST_RATE:
        raise SettingsError(f"The rate must be from 0 to {MOST_RATE:,.0f}.")
    note(rate_per_thousand=rate)

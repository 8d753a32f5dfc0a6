"""The button that makes a report for a sponsor."""

from collections.abc import Sequence

import streamlit as st

from forecast.channel.forecasts import heading
from forecast.channel.notebook import LONGEST_NAME
from forecast.channel.periods import Period, calendar, last_month
from forecast.channel.record import Review
from forecast.channel.report import report
from forecast.dashboard.download import download
from forecast.dashboard.parts import note
from forecast.dashboard.results import Results
from forecast.dashboard.visitor import showing, visitor
from forecast.outlook.bands import Outlook


def report_form(
    results: Results, outlook: Outlook, verdict: str, outcomes: Sequence[Review], other: Period | None
) -> None:
    """`other` is the period that the visitor has chosen on the page."""
    name, model, channel = visitor().notebook.name, results.model, results.channel
    periods = {period.name: period for period in (*calendar(outlook), last_month(outlook), other) if period}
    left, right = st.columns(2)
    left.text_input(
        "Your channel's name",
        max_chars=LONGEST_NAME,
        **showing("channel_name", name, lambda text: note(name=text.strip())),
    )
    period = periods[right.selectbox("Period", periods, help="For other days, choose them under Any period.")]

    def make() -> str:
        return report(
            outlook,
            heading(channel.reading),
            verdict,
            name=name,
            period=period,
            outcomes=outcomes,
            model=model,
            simulated=channel.is_sample,
        )

    download("Download the report", make, "report.html", "text/html", type="primary")
    st.caption("One page that opens in any browser, offline. Print it from there for paper or a PDF.")

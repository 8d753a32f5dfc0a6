"""The totals ahead."""

import streamlit as st

from forecast.channel import summary
from forecast.dashboard.visitor import Channel
from forecast.outlook.bands import Outlook
from forecast.phrases import rough


def totals(channel: Channel, outlook: Outlook) -> None:
    periods = summary.periods(channel.views, outlook)
    for column, (days, total, before, change) in zip(
        st.columns(len(periods), border=True), periods, strict=True
    ):
        column.metric(
            f"Next {days} days",
            rough(total.median),
            None if change is None else f"{change:+.0%}".replace("-0%", "+0%"),
            delta_color="off",
            delta_description=None if change is None else f"on the {rough(before or 0)} before",
            help=f"As likely to be above this as below. The change is from your last {days} days.",
        )
        column.caption(f"Likely {rough(total.low)} to {rough(total.high)}")

"""The date of a goal."""

from typing import Any

import streamlit as st

from forecast.channel import summary
from forecast.dashboard.visitor import Channel, visitor
from forecast.outlook.bands import Outlook
from forecast.phrases import day_text

_LARGEST = 10**15


def goal(channel: Channel, outlook: Outlook) -> None:
    st.subheader("When will I reach my goal?", anchor=False)
    in_file, last = min(int(channel.views.sum()), _LARGEST // 4), day_text(channel.views.index[-1])
    left, right = st.columns(2)
    bounds: dict[str, Any] = {"min_value": 0, "max_value": _LARGEST, "step": 1000, "persist_state": "session"}
    file = hash((visitor().upload, in_file))
    so_far = left.number_input(
        "Lifetime total so far",
        value=in_file,
        key=f"so_far_{file}",
        help=f"As of {last}. An export covers only its own dates, so enter your channel's real total.",
        **bounds,
    )
    target = right.number_input(
        "Goal",
        value=min(summary.next_milestone(in_file, outlook), _LARGEST),
        key=f"goal_{file}",
        help="The lifetime total that you want to reach.",
        **bounds,
    )
    headline, detail = summary.goal(outlook, target - so_far)
    st.metric(f"From {so_far:,} to {target:,}", headline)
    st.caption(detail)

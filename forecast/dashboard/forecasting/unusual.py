"""Recent days that were not expected."""

import pandas as pd
import streamlit as st

from forecast.channel import forecasts
from forecast.channel.amounts import exact
from forecast.dashboard.results import Results
from forecast.dashboard.text import literal
from forecast.dashboard.visitor import Channel
from forecast.phrases import day_text, rough


def judged(channel: Channel) -> pd.DataFrame:
    results = Results(channel)
    return results.computed("unusual", lambda: forecasts.unusual_days(channel.views, results.covariates))


def unusual_days(channel: Channel, days: pd.DataFrame) -> None:
    recent = channel.views.iloc[-forecasts.JUDGED_DAYS :]
    unjudged = recent.index[recent.isna() | recent.index.isin(days.attrs["unjudged"])]
    lines = [
        f"- {when:%a} {day_text(when)}: {exact(actual)}, far {'above' if actual > expected else 'below'} "
        f"the expected {rough(expected)}{f' ({literal(holiday)})' if holiday else ''}"
        for when, actual, expected, holiday in days.iloc[::-1].itertuples()
    ]
    if lines:
        st.markdown("\n".join(["**Unusual days**", *lines]))
    elif len(unjudged) < len(recent):
        among = (
            f"the {len(recent) - len(unjudged)} that could be judged"
            if len(unjudged)
            else f"the last {len(recent)}"
        )
        st.markdown(f"**No unusual day** among {among}.")
    if len(unjudged):
        st.caption(
            f"Could not be judged, having no figure or too few days before: {forecasts.spans_text(unjudged)}."
        )

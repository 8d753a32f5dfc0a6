"""Recent days that were not expected."""

import pandas as pd
import streamlit as st

from forecast.dashboard.text import literal
from forecast.phrases import day_text, rough


def unusual_days(days: pd.DataFrame, judged: bool) -> None:
    st.subheader("Was any recent day unusual?", anchor=False)
    lines = [
        f"- **{when:%a} {day_text(when)}**: {actual:,.10g}, "
        f"far {'above' if actual > expected else 'below'} "
        f"the expected {rough(expected)}{f' ({literal(holiday)})' if holiday else ''}"
        for when, actual, expected, holiday in days.iloc[::-1].itertuples()
    ]
    calm = (
        "No. The latest days were all within what was expected."
        if judged
        else "There are too few days to tell."
    )
    st.markdown("\n".join(lines) or calm)
    st.caption("Each of the last 28 days is judged against a forecast made the day before.")

"""What the last forecast on file said, what came, and what that changed."""

from datetime import date

import pandas as pd
import streamlit as st

from forecast.channel import record
from forecast.dashboard.results import Results
from forecast.dashboard.visitor import visitor
from forecast.outlook.bands import Outlook


def since_last_time(results: Results, outlook: Outlook) -> list[record.Review]:
    """Also puts this forecast on file, for next time."""
    guest, series = visitor(), (results.channel.label, results.group)
    if not results.channel.is_sample:
        guest.notebook = record.filed(guest.notebook, outlook, *series)
    if not (outcomes := record.outcomes(guest.notebook, outlook, *series)):
        return outcomes
    with st.container(border=True, gap="xsmall"):
        st.markdown(f"**Since last time.** {outcomes[0].words()}")
        if changes := record.changes(outcomes[0].past, outlook, date.today()):
            st.markdown("\n".join(f"- {change}" for change in changes))
        if len(outcomes) > 1:
            rows = [(each.span, each.said_text, f"{each.came_text}, {each.result}") for each in outcomes]
            table = pd.DataFrame(rows, columns=["Days", "Said", "Came"])
            st.expander("Every forecast on file", type="compact").table(table, hide_index=True)
    return outcomes

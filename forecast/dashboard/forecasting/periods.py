"""The answer: this month, the periods after it, and any other that the visitor chooses."""

from datetime import date
from typing import Any

import streamlit as st

from forecast.channel import periods
from forecast.channel.periods import Period
from forecast.dashboard.parts import amount_field, card, cards
from forecast.dashboard.text import literal
from forecast.errors import SettingsError
from forecast.outlook.bands import Outlook
from forecast.series import Kind

_RANGE = "As likely to be above this as below. The likely range should hold four times in five."


def calendar(outlook: Outlook) -> Any:
    """Returns the place under the headline, for the sentence on trust."""
    month, *later = (periods.project(outlook, period) for period in periods.calendar(outlook))
    with st.container(border=True, gap="xxsmall"):
        st.subheader(f"{month.period.title(date.today())}: {month.words()}", anchor=False)
        if month.caveat:
            st.markdown(month.caveat)
        trust = st.empty()
    for place, each in zip(cards(len(later)), later, strict=True):
        with place:
            card(each.period.title(date.today()), each, _RANGE)
    return trust


def any_period(outlook: Outlook) -> Period | None:
    """The period that is chosen, if it has a figure."""
    usual = periods.next_days(outlook.history)
    first, last, end = (days.date() for days in (*outlook.history.index[[0, -1]], outlook.daily.index[-1]))
    limits: dict[str, Any] = {"min_value": first, "max_value": end, "persist_state": "session"}
    columns = st.columns(2 if outlook.kind == Kind.RATE else 3)
    start = columns[0].date_input("From", usual.start, key=f"from {first} {last} {end}", **limits)
    until = columns[1].date_input("To", min(usual.end, end), key=f"to {first} {last} {end}", **limits)
    if outlook.kind != Kind.RATE:
        with columns[2]:
            amount_field(
                "Chance of reaching",
                "amount_typed",
                st.session_state.get("amount"),
                lambda amount: st.session_state.update(amount=amount),
                placeholder="A number, such as 50,000",
            )
    try:
        projection = periods.project(outlook, periods.between(start, until))
    except SettingsError as error:
        st.error(literal(error), icon=":material/error:")
        return None
    lines = [f"**{projection.period.name}: {projection.words()}.**", projection.caveat]
    if (amount := st.session_state.get("amount")) is not None and outlook.kind != Kind.RATE:
        lines.append(periods.chance_words(outlook, projection, amount))
    st.markdown("  \n".join(filter(None, lines)))
    return projection.period

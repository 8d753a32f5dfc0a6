"""The controls that correct a reading, built from the fields of `Corrections`."""

from dataclasses import fields
from datetime import date
from typing import Any

import streamlit as st

from forecast.dashboard.visitor import Channel, visitor
from forecast.intake import Corrections
from forecast.intake.options import ORDERS

_NAMES = {"date_order": ORDERS, "counts": {"daily": "Daily", "running": "A running total"}}
_MOST_OFFERED = 2000
_FIELDS = {field.name: field.metadata for field in fields(Corrections)}


def corrections(channel: Channel) -> None:
    reading, days = channel.reading, channel.views.index
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for name, choices in reading.choices.items():
            if len(choices) > 1 or (choices and name in ("date_column", "metric")):
                shown = _NAMES.get(name, {})
                offered = list(
                    dict.fromkeys([*choices[:_MOST_OFFERED], reading.chosen.get(name, choices[0])])
                )
                st.selectbox(
                    options=offered,
                    index=None if name == "group" else 0,
                    format_func=lambda value, shown=shown: shown.get(value, value),
                    placeholder="All, summed",
                    **_bound(name, reading.chosen.get(name)),
                )
        if "year" in reading.chosen:
            st.number_input(min_value=1990, max_value=2100, **_bound("year", int(reading.chosen["year"])))
        for name, day in (("start", days[0]), ("end", days[-1])):
            bounds: dict[str, Any] = {"min_value": date(1900, 1, 1), "max_value": date(2200, 1, 1)}
            st.date_input(format="YYYY-MM-DD", **bounds, **_bound(name, day.date()))
        if wanted := visitor().corrections:
            st.button("Undo", on_click=wanted.clear, help="Drop your corrections and read the file afresh.")


def _bound(name: str, value: object) -> dict[str, Any]:
    """A widget's arguments, such that it shows `value` and a change to it becomes a correction."""
    key = f"correct_{name}"
    st.session_state[key] = value
    about = _FIELDS[name]
    return {"label": about["label"], "help": about["help"], "key": key, "width": 200} | {
        "on_change": lambda: _correct(name, st.session_state[key])
    }


def _correct(name: str, value: object) -> None:
    wanted = visitor().corrections
    if name == "table":
        # The other corrections name things in the table before.
        wanted.clear()
    wanted[name] = value

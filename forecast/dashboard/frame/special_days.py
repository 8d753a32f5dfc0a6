"""The controls for the visitor's country, region and events."""

from dataclasses import replace
from functools import partial

import streamlit as st

from forecast.calendars import countries, regions
from forecast.channel.events import events_text, parse_events
from forecast.dashboard.text import literal
from forecast.dashboard.visitor import showing, visitor

_MOST_PROBLEMS = 3
_showing = partial(showing, in_popover=True)


def special_days() -> None:
    guest = visitor()
    place = guest.covariates.country
    country = place and place.partition("-")[0]
    st.selectbox(
        "Your audience's country",
        countries(),
        index=None,
        format_func=countries().__getitem__,
        placeholder="None",
        help="The models learn how your views moved on this country's public holidays.",
        **_showing("country", country, _set_place),
    )
    if country and (names := regions(country)):
        region = place if place in names else None
        st.selectbox(
            "Region",
            sorted(names, key=names.__getitem__),
            index=None,
            format_func=lambda code: names.get(code, code),
            placeholder="The whole country",
            help="Some holidays are kept in one region only, such as Easter Monday in England.",
            **_showing(f"region_{country}", region, lambda code: _set_place(code or country)),
        )
    st.text_area(
        "Your events, past and planned",
        placeholder="2024-01-31\n2024-02-14, newsletter\n2024-03-01, advert, 250",
        max_chars=200_000,
        help="A date on each line, and after commas a kind and a size if you like. Past events show what a "
        "planned one of the same kind is worth, in proportion to its size.",
        **_showing("events", guest.typed_events or events_text(guest.covariates.events), _set_events),
    )


def unread_events() -> None:
    """Say which of the typed lines are not in use."""
    problems = parse_events(visitor().typed_events)[1]
    if problems:
        more = len(problems) - _MOST_PROBLEMS
        lines = [*map(literal, problems[:_MOST_PROBLEMS]), *([f"And {more:,} more."] if more > 0 else [])]
        st.warning("  \n".join(lines), icon=":material/event_busy:")


def _set_place(place: str | None) -> None:
    visitor().covariates = replace(visitor().covariates, country=place)


def _set_events(text: str) -> None:
    guest = visitor()
    guest.covariates, guest.typed_events = replace(guest.covariates, events=parse_events(text)[0]), text

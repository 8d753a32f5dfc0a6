"""What a creator's pages share: the heading, a period's card, and the fields that write in the notebook."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import date
from typing import Any

import streamlit as st

from forecast.channel import forecasts
from forecast.channel.amounts import exact, parse_amount
from forecast.channel.notebook import MOST_DATES
from forecast.channel.periods import Projection
from forecast.covariates import Covariates
from forecast.dashboard.text import literal
from forecast.dashboard.visitor import Channel, showing, visitor
from forecast.errors import SettingsError
from forecast.series import Kind

# "15.508 million" fits a card this wide.
_CARD_PIXELS = 235
_MEANINGS = {Kind.LEVEL: "On its last day", Kind.RATE: "On a typical day"}
_PHONE_PIXELS, NUMBER_PIXELS = 330, 100


def name_pixels(names: Iterable[str]) -> int:
    """A width for a table's first column, such that a phone's edge falls between two columns of numbers."""
    return _PHONE_PIXELS - NUMBER_PIXELS * (1 if max(map(len, names)) > 16 else 2)


def title(text: str, channel: Channel, of_group: bool = True) -> Any:
    """Returns the heading's row, for more buttons. A page that is `of_group` offers the way back from one."""
    row = st.container(horizontal=True, vertical_alignment="bottom")
    row.header(literal(text), anchor=False, width="stretch")
    if of_group and forecasts.group_of(channel.reading):
        row.button(
            "Back to the whole",
            icon=":material/arrow_back:",
            on_click=visitor().show_group,
            args=[None],
            help="You are looking at one part of your files.",
        )
    if channel.is_sample:
        st.caption("This is a made-up channel. Upload your own export above to see yours.")
    elif stale := forecasts.staleness(channel.reading.whole, date.today()):
        st.info(stale, icon=":material/history:")
    return row


def named(page: str, subject: str) -> str:
    """A page's title, with what it is about unless that is plain views."""
    return page if subject == "Views" else f"{page} · {subject}"


def cards(count: int) -> list[Any]:
    """Side by side, as many as fit."""
    grid = st.grid(count, min_column_width=_CARD_PIXELS)
    return [grid.container(border=True, gap="xxsmall", height="stretch") for _ in range(count)]


def card(label: str, projection: Projection, help: str | None = None) -> None:
    change, against = projection.change or (None, None)
    st.metric(
        literal(label),
        projection.value,
        change,
        delta_color="off",
        delta_arrow="off",
        delta_description=against,
        help=help,
    )
    ranged = projection.estimate.low < projection.estimate.high
    facts = [f"Likely {projection.likely}" * ranged, _MEANINGS.get(projection.kind, projection.known)]
    st.caption("  \n".join(filter(None, [*facts, projection.caveat])))


def note(**changes: Any) -> None:
    visitor().notebook = replace(visitor().notebook, **changes)


def amount_field(
    label: str,
    key: str,
    value: float | None,
    change: Callable[[float | None], object],
    whole: bool = True,
    **looks: Any,
) -> None:
    """A number, typed in any usual way. Streamlit's own field would cut 110.000.000 to 110."""

    def typed(text: str) -> None:
        change(parse_amount(text, whole) if text.strip() else None)

    text = "" if value is None else exact(value, 2 if whole else 4)
    _field(st.text_input, label, key, text, typed, max_chars=40, **looks)


def dates_field(
    label: str, key: str, days: tuple[date, ...], change: Callable[[tuple[date, ...]], object], **looks: Any
) -> None:
    def typed(text: str) -> None:
        change(Covariates.of(uploads=text).uploads)

    _field(st.text_area, label, key, "\n".join(map(str, days)), typed, max_chars=9 * MOST_DATES, **looks)


def _field(
    widget: Callable[..., object],
    label: str,
    key: str,
    text: str,
    change: Callable[[str], None],
    **looks: Any,
) -> None:
    """What `change` refuses stays in the field, with the reason, for as long as the value does."""
    state, name = st.session_state, f"{key} refused"

    def typed(new: str) -> None:
        try:
            state.pop(name, None)
            change(new)
        except SettingsError as error:
            state[name] = text, new, str(error)

    replaced, refused, reason = state.get(name, (None, "", ""))
    widget(label, **showing(key, refused if replaced == text else text, typed), **looks)
    if replaced == text:
        st.error(literal(reason), icon=":material/error:")

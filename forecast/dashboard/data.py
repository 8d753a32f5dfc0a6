"""The Data page's list of files, and its controls, which are built from the fields of `Corrections`."""

from collections.abc import Iterable
from dataclasses import fields
from datetime import date
from functools import partial
from typing import Any

import streamlit as st

from forecast.channel.history import SELECTION, ChannelHistory, Export
from forecast.channel.notebook import FIRST_DAY, LAST_DAY
from forecast.dashboard import upload
from forecast.dashboard.text import literal
from forecast.dashboard.visitor import Channel, showing, visitor
from forecast.intake import Corrections, Reading, choice_name
from forecast.phrases import counted, day_text

_FIELDS = {field.name: field.metadata for field in fields(Corrections)}
_OF_A_FILE = [name for name in _FIELDS if name not in SELECTION]
_MOST_OFFERED = 2000
_YEARS = 1990, 2100


def corrections(channel: Channel) -> None:
    """Those of the whole history, and those of its file if it has only one."""
    history, readings = _files()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        offered = [
            metric for each in (channel.reading, *readings) for metric in each.choices.get("metric", ())
        ]
        _controls(SELECTION, channel.reading, "", "", {"metric": tuple(dict.fromkeys(offered))})
        if len(readings) == 1 and history.exports[0].saved is None:
            _controls(_OF_A_FILE, readings[0], history.exports[0].id, "", {})
        if history.selection or any(export.corrections for export in history.exports if export.saved is None):
            st.button("Undo", on_click=_undo, args=[history], help="Drop your corrections and read afresh.")


def file_list(channel: Channel) -> None:
    history, readings = _files()
    if len(readings) == 1 and history.exports[0].saved is None:
        return
    st.subheader("The sample's files" if channel.is_sample else "Your files", anchor=False)
    st.caption("Where two have the same day, the one that reaches furthest is used.")
    for export, reading in zip(history.exports, readings, strict=True):
        with st.container(border=True, gap="xsmall"):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.markdown(f"**{literal(export.name)}** · {_contents(reading)}", width="stretch")
                if not channel.is_sample:
                    help = "Go on without this file. Taking out the last one is the same as Remove."
                    st.button("Take out", f"out_{export.id}", help, upload.take_out, (export.id,))
            _file_controls(export, reading, channel.is_sample)


def _files() -> tuple[ChannelHistory, list[Reading]]:
    guest = visitor()
    history = files.history if (files := upload.files(guest)) else ChannelHistory()
    return history, upload.channel_file(guest, history).readings()


def _contents(reading: Reading) -> str:
    days, others = reading.views.index, len(reading.metrics.columns) - 1
    facts = [f"{reading.label}{f' and {others:,} more' if others else ''}"]
    facts += [f"{day_text(days[0])} to {day_text(days[-1])}"]
    facts += [f"{groups.shape[1]:,} by {by}" for by, groups in reading.breakdowns.items()]
    return literal(" · ".join(facts))


def _file_controls(export: Export, reading: Reading, is_sample: bool) -> None:
    if export.saved is not None:
        made = [
            f"{_FIELDS[name]['label']}: {choice_name(name, str(to))}"
            for name, to in export.corrections.items()
        ]
        saved = (
            f"Saved with {counted(len(made), 'correction')} ({'; '.join(made)})" if made else "Saved as read"
        )
        st.caption(f"{literal(saved)}. To read it in another way, upload the export itself again.")
    elif not is_sample:
        with st.expander("Correct this file"), st.container(horizontal=True, vertical_alignment="bottom"):
            _controls(_OF_A_FILE, reading, export.id, f"_{export.id}", {})


def _controls(
    names: Iterable[str], reading: Reading, export_id: str, suffix: str, offered: dict[str, tuple[str, ...]]
) -> None:
    guest, days = visitor(), reading.views.index
    chosen: dict[str, Any] = {"metric": reading.label, **reading.chosen}
    chosen |= {"start": days[0].date(), "end": days[-1].date()}
    chosen |= {name: value for name, value in guest.pending.get(export_id, {}).items() if value is not None}
    for name in names:
        about, value = _FIELDS[name], chosen.get(name)
        choices = offered.get(name) or reading.choices.get(name, ())

        def bound(value: object, name: str = name, about: Any = about) -> dict[str, Any]:
            shown = showing(f"correct_{name}{suffix}", value, partial(guest.correct, export_id, name))
            return {"label": about["label"], "help": about["help"], "width": 185, **shown}

        if isinstance(value, date):
            st.date_input(min_value=FIRST_DAY, max_value=LAST_DAY, format="YYYY-MM-DD", **bound(value))
        elif about["kind"] is int and value is not None:
            st.number_input(min_value=_YEARS[0], max_value=_YEARS[1], **bound(int(value)))
        elif len(choices) > 1 or (choices and name in ("date_column", "metric")):
            st.selectbox(
                options=list(dict.fromkeys([*choices[:_MOST_OFFERED], *([value] if value else [])])),
                index=None if name == "group" or value is None else 0,
                format_func=partial(choice_name, name),
                placeholder="All" if name == "group" else "As found",
                **bound(value),
            )


def _undo(history: ChannelHistory) -> None:
    changed = {export.id: export.corrections for export in history.exports} | {"": history.selection}
    visitor().pending = {id: dict.fromkeys(corrections) for id, corrections in changed.items()}

"""Why a file or a correction cannot be used, and the answers that would settle it, each one click."""

from functools import partial

import streamlit as st

from forecast.channel.history import Export, ExportError
from forecast.dashboard import upload
from forecast.dashboard.text import literal
from forecast.dashboard.visitor import showing, visitor
from forecast.errors import InputError
from forecast.intake import OtherChannelError, choice_name

_MOST_BUTTONS, _MOST_OFFERED = 8, 2000
_SWITCH = "Remove the channel on show, here and from this browser, and start anew with this file."
_ANSWER = "The file can be read in more than one way. Choose the right one."


def ask(outcome: upload.Settled) -> None:
    alone = not outcome.channel and len(outcome.refused) == 1
    for number, (file, error) in enumerate(outcome.refused.items()):
        if isinstance(error, OtherChannelError):
            _other_channel(file, error, number)
            continue
        st.error(
            f"{'' if alone else f'**{literal(file.name)}** is not in use. '}{literal(error)}",
            icon=":material/error:",
        )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            _answers(file.id, error, number)
            if file.corrections:
                _undo("Undo my answers", [file.id], number)
            if not alone:
                _leave_out(file, number)
    if unchecked := outcome.files.unchecked:
        _same_channel(unchecked[0])
    if failure := outcome.failure:
        st.error(f"Your last correction is not in use. {literal(failure)}", icon=":material/error:")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            _answers(failure.export_id if isinstance(failure, ExportError) else "", failure, "correction")
            ids = [export.id for export in outcome.files.history.exports]
            _undo("Undo that correction", ["", *ids], "correction")


def _other_channel(file: Export, error: InputError, number: int) -> None:
    st.warning(
        f"**{literal(file.name)} has not been added.** {literal(error)} Switching removes the channel on "
        "show, with its events, plan and goals, so save that first.",
        icon=":material/call_split:",
    )
    with st.container(horizontal=True):
        st.button("Switch to this channel", f"switch_{number}", _SWITCH, upload.switch_to, (file.id,))
        _leave_out(file, number)


def _same_channel(file: Export) -> None:
    st.info(
        f"**{literal(file.name)} has been added to your history.** It shares no day of any metric with your "
        "other files, so nothing shows whether it is of the same channel.",
        icon=":material/merge:",
    )
    with st.container(horizontal=True):
        st.button(
            "It is the same channel", on_click=upload.confirm, help="Keep all the files as one history."
        )
        st.button("Switch to this channel", "switch", _SWITCH, upload.switch_to, (file.id,))
        st.button("Take it out", "take_out", "Go on without this file.", upload.take_out, (file.id,))


def _answers(export_id: str, error: InputError, number: object) -> None:
    if not error.option or not error.choices:
        return
    answer, name = partial(visitor().correct, export_id, error.option), partial(choice_name, error.option)
    if len(error.choices) > _MOST_BUTTONS:
        label, shown = error.option.replace("_", " ").capitalize(), showing(f"answer_{number}", None, answer)
        st.selectbox(label, error.choices[:_MOST_OFFERED], None, name, help=_ANSWER, width=360, **shown)
        return
    for place, choice in enumerate(error.choices):
        st.button(
            literal(name(choice)), f"answer_{number}_{place}", _ANSWER, answer, (choice,), type="primary"
        )


def _leave_out(file: Export, number: int) -> None:
    st.button("Leave it out", f"leave_{number}", "Go on without this file.", upload.take_out, (file.id,))


def _undo(label: str, ids: list[str], number: object) -> None:
    def undo() -> None:
        guest = visitor()
        guest.pending = {id: changes for id, changes in guest.pending.items() if id not in ids}

    st.button(label, f"undo_{number}", "Go back to how it was read before.", undo)

"""Which lesson is on show, and on which channel."""

import streamlit as st

from forecast.charts.axes import needs_log
from forecast.dashboard.text import literal
from forecast.dashboard.upload import sample
from forecast.dashboard.visitor import Channel
from forecast.lessons.catalog import LESSONS
from forecast.lessons.lesson import Lesson
from forecast.lessons.study import Study

TOP = "lesson_top"
_TO_TOP = f"<script>document.querySelector('.st-key-{TOP}').scrollIntoView({{block: 'center'}})</script>"
_NUMBERS = {str(number): number for number in LESSONS}


def lesson_picker() -> int:
    """The lesson in the URL. Without one, the lesson that the visitor last saw."""
    scroller = st.empty()
    asked = st.query_params.get("lesson", str(st.session_state.get("lesson", 1)))
    number = st.session_state["lesson"] = _NUMBERS.get(asked, 1)
    if st.query_params.get("lesson") != str(number):
        _open(number)
    if st.session_state.pop("lesson turned", False):
        scroller.html(_TO_TOP, unsafe_allow_javascript=True)
    st.pills(
        "Lesson",
        LESSONS,
        format_func=lambda each: f"{each} · {LESSONS[each].title}",
        required=True,
        key="lesson",
        persist_state="session",
        on_change=lambda: _open(st.session_state["lesson"]),
        help="Each lesson repeats an experiment from Hung-yi Lee's machine-learning lectures on this data.",
    )
    if asked not in _NUMBERS:
        st.warning(
            f"The link asks for lesson “{literal(asked[:20])}”, and there are 1 to {len(LESSONS)}. "
            "This is lesson 1.",
            icon=":material/link_off:",
        )
    return number


def neighbours(number: int) -> None:
    row = st.container(horizontal=True)
    for other, word, icon in ((number - 1, "Back", "arrow_back"), (number + 1, "Next", "arrow_forward")):
        if other in LESSONS:
            row.button(
                f"{word}: {LESSONS[other].title}",
                icon=f":material/{icon}:",
                on_click=_turn,
                args=(other,),
                help=LESSONS[other].question,
            )


def subject(lesson: Lesson, channel: Channel) -> tuple[Channel, Study] | None:
    """The visitor's channel if the lesson can run on it, or else the sample once they have asked for it."""
    study = _study(channel)
    if not (obstacle := lesson.obstacle(study)):
        if study.left_out:
            st.caption(
                f"To keep it quick, this lesson uses the latest {len(study.views):,} days, and leaves out "
                f"the {study.left_out:,} before them."
            )
        if channel.label.casefold() != "views":
            st.caption(f"The lessons speak of views. Here, read that as “{literal(channel.label)}”.")
        if needs_log(study.views):
            st.caption("A few viral days outweigh the rest of this data, so they decide much of each error.")
        return channel, study
    if st.session_state.get("lessons_on_sample") == channel.key:
        st.info(f"**This is the sample channel's result.** {obstacle}", icon=":material/science:")
        return sample(), _study(sample())
    st.info(obstacle, icon=":material/info:")
    st.button(
        "Run it on the sample",
        type="primary",
        icon=":material/science:",
        on_click=st.session_state.update,
        args=({"lessons_on_sample": channel.key},),
        help="Use the simulated channel for the lessons that this data cannot show. Your file stays loaded.",
    )
    return None


def _turn(number: int) -> None:
    _open(number)
    st.session_state["lesson turned"] = True


def _open(number: int) -> None:
    st.query_params["lesson"] = str(number)


def _study(channel: Channel) -> Study:
    return Study.of(channel.views, channel.covariates.country, channel.covariates.events)

"""Which lesson is on show, and on which channel."""

import streamlit as st

from forecast.charts.axes import needs_log
from forecast.dashboard.text import literal
from forecast.dashboard.upload import sample
from forecast.dashboard.visitor import Channel
from forecast.lessons.catalog import LESSONS, ORDER, PARTS
from forecast.lessons.lesson import Lesson
from forecast.lessons.study import Study
from forecast.series import Kind, kind_of

_HEAD = "lesson_head"
_SCROLL = f"<script>document.querySelector('.st-key-{_HEAD}').scrollIntoView({{block: 'center'}})</script>"
_NUMBERS = {str(number): number for number in LESSONS}


def lesson_picker() -> int:
    """The lesson in the URL. Without one, the lesson that the visitor last saw, or else the first."""
    asked = st.query_params.get("lesson", str(st.session_state.get("lesson", ORDER[0])))
    number = st.session_state["lesson"] = _NUMBERS.get(asked, ORDER[0])
    if st.query_params.get("lesson") != str(number):
        _open(number)
    for part in PARTS:
        st.session_state[part.title] = number if number in part.lessons else None
        st.pills(
            f"**{part.title}**",
            part.lessons,
            format_func=lambda each: LESSONS[each].title,
            required=True,
            wrap=True,
            key=part.title,
            on_change=lambda key: _open(st.session_state[key]),
            args=[part.title],
            help="The lessons are in the lecture's order. Do each one by hand, then see the machine do it.",
        )
    if asked not in _NUMBERS:
        st.warning(
            f"The link asks for lesson “{literal(asked[:20])}”, and there are 1 to {len(LESSONS)}. "
            "This is the first one.",
            icon=":material/link_off:",
        )
    return number


def opening(lesson: Lesson) -> None:
    """The question, the idea and the key terms. A button further down the page scrolls back to them."""
    with st.container(key=_HEAD):
        st.header(lesson.question, anchor=False)
    st.markdown(lesson.idea)
    terms = " · ".join(
        f"**{term.english}** <nobr lang='zh-Hant'>{term.traditional}</nobr> / "
        f"<nobr lang='zh-Hans'>{term.simplified}</nobr>"
        for term in lesson.terms
    )
    st.caption(f"Key terms (繁體 / 简体): {terms}", unsafe_allow_html=True)
    scroller = st.empty()
    if st.session_state.pop("lesson turned", False):
        scroller.html(_SCROLL, unsafe_allow_javascript=True)


def neighbours(number: int) -> None:
    place = ORDER.index(number)
    with st.container(horizontal=True):
        for other, word, icon in ((place - 1, "Back", "arrow_back"), (place + 1, "Next", "arrow_forward")):
            if 0 <= other < len(ORDER):
                link(word, LESSONS[ORDER[other]], icon)


def link(words: str, lesson: Lesson, icon: str = "arrow_forward") -> None:
    (number,) = (number for number, each in LESSONS.items() if each is lesson)
    label = f"{words}: {lesson.title}"
    st.button(label, icon=f":material/{icon}:", on_click=_turn, args=[number], help=lesson.question)


def subject(lesson: Lesson, channel: Channel) -> tuple[Channel, Study] | None:
    """The visitor's channel if the lesson can run on it, or else the sample once they have asked for it."""
    study = _study(channel)
    if not lesson.days:
        return channel, study
    if not (obstacle := lesson.obstacle(study)):
        if study.left_out:
            st.caption(
                f"To keep it quick, this lesson uses the latest {len(study.views):,} days, and leaves out "
                f"the {study.left_out:,} before them."
            )
        if channel.label.casefold() != "views":
            st.caption(f"The lessons speak of views. Here, read that as “{literal(channel.label)}”.")
        if kind_of(study.views) == Kind.LEVEL:
            st.caption("This is a level, so the trained networks see and predict its change from day to day.")
        if needs_log(study.views):
            st.caption(
                "A few extreme days outweigh the rest of this data, so they decide much of each error."
            )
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

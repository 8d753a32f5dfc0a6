"""Where a lesson plays: exercises by hand, then cards that fill as its results arrive, then its findings."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Generic, TypeAlias, TypeVar

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from forecast.charts.theme import Figure
from forecast.dashboard.drawing import draw
from forecast.dashboard.hosting.jobs import every, job
from forecast.dashboard.hosting.limits import admit
from forecast.dashboard.lessons.controls import Controls
from forecast.dashboard.text import literal
from forecast.dashboard.visitor import Channel, visitor
from forecast.errors import SettingsError
from forecast.lessons.findings import Finding, Verdict, conclusion, number
from forecast.lessons.lesson import Lesson, R
from forecast.lessons.study import Study
from forecast.lessons.working import Working

T = TypeVar("T")
Content: TypeAlias = Figure | pd.DataFrame | None
BANDS, WHISKERS = "A band spans the seeds.", "A whisker spans the seeds."
# The browser takes a while over each chart, so they are not redrawn for every model.
_REDRAW_SECONDS = 0.7
_STOPPED = "lesson stopped"
_BADGES = {
    Verdict.AGREES: ":blue-badge[:material/check: {}]",
    Verdict.DISAGREES: ":red-badge[:material/close: {}]",
    Verdict.UNCLEAR: ":gray-badge[:material/balance: {}]",
    Verdict.TOO_FEW: ":gray-badge[:material/hourglass_empty: {}]",
    Verdict.FAILED: ":orange-badge[:material/warning: {}]",
    Verdict.SEEN: ":gray-badge[:material/visibility: {}]",
}


@dataclass(frozen=True)
class Stage(Controls, Generic[R]):
    """A layout calls `by_hand`, then `by_machine`, then `card` for each chart, and last `play`."""

    lesson: Lesson[R]
    channel: Channel
    study: Study
    _status: list[DeltaGenerator] = field(default_factory=list)
    _cards: list[tuple[DeltaGenerator, Callable[[R], Content]]] = field(default_factory=list)

    @contextmanager
    def by_hand(self, title: str, task: str) -> Iterator[Callable[[Working, Content], None]]:
        """Widgets within this stand beside a chart. It gives the function that draws it and the formulas."""
        st.subheader(f"By hand: {title}", anchor=False)
        box = st.container(border=True)
        box.markdown(task)
        controls, picture = box.columns([2, 3], gap="medium")

        def show(working: Working, content: Content) -> None:
            with picture:
                _put(content)
            # Unlike displayed formulas, those in a line wrap on a phone: at operators, and at wide spaces.
            formulas = (formula.replace(r"\;", r"\;\allowbreak ") for formula in working.formulas)
            box.markdown("\n\n".join(rf"$\displaystyle {formula}$" for formula in formulas))
            box.markdown(f":material/arrow_forward: {working.remark}")

        with controls:
            yield show

    def by_machine(self, title: str) -> None:
        """Below this heading stand the progress, and then the conclusion."""
        st.subheader(f"By machine: {title}", anchor=False)
        self._status.append(st.empty())

    def card(
        self,
        place: DeltaGenerator,
        title: str,
        caption: str,
        pick: Callable[[R], T | None],
        build: Callable[[T], Content],
    ) -> None:
        """Make room for `build(pick(result))`, which is drawn once there is something to pick."""
        place.markdown(f"**{title}**")
        self._cards.append(
            (place.empty(), lambda result: None if (got := pick(result)) is None else build(got))
        )
        place.caption(caption)

    def play(self, **controls: Hashable) -> None:
        """Run the experiment with these controls, unless it is already kept, and show all of it."""
        (status,), report, timer = self._status, st.empty(), st.empty()
        key = (self.channel.key if self.lesson.days else None, tuple(controls.items()))
        if (result := visitor().store.get(self.name, key)) is None:
            if st.session_state.get(_STOPPED) == (self.name, key):
                self._offer_again(status)
                return
            try:
                admit(self.lesson.seconds, self.lesson.memory, "The part by hand still works.")
            except SettingsError as error:
                status.error(literal(error), icon=":material/error:")
                return
            if self.lesson.quick:
                with status, job():
                    *_, result = self.lesson.run(self.study, **controls)
            else:
                with timer.container(), _noting_a_stop((self.name, key)):
                    result = self._watch(status, controls)
            visitor().store.put(self.name, result, key)
        self._fill(result)
        status.markdown(
            f":material/science: **{conclusion(result.findings)}** The evidence is below the charts."
        )
        with report.container():
            st.subheader("What this run shows", anchor=False)
            st.markdown("\n\n".join(_line(finding) for finding in result.findings))
            st.caption(f"How it ran: {result.method}")

    def _watch(self, status: DeltaGenerator, controls: dict[str, Any]) -> R:
        redraw = every(_REDRAW_SECONDS, 0, self._fill)
        with status, job(self.lesson.memory):
            status.progress(0.0)
            for result in self.lesson.run(self.study, **controls):
                status.progress(result.done)
                if result.done < 1:
                    redraw(result)
        return result

    def _offer_again(self, status: DeltaGenerator) -> None:
        with status.container(horizontal=True, vertical_alignment="center"):
            st.markdown(":material/stop_circle: **Stopped.**", width="content")
            help = "Start the experiment from the beginning."
            st.button("Run again", type="primary", on_click=st.session_state.pop, args=[_STOPPED], help=help)
        for slot, _ in self._cards:
            slot.caption("Stopped before it was finished.")

    def _fill(self, result: R) -> None:
        for slot, content in self._cards:
            with slot:
                _put(content(result))


def row(*widths: int) -> list[DeltaGenerator]:
    """Places for cards, side by side."""
    return list(st.columns(widths, border=True))


def _put(content: Content) -> None:
    if content is None:
        st.caption("Training…")
    elif isinstance(content, pd.DataFrame):
        # Unlike a grid's, its headings wrap, so that it fits a phone.
        st.table(content.map(lambda value: "–" if pd.isna(value) else number(value)), border="horizontal")
    else:
        draw(content)


@contextmanager
def _noting_a_stop(run: Hashable) -> Iterator[None]:
    """After Stop a script can draw nothing more, so a timer in the browser has the page drawn again."""
    begun = finished = False

    @st.fragment(run_every=1)
    def look_back() -> None:
        if begun:
            st.session_state[_STOPPED] = None if finished else run
            st.rerun()

    look_back()
    begun = True
    yield
    finished = True


def _line(finding: Finding) -> str:
    badge = _BADGES[finding.verdict].format(finding.verdict.value)
    return f"**{finding.question}** {badge}  \n{finding.evidence}"

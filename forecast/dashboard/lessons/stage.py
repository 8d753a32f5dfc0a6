"""Where a lesson plays: cards that fill as its results arrive, and then its findings."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from forecast.charts.theme import Figure
from forecast.dashboard.drawing import draw
from forecast.dashboard.hosting.jobs import every, job
from forecast.dashboard.hosting.limits import admit
from forecast.dashboard.visitor import Channel, visitor
from forecast.lessons.findings import Finding, Verdict, conclusion, number
from forecast.lessons.lesson import Lesson, R, Result
from forecast.lessons.study import Study

T = TypeVar("T")
Content: TypeAlias = Figure | pd.DataFrame | None
# The browser takes a while over each chart, so they are not redrawn for every model.
_REDRAW_SECONDS = 0.7
BANDS, WHISKERS = "A band spans the seeds.", "A whisker spans the seeds."
_STOPPED = "lesson stopped"
_BADGES = {
    Verdict.AGREES: ":blue-badge[:material/check: {}]",
    Verdict.DISAGREES: ":red-badge[:material/close: {}]",
    Verdict.UNCLEAR: ":gray-badge[:material/balance: {}]",
    Verdict.TOO_FEW: ":gray-badge[:material/hourglass_empty: {}]",
    Verdict.FAILED: ":orange-badge[:material/warning: {}]",
    Verdict.SEEN: ":gray-badge[:material/visibility: {}]",
}


class _Card(NamedTuple):
    slot: DeltaGenerator
    content: Callable[[Any], Content]


@dataclass(frozen=True)
class Stage(Generic[R]):
    """`status` holds the progress bar, and then the conclusion."""

    lesson: Lesson[R]
    channel: Channel
    study: Study
    status: DeltaGenerator
    cards: list[_Card] = field(default_factory=list)

    def card(
        self, title: str, caption: str, pick: Callable[[R], T | None], build: Callable[[T], Content]
    ) -> None:
        """Make room for `build(pick(result))`, which is drawn once there is something to pick."""
        st.markdown(f"**{title}**")
        self.cards.append(
            _Card(st.empty(), lambda result: None if (got := pick(result)) is None else build(got))
        )
        st.caption(caption)

    def play(self, **controls: Hashable) -> None:
        """Run the experiment with these controls, unless it is already kept, and show all of it."""
        name = f"lesson {self.lesson.title}"
        key = (self.channel.key, tuple(controls.items()))
        report, watch = st.empty(), st.empty()
        if (result := visitor().store.get(name, key)) is None:
            if st.session_state.get(_STOPPED) == (name, key):
                self._stopped()
                return
            admit(self.lesson.seconds, self.lesson.memory, "This lesson cannot run here.")
            with watch.container(), _noting_a_stop((name, key)):
                result = visitor().store.put(name, self._run(controls), key)
        self._fill(card.content(result) for card in self.cards)
        self.status.markdown(
            f":material/science: **{conclusion(result.findings)}** The evidence is below the charts."
        )
        with report.container():
            st.subheader("What this run shows", anchor=False)
            st.markdown("\n\n".join(_line(finding) for finding in result.findings))
            st.caption(f"How it ran: {result.method}")

    def _run(self, controls: dict[str, Any]) -> Result:
        self.status.progress(0.0)
        redraw = every(_REDRAW_SECONDS, 0, self._fill)
        with self.status, job(self.lesson.memory):
            for result in self.lesson.run(self.study, **controls):
                self.status.progress(result.done)
                if result.done < 1:
                    redraw(card.content(result) for card in self.cards)
        return result

    def _stopped(self) -> None:
        with self.status.container(horizontal=True, vertical_alignment="center"):
            st.markdown(":material/stop_circle: **Stopped.**", width="content")
            help = "Start the experiment from the beginning."
            st.button("Run again", type="primary", on_click=st.session_state.pop, args=[_STOPPED], help=help)
        for card in self.cards:
            card.slot.caption("Stopped before it was finished.")

    def _fill(self, contents: Iterable[Content]) -> None:
        for card, content in zip(self.cards, contents, strict=True):
            with card.slot:
                if content is None:
                    st.caption("Training…")
                elif isinstance(content, pd.DataFrame):
                    # Unlike a grid's, its headings wrap, so that it fits a phone.
                    st.table(content.map(number, na_action="ignore").fillna("–"), border="horizontal")
                else:
                    draw(content)


@contextmanager
def _noting_a_stop(run: Hashable) -> Iterator[None]:
    """After Stop a script can draw nothing more, so a timer in the browser has the page drawn again."""
    progress = ["declared"]

    @st.fragment(run_every=1)
    def look_back() -> None:
        if "begun" in progress:
            st.session_state[_STOPPED] = None if "finished" in progress else run
            st.rerun()

    look_back()
    progress.append("begun")
    yield
    progress.append("finished")


def _line(finding: Finding) -> str:
    badge = _BADGES[finding.verdict].format(finding.verdict.value)
    return f"**{finding.question}** {badge}  \n{finding.evidence}"

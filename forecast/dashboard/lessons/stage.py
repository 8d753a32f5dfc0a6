"""Where a lesson plays: cards that fill as its results arrive, and then its findings."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from forecast.charts.theme import Figure
from forecast.dashboard.drawing import draw
from forecast.dashboard.hosting.jobs import every, job
from forecast.dashboard.hosting.limits import admit
from forecast.dashboard.visitor import Channel, remember, visitor
from forecast.lessons.findings import Finding, Verdict, conclusion, number
from forecast.lessons.lesson import Lesson, Result
from forecast.lessons.study import Study

Content: TypeAlias = Figure | pd.DataFrame | None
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


class _Card(NamedTuple):
    slot: DeltaGenerator
    tables: tuple[str, ...]
    build: Callable[..., Content]
    choices: tuple[Hashable, ...]

    def content(self, result: Result) -> Content:
        if not result.tables.keys() >= set(self.tables):
            return None
        return self.build(*(result.tables[name] for name in self.tables), *self.choices)


@dataclass(frozen=True)
class Stage:
    """`status` holds the progress bar, and then the conclusion."""

    lesson: Lesson
    channel: Channel
    study: Study
    status: DeltaGenerator
    cards: list[_Card] = field(default_factory=list)

    def card(
        self, title: str, caption: str, build: Callable[..., Content], tables: list[str], *choices: Hashable
    ) -> None:
        """Make room for `build(*tables, *choices)`, which is drawn once the result has those tables."""
        st.markdown(f"**{title}**")
        self.cards.append(_Card(st.empty(), tuple(tables), build, choices))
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
            admit(self.lesson.seconds, self.lesson.memory)
            with watch.container(), _noting_a_stop((name, key)):
                result = visitor().store.put(name, self._run(controls), key)
        drawn = (key, tuple(card.choices for card in self.cards))
        self._fill(remember(f"{name} cards", drawn, lambda: [card.content(result) for card in self.cards]))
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
        with job(self.lesson.memory):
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

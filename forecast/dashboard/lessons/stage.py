"""Where a lesson plays: cards that fill as its results arrive, and then its findings."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from forecast.charts.theme import Figure
from forecast.dashboard.drawing import draw, tabulate
from forecast.dashboard.hosting.jobs import every, job
from forecast.dashboard.visitor import Channel, remember
from forecast.lessons.findings import Finding, Verdict, conclusion
from forecast.lessons.lesson import Lesson, Result
from forecast.lessons.study import Study

Content: TypeAlias = Figure | pd.DataFrame | None
# The browser takes a while over each chart, so they are not redrawn for every model.
_REDRAW_SECONDS = 0.7
# A lesson takes no more than this, as it sets its own networks and days.
_MEMORY = 20_000_000
_BADGES = {
    Verdict.AGREES: ":blue-badge[:material/check: {}]",
    Verdict.DISAGREES: ":red-badge[:material/close: {}]",
    Verdict.UNCLEAR: ":gray-badge[:material/balance: {}]",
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
        st.subheader("What this run shows", anchor=False)
        report = st.empty()
        result = remember(name, key, lambda: self._run(controls))
        drawn = (key, tuple(card.choices for card in self.cards))
        self._fill(remember(f"{name} cards", drawn, lambda: [card.content(result) for card in self.cards]))
        self.status.markdown(
            f":material/science: **{conclusion(result.findings)}** The evidence is below the charts."
        )
        with report.container():
            st.markdown("\n\n".join(_line(finding) for finding in result.findings))
            st.caption(f"How it ran: {result.method}")

    def _run(self, controls: dict[str, Any]) -> Result:
        self.status.progress(0.0)
        redraw = every(_REDRAW_SECONDS, 0, self._fill)
        with job(_MEMORY):
            for result in self.lesson.run(self.study, **controls):
                self.status.progress(result.done)
                if result.done < 1:
                    redraw(card.content(result) for card in self.cards)
        return result

    def _fill(self, contents: Iterable[Content]) -> None:
        for card, content in zip(self.cards, contents, strict=True):
            with card.slot:
                if content is None:
                    st.caption("Training…")
                elif isinstance(content, pd.DataFrame):
                    tabulate(content, width="content", height="content")
                else:
                    draw(content)


def _line(finding: Finding) -> str:
    badge = _BADGES[finding.verdict].format(finding.verdict.value)
    return f"**{finding.question}** {badge}  \n{finding.evidence}"

"""The lecture's claims, held against a result. A difference counts only where it is more than noise."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum

import numpy as np

from forecast.learning.noise import differs
from forecast.learning.run import SMALLEST_GAIN
from forecast.phrases import counted, views_text

SAME = "which is nearly the same"


class Verdict(Enum):
    AGREES = "Yes, as in the lecture"
    DISAGREES = "No, unlike the lecture"
    UNCLEAR = "Too close to call"
    SEEN = "Observed"


@dataclass(frozen=True)
class Finding:
    """The lecture's answer to `question` is yes. A finding that is only SEEN takes no side."""

    question: str
    verdict: Verdict
    evidence: str


@dataclass(frozen=True, eq=False)
class Score:
    """A model's absolute errors in views, as (seeds, days). A sentence calls it `preposition` `name`."""

    name: str
    misses: np.ndarray
    held_out: bool
    diverged: bool = False
    preposition: str = "with"

    @property
    def by_seed(self) -> np.ndarray:
        return self.misses.mean(1)

    @property
    def mean(self) -> float:
        return float(self.misses.mean())


def doubt(first: Score, second: Score, same_days: bool = True) -> str | None:
    """Why the gap between two scores may mean nothing, or None where it is clear."""
    gap = abs(first.mean - second.mean)
    if gap <= SMALLEST_GAIN * max(abs(first.mean), abs(second.mean)) or gap < 0.005:
        return SAME
    if not differs(first.by_seed, second.by_seed):
        return "but other seeds could reverse that"
    if first.held_out or second.held_out:
        ours, theirs = first.misses.mean(0), second.misses.mean(0)
        if not (differs(ours - theirs, [0, 0]) if same_days else differs(ours, theirs)):
            return "but other days could reverse that"
    return None


def lower(question: str, measure: str, first: Score, second: Score, same_days: bool = True) -> Finding:
    """The lecture expects `first` to be lower than `second`."""
    if failed := [score.name for score in (first, second) if score.diverged]:
        return Finding(question, Verdict.SEEN, f"Training diverged with {' and with '.join(failed)}.")
    evidence = (
        f"{measure} is {views_text(first.mean)} views {first.preposition} {first.name} "
        f"and {views_text(second.mean)} {second.preposition} {second.name}"
    )
    if reason := doubt(first, second, same_days):
        return Finding(question, Verdict.UNCLEAR, f"{evidence}, {reason}.")
    return Finding(question, verdict(first.mean < second.mean), f"{evidence}.")


def no_lower(question: str, measure: str, first: Score, second: Score) -> Finding:
    """The lecture expects `first` to gain nothing over `second`."""
    found = lower(question, measure, first, second)
    if found.verdict is Verdict.SEEN:
        return found
    if (reason := doubt(first, second)) and reason != SAME:
        return found
    return Finding(question, verdict(found.verdict is not Verdict.AGREES), found.evidence)


def verdict(holds: bool | np.bool_) -> Verdict:
    return Verdict.AGREES if holds else Verdict.DISAGREES


def conclusion(findings: Iterable[Finding]) -> str:
    """The tally of the findings, as a sentence or two."""
    counts = Counter(finding.verdict for finding in findings)
    agreed, disagreed, unclear = (
        counts[each] for each in (Verdict.AGREES, Verdict.DISAGREES, Verdict.UNCLEAR)
    )
    if not agreed and not disagreed:
        return "This data gives no clear answer: it neither confirms nor contradicts the lecture."
    if not disagreed:
        text = f"This data agrees with the lecture on {counted(agreed, 'point')}."
    else:
        text = f"This data disagrees with the lecture on {counted(disagreed, 'point')}"
        text += f", and agrees on {agreed}." if agreed else "."
    return f"{text} On {unclear} more it is too close to call." if unclear else text

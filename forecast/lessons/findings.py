"""The lecture's claims, held against a result. A difference counts only where it is more than noise."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import Enum
from itertools import groupby

import numpy as np

from forecast.learning.noise import differs, significant
from forecast.learning.run import SMALLEST_GAIN
from forecast.phrases import counted

SAME, DIVERGED = "which is nearly the same", "diverged"
# Where the days cannot settle a gap, they are to blame if they are fewer than this, or the gap is wider.
FEW_DAYS, WIDE_GAP = 30, 0.25


class Verdict(Enum):
    AGREES = "Yes, as in the lecture"
    DISAGREES = "No, unlike the lecture"
    UNCLEAR = "Too close to call"
    TOO_FEW = "Too few days to tell"
    FAILED = "Training failed"
    SEEN = "Observed"


@dataclass(frozen=True)
class Finding:
    """The lecture's answer to `question` is yes. A finding that is only SEEN takes no side."""

    question: str
    verdict: Verdict
    evidence: str


@dataclass(frozen=True, eq=False)
class Score:
    """A model's absolute errors, as (seeds, days). A sentence calls it `preposition` `name`.

    `failure` completes "Training …" for a model that no comparison should rest on. A gap of
    less than `smallest_gain` counts as none.
    """

    name: str
    misses: np.ndarray
    held_out: bool
    failure: str | None = None
    preposition: str = "with"
    example: str = "day"
    smallest_gain: float = SMALLEST_GAIN

    @property
    def by_seed(self) -> np.ndarray:
        return self.misses.mean(1)

    @property
    def mean(self) -> float:
        return float(self.by_seed.mean())


def number(value: float) -> str:
    """Whole from 100 up, and to three digits below that, so that a rate reads as well as a count."""
    digits = 0 if abs(value) >= 100 or not value else min(6, 2 - math.floor(math.log10(abs(value))))
    text = f"{round(value, digits) + 0.0:,.{digits}f}"
    return (text.rstrip("0").rstrip(".") if digits else text).replace("-", "−")


def doubt(first: Score, second: Score, same_days: bool = True) -> tuple[Verdict, str] | None:
    """Why the gap between two scores may mean nothing, or None where it is clear."""
    gap, size = abs(first.mean - second.mean), max(abs(first.mean), abs(second.mean))
    if gap <= first.smallest_gain * size or number(gap) == "0":
        return Verdict.UNCLEAR, SAME
    ours, theirs = first.misses.mean(0), second.misses.mean(0)
    days = min(len(ours), len(theirs))
    settled = not (first.held_out or second.held_out) or (
        significant(ours - theirs) if same_days else significant(ours, theirs)
    )
    if not settled and (days < FEW_DAYS or gap > WIDE_GAP * size):
        return Verdict.TOO_FEW, f"but with only {counted(days, f'such {first.example}')} that could be chance"
    if len(first.misses) > 1 and not differs(first.by_seed, second.by_seed):
        return Verdict.UNCLEAR, "but other seeds could reverse that"
    return None if settled else (Verdict.UNCLEAR, f"but other {first.example}s could reverse that")


def lower(question: str, measure: str, first: Score, second: Score, same_days: bool = True) -> Finding:
    """The lecture expects `first` to be lower than `second`."""
    if failed := [each for each in (first, second) if each.failure]:
        by_failure = groupby(failed, lambda each: each.failure)
        said = (f"{how} with {' and with '.join(each.name for each in who)}" for how, who in by_failure)
        return Finding(question, Verdict.FAILED, f"Training {', and '.join(said)}.")
    evidence = (
        f"{measure} is {number(first.mean)} {first.preposition} {first.name} "
        f"and {number(second.mean)} {second.preposition} {second.name}"
    )
    if doubted := doubt(first, second, same_days):
        return Finding(question, doubted[0], f"{evidence}, {doubted[1]}.")
    return Finding(question, verdict(first.mean < second.mean), f"{evidence}.")


def no_lower(question: str, measure: str, first: Score, second: Score) -> Finding:
    """The lecture expects `first` to gain nothing over `second`."""
    found = lower(question, measure, first, second)
    if found.verdict is Verdict.FAILED or ((doubted := doubt(first, second)) and doubted[1] != SAME):
        return found
    return Finding(question, verdict(found.verdict is not Verdict.AGREES), found.evidence)


def observed(question: str, measure: str, first: Score, second: Score) -> Finding:
    """A comparison of which the lecture says nothing."""
    return replace(lower(question, measure, first, second), verdict=Verdict.SEEN)


def standings(question: str, scores: Iterable[Score]) -> Finding:
    ranked = sorted(scores, key=lambda each: (each.failure == DIVERGED, each.mean))
    listed = (f"{each.name} {DIVERGED if each.failure == DIVERGED else number(each.mean)}" for each in ranked)
    caution = "Where two are close, other seeds or rates can change the order."
    return Finding(question, Verdict.SEEN, f"{', '.join(listed)}. {caution}")


def verdict(holds: bool | np.bool_) -> Verdict:
    return Verdict.AGREES if holds else Verdict.DISAGREES


def conclusion(findings: Iterable[Finding]) -> str:
    """The tally of the findings, as a sentence or two. Where training failed, that is all there is to say."""
    findings = list(findings)
    counts = Counter(finding.verdict for finding in findings)
    if counts[Verdict.FAILED]:
        return next(finding.evidence for finding in findings if finding.verdict is Verdict.FAILED)
    agreed, disagreed = counts[Verdict.AGREES], counts[Verdict.DISAGREES]
    if counts[Verdict.SEEN] == len(findings):
        return "This run only observes: it tests no claim of the lecture."
    if not agreed and not disagreed:
        return "This run gives no clear answer: it neither confirms nor contradicts the lecture."
    if not disagreed:
        text = f"This run agrees with the lecture on {counted(agreed, 'point')}."
    else:
        text = f"This run disagrees with the lecture on {counted(disagreed, 'point')}"
        text += f", and agrees on {agreed}." if agreed else "."
    doubts = {Verdict.UNCLEAR: "it is too close to call", Verdict.TOO_FEW: "there are too few days to tell"}
    return text + "".join(f" On {counts[each]} more {why}." for each, why in doubts.items() if counts[each])

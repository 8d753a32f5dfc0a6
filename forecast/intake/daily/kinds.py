"""What a column's numbers are: a count, a net change, a level or a rate, and daily or a running total."""

from collections.abc import Callable

import numpy as np

from forecast.errors import InputError
from forecast.intake.corrections import COUNTS, KINDS, Log
from forecast.intake.layout import words
from forecast.intake.layout.metrics import Metric
from forecast.intake.layout.words import Rank
from forecast.phrases import quoted
from forecast.series import Kind

_RISES_PER_FALL = 12
_MEANINGS = {
    Kind.NET: "a net change, so days with a loss count against its totals",
    Kind.LEVEL: "a level, so it is forecast through its changes, and its days are not added up",
    Kind.RATE: "a rate or an average, so it has no totals",
}


def stated_kind(metric: Metric, log: Log) -> Kind | None:
    """The kind that needs no look at the numbers."""
    return Kind(log.wanted.kind) if log.wanted.kind else Kind.RATE if metric.rank == Rank.RATE else None


def is_level(metric: Metric, values: np.ndarray, steps: np.ndarray, log: Log) -> bool:
    """`steps` lead to each of `values`. Studio heads net changes "Subscribers", as trackers do the level."""
    is_stock = metric.minus is None and words.is_stock(metric.label)
    if not (is_stock or metric.rank == Rank.UNKNOWN) or log.wanted.counts == "running":
        return False
    travel = np.abs(steps).sum()
    if len(steps) < 2 or values.min() < 0 or not values.any():
        return False
    if is_stock:
        return bool(travel < 0.02 * values.sum() or (abs(steps.sum()) > 0.6 * travel and len(steps) > 4))
    creeps = (
        len(steps) > 12 and 0 < travel < 0.005 * values.sum() and np.ptp(values) > 4 * travel / len(steps)
    )
    if creeps and not only_rises(steps) and log.wanted.counts is None:
        raise InputError(
            f"{quoted(metric.label)} hardly changes from day to day. Is it a level, such as a number of "
            "followers, or a count of each day's own?",
            "kind",
            [Kind.LEVEL.value, Kind.COUNT.value],
        )
    return False


def count_or_net(metric: Metric, values: np.ndarray) -> Kind:
    """An audience cannot be negative, so there a negative day is a correction. One odd value is a marker."""
    losses = len(np.unique(values[values < 0])) if values.min() < 0 else 0
    if metric.rank == Rank.UNNAMED:
        return Kind.NET if losses > 1 else Kind.COUNT
    is_net = (
        metric.minus is not None or words.is_stock(metric.label) or (losses and metric.rank > Rank.PEOPLE)
    )
    return Kind.NET if is_net else Kind.COUNT


def log_kind(kind: Kind, metric: Metric, log: Log) -> None:
    log.choose("kind", list(KINDS), kind.value)
    if log.wanted.kind is None and kind in _MEANINGS:
        log.notes.append(f"{quoted(metric.label)} was read as {_MEANINGS[kind]}.")


def is_running(
    metric: Metric, values: np.ndarray, steps: np.ndarray, evidence: Callable[[], str | None], log: Log
) -> bool:
    """`steps` lead to each of `values`. `evidence` asks what the rest of the table says."""
    hinted = not metric.parts and bool(words.RUNNING.search(metric.name))
    counts: str | None = "running" if only_rises(steps, hinted) else "daily"
    if counts == "running" and not hinted and log.wanted.counts is None:
        if _follows_formula(values, steps):
            counts = "daily"
            log.notes.append(
                "The numbers rise by a fixed rule, and were read as daily counts. "
                "If they are a running total, set Counts to running."
            )
        elif _could_be_growth(values, steps):
            counts = "daily" if np.count_nonzero(steps < 0) > 2 else evidence()
    if counts is None:
        raise InputError(
            "The numbers rise nearly every day. Are they a running total, or the daily counts of a channel "
            "that grows fast?",
            "counts",
            list(COUNTS),
        )
    return log.choose("counts", list(COUNTS), counts) == "running"


def only_rises(steps: np.ndarray, hinted: bool = False) -> bool:
    """Daily counts fall about as often as they rise. A total falls only by a rare correction."""
    rises, falls = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
    return bool(rises >= (3 if hinted else 6) + _RISES_PER_FALL * falls)


def _follows_formula(values: np.ndarray, steps: np.ndarray) -> bool:
    """A total's steps are a channel's days, which lie on no straight line and grow by no fixed percentage."""
    rises, levels = steps[steps > 0], values[steps > 0]
    straight, compound = np.median(rises), levels * np.median(rises / np.maximum(levels, 1))
    return len(rises) > 0.9 * len(steps) and any(
        np.abs(rises - each).max() < 1.5 for each in (straight, compound)
    )


def _could_be_growth(values: np.ndarray, steps: np.ndarray) -> bool:
    """A total's steps shrink against the total, unless its days grow as fast as it does."""
    early, _, late = map(np.median, np.array_split(steps / np.maximum(values, 1), 3))
    return bool(late > 0.02 and early < 2 * late)

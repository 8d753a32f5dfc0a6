"""Tell a running total from daily counts."""

import numpy as np

from forecast.intake.log import Log
from forecast.intake.options import COUNTS

_RISES_PER_FALL = 12


def is_running(values: np.ndarray, steps: np.ndarray, hinted: bool, log: Log) -> bool:
    """`steps` are the changes from each of `values` to the next. `hinted`: the heading suggests a total."""
    running = only_rises(steps, hinted)
    if running and not hinted and _is_growth(values, steps):
        running = False
        if log.wanted.counts is None:
            log.notes.append(
                "The numbers rise nearly every day, and were read as daily counts. "
                "If they are a running total, set Counts to running."
            )
    return log.choose("counts", list(COUNTS), "running" if running else "daily") == "running"


def only_rises(steps: np.ndarray, hinted: bool = False) -> bool:
    """Daily counts fall about as often as they rise. A total falls only by a rare correction."""
    rises, falls = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
    return bool(rises >= (3 if hinted else 6) + _RISES_PER_FALL * falls)


def _is_growth(values: np.ndarray, steps: np.ndarray) -> bool:
    """Whether the rise is that of a growing channel.

    A total's steps are a channel's days. Those follow no formula, and they shrink against the total.
    """
    rises, levels = steps[steps > 0], values[steps > 0]
    if len(rises) > 0.9 * len(steps):
        straight, compound = np.median(rises), levels * np.median(rises / np.maximum(levels, 1))
        if any(np.abs(rises - formula).max() < 1.5 for formula in (straight, compound)):
            return True
    early, _, late = map(np.median, np.array_split(steps / np.maximum(values, 1), 3))
    return bool(late > 0.02 and early < 2 * late)

"""Training examples for the pretrained network, cut from simulated channels."""

from typing import NamedTuple

import numpy as np

from forecast.outlook.almanac import almanac
from forecast.outlook.features import HISTORY, HORIZON
from forecast.outlook.simulator.channel import channel

LIFETIME = 2300
CUTS = 24
_DAY_EDGES = np.array([0, 1, 2, 3, 5, 7, 9, 11, 14, 17, 20, 23, 26, 30, 40, 60, 90, 140, 240, HORIZON])


class Examples(NamedTuple):
    """Histories (n, HISTORY), the day that each ends on, and what followed (n, HORIZON)."""

    histories: np.ndarray
    last_days: np.ndarray
    futures: np.ndarray


def examples(random: np.random.Generator, channels: int) -> Examples:
    """Up to CUTS histories from each of `channels` new channels, from a week to four years long."""
    first_day = int(random.integers(14_600, 20_000))
    dates = almanac(np.arange(first_day, first_day + LIFETIME))
    views, listed = (
        np.stack(part) for part in zip(*(channel(random, dates) for _ in range(channels)), strict=True)
    )
    owner = np.repeat(np.arange(channels), CUTS)
    size = len(owner)
    length = np.exp(np.interp(random.random(size), [0, 0.14, 0.55, 1], np.log([7, 56, 400, 1900]))).astype(
        int
    )
    # An export covers the channel's whole life, or only its latest days.
    end = np.where(random.random(size) < 0.25, length, random.integers(length, LIFETIME - HORIZON + 1))
    # Errors in views are largest on a channel's busiest days, so some cuts move to a busy day nearby.
    nearby = np.minimum(end[:, None] + random.integers(0, 90, (size, 6)), LIFETIME - HORIZON)
    busiest = nearby[np.arange(size), views[owner[:, None], nearby - 1].argmax(1)]
    end = np.where((random.random(size) < 0.25) & (end > length), busiest, end)
    padded = np.pad(listed, ((0, 0), (HISTORY, 0)), constant_values=np.nan)
    histories = np.lib.stride_tricks.sliding_window_view(padded, HISTORY, 1)[owner, end]
    histories[np.arange(HISTORY, 0, -1) > length[:, None]] = np.nan
    futures = np.lib.stride_tricks.sliding_window_view(views, HORIZON, 1)[owner, end]
    usable = np.isfinite(histories[:, -1])
    return Examples(histories[usable], first_day + end[usable] - 1, futures[usable])


def some_days(random: np.random.Generator, count: int) -> np.ndarray:
    """Days ahead to learn from, as (count, days): all of the first few, and ever fewer later."""
    return random.integers(_DAY_EDGES[:-1], _DAY_EDGES[1:], (count, len(_DAY_EDGES) - 1))

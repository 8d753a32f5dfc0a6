"""The one form of every forecast: each day's quantiles, tied across days into seeded sample paths.

The tie is a Gaussian copula. A day's surprise is a mix of kinds that last for different times, from that
day alone to for ever.
"""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from forecast.series import MOST_UNCOUNTED

HORIZON = 365
# Days that are not counted yet are forecast too, ahead of the horizon's.
MOST_DAYS = HORIZON + MOST_UNCOUNTED
PATHS = 401
# The quantiles that a forecaster gives, as normal scores. They run from 0.5% to 99.5%.
SCORES = np.arange(-6, 7, dtype=np.float32) * NormalDist().inv_cdf(0.9) / 3
LEVELS = np.array([NormalDist().cdf(score) for score in SCORES])
LOW, MEDIAN, HIGH = 3, 6, 9
# The median and its 80% range.
RANGE = (0.1, 0.5, 0.9)
# The surprises: of one day, fading in this many days, adding up as a random walk, and lasting.
_FADES = (3, 15)
SURPRISES = len(_FADES) + 3
_WALK = SURPRISES - 2


class Distribution(NamedTuple):
    """`logs` (..., days, SCORES) are quantiles of log(1 + views), in order.

    `shares` (..., days, SURPRISES) say how much of a day's variance is of each kind, and sum to 1.
    """

    logs: np.ndarray
    shares: np.ndarray


def correlations(days: np.ndarray) -> np.ndarray:
    """Each kind of surprise's correlation between these days ahead (..., n), as (..., SURPRISES, n, n)."""
    first, second = days[..., :, None] + np.float32(1), days[..., None, :] + np.float32(1)
    apart = np.abs(first - second)
    walk = np.sqrt(np.minimum(first, second) / np.maximum(first, second))
    kinds = [apart == 0, *(np.exp(-apart / fade) for fade in _FADES), walk, np.ones_like(walk)]
    return np.stack(kinds, -3, dtype=np.float32)


def with_lasting_tails(made: Distribution) -> Distribution:
    """Where the upper tail ahead dwarfs tomorrow's, it is the chance of a change, such as a channel waking.

    That falls to a few paths for many days. Left to each day's own noise, it would lift every path's total.
    """
    tail = made.logs[..., -2, None].clip(0, 40)
    moved = 0.9 * (1 - 2 * np.exp(tail[..., :1, :] - tail)).clip(0)
    return made._replace(shares=made.shares * (1 - moved) + moved * (np.arange(SURPRISES) == _WALK))


def ordered_counts(logs: np.ndarray) -> np.ndarray:
    """Each day's PATHS values from the lowest to the highest, evenly spread over its distribution."""
    median = logs[..., MEDIAN, None]
    ordered = (logs - median) @ _interpolation()
    ordered += median
    return np.expm1(ordered, out=ordered)


def tied(ordered: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """The same values (..., days, PATHS), with each day's rearranged so that a column is one future."""
    days = shares.shape[-2]
    scores = (np.sqrt(shares, dtype=np.float32)[..., None, :] @ _surprises()[:days])[..., 0, :]
    # Sorting is several times as fast as argsort, so each score carries its place in its lowest bits.
    keys = (scores * 2**18).astype(np.int32) << 9 | np.arange(PATHS, dtype=np.int32)
    keys.sort()
    rows = np.arange(0, keys.size, PATHS).reshape(*keys.shape[:-1], 1)
    paths = np.empty(keys.shape, ordered.dtype)
    paths.reshape(-1)[(keys & 511) + rows] = ordered
    return paths


def running_sums(ordered: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """The paths' totals up to each day (series, days, PATHS), from the lowest to the highest."""
    sums = tied(ordered, shares)
    # Adding whole rows is several times as fast as a cumulative sum across them.
    for before, day in pairwise(sums.swapaxes(0, 1)):
        day += before
    sums.sort()
    return sums


def quantiles(ordered: np.ndarray, levels: Sequence[float]) -> np.ndarray:
    """Of values in order along their last axis."""
    return ordered[..., np.rint(np.multiply(levels, PATHS - 1)).astype(int)]


@cache
def _interpolation() -> np.ndarray:
    levels = np.linspace(0, 1, PATHS).clip(0.25 / PATHS, 1 - 0.25 / PATHS)
    scores = [NormalDist().inv_cdf(level) for level in levels]
    weights = np.array([np.interp(scores, SCORES, row) for row in np.eye(len(SCORES))])
    return weights.round(5).astype(np.float32)


@cache
def _surprises() -> np.ndarray:
    """Standard normal draws (MOST_DAYS, SURPRISES, PATHS). Each path has its mirror image, for balance."""
    draws = np.random.default_rng(0).standard_normal((MOST_DAYS, SURPRISES, PATHS // 2), np.float32)
    for day in range(1, MOST_DAYS):
        kept = np.array([0, *np.exp(-1 / np.array(_FADES)), (day / (day + 1)) ** 0.5, 1])[:, None]
        draws[day] = kept * draws[day - 1] + np.sqrt(1 - kept**2) * draws[day]
    draws /= np.sqrt(np.mean(draws**2, -1, keepdims=True))
    return np.concatenate([draws, -draws, np.zeros_like(draws[..., :1])], -1)

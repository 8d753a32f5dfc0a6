"""Training examples for each network, cut from what the simulator draws."""

from typing import NamedTuple

import numpy as np

from forecast.outlook.paths import MOST_DAYS
from forecast.outlook.pretrained import channel as channel_inputs
from forecast.outlook.pretrained import plan, seasons, video
from forecast.outlook.pretrained.channel import padded
from forecast.outlook.pretrained.dates import dates_of
from forecast.outlook.pretrained.drivers import FITTED_DAYS, lifts
from forecast.outlook.pretrained.inputs import Inputs
from forecast.outlook.pretrained.network import Ensemble
from forecast.outlook.pretraining.simulator.channel import channel
from forecast.outlook.pretraining.simulator.driven import driven_channel
from forecast.outlook.pretraining.simulator.videos import videos

_LIFETIME = 2300
_DAY_EDGES = np.array([0, 1, 2, 3, 5, 8, 11, 15, 19, 24, 30, 45, 70, 110, 200, MOST_DAYS])


class Batch(NamedTuple):
    """For each series and day `ahead`: the `views` that came, and the `weights` of their losses."""

    inputs: Inputs
    ahead: np.ndarray
    views: np.ndarray
    weights: np.ndarray


def channel_batch(random: np.random.Generator, channels: int = 10, cuts: int = 16) -> Batch:
    """Histories from a week to four years long."""
    first_day = int(random.integers(14_600, 20_000))
    dates = dates_of(np.arange(first_day, first_day + _LIFETIME))
    views, listed = map(np.stack, zip(*(channel(random, dates) for _ in range(channels)), strict=True))
    owner = np.repeat(np.arange(channels), cuts)
    size, latest = len(owner), _LIFETIME - MOST_DAYS
    length = np.exp(np.interp(random.random(size), [0, 0.12, 0.55, 1], np.log([7, 56, 400, 1900]))).astype(
        int
    )
    # An export covers the channel's whole life, or only its latest days.
    end = np.where(random.random(size) < 0.25, length, random.integers(length, latest + 1))
    # Errors in views are largest on a channel's busiest days, so some cuts move to a busy day nearby.
    nearby = np.minimum(end[:, None] + random.integers(0, 90, (size, 6)), latest)
    busiest = nearby[np.arange(size), views[owner[:, None], nearby - 1].argmax(1)]
    end = np.where((random.random(size) < 0.2) & (end > length), busiest, end)
    usable = np.isfinite(listed[owner, end - 1])
    owner, end, length = owner[usable], end[usable], length[usable]
    histories = padded(
        [listed[row, stop - days : stop] for row, stop, days in zip(owner, end, length, strict=True)]
    )
    last_days = first_day + end - 1
    ahead = np.column_stack([_some_days(random, len(owner)), _anniversary(random, histories, last_days)])
    inputs = channel_inputs.describe(histories, last_days, ahead)
    # A predictable channel's errors are small in these units, but matter as much to its owner.
    weights = _urgency(ahead) * (0.7 * np.exp(-inputs.summary["noise"])).clip(0.4, 2.5)
    return Batch(inputs, ahead, views[owner[:, None], end[:, None] + ahead], weights)


def plan_batch(
    random: np.random.Generator, channel_network: Ensemble, channels: int = 12, cuts: int = 4
) -> Batch:
    """Histories with their uploads and events, and a plan that mostly covers all the days ahead."""
    first_day, latest = int(random.integers(14_600, 20_000)), FITTED_DAYS + 200
    dates = dates_of(np.arange(first_day, first_day + latest + MOST_DAYS))
    histories, ends, futures, fits, assumed = [], [], [], [], []
    for _ in range(channels):
        views, listed, drivers, turns = driven_channel(random, dates)
        for _ in range(cuts):
            planned = random.choice([MOST_DAYS, 0, int(random.integers(1, 90))], p=[0.65, 0.2, 0.15])
            end = int(random.integers(14, latest))
            if (
                planned == MOST_DAYS
                and len(near := turns[(turns > 14) & (turns < latest)])
                and random.random() < 0.5
            ):
                # A plan matters most where it departs from the past.
                end = max(14, random.choice(near) - int(random.exponential(5)))
            start = max(0, end - int(min(FITTED_DAYS, np.exp(random.uniform(np.log(20), np.log(2500))))))
            used = drivers[drivers[:, start:end].any(1), start : end + MOST_DAYS]
            if len(used) and np.isfinite(listed[end - 1]):
                histories.append(listed[start:end])
                # One list may end sooner than another.
                shortened = (np.arange(len(used)) > 0) & (random.random(len(used)) < 0.6)
                each = np.where(shortened, np.minimum(planned, random.integers(0, 20, len(used))), planned)
                fits.append(lifts(histories[-1], used, each))
                ends.append(end)
                # Past the plan the habit is assumed, so days after it has changed teach less.
                assumed.append(max(planned, (turns[turns >= end] - end).min(initial=MOST_DAYS)))
                futures.append(views[end : end + MOST_DAYS])
    ahead = _some_days(random, len(ends))
    last_days = first_day + np.array(ends) - 1
    blind = channel_network(channel_inputs.describe(padded(histories), last_days, ahead))
    inputs = plan.describe(channel_network, blind, last_days, ahead, fits)
    weights = (60 / np.maximum(ahead, 60)) ** 0.6 * np.where(ahead < np.array(assumed)[:, None], 1, 0.3)
    return Batch(inputs, ahead, np.take_along_axis(np.stack(futures), ahead, 1), weights)


def video_batch(random: np.random.Generator, channels: int = 20, cuts: int = 6) -> Batch:
    """Videos from their third day on, each with those of its channel's earlier ones that an export lists."""
    count = video.MOST_EARLIER + 1
    views = np.stack([videos(random, count, video.LIFETIME) for _ in range(channels)])
    owner = np.repeat(np.arange(channels), cuts)[:, None]
    size = len(owner)
    order = random.permuted(np.tile(np.arange(count), (size, 1)), axis=1)
    age = np.exp(np.interp(random.random((size, 1)), [0, 0.75, 1], np.log([3, 20, video.OLDEST]))).astype(int)
    # Each earlier video is older by the gaps between uploads, and an export lists only some of them.
    gaps = np.exp(random.uniform(0, np.log(150), (size, 1))) * random.exponential(1, (size, count - 1))
    listed = np.arange(count - 1) < np.exp(random.uniform(-1, 3.5, (size, 1))).astype(int)
    lengths = np.hstack([age, (age + 1 + gaps.cumsum(1)) * listed])
    seen = np.where(np.arange(video.LIFETIME) < lengths[..., None], views[owner, order], np.nan)
    ahead = _some_days(random, size)
    inputs = video.describe(seen[:, 0, : video.OLDEST], seen[:, 1:], ahead)
    return Batch(inputs, ahead, views[owner, order[:, :1], age + ahead], (60 / np.maximum(ahead, 60)))


def _some_days(random: np.random.Generator, count: int) -> np.ndarray:
    """Days ahead to learn from, as (count, days): all of the first few, and ever fewer later."""
    return random.integers(_DAY_EDGES[:-1], _DAY_EDGES[1:], (count, len(_DAY_EDGES) - 1))


def _anniversary(random: np.random.Generator, histories: np.ndarray, last_days: np.ndarray) -> np.ndarray:
    """A day ahead whose date stood out last year. Few random days would show whether such a thing recurs."""
    ahead = np.arange(90)
    then = ahead - seasons.calendar(last_days[:, None] + 1 + ahead).anniversaries[..., 0]
    logs = [np.log1p(np.take_along_axis(histories, then + shift, 1)) for shift in (0, -7, 7)]
    odd = np.nan_to_num(np.abs(seasons.agreed(*np.sort([logs[0] - logs[1], logs[0] - logs[2]], 0))))
    return ((odd + 0.01) * random.uniform(0.5, 1, odd.shape)).argmax(1)


def _urgency(ahead: np.ndarray) -> np.ndarray:
    """Tomorrow matters most, and far days are mostly noise."""
    return (1 + 3 * np.exp(-ahead / 1.2)) * (30 / np.maximum(ahead, 30)) ** 0.6

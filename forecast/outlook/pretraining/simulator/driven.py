"""A channel whose uploads or events are listed, past and planned."""

from typing import NamedTuple

import numpy as np

from forecast.outlook.pretrained.dates import Dates
from forecast.outlook.pretraining.simulator import bursts
from forecast.outlook.pretraining.simulator.channel import audience, counts, with_gaps
from forecast.outlook.pretraining.simulator.draws import Draws, smooth


class Driven(NamedTuple):
    """`drivers` (drivers, days) has the sizes as they are listed. On `turns`, a schedule changes."""

    views: np.ndarray
    listed: np.ndarray
    drivers: np.ndarray
    turns: np.ndarray


def driven_channel(random: np.random.Generator, dates: Dates) -> Driven:
    draw = Draws(random, len(dates.weekday))
    floor = audience(draw, dates)
    # An even audience leaves the uploads as nearly all that happens.
    calm = max(0, draw.between(-0.2, 1)) if draw.chance(0.65) else 1.0
    typical = np.median(floor) + 0.1
    floor = typical * (floor / typical) ** calm * np.exp(draw.scale(0.01, 0.15) * draw.noise())
    extra, drivers, turns = np.zeros(draw.days), [], []
    for _ in range(1 + draw.chance(0.35)):
        turns.append(np.sort(draw.moments(draw.scale(0.7, 8))))
        sizes = _schedule(draw, dates, turns[-1])
        if draw.chance(0.62):
            lift, sizes = _uploads(draw, sizes)
        else:
            lift, sizes = _events(draw, sizes)
        # An effect grows with the audience, or keeps its own size.
        follows = draw.between(0, 1) if draw.chance(0.6) else 1.0
        extra += lift * typical * ((smooth(floor, 30) + 0.1) / typical) ** follows * draw.chance(0.9)
        drivers.append(sizes)
    views = counts(draw, np.maximum(floor + extra, 0.03 * floor).clip(max=1e12))
    return Driven(views, with_gaps(draw, views), np.stack(drivers), np.concatenate(turns))


def _schedule(draw: Draws, dates: Dates, turns: np.ndarray) -> np.ndarray:
    """How many fall on each day. In each spell they come at a fixed interval, at random, or not at all."""
    found, usual, orderly = np.zeros(draw.days), draw.scale(0.02, 1), draw.between(0, 1.2)
    for start, end in zip([0, *turns], [*turns, draw.days], strict=True):
        rate = min(usual * np.exp(1.1 * draw.random.standard_normal()), 3)
        if draw.chance(0.2):
            continue
        if draw.chance(orderly) and rate < 1.5:
            every = min((1, 2, 3, 7, 14, 30), key=lambda days: abs(np.log(days * rate / 1.3)))
            days = np.arange(start + draw.random.integers(every), end, every)
            found[days] = draw.random.random(len(days)) < draw.between(0.75, 1.4)
        else:
            found[start:end] = draw.random.poisson(rate, end - start)
    return found


def _uploads(draw: Draws, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Their lift as a multiple of the back catalogue, with hits and flops, and the listed ones."""
    appeal = draw.scale(0.05, 1.6) * draw.noise() * draw.chance(0.85)
    appeal += draw.between(0, 0.7) * draw.wander(draw.scale(15, 200)) * draw.chance(0.7)
    # Uploads that crowd each other share their audience.
    crowding = (1 + 4 * smooth(sizes, 5)) ** -(draw.between(0, 0.6) * draw.chance(0.5))
    shape = bursts.fade(draw) if draw.chance(0.55) else draw.between(0.05, 0.85) ** bursts.AGES
    size = draw.scale(0.1, 10) if draw.chance(0.8) else draw.scale(10, 300)
    heights = sizes ** draw.between(0.4, 1) * size * np.exp(appeal) * crowding
    # Some take off a day late, and some of their viewers stay.
    late = heights * (draw.random.random(draw.days) < draw.between(0, 0.6) * draw.chance(0.5))
    lift = np.convolve(heights - late + np.roll(late, 1), shape)[: draw.days]
    lift += draw.scale(0.01, 0.5) * smooth(lift, draw.scale(20, 200)) * draw.chance(0.5)
    if draw.chance(0.3):
        sizes = sizes * (draw.random.random(draw.days) > draw.between(0, 0.5))
    return lift, np.minimum(sizes, 1) if draw.chance(0.3) else sizes


def _events(draw: Draws, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A newsletter, a sale, a spend on advertising or an outage: more regular than an upload, and shorter."""
    sizes = np.minimum(np.convolve(sizes, np.ones(int(draw.scale(1, 1.5 if draw.chance(0.7) else 12)))), 1)[
        : draw.days
    ]
    if draw.chance(0.5):
        sizes = sizes * np.exp(draw.between(0.2, 0.9) * draw.wander(draw.scale(0.3, 20)))
    harmful = draw.chance(0.15)
    keep = 0 if harmful or draw.chance(0.45) else draw.between(0.1, 0.8)
    heights = sizes * np.exp(draw.scale(0.02, 0.5) * draw.noise())
    size = -draw.between(0.1, 0.9) if harmful else draw.scale(0.1, 15)
    return size * np.convolve(heights, keep ** bursts.AGES[:40])[: draw.days], sizes

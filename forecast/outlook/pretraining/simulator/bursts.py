"""Views that come on top of the back catalogue, as multiples of its level."""

import numpy as np

from forecast.outlook.pretraining.simulator.draws import Draws

AGES = np.arange(240.0)


def fade(draw: Draws, slowest: float = 0.7) -> np.ndarray:
    """A burst's share of its peak on each day of its life: a power law, maybe after a part day."""
    shape = (1 + AGES / draw.scale(0.4, 3)) ** -draw.between(slowest, 2.6) * (1 - AGES / len(AGES))
    return np.convolve(shape, [draw.between(0.15, 1), 1])[:-1] / 1.3 if draw.chance(0.5) else shape


def schedule(draw: Draws, weekday: np.ndarray) -> np.ndarray:
    """Each day's chance of an upload: on set weekdays or at random, with pauses."""
    if draw.chance(0.35):
        odds = np.full(7, draw.scale(0.003, 0.08))
        odds[draw.random.integers(0, 7, draw.random.integers(1, 4))] = draw.between(0.5, 1)
        chance = odds[weekday]
    else:
        chance = draw.scale(0.02, 1) * np.exp(draw.between(0, 1) * draw.wander(draw.scale(15, 200)))
    if draw.chance(0.4):
        chance = chance * (draw.wander(draw.scale(40, 300)) > draw.between(-1.3, 0.3))
    return chance


def uploads(draw: Draws, weekday: np.ndarray) -> np.ndarray:
    """New videos, with hits and flops."""
    chance = schedule(draw, weekday)
    appeal = draw.between(0.3, 1.3) * draw.noise() + draw.between(0, 0.7) * draw.wander(draw.scale(10, 150))
    sizes = (draw.random.random(draw.days) < chance) * draw.scale(0.08, 6) * np.exp(appeal)
    return np.convolve(sizes, fade(draw))[: draw.days]


def spikes(draw: Draws, per_year: float, size: float) -> np.ndarray:
    """A mention or the news: sudden, and mostly gone in days."""
    extra = np.zeros(draw.days + len(AGES))
    spread = draw.between(0.8, 1.5)
    for day in draw.moments(per_year):
        height = size * np.exp(spread * draw.random.standard_normal())
        shape = np.array([1.0, draw.between(0, 0.2)]) if draw.chance(0.35) else fade(draw, slowest=1.0)
        extra[day : day + len(shape)] += height * shape
    return extra[: draw.days]


def waves(draw: Draws, per_year: float, size: float) -> np.ndarray:
    """A video that the platform recommends for a while: it builds, holds, and fades or is dropped."""
    extra = np.zeros(draw.days + len(AGES))
    for day in draw.moments(per_year):
        rise, hold, fall = draw.scale(0.5, 12), draw.scale(0.5, 25), draw.scale(1.5, 40)
        shape = np.minimum((AGES + 1) / rise, 1) ** 2
        shape *= (1 + np.maximum(AGES - rise - hold, 0) / fall) ** -2.0 * (1 - AGES / len(AGES))
        extra[day : day + len(AGES)] += size * np.exp(draw.random.standard_normal()) * shape
    return extra[: draw.days] * np.exp(draw.between(0.05, 0.35) * draw.wander(draw.scale(1, 6)))


def deadlines(draw: Draws) -> np.ndarray:
    """An exam, a match or a release: interest builds up to the day, and is gone soon after."""
    extra = np.zeros(draw.days)
    size, before, after = draw.scale(0.5, 20), draw.scale(1, 10), draw.scale(0.3, 3)
    for day in draw.moments(draw.scale(1, 8)):
        distance = np.arange(draw.days) - day
        height = size * np.exp(0.8 * draw.random.standard_normal())
        extra += height * np.exp(-np.abs(distance) / np.where(distance < 0, before, after))
    return extra

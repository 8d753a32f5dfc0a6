"""One whole simulated channel. Every size is drawn afresh per channel, mostly log-uniformly."""

import numpy as np

from forecast.outlook.pretrained.dates import Dates
from forecast.outlook.pretraining.simulator import bursts
from forecast.outlook.pretraining.simulator.draws import Draws, smooth
from forecast.outlook.pretraining.simulator.regular import regular
from forecast.outlook.pretraining.simulator.rhythm import rhythm, season


def channel(random: np.random.Generator, dates: Dates) -> tuple[np.ndarray, np.ndarray]:
    """The daily views from a channel's first day, and the same as its export would list them."""
    draw = Draws(random, len(dates.weekday))
    views = counts(draw, audience(draw, dates))
    return views, with_gaps(draw, views)


def audience(draw: Draws, dates: Dates) -> np.ndarray:
    """The views to be expected on each day."""
    kinds = (_creator, _reference, _site, _account, _evergreen, _calm)
    kind = kinds[draw.random.choice(len(kinds), p=[0.28, 0.25, 0.16, 0.09, 0.04, 0.18])]
    level, lift = kind(draw, dates)
    lift = (lift - np.median(lift)).clip(-12, 9)
    if tiny := draw.chance(0.25 if kind is _calm else 0.005):
        level = draw.scale(0.02, 2)
    if draw.chance((0.03 if tiny else 0.92) if kind is _calm else 0.06):
        lift += regular(draw, dates).clip(max=10)
    return level * np.exp(lift * (draw.between(0, 1) if tiny else 1))


def _creator(draw: Draws, dates: Dates) -> tuple[float, np.ndarray]:
    """Driven by uploads and recommendations."""
    unrest = draw.scale(0.4, 3)
    teaches = draw.chance(0.4)
    work = draw.scale(0.04, 0.6) if teaches else -draw.scale(0.01, 0.25)
    lift = rhythm(draw, dates, work, terms=draw.scale(0.03, 0.5) * teaches) + _drift(draw, unrest)
    extra = bursts.spikes(draw, draw.scale(0.5, 12), draw.scale(0.2, 1.2) * unrest)
    if draw.chance(0.75):
        extra += bursts.uploads(draw, dates.weekday)
    if draw.chance(0.75):
        extra += bursts.waves(draw, draw.scale(0.5, 8), draw.scale(0.2, 1.2) * unrest)
    # A share of each burst's viewers stays.
    lift += np.log1p(extra + draw.scale(0.02, 0.6) * smooth(extra, draw.scale(30, 300)))
    if draw.chance(0.2):
        lift += season(draw, dates, draw.scale(0.03, 0.3))
    if draw.chance(0.5):
        lift += _launch(draw)
    if draw.chance(0.15):
        lift += _eras(draw)
    # A channel that someone keeps up and measures grows more often than not.
    lift += np.arange(draw.days) / 365 * draw.random.normal(0.3, 0.5)
    return draw.scale(2, 1e5 if draw.chance(0.85) else 1e7), lift + _jitter(draw, unrest)


def _reference(draw: Draws, dates: Dates) -> tuple[float, np.ndarray]:
    """Looked up for school or work, year after year."""
    unrest = draw.scale(0.4, 1.5)
    work = draw.scale(0.12, 1.1) if draw.chance(0.88) else draw.between(-0.2, 0.1)
    terms = max(work, 0.1) * draw.scale(0.5, 2.2) * draw.chance(0.88)
    lift = rhythm(draw, dates, work, min(terms, 1.8)) + _drift(draw, 0.8 * unrest)
    extra = bursts.spikes(draw, draw.scale(1, 15), draw.scale(0.2, 1.2))
    extra += bursts.waves(draw, draw.scale(0.1, 2), draw.scale(0.2, 0.8))
    if draw.chance(0.15):
        extra += bursts.deadlines(draw)
    lift += np.log1p(extra) + season(draw, dates, draw.scale(0.02, 0.15 if draw.chance(0.85) else 0.8))
    return draw.scale(5, 2e3 if draw.chance(0.8) else 1e5), lift + _jitter(draw, unrest)


def _site(draw: Draws, dates: Dates) -> tuple[float, np.ndarray]:
    """A broad audience: steady, often growing, with a firm week."""
    unrest = draw.scale(0.15, 1.5)
    work = draw.scale(0.05, 1.4) if draw.chance(0.8) else -draw.scale(0.02, 0.5)
    lift = rhythm(draw, dates, work, terms=draw.scale(0.02, 0.35) * draw.chance(0.6)) + _drift(draw, unrest)
    lift += np.log1p(bursts.spikes(draw, draw.scale(0.3, 10), draw.scale(0.1, 0.8) * unrest))
    lift += np.arange(draw.days) / 365 * draw.random.normal(0.3, 0.7) * draw.scale(0.05, 1)
    if draw.chance(0.4):
        lift += season(draw, dates, draw.scale(0.02, 0.4))
    if draw.chance(0.25):
        lift += _launch(draw)
    if draw.chance(0.2):
        lift += np.log1p(bursts.waves(draw, draw.scale(1, 10), draw.scale(0.1, 1.5)))
    if draw.chance(0.12):
        lift += np.cumsum(draw.noise()) * draw.scale(0.01, 0.08)
    return draw.scale(50, 1e7), lift + _jitter(draw, unrest)


def _account(draw: Draws, dates: Dates) -> tuple[float, np.ndarray]:
    """A social account: each post is seen for a day or two, over a low floor."""
    unrest = draw.scale(0.6, 3)
    lift = rhythm(draw, dates, draw.scale(0.03, 0.7), terms=draw.scale(0.02, 0.3) * draw.chance(0.4))
    chance = bursts.schedule(draw, dates.weekday) * np.where(dates.weekday < 5, 1, draw.between(0, 1))
    sizes = (draw.random.random(draw.days) < chance) * np.exp(draw.between(0.3, 1.2) * draw.noise())
    shape = bursts.fade(draw, slowest=1.5)
    extra = draw.scale(0.5, 12) * np.convolve(sizes, shape)[: draw.days]
    extra += bursts.waves(draw, draw.scale(0.3, 6), draw.scale(0.5, 4))
    lift += np.log1p(extra) + _drift(draw, unrest) + _jitter(draw, unrest)
    lift += np.arange(draw.days) / 365 * draw.random.normal(0.3, 0.5)
    return draw.scale(3, 1e4), lift + _eras(draw) * draw.chance(0.1)


def _calm(draw: Draws, dates: Dates) -> tuple[float, np.ndarray]:
    """Little but a week and noise, so that any other pattern stands out."""
    week = rhythm(draw, dates, draw.scale(0.03, 0.6), terms=0)
    if draw.chance(0.7):
        week = draw.random.standard_normal(7)[dates.weekday] * draw.scale(0.03, 0.3) * draw.chance(0.65)
    drift = _drift(draw, draw.scale(0.01, 0.4)) * draw.chance(0.7)
    drift += np.log1p(bursts.spikes(draw, draw.scale(0.2, 2), draw.scale(1, 20))) * draw.chance(0.3)
    return draw.scale(20, 1e5), week + drift + draw.noise() * draw.scale(0.01, 0.25)


def _evergreen(draw: Draws, dates: Dates) -> tuple[float, np.ndarray]:
    """A level that hardly moves, however much the days do."""
    lift = rhythm(draw, dates, draw.scale(0.01, 0.6), terms=0) * draw.chance(0.6)
    lift += _drift(draw, draw.scale(0.02, 0.5)) + draw.noise() * draw.scale(0.005, 0.5)
    lift += draw.wander(draw.scale(0.7, 8)) * draw.scale(0.02, 1)
    return draw.scale(5, 1e5), lift + np.log1p(bursts.spikes(draw, draw.scale(0.1, 3), draw.scale(0.3, 5)))


def _drift(draw: Draws, unrest: float) -> np.ndarray:
    """The slow changes of the log level."""
    drift = np.cumsum(draw.noise(0.2)) * draw.scale(0.004, 0.03)
    drift += draw.wander(draw.scale(8, 90), 0.2) * draw.scale(0.04, 0.2)
    drift += np.cumsum(draw.wander(draw.scale(40, 500))) * draw.scale(0.0001, 0.002)
    for day in draw.moments(draw.scale(0.1, 2)):
        end = day + int(draw.scale(5, 120)) if draw.chance(0.4) else None
        drift[day:end] += draw.random.standard_normal() * draw.scale(0.08, 0.5)
    if draw.chance(0.35):
        # Momentum: a rise or a fall tends to go on for some days.
        pace = draw.wander(draw.scale(2, 15), 0.25) * np.exp(draw.between(0, 0.8) * draw.wander(40))
        memory = draw.scale(8, 60)
        drift += smooth(pace - pace[0] * np.exp(-np.arange(draw.days) / 5), memory) * draw.scale(0.1, 0.7)
    return unrest * drift


def _jitter(draw: Draws, unrest: float) -> np.ndarray:
    """The day-to-day changes of the log level."""
    jitter = draw.wander(draw.scale(0.8, 8), draw.between(0, 0.3)) * draw.scale(0.04, 0.2)
    jitter += draw.noise(draw.between(0, 0.3)) * draw.scale(0.005, 0.12)
    if draw.chance(0.55):
        # A good day spills into the next, as time zones differ.
        jitter = (jitter + draw.between(0.1, 1) * np.roll(jitter, 1)) / 1.3
    if draw.chance(0.4):
        # And it comes back a week later, as with a weekly class or show.
        jitter += sum(np.roll(jitter, 7 * weeks) * 0.6**weeks for weeks in (1, 2, 3)) * draw.between(0, 0.6)
    jitter += draw.between(0, 1.5) * np.maximum(jitter, 0) ** 2
    return unrest * jitter * np.exp(draw.between(0, 0.5) * draw.wander(draw.scale(5, 200)))


def _launch(draw: Draws) -> np.ndarray:
    """A start from almost nothing, or on a wave of attention that fades."""
    age = np.arange(draw.days)
    if draw.chance(0.25):
        return np.log1p(draw.scale(1, 30) * (1 + age / draw.scale(2, 30)) ** -1.5)
    return -draw.between(0.5, 4) * np.exp(-age / draw.scale(10, 400))


def _eras(draw: Draws) -> np.ndarray:
    """Spells when the channel lies dormant or is hardly shown, with sudden ends."""
    asleep = draw.wander(draw.scale(100, 600))
    asleep = smooth((smooth(asleep, 10) > draw.between(0, 0.8)).astype(float), draw.scale(0.2, 3))
    return np.log(1 - asleep + draw.scale(1e-4, 0.2))


def counts(draw: Draws, rate: np.ndarray) -> np.ndarray:
    """Whole views. They come in clumps, since one viewer watches several videos."""
    clump = draw.scale(0.1, 3 if draw.chance(0.7) else 25) * (
        0.02 if draw.chance(0.6 if rate.max() < 5 else 0.1) else 1
    )
    views = draw.random.poisson(draw.random.gamma(rate / clump, clump)).astype(np.float32)
    if draw.chance(0.15):
        # The counter fails for a day, and sometimes makes up for it on the next.
        failed = draw.moments(draw.scale(0.5, 10)).clip(max=draw.days - 2)
        views[failed + 1] += views[failed] * draw.chance(0.3)
        views[failed] = np.floor(views[failed] * draw.chance(0.4) * draw.between(0, 0.5))
    return views


def with_gaps(draw: Draws, views: np.ndarray) -> np.ndarray:
    listed = views.copy()
    if draw.chance(0.15):
        listed[draw.random.random(draw.days) < draw.scale(0.005, 0.4)] = np.nan
    if draw.chance(0.12):
        for day in draw.moments(draw.scale(0.3, 4)):
            listed[day : day + int(draw.scale(2, 120))] = np.nan
    return listed

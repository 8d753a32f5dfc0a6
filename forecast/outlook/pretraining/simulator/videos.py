"""The videos of one channel, from their first day. Each varies around the channel's own way."""

import numpy as np

from forecast.outlook.pretraining.simulator.draws import Draws, smooth


def videos(random: np.random.Generator, count: int, days: int) -> np.ndarray:
    """Whole views, as (count, days)."""
    draw, age = Draws(random, days), np.arange(days, dtype=np.float32)
    variety = draw.scale(0.3, 1.5)

    def each(mean: float, deviation: float) -> np.ndarray:
        return (mean + variety * deviation * random.standard_normal((count, 1))).astype(np.float32)

    def some(chance: float) -> np.ndarray:
        return random.random((count, 1)) < chance

    def noise() -> np.ndarray:
        return random.standard_normal((count, days), np.float32)

    # Subscribers see a video at once. One that is searched for, or played again and again, keeps its pace.
    lasting = draw.chance(0.35)
    appeal = each(0, 1.2)
    fade = each(draw.between(-0.6, 0.6) if lasting else draw.between(0.6, 1.9), 0.3) - 0.08 * appeal
    onset = np.exp(each(np.log(draw.scale(0.4, 4)), 0.5))
    ageing = np.log1p(age / onset)
    logs = -fade * ageing
    # The pace changes at some age, and a video that was kept up for a while fades in the end.
    turn = np.log1p((age / np.exp(each(np.log(draw.scale(5, 150)), 0.7))) ** 2) / 2
    logs += turn * each(draw.between(-0.8, 0.8) if lasting else draw.between(-0.3, 0.5), 0.4)
    steps = np.sqrt(np.diff(np.log1p(age / 2), prepend=0))
    logs += (noise() * steps).cumsum(1) * draw.scale(0.08, 0.6)
    rate = np.exp(logs)

    # A Short is shown widely for a few days, and then stops dead.
    shorts = some(draw.between(0.3, 1.3) * draw.chance(0.22))
    run = np.exp(each(np.log(draw.scale(0.8, 4)), 0.6))
    shown = np.exp(0.7 * noise() - np.minimum((age / run) ** 2, 30)) + np.exp(each(-5, 1)) / (1 + age) ** 0.8
    rate = np.where(shorts, shown, rate)
    floor = np.exp(each(np.log(draw.scale(0.001, 0.3)), 0.8)) * np.where(shorts, 0.1, 1)
    rate += draw.chance(0.6) * floor * (1 + np.minimum(age, 200) / 15) ** each(draw.between(-0.5, 1.1), 0.5)
    for _ in range(2):
        # A late wave, when the platform takes to a video.
        since = age - np.exp(random.uniform(np.log(3), np.log(days), (count, 1))).astype(int)
        rise, fall = np.exp(random.uniform(0, 2.5, (2, count, 1)))
        wave = (since / rise).clip(0, 1) / (1 + (since - rise).clip(0) / fall) ** random.uniform(
            0.2, 2, (count, 1)
        )
        rate *= 1 + some(draw.scale(0.03, 0.7)) * np.exp(each(0.5, 1.3)) * wave

    # The first day is only the hours after the upload, and some exports begin on the day before it.
    part = (each(draw.between(0.1, 1.3), 0.25)).clip(0.02, 1)
    rate = part * rate + (1 - part) * np.insert(rate[:, :-1], 0, 0, 1)
    early = some(draw.between(0, 0.6) * draw.chance(0.15))
    rate = np.where(early, np.insert(rate[:, :-1], 0, 0.003, 1), rate)
    week = draw.scale(0.01, 0.2) * np.sin(2 * np.pi * (age / 7 + random.random((count, 1))))
    jitter = draw.scale(0.02, 0.35) * (noise() + 2 * smooth(noise().ravel(), 3).reshape(count, days)) / 1.5
    size = draw.scale(8, 3e3 if draw.chance(0.5) else 3e6)
    rate = rate * np.exp(appeal) * size
    # A quiet start that holds its pace is often that of a video which is still being discovered.
    rate *= np.where(
        fade < 0.4, (1 + np.minimum(age, 150) / 25) ** each(draw.between(-0.2, 1.4), 0.5), 1
    ) ** (size < 3e3)
    # Search finds a video slowly, and owes nothing to the size of the channel.
    found = np.exp(each(np.log(draw.scale(0.5, 60)), 1.2)) * np.where(shorts, 0.1, 1) * draw.chance(0.5)
    rate += found * (age / (age + np.exp(each(3.7, 0.6)))) ** draw.between(0.7, 2) * 3
    rate *= np.exp(week + jitter)
    clump = draw.scale(0.05, 3)
    return random.poisson(random.gamma(rate.clip(max=1e10) / clump, clump)).astype(np.float32)

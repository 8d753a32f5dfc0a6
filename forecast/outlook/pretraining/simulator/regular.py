"""Patterns that a person could read off the chart, each as a log lift."""

import numpy as np

from forecast.outlook.pretrained.dates import Dates
from forecast.outlook.pretraining.simulator.draws import Draws

CLOSED = -30.0


def regular(draw: Draws, dates: Dates) -> np.ndarray:
    """One or a few of the patterns."""
    kinds = (_changing_week, _closed_days, _monthly, _yearly, _slopes, _steps, _silences)
    odds = np.array([0.15, 0.08, 0.13, 0.2, 0.2, 0.19, 0.05])
    chosen = draw.random.choice(len(kinds), 1 + draw.random.binomial(2, 0.25), replace=False, p=odds)
    return np.sum([kinds[index](draw, dates) for index in chosen], 0)


def _spells(draw: Draws, per_year: float) -> np.ndarray:
    """Each day's number among spells of random length."""
    return np.bincount(draw.moments(per_year), minlength=draw.days).cumsum()


def _jump(draw: Draws, low: float, high: float, rises: float = 0.7) -> float:
    return draw.scale(low, high) * (1 if draw.chance(rises) else -1)


def _changing_week(draw: Draws, dates: Dates) -> np.ndarray:
    spell = _spells(draw, draw.scale(0.5, 2.5))
    shapes = draw.random.standard_normal((spell[-1] + 1, 7))
    if draw.chance(0.6):
        marked = np.arange(7) >= 5 if draw.chance(0.6) else draw.random.random(7) < 0.25
        shapes = 1.6 * shapes[:, :1] * marked + 0.1 * shapes
    return draw.scale(0.12, 0.6) * shapes[spell, dates.weekday]


def _closed_days(draw: Draws, dates: Dates) -> np.ndarray:
    weekend = np.arange(7) >= 5
    closed = (weekend, ~weekend, draw.random.permutation(7) < draw.between(0, 6))[draw.random.integers(3)]
    return closed[dates.weekday] * (CLOSED if draw.chance(0.7) else -draw.between(2, 5))


def _monthly(draw: Draws, dates: Dates) -> np.ndarray:
    by_day = np.zeros(31)
    for _ in range(1 + draw.chance(0.25)):
        first = draw.random.choice([0, 14, 30, int(draw.between(0, 28))], p=[0.25, 0.1, 0.15, 0.5])
        length = 1 if draw.chance(0.6) else draw.random.integers(2, 5)
        by_day[(first + np.arange(length)) % 31] = _jump(draw, 0.3, 2.2, 0.8) * draw.between(
            0.5, 1.2
        ) ** np.arange(length)
    return by_day[dates.day_of_month] * (1 + draw.scale(0.02, 0.3) * draw.wander(10))


def _yearly(draw: Draws, dates: Dates) -> np.ndarray:
    by_date = np.zeros(366)
    for _ in range(draw.random.integers(1, 9)):
        first = draw.random.choice([0, 358, int(draw.between(0, 365))], p=[0.04, 0.04, 0.92])
        by_date[first : first + int(draw.scale(1, 4 if draw.chance(0.7) else 20))] = _jump(
            draw, 0.4, 2.5, 0.65
        )
    return by_date[dates.day_of_year] * (1 + draw.scale(0.02, 0.3) * draw.wander(30))


def _slopes(draw: Draws, dates: Dates) -> np.ndarray:
    """Steady growth or decline, by a share or by an amount a day, which turns before it runs away."""
    lift, day, level = np.zeros(draw.days), 0, 0.0
    while day < draw.days:
        slope = _jump(draw, 0.002, 0.035, 1 / (1 + np.exp(level / 1.5)))
        age = np.arange(
            min(int(draw.scale(200, 1200)), int(draw.between(5, 9) / abs(slope)), draw.days - day)
        )
        path = slope * age if draw.chance(0.75) else np.log1p(abs(slope) * age)[:: 1 if slope > 0 else -1]
        lift[day : day + len(age)] = level + path - path[0]
        day, level = day + len(age), lift[day + len(age) - 1]
    return lift


def _steps(draw: Draws, dates: Dates) -> np.ndarray:
    spell = _spells(draw, draw.scale(0.8, 4))
    return (draw.scale(0.35, 1.2) * draw.random.standard_normal(spell[-1] + 1)).cumsum()[spell]


def _silences(draw: Draws, dates: Dates) -> np.ndarray:
    lift = np.zeros(draw.days)
    for day in draw.moments(draw.scale(0.3, 1.5)):
        lift[day : day + int(draw.scale(8, 1500))] = CLOSED
    return lift

"""The audience's week and year: weekends, terms, holidays and seasons."""

import numpy as np

from forecast.outlook.pretrained.dates import YEAR, Dates
from forecast.outlook.pretraining.simulator.draws import Draws

# How far each weekday, from Monday, is a day off.
OFFICE_WEEK = np.array([0.03, 0.0, 0.0, 0.04, 0.2, 1.0, 0.92])
SCHOOL_WEEK = np.array([0.03, 0.0, 0.03, 0.08, 0.4, 1.0, 0.62])
EVENING_WEEK = np.array([0.1, 0.1, 0.1, 0.25, 0.85, 1.0, 0.1])


def rhythm(draw: Draws, dates: Dates, work: float, terms: float) -> np.ndarray:
    """The log lift of each day.

    `work` is the log drop on a full day off (negative for a leisure audience), and `terms` the log
    drop in the middle of the summer break.
    """
    off_term = _breaks(draw, dates)
    week = _week(draw)[dates.weekday]
    day_off = np.maximum(week, _holidays(draw, dates))
    # An audience on its break minds the weekend less.
    weekend = work * (1 - draw.between(0.1, 0.8) * min(1, 1.5 * terms) * off_term.clip(0, 1))
    weekend = weekend * np.exp(draw.scale(0.03, 0.3) * draw.wander(draw.scale(30, 400)))
    # Some weekends are quieter than others, and each weekday's own habit changes over the months.
    weekend = weekend * (1 + draw.scale(0.02, 0.2) * draw.wander(draw.scale(2, 20)))
    quirks = draw.random.standard_normal(7)[dates.weekday] * draw.scale(0.004, 0.06)
    if draw.chance(0.6):
        # One path, cut into seven, gives each weekday a value for each week.
        days = np.arange(draw.days)
        habits = draw.wander(draw.scale(3, 60))[dates.weekday * (draw.days // 7) + days // 7 - 1]
        quirks += habits * draw.scale(0.01, 0.15)
    year_end = _span(dates.from_christmas, draw.between(-9, -2), draw.between(7, 13), draw.between(2, 8))
    year_end_drop = max(work, 0) * draw.between(0.3, 1.1) + draw.between(-0.05, 0.12)
    feast = np.isin(dates.from_christmas, (-1, 0, 6, 7)) * draw.between(0, 0.12 + 0.3 * abs(work))
    lift = quirks - weekend * day_off - terms * off_term - feast
    lift -= year_end * (year_end_drop * (1 - 0.7 * day_off) + terms * draw.between(0.3, 0.9))
    return lift


def season(draw: Draws, dates: Dates, size: float) -> np.ndarray:
    """A yearly shape of the topic's own, with busy weeks and anniversaries, in log views."""
    harmonics = np.arange(1, 13)
    sizes = draw.random.standard_normal(12) / harmonics ** draw.between(0.6, 1.8)
    phases = 2 * np.pi * (np.arange(366)[:, None] * harmonics / YEAR + draw.random.random(12))
    lift = size * (np.cos(phases) @ sizes)[dates.day_of_year]
    lift *= np.exp(draw.between(0, 0.35) * draw.wander(400))
    for _ in range(draw.random.poisson(0.8)):
        distance = _from(draw, dates, draw.between(0, 365), jitter=0 if draw.chance(0.5) else 3)
        width = np.where(distance < 0, draw.scale(0.4, 12), draw.scale(0.4, 4))
        height = draw.scale(1, 6) * size * _by_year(draw, dates, 0.3)
        lift += height.clip(max=3) * np.exp(-np.abs(distance) / width)
    return lift


def _week(draw: Draws) -> np.ndarray:
    blend = draw.between(0, 1)
    week = blend * OFFICE_WEEK + (1 - blend) * SCHOOL_WEEK
    if draw.chance(0.08):
        week = EVENING_WEEK
    elif draw.chance(0.04):
        week = np.roll(week, draw.random.integers(7))
    return week + 0.05 * draw.random.standard_normal(7)


def _holidays(draw: Draws, dates: Dates) -> np.ndarray:
    """How far each day is a public holiday."""
    by_date = np.zeros(366)
    by_date[draw.random.integers(0, 365, draw.random.poisson(3))] = draw.between(0.2, 1)
    by_date[120] = draw.chance(0.6) * draw.between(0.3, 1)
    by_date[[0, 357, 358, 359, 364]] = draw.random.uniform(0.7, 1.15, 5)
    off = by_date[dates.day_of_year]
    if draw.chance(0.75):
        kept = [-2, 0, 1] + [39, 50] * draw.chance(0.4)
        off = np.maximum(off, np.isin(dates.from_easter, kept) * draw.between(0.3, 1))
    for first in draw.random.integers(0, 358, draw.random.poisson(2)):
        monday = (dates.weekday == 0) & (dates.day_of_year >= first) & (dates.day_of_year < first + 7)
        off = np.maximum(off, monday * draw.between(0.2, 0.8))
    return off


def _breaks(draw: Draws, dates: Dates) -> np.ndarray:
    """How far school is out: 1 in the middle of summer, below 0 before exams."""
    southern = draw.chance(0.07)
    start, end = (draw.between(130, 190), draw.between(228, 268))
    if southern:
        start, end = draw.between(320, 350), draw.between(400, 430)
    half = (end - start) / 2
    distance = _from(draw, dates, start + half, jitter=2)
    going = np.clip(0.5 + (distance + half) / draw.scale(10, 60), 0, 1)
    returning = np.clip(0.5 + (half - distance) / draw.scale(7, 45), 0, 1)
    off = np.minimum(going, returning) * _by_year(draw, dates, 0.15)
    for centre in (draw.between(40, 75), draw.between(285, 330), draw.between(0, 365)):
        if draw.chance(0.55):
            half = draw.between(3, 9)
            distance = _from(draw, dates, centre, jitter=2)
            off += _span(distance, -half, half, draw.between(1, 8)) * draw.between(0.1, 0.6)
    if draw.chance(0.65):
        easter = _span(dates.from_easter, draw.between(-9, -2), draw.between(1, 12), draw.between(1, 7))
        off += easter * draw.between(0.1, 0.7)
    for exams in (start - draw.between(5, 35), draw.between(315, 348)):
        if draw.chance(0.5):
            distance = _from(draw, dates, exams, jitter=3)
            off -= np.exp(-((distance / draw.between(8, 35)) ** 2)) * draw.between(0, 0.4)
    return off


def _span(distance: np.ndarray, start: float, end: float, ramp: float) -> np.ndarray:
    return np.clip(0.5 + np.minimum(distance - start, end - distance) / ramp, 0, 1)


def _from(draw: Draws, dates: Dates, day_of_year: float, jitter: float) -> np.ndarray:
    """Days from a yearly occasion that moves by about `jitter` days from year to year."""
    distance = (dates.day_of_year - round(day_of_year) + 182) % 365 - 182
    return distance + jitter * np.log(_by_year(draw, dates, 1)) if jitter else distance


def _by_year(draw: Draws, dates: Dates, spread: float) -> np.ndarray:
    index = dates.year - dates.year[0]
    return np.exp(spread * draw.random.standard_normal(index[-1] + 1))[index]

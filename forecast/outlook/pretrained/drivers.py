"""What uploads and each kind of event have added to one channel, by regression on its own past.

Their lifts are in views and add up, so that ten in a row give ten times one's, and not its tenth power.
"""

from typing import NamedTuple

import numpy as np

from forecast.effects import detrended, moving_average
from forecast.outlook.paths import MOST_DAYS
from forecast.outlook.pretrained import nanstats
from forecast.outlook.pretrained.inputs import columns, join
from forecast.regression import robust_fit

FITTED_DAYS = 730
_HABIT_DAYS, _LEVEL_DAYS = 91, 15
_AGES = np.arange(45)
# A driver's lift on its day, on the next, and as a fast and a slow fade.
_SHAPES = np.stack([_AGES == 0, _AGES == 1, np.exp(-_AGES / 2.5), np.exp(-_AGES / 9) * (1 - _AGES / 45)])
_SHAPE_SIZES = np.array([1, 0.7, 0.7, 0.2])
_FADES = np.exp(-np.arange(120) / np.array([[0.8], [3], [10], [40]]))
# The fits remember about this many occurrences: the typical lift lately and for long, and the mean one.
_MEMORIES = np.array([6, 30, 30])
_QUANTILES = np.array([0.1, 0.3, 0.5, 0.8], np.float32)


class Lifts(NamedTuple):
    """All are in views. The arrays by day run over the MOST_DAYS ahead, or for `without` over the history.

    `planned` (days, fits) is what the drivers will add, and `habitual` what they would at their recent
    rate. `telling` marks the drivers whose past shows a lift clearly.
    `activity` and `evidence` are inputs of the plan network.
    """

    without: np.ndarray
    planned: np.ndarray
    habitual: np.ndarray
    floor: float
    quiet_and_busy: np.ndarray
    telling: np.ndarray
    activity: np.ndarray
    evidence: np.ndarray


def habit(drivers: np.ndarray, seen: int) -> np.ndarray:
    """The drivers (drivers, days) as seen, and on the days ahead at each weekday's recent rate."""
    recent = np.arange(max(0, seen - _HABIT_DAYS), seen)
    on_weekday = recent[:, None] % 7 == np.arange(7)
    rates = drivers[:, recent] @ on_weekday / on_weekday.sum(0).clip(1)
    return np.hstack([drivers[:, :seen], rates[:, np.arange(seen, drivers.shape[1]) % 7]])


def lifts(views: np.ndarray, drivers: np.ndarray, planned_days: np.ndarray) -> Lifts:
    """`drivers` (drivers, days) has each one's size on the days of `views` and the MOST_DAYS after.

    Each has occurred among `views`. It is listed for its `planned_days` ahead, and follows its habit then.
    """
    seen, known = len(views), np.isfinite(views)
    drivers = drivers / nanstats.mean(np.where(drivers[:, :seen] > 0, drivers[:, :seen], np.nan))[:, None]
    usual, listed = habit(drivers, seen), np.arange(-seen, MOST_DAYS) < planned_days[:, None]
    drivers = np.where(listed, drivers, usual)
    x, x_usual = (_convolved(each, _SHAPES) for each in (drivers, usual))
    every, every_usual = drivers.sum(0), usual.sum(0)
    busy = every[:seen] > 0
    since = np.cumsum(busy[::-1])[::-1]
    weights = np.exp(-since / _MEMORIES[:, None] + np.arange(-seen, 0) / 500) * known
    unit = float(np.average(views[known], weights=(weights[1] * (0.05 + busy))[known])) + 1

    weekdays = np.arange(seen) % 7 == np.arange(7)[:, None]
    both = detrended(np.vstack([x[:, :seen], weekdays, views / unit]), known, _LEVEL_DAYS)
    past, y = both[:-1], both[-1]
    lows = nanstats.quantiles(views[-28:], _QUANTILES)
    sizes = np.append(np.tile(_SHAPE_SIZES, len(drivers)), np.full(7, 0.12 * (lows[1] + 1) / unit))
    prior, stacked = np.zeros(len(past)), np.broadcast_to(past, (2, *past.shape))
    typical = robust_fit(stacked, np.stack([y, y]), prior, sizes, weights[:2], rounds=3)
    slopes = np.vstack([typical, robust_fit(past, y, prior, sizes, weights[2], rounds=2, tolerance=8)])
    lift = unit * slopes[:, :-7] @ x

    level, base = moving_average(np.stack([views, views - lift[1, :seen]]), known, _LEVEL_DAYS)
    base = np.maximum(base, 0.02 * level) + 1e-3
    without = views * base / np.maximum(base + lift[1, :seen], 0.1 * base)
    fades = _convolved(np.stack([every, every_usual]), _FADES).reshape(2, len(_FADES), -1)
    quiet = np.where(fades[0, 0, :seen] <= np.quantile(fades[0, 0, :seen][-56:], 0.3) + 0.01, views, np.nan)
    quiet_and_busy = np.array([_latest(quiet, 10, lows[1]), _latest(views[busy], 6, lows[2])])

    explained, misses = slopes[:, :-7] @ past[:-7], y - slopes @ past
    signal, noise = (np.vecdot(weights, part**2) for part in (explained, misses))
    clarity = signal / (noise + 1e-9) * weights.sum(1)
    evidence = join(
        np.log1p(clarity) / 2 - 1,
        np.log(
            [np.vecdot(weights, np.abs(part)) / weights.sum(1) + 0.01 for part in (explained, misses)]
        ).ravel()
        / 2
        + 1,
        np.arcsinh(3 * slopes[:, :-7].reshape(len(slopes), len(drivers), -1).mean(1)).ravel(),
        np.log((np.append(lows, quiet_and_busy) + 1) / unit) / 2,
        np.log1p([busy.sum(), (since == 0).sum(), *(every[:seen][-n:].sum() for n in (7, 28, 91))]) / 2,
        # Near 1, the drivers keep to their weekdays, and their lift is hard to tell from the week's own.
        [np.mean(every_usual[seen : seen + 7] ** 2) / (np.mean(every[:seen][-_HABIT_DAYS:] ** 2) + 1e-6)],
        [np.log(seen) / 2 - 2.5, np.log(unit) / 4 - 1.5, len(drivers) > 1],
    )
    activity = join(
        np.log1p(fades[0, :, seen:].T),
        np.log((fades[0, :, seen:] + 0.3) / (fades[1, :, seen:] + 0.3)).T,
        np.log1p(columns(every[seen:], every[seen - 1 : -1], np.append(every[seen + 1 :], 0))),
        listed[:, seen:].mean(0)[:, None],
    )
    each = (slopes[2, :-7, None] * past[:-7]).reshape(len(drivers), len(_SHAPES), -1).sum(1) ** 2 @ weights[2]
    telling = (clarity[2] * each > 12 * each.sum()) & ((drivers[:, :seen] > 0).sum(1) >= 3)
    return Lifts(
        without,
        lift[:, seen:].T,
        unit * slopes[1, :-7] @ x_usual[:, seen:],
        _latest(without, 14, lows[1]),
        quiet_and_busy,
        telling,
        activity,
        evidence,
    )


def _convolved(drivers: np.ndarray, shapes: np.ndarray) -> np.ndarray:
    return np.array([np.convolve(driver, shape)[: len(driver)] for driver in drivers for shape in shapes])


def _latest(values: np.ndarray, count: int, otherwise: float) -> float:
    """The median of the last `count` known values."""
    known = values[np.isfinite(values)][-count:]
    return float(np.median(known)) if len(known) else otherwise

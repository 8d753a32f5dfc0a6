"""Measures of how a channel behaves: how it follows on from itself, wanders and repeats."""

import numpy as np

from forecast.outlook import gappy
from forecast.outlook.units import join, shown

_FITTED = 280
_RECENCY = np.exp(np.arange(-_FITTED, 0, dtype=np.float32) / 200)
_PRIOR = np.array([0.1, 0.2, 0.1, 0, 0, 0], np.float32)
_RIDGE = 15.0
_LAGS = [(14, 1), (91, 1), (91, 2), (91, 4), (91, 7), (182, 14), (182, 28), (364, 91)]


def autoregression(plain: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Fit tomorrow to the days before it, on this channel's own past, by robust ridge regression.

    Gives guesses at tomorrow (the fit's, yesterday, and two averages), the fit's weights and errors,
    and its usual error. A ReLU network is slow to learn such products of habits and the latest days.
    """
    days = plain[:, -(_FITTED + 28) :]
    latest_known = np.maximum.accumulate(np.where(np.isnan(days), 0, np.arange(days.shape[1])), 1)
    filled = np.take_along_axis(days, latest_known, 1)
    filled = np.where(
        np.isnan(filled), np.take_along_axis(days, np.isfinite(days).argmax(1)[:, None], 1), filled
    )
    sums = np.pad(filled.cumsum(1), ((0, 0), (1, 0)))
    last = filled[:, 27:]
    means = [(sums[:, 28:] - sums[:, 28 - n : -n]) / n for n in (3, 7, 28)]
    lags = [filled[:, 28 - lag : 1 - lag] for lag in (2, 7, 8)]
    x = np.stack([*means, *lags], 1) - last[:, None]
    y = np.nan_to_num(days[:, 28:] - last[:, :-1])
    weight = np.isfinite(days[:, 28:] + days[:, 27:-1]) * _RECENCY
    past = x[..., :-1]
    # Days after a spike have large inputs, and would decide the fit alone.
    size = np.abs(past).mean(1)
    usual = (size * weight).sum(1, keepdims=True) / (weight.sum(1, keepdims=True) + 1e-6) + 0.01
    weight = weight / np.maximum(size / usual, 1)
    error = y - _PRIOR @ past
    for _ in range(2):
        weighted = past * (weight / np.maximum(np.abs(error), usual / 2) / usual)[:, None]
        gram = weighted @ past.mT + _RIDGE * np.eye(len(_PRIOR), dtype=np.float32)
        slopes = np.linalg.solve(gram, weighted @ y[..., None] + _RIDGE * _PRIOR[:, None]).mT
        error = y - (slopes @ past)[:, 0]
    guess = last[:, -1] + (slopes @ x[..., -1:])[:, 0, 0]
    misses = np.where(weight > 0, np.abs(error), np.nan)
    sizes = np.stack([gappy.mean(misses[:, -7:]), gappy.mean(misses[:, -28:]), gappy.median(misses)], 1)
    fit = [
        2 * slopes[:, 0].clip(-2, 2),
        np.nan_to_num(np.log(sizes + 0.02) + 1),
        shown(error[:, -3:] / usual),
    ]
    return (
        np.stack([guess, last[:, -1], means[0][:, -1], means[1][:, -1]], 1),
        join(fit),
        np.nan_to_num(sizes[:, 1:2], nan=1),
    )


def roughness(plain: np.ndarray) -> np.ndarray:
    """How far the level moves in 1 to 91 days: it tells a random walk from a steady channel."""
    steps = [np.abs(plain[:, -n:] - plain[:, -n - lag : -lag]) for n, lag in _LAGS]
    return np.stack([gappy.median(step) for step in steps] + [gappy.mean(steps[1].clip(max=8))], 1)


def repetition(levels: np.ndarray, wiggle: np.ndarray, in_week: np.ndarray) -> np.ndarray:
    """How well the year and the week have repeated so far."""
    changes = [(levels[:, lag:] - levels[:, :-lag]).clip(-5, 5) for lag in (1, 3, 8)]
    wiggle, in_week = wiggle[:, -731:].clip(-3, 3), in_week.clip(-3, 3)
    pairs = [(wiggle[:, -364:], wiggle[:, -364 - lag : -lag]) for lag in (1, 7, 14, 364, 365)]
    for change in changes:
        years = change[:, -208:].reshape(-1, 4, 52)
        pairs += [(years[:, 3], years[:, 2]), (years[:, 3], gappy.mean(years[:, :3], 1))]
        pairs.append((change[:, -156:], change[:, -208:-52]))
    for n in (4, 16):
        pairs.append((in_week[..., -n:].reshape(-1, 7 * n), in_week[..., -n - 1 : -1].reshape(-1, 7 * n)))
    return 2 * np.stack([_correlation(a, b) for a, b in pairs], 1)


def _correlation(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Shrunk toward zero where few values are known in both."""
    both = np.isfinite(a + b)
    a, b, count = np.where(both, a, 0), np.where(both, b, 0), both.sum(1)
    return np.vecdot(a, b) / np.sqrt(np.vecdot(a, a) * np.vecdot(b, b) + 1e-3) * count / (count + 8)

"""What the channel network is shown: a summary of a history, and guesses and facts for each day ahead.

Everything works on batches of histories that end on the last known day, so nothing later can leak in.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from forecast.outlook.paths import MOST_DAYS, SCORES, SURPRISES
from forecast.outlook.pretrained import dynamics, nanstats, seasons
from forecast.outlook.pretrained.inputs import Inputs, columns, join, shown
from forecast.outlook.pretrained.nanstats import zeroed

WEEKS = 52 * len(seasons.YEARS_BACK) + 12
HISTORY = 7 * WEEKS
START = join(SCORES, np.zeros(SURPRISES))
_QUANTILES = np.array([0.1, 0.3, 0.5, 0.7, 0.9], np.float32)


def padded(histories: Sequence[np.ndarray]) -> np.ndarray:
    """The last HISTORY days of each, with NaN before its first."""
    views = np.full((len(histories), HISTORY), np.nan, np.float32)
    for row, values in zip(views, histories, strict=True):
        row[-len(values) :] = values[-HISTORY:]
    return views


def describe(views: np.ndarray, last_days: np.ndarray, ahead: np.ndarray) -> Inputs:
    """Describe `views` (series, HISTORY), NaN where unknown, which end on `last_days`.

    `ahead` is (series, days): the days to forecast, where 0 is the day after the history.
    """
    count, rows = len(views), np.arange(len(views))[:, None]
    logs = np.log1p(views, dtype=np.float32).reshape(count, WEEKS, 7)
    in_week = logs[:, -52:] - nanstats.median(logs[:, -52:])[..., None]
    lift, profiles = seasons.weekday_profiles(in_week)
    days = (logs - lift[:, None]).reshape(count, HISTORY)
    centre, scale = _units(days)
    days = (days - centre) / scale
    weeks = days.reshape(count, WEEKS, 7)
    levels = nanstats.median(weeks)
    residuals = (weeks - levels[..., None]).reshape(count, HISTORY)
    scaled_lift, profiles = lift / scale, (profiles - lift[..., None]) / scale[..., None]

    # Each past year is measured from its own level on this date, or from today's where that is unknown.
    week_starts = WEEKS - 52 * seasons.YEARS_BACK
    anchors = nanstats.mean(levels[:, week_starts[:, None] + np.arange(-4, 0)])
    offsets = zeroed(anchors - zeroed(nanstats.mean(levels[:, -4:]))[:, None]).T[..., None]
    later = join(levels, np.full((count, 3), np.nan))
    years = later[:, week_starts[:, None] + np.arange(-12, 55)].transpose(1, 0, 2) - offsets
    by_week = shown(columns(years[0], *seasons.consensus(years)))
    run_up = days[:, 7 * week_starts[:, None] + np.arange(-14, 0)].transpose(1, 0, 2) - offsets

    guess, fit, noise = dynamics.autoregression(logs.reshape(count, HISTORY), scale)
    latest = zeroed(columns(*(nanstats.mean(days[:, -n:]) for n in (1, 3, 7))))
    tomorrow = join((guess - lift[:, :1] - centre) / scale, latest)
    two_levels, about_step = dynamics.step(days)
    slopes, explained = dynamics.trends(levels)
    spans = np.stack([nanstats.quantiles(days[:, -n:], _QUANTILES) for n in (7, 28, 91, 364)], 1)
    length = HISTORY - np.isfinite(days).argmax(1)
    summary = {
        "noise": np.log(noise + 0.1)[:, None],
        "tomorrow": shown(tomorrow),
        "autoregression": fit,
        "days": shown(days[:, -56:], masked=True),
        "weeks": shown(levels[:, -56:], masked=True),
        "quarters": shown(nanstats.median(levels[:, -208:].reshape(count, 16, 13))),
        "weekdays": shown(join(scaled_lift, profiles.reshape(count, -1))),
        "past years' levels": shown(anchors, masked=True),
        "past years' weeks": by_week[:, :18, :2].reshape(count, -1),
        "past years' days": shown(nanstats.mean(run_up, 0)),
        "quantiles": shown(spans.reshape(count, -1)),
        "roughness": shown(dynamics.roughness(days)),
        "trends": join(shown(slopes * 7 * dynamics.TREND_WEEKS), explained, -np.log(1.002 - explained) / 2),
        "step": join(shown(two_levels), about_step),
        "repetition": dynamics.repetition(levels, residuals, in_week / scale[..., None]),
        "calendar": seasons.calendar(last_days + 1).inputs,
        "size": join(
            np.minimum(centre, 12) / 4 - 1.5, np.log(scale) + 1.5, np.log(length)[:, None] / 2 - 2.5
        ),
        "zeros": columns(*((views[:, -n:] == 0).mean(1) * 3 for n in (7, 56))),
        "small counts": _small_counts(views[:, -364:]),
    }

    dates = seasons.calendar(last_days[:, None] + 1 + ahead)
    week, weekday = ahead // 7 + 12, ahead % 7
    horizon, reach = (table.take(ahead, 0) for table in _horizon_tables())
    # Terms and holidays recur on the same weekday, or on the same date.
    same_weekday, _ = seasons.past_years(days, residuals, ahead, 364 * seasons.YEARS_BACK)
    same_date, dated = seasons.past_years(days, residuals, ahead, dates.anniversaries)
    same_weekday, same_date = same_weekday - offsets, same_date - offsets
    of_weekday = join(
        columns(scaled_lift, scaled_lift.min(1, keepdims=True) - scaled_lift),
        profiles,
        residuals[:, -14:].reshape(count, 2, 7).mT,
    )
    # The first days start from the autoregression, so that the network has only to improve on it.
    carried = tomorrow[:, :1] * np.exp(ahead / np.float32(-2))
    steady = join(np.zeros_like(centre), tomorrow[:, 1:], spans[:, 1:, 2], spans[:, 2:3, 0], two_levels)
    guesses = {
        "level": shown(steady[:, None] - carried[..., None]),
        "trend": shown((slopes * explained**2)[:, None] * reach),
        "weekday": shown(of_weekday)[rows, weekday],
        "day of the month": shown(seasons.day_of_month(residuals, last_days, dates.day_of_month)),
        "week of the year": by_week[rows, week],
        "day of the year": shown(
            columns(
                same_weekday[0],
                seasons.consensus(same_weekday)[0],
                *seasons.consensus(same_date),
                dated[0],
                *seasons.consensus(dated),
            )
        ),
    }
    centres = centre + lift[rows, weekday] + scale * carried
    known_years = np.isfinite(years).sum(0, dtype=np.float32)
    facts = {
        "horizon": horizon,
        "calendar": dates.inputs,
        "weeks around": join(by_week[:, :-2, :2], by_week[:, 2:, :2])[rows, week - 1],
        "years known": columns(known_years / 2, np.minimum(known_years, 1))[rows, week],
        "size": np.exp(-centres.clip(0) / 2)[..., None] * 2,
    }
    return Inputs(summary, guesses, facts, centres, scale, START)


def _units(days: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A recent level of log views, and how far they usually stray."""
    centre = nanstats.median(days[:, -14:])[:, None]
    deviation = np.abs(days[:, -91:] - nanstats.median(days[:, -91:])[:, None])
    deviation = np.minimum(deviation, 5 * nanstats.median(deviation)[:, None] + 0.2)
    scale = nanstats.mean(deviation) + 0.03 + 0.15 * np.exp(-centre[:, 0] / 2)
    # After a sudden change, such as a channel waking or falling silent, its calm is no guide to the scale.
    away = zeroed(np.abs(days[:, -364:] - centre))
    changes = [
        away[:, -3:].mean(1) / 3,
        away[:, -21:].max(1) / 10,
        away[:, -91:].mean(1) / 4,
        away.mean(1) / 8,
    ]
    return centre, np.maximum.reduce([scale, *changes])[:, None]


def _small_counts(views: np.ndarray) -> np.ndarray:
    """Where most days are zero, log views say little: the mean rates, and how clumped the views are."""
    rates = columns(*(nanstats.mean(views[:, -n:]) for n in (28, 91, 364)))
    clumping = nanstats.mean(np.minimum(views, 100) ** 2) / (rates[:, -1] + 1e-3) - rates[:, -1]
    return np.log(join(rates.clip(0.01, 3), clumping[:, None].clip(0.5, 20))) * [0.5, 0.5, 0.5, 1]


@cache
def _horizon_tables() -> tuple[np.ndarray, np.ndarray]:
    """By day ahead: how far that is, and the days for which each trend would have gone on as it fades."""
    days, lasting = np.arange(MOST_DAYS)[:, None], 21 * dynamics.TREND_WEEKS
    horizon = join(np.log1p(days) / 2 - 1, np.exp(-days / np.array([0.7, 2.5, 8, 30])) * 2, days % 7 / 3 - 1)
    return horizon, join(lasting * -np.expm1(-(days + 7) / lasting))

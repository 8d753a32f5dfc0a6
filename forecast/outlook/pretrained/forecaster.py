"""The pretrained forecaster. Holidays are taken out of a history, and put back on the days ahead."""

from collections.abc import Sequence

import numpy as np

from forecast.effects import holiday_effects
from forecast.outlook.history import History
from forecast.outlook.paths import MEDIAN, SCORES, Distribution, with_lasting_tails
from forecast.outlook.pretrained import channel, plan
from forecast.outlook.pretrained.dates import dates_of
from forecast.outlook.pretrained.drivers import FITTED_DAYS, lifts
from forecast.outlook.pretrained.network import load
from forecast.outlook.schedule import schedule

# How unsure a holiday's effect is, as a share of it.
_DOUBT = 0.25


def pretrained(histories: Sequence[History], days: int) -> Distribution:
    values, holidays = zip(*(_without_holidays(history, days) for history in histories), strict=True)
    views, last_days = channel.padded(values), np.array([history.last_day for history in histories])
    ahead = np.tile(np.arange(days), (len(views), 1))
    made = load("channel")(channel.describe(views, last_days, ahead))
    fits = {
        row: lifts(values[row][-FITTED_DAYS:], listed.sizes, listed.planned_days)
        for row, history in enumerate(histories)
        if (listed := schedule(history, FITTED_DAYS)).names
    }
    rows = list(fits)
    blind, made = Distribution(made.logs[rows], made.shares[rows]), with_lasting_tails(made)
    if rows:
        inputs = plan.describe(load("channel"), blind, last_days[rows], ahead[rows], list(fits.values()))
        made.logs[rows], made.shares[rows] = load("plan")(inputs)
    for logs, lift in zip(made.logs, holidays, strict=True):
        if lift is not None:
            median = logs[:, MEDIAN, None]
            reach = np.hypot(logs - median, _DOUBT * lift[:, None] * SCORES) * np.sign(SCORES)
            logs[:] = np.log1p(np.expm1((median + reach).clip(0, 40)) * np.exp(lift[:, None]))
    return made


def _without_holidays(history: History, days: int) -> tuple[np.ndarray, np.ndarray | None]:
    """The history as if it had none, and their log lifts on the days ahead."""
    values = history.values[-channel.HISTORY :]
    if not (country := history.covariates.country):
        return values, None
    found = holiday_effects(np.log1p(values), history.dates(days)[-len(values) - days :], country)
    dates = dates_of(history.last_day + 1 + np.arange(-len(values), days))
    # The turn of the year and Easter are left to the network, until the channel has shown its own.
    expected = (np.abs(dates.from_christmas - 3) <= 5) | (np.abs(dates.from_easter + 1) <= 2)
    lift = np.where(expected & ~found.seen, 0, found.by_day)
    return values * np.exp(-lift[:-days]), lift[-days:]

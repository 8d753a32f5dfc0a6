"""Which days train, which validate and which test, and what window they leave room for."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from forecast.errors import SettingsError
from forecast.learning.config import Config
from forecast.series import Kind, kind_of, uncounted

SPLITS = ("train", "validation", "test")
HELD_OUT = 0.15
FEWEST_EXAMPLES = 7


class Splits(NamedTuple):
    """The positions of the first validation day and the first test day."""

    validation: int
    test: int


def uncounted_days(views: pd.Series) -> int:
    """How many of the last days the platform has yet to count, unless the reader has settled that."""
    settled = views.attrs.get("counted") or kind_of(views) != Kind.COUNT
    return 0 if settled else uncounted(views.to_numpy(float))


def targets(views: pd.Series) -> pd.Series:
    """What a model learns to predict: a level's changes, or else the days. Uncounted ones are missing."""
    if kind_of(views) == Kind.LEVEL:
        return views.diff()
    return (
        views.where(np.arange(len(views)) < len(views) - days) if (days := uncounted_days(views)) else views
    )


def default_splits(days: int) -> Splits:
    held_out = max(1, round(HELD_OUT * days))
    return Splits(days - 2 * held_out, days - held_out)


def auto_window(training_days: int) -> int:
    """The longest usual window that leaves enough days to learn its weights from."""
    needs = {56: 730, 28: 180, 14: 90, 7: 14}
    return next((window for window, days in needs.items() if training_days >= days), 1)


def days_needed(window: int) -> int:
    """The length from which every gapless series fits this window, with the default splits."""
    enough = window + FEWEST_EXAMPLES
    return next(days + 1 for days in range(2 * enough, 0, -1) if default_splits(days).validation < enough)


def split(views: pd.Series, config: Config) -> Splits:
    """Split by date. The window has no say, so all runs are judged on the same days."""
    first, days = views.index[0].date(), len(views)
    validation, test = default_splits(days)
    for name, day in [("test", config.test_start), ("validation", config.validation_start)]:
        if day and not 0 < (day - first).days < days:
            raise SettingsError(
                f"The first {name} day, {day}, must lie within the data: {first} to {views.index[-1].date()}."
            )
    if config.test_start:
        chosen = (config.test_start - first).days
        validation, test = max(chosen - (test - validation), chosen // 2), chosen
    if config.validation_start:
        validation = (config.validation_start - first).days
        if validation >= test:
            raise SettingsError(
                f"The validation days must start before the test days ({views.index[test].date()})."
            )
    splits = Splits(max(validation, 0), test)
    fitted_window(known := targets(views), config, splits)
    for name, part in [("validation", known.iloc[validation:test]), ("test", known.iloc[test:])]:
        if not part.count():
            raise SettingsError(
                f"All the {name} days are missing from the data. Choose other dates for the splits."
            )
    return splits


def fitted_window(views: pd.Series, config: Config, splits: Splits) -> int:
    """The window to use, or a SettingsError that says how many days it needs."""
    known = np.flatnonzero(views.notna().to_numpy()[: splits.validation])
    longest = int(known[-FEWEST_EXAMPLES]) if len(known) >= FEWEST_EXAMPLES else 0
    window = config.window or max(1, min(auto_window(len(known)), longest))
    if window <= longest:
        return window
    if (splits == default_splits(len(views)) and not views.hasnans) or len(views) < days_needed(1):
        problem = f"needs at least {days_needed(window)} days of data, and this has {len(views)}"
    else:
        usable = int((known >= window).sum())
        problem = f"needs {FEWEST_EXAMPLES} training days after the first {window}, and this has {usable}"
    advice = f"A window of up to {longest} fits." if longest else "Export a longer date range."
    raise SettingsError(f"Training with a window of {window} {problem}. {advice}")


def fits(views: pd.Series, config: Config) -> bool:
    """Whether the series has the days that these settings need."""
    try:
        split(views, config)
    except SettingsError:
        return False
    return True

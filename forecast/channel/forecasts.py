"""The one forecast of a channel that every page, the report and the command show, and its words."""

from dataclasses import replace
from datetime import date
from typing import TYPE_CHECKING

import pandas as pd

from forecast.channel import videos
from forecast.channel.notebook import Notebook
from forecast.covariates import Covariates
from forecast.errors import InputError
from forecast.intake import VIDEO, Reading
from forecast.outlook.backtesting import OWN, PRETRAINED, Replay, replay
from forecast.outlook.bands import Outlook
from forecast.outlook.prediction import horizon, predict
from forecast.outlook.pretrained.drivers import FITTED_DAYS
from forecast.outlook.unusual import unusual
from forecast.phrases import counted, day_text
from forecast.series import stretches

if TYPE_CHECKING:
    from forecast.learning.model import Model

JUDGED_DAYS = 28
_STALE_DAYS = 7
_MOST_SPANS = 3


def group_of(reading: Reading) -> str:
    """The chosen group, or "" for the whole."""
    return reading.group[1] if reading.group and reading.ungrouped is not None else ""


def heading(reading: Reading) -> str:
    """What is forecast."""
    label = reading.label[:1].upper() + reading.label[1:]
    return f"{label}: {reading.subject}" if reading.subject else label


def with_uploads(
    covariates: Covariates, reading: Reading, notebook: Notebook, whole: bool = False
) -> Covariates:
    """With the publish dates of the export's videos and the typed ones, and the present habit after them.

    The export's dates are the whole channel's, so a chosen group gets none unless `whole` is set.
    """
    of_part = group_of(reading) and not whole
    published = [] if of_part else list(reading.videos["published"].dropna().dt.date)
    telling = reading.whole.index[-FITTED_DAYS:].isin(pd.DatetimeIndex(published)).any()
    if (of_part and videos.chosen(reading)) or not (telling or notebook.uploads):
        return covariates
    last = reading.whole.index[-1].date()
    typed = [day for day in set(notebook.uploads) - set(published) if day <= last]
    days = reading.breakdowns.get(VIDEO)
    # A list of videos says nothing of the days that later exports have added.
    listed_until = last if days is None or typed else min(last, days.dropna(how="all").index[-1].date())
    uploads = tuple(sorted(published + typed))
    return replace(covariates, uploads=uploads, planned_until=max((listed_until, *uploads)))


def outlook_of(reading: Reading, covariates: Covariates, model: "Model | None" = None) -> Outlook:
    """Of the series on show. A new video is forecast as one."""
    video = None if model else videos.chosen(reading)
    new = videos.Videos.of(reading).outlook(video) if video else None
    return new or farthest(reading.views, covariates, model)


def farthest(views: pd.Series, covariates: Covariates, model: "Model | None" = None) -> Outlook:
    """As far ahead as the history allows."""
    return predict(views, horizon(views.to_numpy()) or 1, model=model, **covariates.keywords)


def replayed(
    reading: Reading, covariates: Covariates, model: "Model | None" = None, baselines: bool = False
) -> Replay:
    """Past forecasts of the series on show.

    They are not told of the uploads that followed them, as the present forecast cannot be.
    """
    if model is None and (video := videos.chosen(reading)) and video in videos.Videos.of(reading).young():
        raise InputError(
            "A new video is forecast from your earlier ones, and has no track record of its own."
        )
    known = replace(covariates, planned_until=None).keywords
    return replay(reading.views, model=model, baselines=baselines, planned=False, **known)


def trust(reading: Reading, covariates: Covariates, model: "Model | None" = None) -> str:
    """One sentence on how right such forecasts have been, or on why that cannot be told."""
    try:
        return replayed(reading, covariates, model).trust(OWN if model else PRETRAINED)
    except InputError as error:
        return str(error)


def unusual_days(views: pd.Series, covariates: Covariates) -> pd.DataFrame:
    """Among the last `JUDGED_DAYS`, and always by Viewcast's own model."""
    return unusual(views, JUDGED_DAYS, **replace(covariates, planned_until=None).keywords)


def staleness(views: pd.Series, today: date) -> str | None:
    last = views.index[-1].date()
    if (today - last).days <= _STALE_DAYS:
        return None
    return (
        f"Your figures end on {day_text(last)}, {(today - last).days:,} days ago, so the forecast starts "
        "then. Add a fresh export to look ahead from today."
    )


def spans_text(days: pd.DatetimeIndex) -> str:
    """Such as "1 Mar 2024 to 14 Mar 2024, 20 Mar 2024"."""
    every = pd.date_range(days.min(), days.max())
    spans = stretches(every.isin(days))
    shown = [" to ".join(dict.fromkeys(map(day_text, every[[a, b - 1]]))) for a, b in spans[:_MOST_SPANS]]
    more = sum(b - a for a, b in spans[_MOST_SPANS:])
    return ", ".join(shown) + (f" and {counted(more, 'more day')}" if more else "")

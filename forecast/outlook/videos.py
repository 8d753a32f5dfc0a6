"""`forecast.predict_video`: a video's coming days, from its first ones and the channel's earlier videos."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from forecast.errors import InputError
from forecast.outlook.bands import COLUMNS, Outlook
from forecast.outlook.forecasters import run
from forecast.outlook.history import History, interpolated
from forecast.outlook.paths import RANGE, SCORES, SURPRISES, Distribution
from forecast.outlook.prediction import checked_days, label_of
from forecast.outlook.pretrained import video
from forecast.outlook.pretrained.forecaster import pretrained
from forecast.outlook.pretrained.network import load
from forecast.outlook.pretrained.video import LIFETIME, MOST_EARLIER, OLDEST
from forecast.series import Kind

FEWEST_VIDEO_DAYS = 3
_AT_ONCE = 64


@dataclass(frozen=True, eq=False)
class Launch(History):
    """A video's history from its first day, with the days of some `earlier` ones, newest first."""

    earlier: tuple[np.ndarray, ...] = ()

    def after(self, others: Iterable[History]) -> Self:
        """With the latest of `others` that have days to show beyond this one's age."""
        older = [other for other in others if len(other.values) > len(self.values)]
        latest = sorted(older, key=lambda other: -other.first_day)[:MOST_EARLIER]
        return replace(self, earlier=tuple(interpolated(other.values)[:LIFETIME].clip(0) for other in latest))

    def counting(self, values: np.ndarray, size: float) -> Self:
        return replace(super().counting(values, size), earlier=tuple(days / size for days in self.earlier))


def predict_video(views: Any, days: int = 28, *, earlier: Any = ()) -> Outlook:
    """Forecast the days after `views`. It and each Series of `earlier` start on their video's first day."""
    launch, days = Launch.of(views, kind=Kind.COUNT), checked_days(days)
    if len(launch.values) < FEWEST_VIDEO_DAYS:
        raise InputError(
            f"A video's forecast needs its first {FEWEST_VIDEO_DAYS} days, and this has {len(launch.values)}."
        )
    if isinstance(earlier, Mapping | pd.DataFrame):
        earlier = [each for _, each in earlier.items()]
    elif isinstance(earlier, pd.Series | str) or not isinstance(earlier, Iterable):
        earlier = [] if earlier is None else [earlier]
    others = [History.of(each) for each in earlier if not isinstance(each, pd.Series) or each.count()]
    return Outlook(run(_launches, [launch.after(others)], days), _launches, label_of(views))


def lifetime_totals(videos: Mapping[Hashable, pd.Series], ages: Sequence[int] = (30, 90)) -> pd.DataFrame:
    """By video and age in days: low, median and high of its total by then, and whether that is `known`.

    Each video learns from those that started before it. One that is under three days old has NaN.
    """
    launches = {name: Launch.of(views, kind=Kind.COUNT) for name, views in videos.items() if views.count()}
    totals = {name: interpolated(launch.values).cumsum() for name, launch in launches.items()}
    rows = {
        (name, age): [totals[name][age - 1]] * 3 if len(totals.get(name, ())) >= age else [np.nan] * 3
        for name in videos
        for age in ages
    }
    known = np.isfinite([row[0] for row in rows.values()])
    young = [name for name, launch in launches.items() if FEWEST_VIDEO_DAYS <= len(launch.values) < max(ages)]
    for start in range(0, len(young), _AT_ONCE):
        batch = [launches[name] for name in young[start : start + _AT_ONCE]]
        batch = [
            each.after(other for other in launches.values() if other.first_day < each.first_day)
            for each in batch
        ]
        ahead = run(_launches, batch, max(ages) - FEWEST_VIDEO_DAYS).quantiles(RANGE)[1]
        for name, sums in zip(young[start:], ahead, strict=False):
            so_far = totals[name]
            rows |= {
                (name, age): so_far[-1] + sums[age - len(so_far) - 1] for age in ages if age > len(so_far)
            }
    index = pd.MultiIndex.from_product([list(videos), ages], names=["video", "age"])
    return pd.DataFrame(list(rows.values()), index, COLUMNS).assign(known=known)


def _launches(histories: Sequence[History], days: int) -> Distribution:
    """The forecaster of videos. Past OLDEST days, a video is forecast like a channel."""
    made = Distribution(*(np.empty((len(histories), days, n), np.float32) for n in (len(SCORES), SURPRISES)))
    young = [row for row, history in enumerate(histories) if len(history.values) <= OLDEST]
    if old := sorted({*range(len(histories))} - {*young}):
        made.logs[old], made.shares[old] = pretrained([histories[row] for row in old], days)
    if young:
        seen = np.full((len(young), 1 + MOST_EARLIER, LIFETIME), np.nan, np.float32)
        for table, row in zip(seen, young, strict=True):
            listed = (interpolated(histories[row].values), *getattr(histories[row], "earlier", ()))
            for line, values in zip(table, listed, strict=False):
                line[: len(values)] = values
        inputs = video.describe(seen[:, 0, :OLDEST], seen[:, 1:], np.tile(np.arange(days), (len(young), 1)))
        made.logs[young], made.shares[young] = load("video")(inputs)
    return made

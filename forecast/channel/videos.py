"""Each video by its age: against the channel's usual, and with its totals at day 30 and day 90."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from forecast.channel.amounts import Estimate, exact
from forecast.errors import InputError
from forecast.intake import VIDEO, Reading
from forecast.outlook.bands import COLUMNS, Outlook
from forecast.outlook.pretrained.video import MOST_EARLIER
from forecast.outlook.videos import FEWEST_VIDEO_DAYS, lifetime_totals, predict_video
from forecast.phrases import counted, rough
from forecast.series import Kind

AGES = (30, 90)
OLDEST = max(AGES)
# The usual is that of the latest videos before this one.
MOST_PEERS, FEWEST_PEERS = 20, 2
_ABOUT_USUAL = 0.05


def chosen(reading: Reading) -> str | None:
    """The id of the video that is on show in place of the channel."""
    return reading.group[1] if reading.group and reading.group[0] == VIDEO else None


def titles(reading: Reading, ids: pd.Index) -> pd.Series:
    """A video with no title goes by its id."""
    named = reading.videos["title"].reindex(ids).astype(object)
    return named.where(named.notna() & (named != ""), ids.to_series())


@dataclass(frozen=True, eq=False)
class Videos:
    """The videos whose days are known from their first, oldest first. `days` has each one's, by id.

    `older` videos were published before the export starts, and `unticked` ones have no days in it.
    """

    days: dict[Any, pd.Series]
    titles: pd.Series
    published: pd.Series
    older: int
    unticked: int

    @classmethod
    def of(cls, reading: Reading) -> "Videos":
        parts = reading.breakdowns.get(VIDEO, pd.DataFrame(index=reading.whole.index[:0]))
        parts = parts.loc[: reading.whole.index[-1]]
        listed = reading.videos["published"].reindex(parts.columns)
        places = (listed - parts.index.min()).dt.days.to_numpy(float, na_value=np.nan)
        label, is_count = reading.label, reading.kind == Kind.COUNT
        found = {
            name: pd.Series(life[1], parts.index[life[0] : life[0] + len(life[1])], name=label, copy=False)
            for name, values, place in zip(parts, parts.to_numpy(float).T, places, strict=True)
            if is_count and (life := _life(values, place))
        }
        days = dict(sorted(found.items(), key=lambda item: item[1].index[0]))
        ids = pd.Index(days, name="id")
        first = pd.Series([each.index[0] for each in days.values()], ids, "datetime64[us]")
        unticked = len(reading.videos.index.difference(parts.columns))
        return cls(
            days,
            titles(reading, ids),
            listed.reindex(ids).fillna(first),
            parts.shape[1] - len(days),
            unticked,
        )

    @cached_property
    def totals(self) -> pd.DataFrame:
        """Each video's total at the end of each day of its life up to `OLDEST`, as far as that is known."""
        totals = np.full((len(self.days), OLDEST), np.nan)
        for row, days in zip(totals, self.days.values(), strict=True):
            row[: len(days)] = days.to_numpy()[:OLDEST].cumsum()
        return pd.DataFrame(totals, self.titles.index, pd.RangeIndex(1, OLDEST + 1, name="age"))

    def peers(self, place: int) -> np.ndarray:
        """The videos that this one is held against, by place. The first few borrow later ones."""
        totals = self.totals.to_numpy()
        old_enough = np.flatnonzero(np.isfinite(totals[:, np.isfinite(totals[place]).sum() - 1]))
        earlier, later = old_enough[old_enough < place][-MOST_PEERS:], old_enough[old_enough > place]
        return np.append(earlier, later[: max(0, FEWEST_PEERS + 1 - len(earlier))])

    def table(self) -> pd.DataFrame:
        """Newest first. `against_usual` is a ratio, at the video's age or else at `OLDEST` days."""
        totals, ages = self.totals.to_numpy(), np.array([len(days) for days in self.days.values()], int)
        usual, then = np.full((2, len(ages)), np.nan)
        for place, age in enumerate(ages.clip(max=OLDEST) - 1):
            then[place] = totals[place, age]
            if len(peers := self.peers(place)) >= FEWEST_PEERS:
                usual[place] = np.median(totals[peers, age])
        table = pd.DataFrame(
            {
                "title": self.titles,
                "published": self.published,
                "first_day": pd.to_datetime([days.index[0] for days in self.days.values()]),
                "age": ages,
                "so_far": [days.to_numpy().sum() for days in self.days.values()],
                "usual": usual,
                "against_usual": then / np.where(usual > 0, usual, np.nan),
            }
        )
        return table.join(self._at_ages()).iloc[::-1]

    def young(self) -> list[str]:
        """The videos that are old enough to forecast, and new enough to need a method of their own."""
        return [video for video, days in self.days.items() if FEWEST_VIDEO_DAYS <= len(days) < OLDEST]

    def coming(self, young: list[str], ahead: range) -> pd.Series:
        """The median of what each gets between two numbers of days after its last."""
        spans = {
            video: [len(self.days[video]) + days for days in (ahead.start, ahead.stop)] for video in young
        }
        if not spans:
            return pd.Series(dtype=float)
        totals = lifetime_totals(
            self._with_earlier(young), sorted({age for span in spans.values() for age in span})
        )["median"]
        return pd.Series(
            {video: totals[video, end] - totals[video, start] for video, (start, end) in spans.items()}
        )

    def outlook(self, video: str) -> Outlook | None:
        """None unless the video is `young`."""
        if video not in self.young():
            return None
        days = self.days[video]
        earlier = [each for each in self._with_earlier([video]).values() if each.index[0] < days.index[0]]
        return predict_video(days, OLDEST, earlier=earlier)

    def curves(self, video: str) -> tuple[pd.DataFrame, pd.DataFrame]:
        """By age: the video's total with its forecast and the usual; and the totals of its `peers`."""
        own, peers = self.totals.loc[video], self.totals.iloc[self.peers(self.titles.index.get_loc(video))]
        rows = pd.DataFrame({"total": own, "usual": peers.median().where(peers.count() >= FEWEST_PEERS)})
        rows.loc[0, :], rows[COLUMNS] = 0.0, np.nan
        if outlook := self.outlook(video):
            age = own.count()
            rows.loc[age, COLUMNS] = own[age]
            rows.loc[list(range(age + 1, OLDEST + 1)), COLUMNS] = (
                own[age] + outlook.totals.to_numpy()[: OLDEST - age]
            )
        peers = peers.reindex(columns=range(OLDEST + 1), fill_value=0.0).rename_axis(
            index="video", columns="age"
        )
        return rows.sort_index().reset_index(), peers.stack().dropna().rename("total").reset_index()

    def left_out(self) -> str:
        """Which videos of the files are not here, and what to do about it."""
        older = (
            f"{counted(self.older, 'video')} came out before your export starts, so the first days are "
            "unknown: export with the dates set to Lifetime."
        )
        unticked = (
            f"Your export lists {counted(self.unticked, 'video')} without their days: tick them in "
            "YouTube Studio before you export."
        )
        return " ".join([older] * bool(self.older) + [unticked] * bool(self.unticked))

    def _with_earlier(self, videos: list[str]) -> dict[Any, pd.Series]:
        """These, which are in order, with all that their forecasts could learn from."""
        ids = list(self.days)
        first, last = ids.index(videos[0]), ids.index(videos[-1])
        old_enough = [place for place in range(first) if len(self.days[ids[place]]) >= OLDEST]
        start = old_enough[-MOST_EARLIER - 1] if len(old_enough) > MOST_EARLIER else 0
        return {video: self.days[video] for video in ids[start : last + 1]}

    def _at_ages(self) -> pd.DataFrame:
        totals = pd.concat({(name, age): self.totals[age] for name in COLUMNS for age in AGES}, axis=1)
        if young := self.young():
            totals.update(lifetime_totals(self._with_earlier(young), AGES).loc[young, COLUMNS].unstack())
        return pd.DataFrame({f"day_{age}_{name}": totals[name, age] for age in AGES for name in COLUMNS})


def videos_table(reading: Reading) -> pd.DataFrame:
    """`Videos.table`, or an error that says what to export."""
    if not (videos := Videos.of(reading)).days:
        raise InputError(
            "The files do not follow any video's views from its first day. Export from YouTube Studio by "
            f"Content, with the videos ticked. {videos.left_out()}".strip()
        )
    return videos.table()


def total_at(row: pd.Series, age: int) -> Estimate | None:
    """From a row of the table."""
    total = Estimate(*(row[f"day_{age}_{name}"] for name in COLUMNS))
    return None if np.isnan(total.median) else total


def standing(row: pd.Series, label: str) -> str:
    """How a row of the table is doing, in a sentence."""
    ratio, when = row["against_usual"], f"at day {min(row['age'], OLDEST)}"
    if np.isnan(ratio):
        return f"{exact(row['so_far'])} {label.lower()} so far, with too few other videos to compare"
    if abs(ratio - 1) < _ABOUT_USUAL:
        return f"About your usual {when}"
    if ratio >= 2:
        return f"{rough(ratio, 2)} times your usual {when}"
    return f"{abs(ratio - 1):.0%} {'above' if ratio > 1 else 'below'} your usual {when}"


def _life(values: np.ndarray, published: float) -> tuple[int, np.ndarray] | None:
    """The place of a video's first day, and its days from then to the first that is missing."""
    seen, known = np.flatnonzero(values > 0), np.flatnonzero(np.isfinite(values))
    if np.isnan(published):
        # Views on the export's very first day may be those of a video of any age.
        if not len(seen) or not seen[0]:
            return None
        published = seen[0]
    # Time zones can date the first view a day before publication. Any before that were previews.
    start = int(published) - int(published - 1 in seen[:1])
    if start < 0 or start not in known:
        return None
    days = values[start:].copy()
    days[0] += np.nansum(values[:start])
    return start, days[: np.argmax(np.isnan(np.append(days, np.nan)))]

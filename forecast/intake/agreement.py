"""Whether two exports are of one channel, judging by the days that both have."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from forecast.errors import InputError
from forecast.intake.cells.dates import written
from forecast.intake.daily.trimming import Days
from forecast.intake.layout.words import ENGAGED, Rank, rank
from forecast.intake.reading import VIDEO, Reading
from forecast.phrases import counted, quoted
from forecast.series import MOST_UNCOUNTED, Kind

# A recount moves a day by less than this share, on all but a few days.
_RECOUNT, _FEW = 0.06, 0.25
_LEAST_ENGAGED = 0.1  # Of all views.


class OtherChannelError(InputError):
    """Two exports disagree on their common days by more than a recount."""


class _Side(NamedTuple):
    """One export's series. In one channel, it is at least the share `least` of the other export's."""

    name: str
    days: pd.Series
    least: float


def check_same_channel(older: Reading, newer: Reading) -> None:
    if newer.metrics.index[0] > older.metrics.index[-1] or not (sides := _sides(older, newer)):
        return
    old, new = sides
    days, before, after = _common(old.days, new.days)
    lower, higher = _exceeds(old.least * after, before) & (old.least > 0), _exceeds(new.least * before, after)
    # An export's last days may not have been counted in full.
    late = lower & (days >= Days.of(older.views).end - MOST_UNCOUNTED) & (before > 0.2 * after)
    differ, judged = (lower & ~late) | (higher & (new.least > 0)), np.count_nonzero(~late)
    if differ.sum() > _FEW * judged and differ.sum() >= min(2, judged):
        worst = np.argmax(np.abs(before - after) * differ)
        names = " and ".join(map(quoted, dict.fromkeys([old.name, new.name])))
        raise OtherChannelError(
            f"These exports seem to be of different channels. Their {names} differ on {differ.sum():,} of "
            f"{counted(len(days), 'common day')}: on {written(days[worst])}, one has {before[worst]:,.12g} "
            f"and the other {after[worst]:,.12g}. Use one of them."
        )


def adds_up_to(part: Reading, whole: Reading, label: str) -> bool:
    """Whether a sum of groups is all of the whole, as that of its traffic sources is."""
    if label not in whole.metrics or label not in part.metrics:
        return False
    _, all_of, some = _common(whole.metrics[label], part.metrics[label])
    return len(some) > 0 and np.abs(all_of - some).sum() <= 0.01 * np.abs(all_of).sum()


def _sides(older: Reading, newer: Reading) -> tuple[_Side, _Side] | None:
    """The two series to compare, if the readings have any."""
    if older.subject and newer.subject and older.breakdowns and newer.breakdowns:
        if (older.label, older.grouped_by) != (newer.label, newer.grouped_by):
            return None
        if len(shared := older.groups.columns.intersection(newer.groups.columns)):
            first, second = older.groups[shared].align(newer.groups[shared], join="inner")
            both = first.notna() & second.notna()
            old, new = (_Side(older.label, each.where(both).sum(axis=1), 1) for each in (first, second))
            return (old, new) if len(first) else None
        if older.grouped_by == VIDEO:
            return None

    def side(reading: Reading, name: str, other: Reading, least: float = 1) -> _Side:
        return _Side(name, reading.metrics[name], 0 if reading.subject and not other.subject else least)

    # Only a count's part is sure to be below its whole.
    alike = bool(older.subject) == bool(newer.subject)
    names = [each for each in older.metrics if each in newer.metrics]
    if names := [each for each in names if alike or older.kinds.get(each) == Kind.COUNT]:
        name = min(names, key=lambda each: (rank(each), each != older.label))
        return side(older, name, newer), side(newer, name, older)
    engaged = [
        rank(each.label) == Rank.SOME_VIEWS and bool(ENGAGED.search(each.label)) for each in (older, newer)
    ]
    if alike and any(engaged) and (all(engaged) or "Views" in (older.label, newer.label)):
        least = [_LEAST_ENGAGED if each and not all(engaged) else 1 for each in engaged]
        return side(older, older.label, newer, least[0]), side(newer, newer.label, older, least[1])
    return None


def _common(first: pd.Series, second: pd.Series) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The days on which both are known and either is not zero, and the values of each."""
    one = Days.of(first)
    other = Days.of(second).on(one.first, one.end).values
    both = np.flatnonzero(np.abs(one.values) + np.abs(other) > 0)
    return one.first + both, one.values[both], other[both]


def _exceeds(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Where the first is above the second by more than a recount, which may move a small count by one."""
    larger = np.maximum(np.abs(first), np.abs(second))
    is_whole = (first % 1 == 0) & (second % 1 == 0)
    return first - second > np.maximum(_RECOUNT * larger, is_whole & (larger >= 5))

"""Choose which groups of a long table make up the whole, and which one the user wants."""

import math
from typing import NamedTuple

import numpy as np

from forecast.errors import InputError
from forecast.intake.corrections import ALL_GROUPS, Log
from forecast.intake.layout import words
from forecast.intake.layout.groups import Groups
from forecast.intake.layout.metrics import parts_of
from forecast.intake.reading import VIDEO
from forecast.phrases import counted, listed, quoted

# How the notes start that hold only while the groups' sum is what is forecast.
PART_NOTES = _SUM_NOTE, _ONLY_NOTE = ("Each day is the sum of", "Every row is about")
_MOST_COMPARED = 60
_LARGEST_COMPARED = 10


class Selection(NamedTuple):
    """The groups to add up, the groups to show beside them, and words for what their sum is."""

    summed: list[int]
    parts: list[int]
    subject: str


def selection(groups: Groups, days: np.ndarray, values: np.ndarray, adds_up: bool, log: Log) -> Selection:
    """`days` and `values` are those of the table's rows. The groups of a rate do not add up."""
    names, wanted = groups.names, log.wanted.group
    every = list(range(len(names)))
    if wanted not in (None, ALL_GROUPS):
        one = names.index(log.choose("group", names, None, groups.name_of(wanted)))
        return Selection([one], every, names[one])
    log.choices["group"] = tuple(names)
    if len(names) < 2:
        if names:
            log.notes.append(f"{_ONLY_NOTE} {quoted(names[0])}, which may be only part of the channel.")
        return Selection(every, every, "".join(names))
    overall = [] if groups.are_dated else [place for place in every if words.TOTAL.fullmatch(names[place])]
    if not adds_up and not overall:
        raise InputError(
            f"A rate cannot be summed over the groups by {quoted(groups.by)}. Choose one.", "group", names
        )
    total: int | None = None
    inner: list[int] = []
    if wanted is None and not groups.are_dated:
        total, inner = (
            (overall[0], []) if not adds_up else _totals(groups, days, np.nan_to_num(values), overall)
        )
    parts = [place for place in every if place != total and place not in inner]
    if wanted or total is not None:
        log.choices["group"] = (*names, ALL_GROUPS)
        log.chosen["group"] = wanted or names[total or 0]
    if total is not None:
        log.notes.append(
            f"The rows of {quoted(names[total])} were read, as they are the total of the others."
        )
        return Selection([total], parts, "")
    if inner:
        sums = listed([names[place] for place in inner])
        log.notes.append(f"Left out of the sum, as totals of other groups: {sums}.")
    log.notes.append(
        f"{_SUM_NOTE} {len(parts):,} groups by {quoted(groups.by)}. An export often lists only "
        "the top ones, so this may be only part of the channel: its Totals file has all."
    )
    return Selection(parts, parts, sum_of(len(parts), groups.by))


def sum_of(count: int, by: str) -> str:
    return f"the sum of {counted(count, 'video')}" if by == VIDEO else f"the sum of {count:,} groups by {by}"


def _totals(
    groups: Groups, days: np.ndarray, values: np.ndarray, named: list[int]
) -> tuple[int | None, list[int]]:
    """The group that holds all the others, if one does, and the groups that add up some of them."""
    sums, places = np.bincount(groups.of_row, np.abs(values)), days - days.min()
    top = int(sums.argmax())
    signed = np.where(groups.of_row == top, -values, values)
    if top in named or (np.count_nonzero(sums) > 2 and not np.bincount(places, signed).round(6).any()):
        return top, []
    if groups.by == VIDEO:
        return None, []
    largest = np.argsort(-sums, kind="stable")[:_MOST_COMPARED]
    column = np.full(len(sums), len(largest))
    column[largest] = np.arange(len(largest))
    cells = places * (len(largest) + 1) + column[groups.of_row]
    table = np.bincount(cells, values, (places.max() + 1) * (len(largest) + 1)).reshape(-1, len(largest) + 1)[
        :, :-1
    ]
    # A few small counts add up by chance.
    busy = np.flatnonzero((table >= 5).sum(0)[:_LARGEST_COMPARED] >= 7)
    inner = [int(largest[place]) for place in busy.tolist() if parts_of(table[-400:], place)]
    if (table <= table[:, :1]).all() and words.OVERALL.search(groups.names[top]):
        return top, [place for place in inner if place != top]
    for place in range(1, len(largest)) if len(sums) <= _LARGEST_COMPARED and not inner else ():
        pair = groups.names[top], groups.names[largest[place]]
        if _seems_within(table[:, place], table[:, 0], any(map(words.NESTED.search, pair))):
            raise InputError(
                f"{quoted(pair[1])} is never above {quoted(pair[0])}, so it may be part of it, and their sum "
                "would count it twice. Choose a group, or the sum of all.",
                "group",
                [*(groups.names[each] for each in largest), ALL_GROUPS],
            )
    return None, inner


def _seems_within(part: np.ndarray, whole: np.ndarray, named_so: bool) -> bool:
    """Whether one never passes the other, and their names or their nearness make that suspect."""
    if (part[whole > 0] > whole[whole > 0]).any():
        return False
    margins = np.log(whole[both := (part >= 10) & (whole > 0)] / part[both])
    if named_so or len(margins) < 20:
        return named_so
    low, middle = np.quantile(margins, [0.16, 0.5])
    chance = math.erfc(middle / (middle - low) / math.sqrt(2)) / 2 if middle - low > 0.01 else 0
    return chance * len(margins) > 5

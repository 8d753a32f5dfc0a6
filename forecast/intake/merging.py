"""Join one channel's exports into one history, and choose a metric, a group or a range from it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from itertools import combinations

import numpy as np
import pandas as pd

from forecast.errors import InputError, TooLargeError
from forecast.intake.cells.dates import written
from forecast.intake.daily.trimming import END_NOTE, GAP_NOTES, Days, as_series, counted_days, wanted_range
from forecast.intake.layout.selection import PART_NOTES, sum_of
from forecast.intake.layout.videos import joined_videos
from forecast.intake.layout.words import Rank, rank
from forecast.intake.limits import Limits
from forecast.intake.log import Log
from forecast.intake.options import ALL_GROUPS, Corrections, distinct
from forecast.intake.reading import VIDEO, Reading
from forecast.phrases import counted, quoted
from forecast.series import MOST_UNCOUNTED, Kind

_LIMITS = Limits()
# A recount moves a day by less than this share, on all but a few days.
_RECOUNT, _FEW = 0.06, 0.25


class OtherChannelError(InputError):
    """Two exports disagree on their common days by more than a recount."""


def merge(
    readings: Sequence[Reading],
    *,
    metric: str | None = None,
    group: str | None = None,
    start: date | str | None = None,
    end: date | str | None = None,
    limits: Limits = _LIMITS,
) -> Reading:
    """One history. Of two numbers for a day, that of the export which reaches furthest is kept.

    A part of the channel, such as its top videos, never replaces the whole.
    """
    if not readings or not all(isinstance(each, Reading) for each in readings):
        raise InputError("Pass a list of what forecast.read returned.")
    return merged(
        readings, Corrections.of({"metric": metric, "group": group, "start": start, "end": end}), limits
    )


def merged(
    readings: Sequence[Reading], wanted: Corrections, limits: Limits, videos: pd.DataFrame | None = None
) -> Reading:
    """As `merge`. `videos` are those of files that have no days."""
    readings = list(map(_ungrouped, readings))
    ordered = sorted(readings, key=lambda each: each.metrics.index[-1])
    limits.check(
        "span", (ordered[-1].metrics.index[-1] - min(each.metrics.index[0] for each in ordered)).days + 1
    )
    for older, newer in combinations(ordered, 2):
        _check_same_channel(older, newer)
    label = _label(ordered, wanted)
    lead = _lead(ordered, label)
    kind = Kind(wanted.kind or lead.kinds.get(label, Kind.COUNT))
    used = _same_subject(ordered, lead, label)
    metrics, subject = _overlaid([each.metrics for each in used], limits), lead.subject
    splits = [each.breakdowns for each in ordered if each.label == label]
    breakdowns = {
        by: _overlaid([each[by] for each in splits if by in each], limits)
        for by in dict.fromkeys(
            by for each in [lead, *readings] if each.label == label for by in each.breakdowns
        )
    }
    groups = breakdowns.get(lead.grouped_by, lead.groups)
    if subject and kind != Kind.RATE and any(each.groups.shape[1] < groups.shape[1] for each in used):
        # The exports list different groups, so none of their own sums is the sum of all.
        subject = sum_of(groups.shape[1], lead.grouped_by)
        metrics = groups.sum(axis=1, min_count=1).to_frame(label)

    log = _log(ordered, used, lead, label, wanted)
    views = as_series(Days.of(metrics[label]), kind, log)
    first, end = wanted_range(Days.of(metrics), wanted)
    metrics = metrics.loc[written(first) : written(end - 1)].copy()
    metrics[label] = views
    kinds = {name: kind for each in used for name, kind in each.kinds.items() if name in metrics} | {
        label: kind
    }
    breakdowns = {by: _on_days_of(views, frame, wanted) for by, frame in breakdowns.items()}
    videos = joined_videos([videos, *(each.videos for each in ordered)])
    result = _with_launches(
        Reading(views, log.notes, label, log.choices, log.chosen, subject, metrics, kinds, breakdowns, videos)
    )
    result.choices["group"] = tuple(dict.fromkeys([*group_names(result), *lead.choices.get("group", ())]))
    return (
        result
        if wanted.group in (None, ALL_GROUPS, lead.chosen.get("group"), subject)
        else with_group(result, wanted)
    )


def with_tables(
    main: Reading, others: Sequence[Reading], videos: pd.DataFrame | None, limits: Limits
) -> Reading:
    """A file's main table, with the metrics, groups and videos of its other tables."""
    metrics, kinds, breakdowns = main.metrics, dict(main.kinds), dict(main.breakdowns)
    for other in others:
        for by, groups in other.breakdowns.items() if other.label == main.label else ():
            if by not in breakdowns and groups.shape[1] * len(main.views) <= limits.days:
                breakdowns[by] = groups.reindex(main.views.index)
        new = [name for name in other.metrics if name not in metrics]
        if new and (not (main.subject or other.subject) or _is_same_whole(main, other, main.label)):
            with suppress(TooLargeError):
                metrics = _overlaid([metrics, other.metrics[new]], limits).loc[: main.metrics.index[-1]]
                kinds |= {name: other.kinds[name] for name in new}
    videos = joined_videos([videos, *(each.videos for each in (main, *others))])
    return _with_launches(replace(main, metrics=metrics, kinds=kinds, breakdowns=breakdowns, videos=videos))


def group_names(reading: Reading) -> dict[str, tuple[str, str]]:
    """Each group's breakdown and column, by the name that it is chosen by. A video's is its title."""
    titles = reading.videos["title"].to_dict()
    keys = [(by, key) for by, groups in reading.breakdowns.items() for key in groups]
    names = distinct(titles.get(key) or key if by == VIDEO else key for by, key in keys)
    return dict(zip(names, keys, strict=True))


def with_group(whole: Reading, wanted: Corrections) -> Reading:
    """One column of a breakdown in place of the whole. Its other metrics are not known."""
    offered = group_names(whole)
    meant = next((name for name, (_, key) in offered.items() if key == wanted.group), None)
    notes = [note for note in whole.notes if not note.startswith((*GAP_NOTES, *PART_NOTES))]
    log = Log(wanted, notes, dict(whole.choices), dict(whole.chosen))
    name = log.choose("group", list(offered), None, None if wanted.group in offered else meant)
    by, key = offered[name]
    log.choices["group"] = whole.choices["group"]
    views = as_series(
        counted_days(Days.of(whole.breakdowns[by][key]).known(), whole.kind, log), whole.kind, log
    )
    kept = {"breakdowns": whole.breakdowns, "videos": whole.videos, "ungrouped": whole.views}
    return Reading(views, log.notes, whole.label, log.choices, log.chosen, name, **kept)


def _ungrouped(reading: Reading) -> Reading:
    """The reading as it would be with no group chosen, as far as it knows."""
    if reading.ungrouped is None:
        return reading
    chosen = {name: value for name, value in reading.chosen.items() if name != "group"}
    kept = {"breakdowns": reading.breakdowns, "videos": reading.videos}
    return Reading(reading.ungrouped, [], reading.label, reading.choices, chosen, **kept)


def _label(ordered: list[Reading], wanted: Corrections) -> str:
    """The metric to forecast: the wanted one, or else views before others, and the whole before a part."""
    if wanted.metric is None:
        return min(
            reversed(ordered),
            key=lambda each: (max(rank(each.label), Rank.SOME_VIEWS), bool(each.subject), rank(each.label)),
        ).label
    offered = list(dict.fromkeys(name for each in ordered for name in each.metrics))
    alike = [name for name in offered if name.casefold() == wanted.metric.casefold()]
    alike += ["Views"] * (rank(wanted.metric) == Rank.VIEWS and "Views" in offered)
    return Log(wanted).choose(
        "metric", offered, None, None if wanted.metric in offered else next(iter(alike), None)
    )


def _lead(ordered: list[Reading], label: str) -> Reading:
    """The newest reading of the whole channel, or else the newest that is split as the largest part is."""
    having = [each for each in ordered if label in each.metrics]
    if wholes := [each for each in having if not each.subject]:
        return wholes[-1]
    largest = max(having, key=lambda each: each.metrics[label].abs().mean())
    return [each for each in having if each.grouped_by == largest.grouped_by][-1]


def _same_subject(ordered: list[Reading], lead: Reading, label: str) -> list[Reading]:
    """The readings whose numbers are about the same thing as the lead's. The later ones win."""
    if lead.subject:
        return [each for each in ordered if each.subject and each.grouped_by == lead.grouped_by]
    wholes = [each for each in ordered if not each.subject]
    parts = [each for each in ordered if each.subject and any(_is_same_whole(w, each, label) for w in wholes)]
    return parts + wholes


def _log(ordered: list[Reading], used: list[Reading], lead: Reading, label: str, wanted: Corrections) -> Log:
    """The notes and choices that still hold. Gaps and leading zeros are noted afresh."""
    notes = []
    for each in (each for each in used if each.label == label):
        stale = GAP_NOTES if each is lead else (*GAP_NOTES, END_NOTE, *PART_NOTES, "The table")
        notes += [note for note in each.notes if not note.startswith(stale)]
    if len(ordered) > 1:
        notes.append(
            f"{len(ordered)} exports were joined. Where they overlap, the one that reaches furthest is used."
        )
    if any(
        each.subject and each not in used and each.views.index[-1] > lead.views.index[-1] for each in ordered
    ):
        notes.append(
            "The latest export covers only part of the channel, so its newer days are not in the whole."
        )
    notes += [
        f"The groups by {quoted(each.grouped_by)} count {quoted(each.label)}. Choose that metric to see them."
        for each in ordered
        if each.breakdowns and each.label != label and wanted.metric is None
    ]
    gone = ("table", "date_column") * (len(ordered) > 1) + ("kind", "counts", "last_days") * (
        label != lead.label
    )
    choices = {name: values for name, values in lead.choices.items() if name not in gone}
    chosen = {name: value for name, value in lead.chosen.items() if name not in gone} | {"metric": label}
    offered = (name for each in ordered for name in (*each.choices.get("metric", ()), *each.metrics))
    return Log(
        wanted, list(dict.fromkeys(notes)), choices | {"metric": tuple(dict.fromkeys(offered))}, chosen
    )


def _common(first: pd.Series, second: pd.Series) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The days on which both are known and either is not zero, and the values of each."""
    one = Days.of(first)
    other = Days.of(second).on(one.first, one.end).values
    both = np.flatnonzero(np.abs(one.values) + np.abs(other) > 0)
    return one.first + both, one.values[both], other[both]


def _excess(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Where the first is above the second by more than a recount."""
    larger = np.maximum(np.abs(first), np.abs(second))
    is_whole = (first % 1 == 0) & (second % 1 == 0)
    return first - second > np.maximum(_RECOUNT * larger, is_whole & (larger >= 5))


def _is_same_whole(whole: Reading, part: Reading, label: str) -> bool:
    """Whether the groups of a part add up to the whole, as the sources of its views do."""
    if label not in whole.metrics or label not in part.metrics:
        return False
    _, all_of, some = _common(whole.metrics[label], part.metrics[label])
    return len(some) > 0 and np.abs(all_of - some).sum() <= 0.01 * np.abs(all_of).sum()


def _compared(older: Reading, newer: Reading) -> tuple[str, pd.Series, pd.Series] | None:
    """The two series that must agree, if the readings have any."""
    if older.subject and newer.subject and older.breakdowns and newer.breakdowns:
        if (older.label, older.grouped_by) != (newer.label, newer.grouped_by):
            return None
        if len(shared := older.groups.columns.intersection(newer.groups.columns)):
            first, second = older.groups[shared].align(newer.groups[shared], join="inner")
            both = first.notna() & second.notna()
            before, after = (each.where(both).sum(axis=1, min_count=1) for each in (first, second))
            return (older.label, before, after) if len(first) else None
        if older.grouped_by == VIDEO:
            return None
    shared = [name for name in older.metrics if name in newer.metrics]
    if bool(older.subject) != bool(newer.subject):
        shared = [name for name in shared if older.kinds.get(name) == Kind.COUNT]
    name = min(shared, key=lambda name: (rank(name), name != older.label), default=None)
    return None if name is None else (name, older.metrics[name], newer.metrics[name])


def _check_same_channel(older: Reading, newer: Reading) -> None:
    if newer.metrics.index[0] > older.metrics.index[-1] or not (compared := _compared(older, newer)):
        return
    name, *series = compared
    days, before, after = _common(*series)
    # A part may be below the whole, and an export's last days may not have been counted in full.
    late = (days >= Days.of(older.views).end - MOST_UNCOUNTED) & (before > 0.2 * after)
    higher = _excess(before, after) & (bool(older.subject) or not newer.subject)
    lower = _excess(after, before) & (bool(newer.subject) or not older.subject)
    differ = higher | (lower & ~late)
    judged = len(days) - np.count_nonzero(lower & late)
    if differ.sum() > _FEW * judged and differ.sum() >= min(2, judged):
        worst = np.argmax(np.abs(before - after) * differ)
        raise OtherChannelError(
            f"These exports seem to be of different channels. Their {quoted(name)} differ on "
            f"{differ.sum():,} of {counted(len(days), 'common day')}: on {written(days[worst])}, one has "
            f"{before[worst]:,.12g} and the other {after[worst]:,.12g}. Use one of them."
        )


def _overlaid(frames: list[pd.DataFrame], limits: Limits) -> pd.DataFrame:
    """All their days and columns. Where several know a number, the last gives it."""
    if len(frames) == 1 and frames[0].index.freq == "D":
        return frames[0]
    tables = list(map(Days.of, frames))
    first, end = min(each.first for each in tables), max(each.end for each in tables)
    columns = pd.Index(dict.fromkeys(name for frame in frames for name in frame).keys())
    limits.check_days(end - first, len(columns))
    days = Days(first, np.full((end - first, len(columns)), np.nan))
    for frame, table in zip(frames, tables, strict=True):
        place = slice(table.first - first, table.end - first), columns.get_indexer(frame.columns)
        days.values[place] = np.where(np.isnan(table.values), days.values[place], table.values)
    return pd.DataFrame(days.values, days.dates, columns, copy=False)


def _on_days_of(views: pd.Series, groups: pd.DataFrame, wanted: Corrections) -> pd.DataFrame:
    """A breakdown on the whole's days, and on any that only it has reached yet."""
    days, whole = Days.of(groups), Days.of(views)
    days = days.on(*wanted_range(whole.on(whole.first, max(whole.end, days.end)), wanted))
    return pd.DataFrame(days.values, days.dates, groups.columns, copy=False)


def _with_launches(reading: Reading) -> Reading:
    """A video has no days before it came out, though its first view may be dated the day before."""
    if (groups := reading.breakdowns.get(VIDEO)) is None:
        return reading
    values, dates = groups.to_numpy(float), groups.index.to_numpy()
    videos = reading.videos.reindex(reading.videos.index.union(groups.columns, sort=False)).rename_axis("id")
    viewed = values > 0
    first_view = pd.Series(dates[viewed.argmax(0)], groups.columns).where(viewed.any(0))
    # With no date in the file, a first view after the export's first week is the launch.
    launches = first_view.where(first_view >= dates[0] + np.timedelta64(7, "D"))
    videos = videos.assign(
        title=videos["title"].fillna(videos.index.to_series()), published=videos["published"].fillna(launches)
    )
    starts = np.fmin(videos["published"].reindex(groups.columns).to_numpy(), first_view.to_numpy())
    unknown = videos["published"].reindex(groups.columns).isna().to_numpy()
    shown = pd.DataFrame(
        np.where((dates[:, None] < starts) & ~unknown, np.nan, values), groups.index, groups.columns
    )
    return replace(reading, breakdowns=reading.breakdowns | {VIDEO: shown}, videos=videos)

"""Join one channel's exports into one history, and choose a metric, a group or a range from it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from itertools import accumulate, combinations

import numpy as np
import pandas as pd

from forecast.errors import InputError, TooLargeError
from forecast.intake.agreement import adds_up_to, check_same_channel
from forecast.intake.cells.dates import written
from forecast.intake.corrections import ALL_GROUPS, Corrections, Log
from forecast.intake.daily.trimming import (
    END_NOTE,
    GAP_NOTE,
    START_NOTE,
    Days,
    as_series,
    counted_days,
    wanted_range,
)
from forecast.intake.layout.candidates import TABLE_NOTE
from forecast.intake.layout.selection import PART_NOTES, sum_of
from forecast.intake.layout.videos import from_launch, joined_videos
from forecast.intake.layout.words import Rank, rank
from forecast.intake.limits import Limits
from forecast.intake.reading import VIDEO, Reading
from forecast.phrases import quoted
from forecast.series import Kind

_LIMITS = Limits()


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
    wanted = Corrections.of({"metric": metric, "group": group, "start": start, "end": end})
    return merged(readings, wanted, limits)


def merged(
    readings: Sequence[Reading], wanted: Corrections, limits: Limits, videos: pd.DataFrame | None = None
) -> Reading:
    """As `merge`. `videos` are those of files that have no days."""
    readings = list(map(_ungrouped, readings))
    ordered = sorted(readings, key=lambda each: each.metrics.index[-1])
    for older, newer in combinations(ordered, 2):
        check_same_channel(older, newer)
    label = _label(ordered, wanted)
    lead = _lead(ordered, label)
    used = _same_subject(ordered, lead, label)
    kinds = {name: kind for each in used for name, kind in each.kinds.items()}
    kind = kinds[label] = Kind(wanted.kind or lead.series(label).attrs["kind"])
    metrics, subject = _overlaid([each.metrics for each in used], limits), lead.subject

    splits = [each.breakdowns for each in ordered if each.label == label]
    ways = dict.fromkeys(by for each in (lead, *readings) if each.label == label for by in each.breakdowns)
    breakdowns = {by: _overlaid([each[by] for each in splits if by in each], limits) for by in ways}
    groups = breakdowns.get(lead.grouped_by, lead.groups)
    if subject and kind != Kind.RATE and any(each.groups.shape[1] < groups.shape[1] for each in used):
        # The exports list different groups, so their own sums may not be the sum of all.
        subject, total = sum_of(groups.shape[1], lead.grouped_by), groups.sum(axis=1, min_count=1)
        if not np.isclose(total.sum(), metrics[label].sum(), rtol=1e-3):
            metrics, kinds = total.to_frame(label), {label: kind}

    log = _log(ordered, used, lead, label, wanted)
    views = as_series(Days.of(metrics[label]), kind, log)
    first, end = wanted_range(Days.of(metrics), wanted)
    metrics = metrics.loc[written(first) : written(end - 1)].copy()
    metrics[label] = views
    breakdowns = {by: _on_days_of(views, frame, wanted) for by, frame in breakdowns.items()}
    videos = joined_videos([*(each.videos for each in ordered), videos])
    whole = Reading(views, log.notes, label, log.choices, log.chosen, subject, metrics, kinds)
    whole = _with_groups(whole, breakdowns, videos)
    is_whole = wanted.group in (None, ALL_GROUPS, lead.chosen.get("group"), subject)
    return whole if is_whole else with_group(whole, wanted)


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
        if new and (not (main.subject or other.subject) or adds_up_to(other, main, main.label)):
            with suppress(TooLargeError):
                metrics = _overlaid([metrics, other.metrics[new]], limits).loc[: main.metrics.index[-1]]
                kinds |= {name: other.kinds[name] for name in new}
    videos = joined_videos([*(each.videos for each in (main, *others)), videos])
    return _with_groups(replace(main, metrics=metrics, kinds=kinds), breakdowns, videos)


def with_group(whole: Reading, wanted: Corrections) -> Reading:
    """One column of a breakdown in place of the whole. Its other metrics are not known."""
    offered = whole.group_names
    meant = next((name for name, (_, key) in offered.items() if key == wanted.group), None)
    notes = [note for note in whole.notes if not note.startswith((GAP_NOTE, START_NOTE, *PART_NOTES))]
    log = Log(wanted, notes, dict(whole.choices), dict(whole.chosen))
    name = log.choose("group", list(offered), None, None if wanted.group in offered else meant)
    by, key = offered[name]
    log.choices["group"] = whole.choices["group"]
    days = counted_days(Days.of(whole.breakdowns[by][key]).known(), whole.kind, log)
    views = as_series(days, whole.kind, log)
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
    meant = alike[0] if alike and wanted.metric not in offered else None
    return Log(wanted).choose("metric", offered, None, meant)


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
    parts = [each for each in ordered if each.subject and any(adds_up_to(each, w, label) for w in wholes)]
    return parts + wholes


def _log(ordered: list[Reading], used: list[Reading], lead: Reading, label: str, wanted: Corrections) -> Log:
    """The notes and choices that still hold. Gaps are noted afresh."""
    log = Log(wanted, [], dict(lead.choices), lead.chosen | {"metric": label})
    earliest = min(used, key=lambda each: each.views.index[0])
    for each in (each for each in used if each.label == label):
        stale = [GAP_NOTE] if each is earliest and wanted.start is None else [GAP_NOTE, START_NOTE]
        stale += [] if each is lead else [END_NOTE, *PART_NOTES]
        stale += [TABLE_NOTE] if len(ordered) > 1 else []
        log.notes += [
            note for note in each.notes if not note.startswith(tuple(stale)) and note not in log.notes
        ]
    if len(ordered) > 1:
        log.notes += _joining_notes(ordered, used, label)
    gone = ["table", "date_column"] if len(ordered) > 1 else []
    for option in gone + (["kind", "counts", "last_days"] if label != lead.label else []):
        log.choices.pop(option, None)
        log.chosen.pop(option, None)
    log.offer(
        "metric", (name for each in ordered for name in (*each.choices.get("metric", ()), *each.metrics))
    )
    return log


def _joining_notes(ordered: list[Reading], used: list[Reading], label: str) -> Iterator[str]:
    yield f"{len(ordered)} exports were joined. Where they overlap, the one that reaches furthest is used."
    spans = sorted((each.metrics.index[0], each.metrics.index[-1]) for each in ordered)
    reached = list(accumulate((last for _, last in spans), max))
    if any((first - last).days > 1 for (first, _), last in zip(spans[1:], reached, strict=False)):
        yield "Some of the exports share no day, so nothing shows that they are of one channel."
    newest = ordered[-1]
    if newest.views.index[-1] > max(each.views.index[-1] for each in used if label in each.metrics):
        other = newest.subject if label in newest.metrics else quoted(newest.label)
        yield f"The latest export has only {other}, so its newer days are not in {quoted(label)}."
    for by, metric in dict.fromkeys((each.grouped_by, each.label) for each in ordered if each.breakdowns):
        if metric != label and rank(label) <= Rank.SOME_VIEWS:
            yield f"The groups by {quoted(by)} count {quoted(metric)}. Choose that metric to see them."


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


def _with_groups(reading: Reading, breakdowns: dict[str, pd.DataFrame], videos: pd.DataFrame) -> Reading:
    if VIDEO in breakdowns:
        breakdowns[VIDEO], videos = from_launch(breakdowns[VIDEO], videos)
    result = replace(reading, breakdowns=breakdowns, videos=videos)
    result.choices["group"] = tuple(dict.fromkeys([*result.group_names, *reading.choices.get("group", ())]))
    return result

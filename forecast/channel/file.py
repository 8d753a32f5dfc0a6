"""All that a creator keeps between visits: opened from any mix of files, and saved as one."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, field, fields, replace
from datetime import date
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

import pandas as pd

from forecast import intake
from forecast.channel import file_format as saved
from forecast.channel.file_format import is_channel_file
from forecast.channel.history import SELECTION, ChannelHistory, Export, ExportError, Reader, bare
from forecast.channel.notebook import MOST_FORECASTS, Notebook
from forecast.covariates import Covariates, Event
from forecast.errors import InputError, SettingsError, TooLargeError
from forecast.intake import Limits, NoDaysError, Reading, contents, merge

SUFFIX = ".viewcast.zip"
_LIMITS = Limits()
# Years of weekly exports would outgrow any limit, so the older ones are saved as one.
_MOST_APART = 8
_MOST_METRICS = 12


@dataclass(frozen=True, eq=False)
class ChannelFile:
    """A host gives its own `reader` of exports, and the `turn` that other heavy work waits for."""

    history: ChannelHistory = field(default_factory=ChannelHistory)
    covariates: Covariates = field(default_factory=Covariates)
    notebook: Notebook = field(default_factory=Notebook)
    limits: Limits = _LIMITS
    reader: Reader | None = field(default=None, repr=False)
    turn: Callable[[], AbstractContextManager] = field(default=nullcontext, repr=False)
    _known: dict[Hashable, Reading] = field(default_factory=dict, repr=False)

    @cached_property
    def reading(self) -> Reading:
        """The exports as one. Raises `OtherChannelError` if they disagree."""
        readings = self.readings()
        with self.turn():
            return merge(readings, limits=self.limits, **self.history.selection)

    def readings(self) -> list[Reading]:
        return self.history.readings(self._read)

    def with_files(
        self, files: Sequence[Export], answers: Mapping[str, Any]
    ) -> tuple["ChannelFile", dict[Export, InputError]]:
        """With each export or channel file that fits, and why the others do not.

        A file that asks which metric or group is meant gets the one in `answers`.
        """
        channel, refused = self, {}
        for file in files:
            try:
                channel = channel._with_file(file, answers)
            except InputError as error:
                refused[file] = bare(error)
        # One may fit now that those after it are in.
        return (
            channel.with_files(list(refused), answers)
            if 0 < len(refused) < len(files)
            else (channel, refused)
        )

    def unrelated(self, export_id: str) -> bool:
        """Whether this export has no day of any metric in common with another, to show whose it is."""
        others = dict(zip((export.id for export in self.history.exports), self.readings(), strict=True))
        known = others.pop(export_id).metrics
        return not any((known * other.metrics).notna().to_numpy().any() for other in others.values())

    def without(self, export_id: str) -> "ChannelFile":
        return self._checked(self.history.without(export_id))

    def to_bytes(self) -> bytes:
        """The channel file. It keeps the exports apart, as far as it can then be opened within the limits."""
        exports, merged = self.history.exports, self.reading
        readings = dict(zip(exports, map(self._metrics, exports, self.readings()), strict=True))
        with self.turn():
            for apart in range(min(len(exports), _MOST_APART), -1, -1):
                data = self._packed(_folded(readings, apart), merged)
                with suppress(TooLargeError):
                    saved.read_manifest(data, self.limits)
                    break
        return data

    def _read(self, export: Export, metric: str | None) -> Reading:
        if (key := (export.key, metric)) not in self._known:
            self._known[key] = (
                self.reader(export, metric) if self.reader else export.read(metric, self.limits)
            )
        return self._known[key]

    def _with_file(self, file: Export, answers: Mapping[str, Any]) -> "ChannelFile":
        with self.turn():
            data = file.content.unpacked()
            manifest = saved.read_manifest(data, self.limits) if is_channel_file(data) else None
            del data
        if manifest:
            return self._with_channel(file, manifest)
        errors = []
        for history in self._ways_to_add(file):
            try:
                return self._checked(history)
            except InputError as error:
                errors.append(error)
        if (option := errors[0].option or "") in answers and option not in file.corrections:
            with suppress(InputError):
                return self._with_file(file.corrected({option: answers[option]}), answers)
        raise errors[0]

    def _ways_to_add(self, file: Export) -> Iterator[ChannelHistory]:
        """As it is; read as the file before it was corrected to be; or as a list of that one's videos."""
        history = self.history
        yield history.with_exports((file,), self.limits)
        if not history.exports:
            return
        last = history.exports[-1]
        if last.corrections:
            alike = replace(file, corrections={**last.corrections, **file.corrections})
            yield history.with_exports((alike,), self.limits)
        try:
            self._read(file, None)
        except InputError as error:
            if isinstance(error, NoDaysError) and error.videos is not None:
                both = replace(last, id=_joint_id([last, file]), name=f"{last.name} + {file.name}")
                both = replace(both, companions=(*last.companions, file.content))
                yield history.without(last.id).with_exports((both,), self.limits)

    def _checked(self, history: ChannelHistory) -> "ChannelFile":
        """With this history, less any selection that its files do not offer, or that hides new days."""
        whole = replace(self, history=replace(history, selection={}))
        if self.history.selection.get("end") and self._reach(history) > self._reach(self.history):
            history = history.corrected({"": {"end": None}})
        with suppress(InputError):
            return replace(self, history=history)._having_read()
        channel = whole._having_read()
        for name, value in history.selection.items():
            with suppress(InputError):
                chosen = replace(history, selection={**channel.history.selection, name: value})
                channel = replace(self, history=chosen)._having_read()
        return channel

    def _having_read(self) -> "ChannelFile":
        _ = self.reading
        return self

    def _reach(self, history: ChannelHistory) -> pd.Timestamp:
        return max(reading.views.index[-1] for reading in history.readings(self._read))

    def _with_channel(self, file: Export, manifest: saved.Manifest) -> "ChannelFile":
        """What the file has takes the place of what is here. Events and past forecasts are put together."""
        exports = tuple(
            Export(each.id, each.name, file.content, each.added, each.corrections, number)
            for number, each in enumerate(manifest.exports)
        )
        events = [
            *self.covariates.events,
            *(Event(each.day, each.kind, each.size) for each in manifest.events),
        ]
        try:
            covariates = Covariates.of(manifest.country or self.covariates.country, events)
        except SettingsError as error:
            raise InputError(f"The channel file is damaged. {error}") from None
        selection = {name: value for name, value in manifest.selection.items() if name in SELECTION}
        theirs = replace(self, history=ChannelHistory(exports, selection))
        history = theirs.history.with_exports(self.history.exports, self.limits)
        history = replace(history, selection={**self.history.selection, **selection})
        notebook = _together(self.notebook, manifest.notebook)
        try:
            return replace(theirs, covariates=covariates, notebook=notebook)._checked(history)
        except ExportError as error:
            raise InputError(str(error)) from None

    def _packed(self, readings: dict[Export, list[Reading]], merged: Reading) -> bytes:
        writer, exports = saved.Writer(), []
        for number, (export, metrics) in enumerate(readings.items(), 1):
            folders = (f"export-{number}" + f"/metric-{other + 1}" * bool(other) for other in count())
            tables = tuple(map(writer.add, metrics, folders))
            exports.append(
                saved.SavedExport(export.id, export.name, export.added, tables, _plain(export.corrections))
            )
        manifest = saved.Manifest(
            saved.VERSION,
            tuple(exports),
            _plain(self.history.selection),
            self.covariates.country,
            tuple(saved.SavedEvent(*event) for event in self.covariates.events),
            self.notebook,
        )
        return writer.pack(manifest, merged)

    def _metrics(self, export: Export, chosen: Reading) -> list[Reading]:
        """The export's usual reading, the chosen one, and one for each other metric that it has by group."""
        usual = self._read(export, None)
        found = {usual.label: usual, chosen.label: chosen}
        for metric in usual.metrics.columns[: _MOST_METRICS if usual.breakdowns else 0]:
            with suppress(InputError):
                if metric not in found and (reading := self._read(export, metric)).breakdowns:
                    found.setdefault(reading.label, reading)
        return list(found.values())


def open_channel(
    sources: Any, *, limits: Limits = _LIMITS, today: date | None = None, **corrections: Any
) -> ChannelFile:
    """Open one or more exports and channel files. The `corrections` are those of `forecast.read`."""
    given = {name: value for name, value in corrections.items() if value is not None}
    selection = {name: given.pop(name) for name in SELECTION if name in given}
    files = [
        replace(Export.of(_name(source, number), contents(source, limits), today), corrections=given)
        for number, source in enumerate(_listed(sources), 1)
    ]
    if not files:
        raise InputError("There is no file to open.")
    channel, refused = ChannelFile(limits=limits).with_files(files, selection)
    for file, error in refused.items():
        error.args = (f"{file.name}: {error}",) if len(files) > 1 else error.args
        raise error
    if selection:
        channel = replace(
            channel,
            history=ChannelHistory(channel.history.exports, {**channel.history.selection, **selection}),
        )
    return channel._having_read()


def read(source: Any, *, limits: Limits = _LIMITS, today: date | None = None, **corrections: Any) -> Reading:
    """Read exports and channel files as one history. The `corrections` are the fields of `Corrections`."""
    sources, options = (
        [_rereadable(each, limits) for each in _listed(source)],
        {"today": today, **corrections},
    )
    files = (each for each in sources if not isinstance(each, pd.DataFrame | pd.Series | Reading))
    if any(_holds_a_channel(each, limits) for each in files):
        return open_channel(sources, limits=limits, **options).reading
    return intake.read(sources if isinstance(source, list | tuple) else sources[0], limits=limits, **options)


def _rereadable(source: Any, limits: Limits) -> Any:
    """A pipe gives its bytes only once."""
    if isinstance(source, str | os.PathLike):
        is_pipe = Path(source).is_fifo() or Path(source).is_char_device()
    else:
        is_pipe = callable(getattr(source, "read", None)) and not getattr(source, "seekable", bool)()
    return contents(source, limits) if is_pipe else source


def _holds_a_channel(source: Any, limits: Limits) -> bool:
    with suppress(InputError):  # The reader will say what is wrong with it, and name it.
        return is_channel_file(contents(source, limits))
    return False


def _folded(readings: dict[Export, list[Reading]], apart: int) -> dict[Export, list[Reading]]:
    """The `apart` exports that reach furthest as they are, and the others as one for each metric."""
    by_reach = sorted(readings, key=lambda export: readings[export][0].views.index[-1])
    older = by_reach[: len(by_reach) - apart]
    folded: dict[Export, list[Reading]] = {}
    for label in dict.fromkeys(readings[export][0].label for export in older):
        alike = [export for export in older if readings[export][0].label == label]
        by_metric = defaultdict(list)
        for reading in (reading for export in alike for reading in readings[export]):
            by_metric[reading.label].append(reading)
        name = f"Exports up to {alike[-1].name.removeprefix('Exports up to ')}"
        one = replace(alike[-1], id=_joint_id(alike), name=name)
        merged = [merge(parts, metric=metric) for metric, parts in by_metric.items()]
        folded |= {one: merged} if len(alike) > 1 else {alike[0]: readings[alike[0]]}
    return folded | {export: metrics for export, metrics in readings.items() if export not in older}


def _joint_id(exports: list[Export]) -> str:
    return hashlib.sha256("".join(export.id for export in exports).encode()).hexdigest()[:32]


def _together(ours: Notebook, theirs: Notebook) -> Notebook:
    blank = Notebook()
    filled: dict[str, Any] = {
        each.name: value
        for each in fields(Notebook)
        if (value := getattr(theirs, each.name)) != getattr(blank, each.name)
    }
    forecasts = {(each.metric, each.group, each.day): each for each in (*theirs.forecasts, *ours.forecasts)}
    latest = sorted(forecasts.values(), key=lambda each: each.day)[-MOST_FORECASTS:]
    return replace(replace(ours, **filled), forecasts=tuple(latest)) if ours != blank else theirs


def _plain(corrections: Any) -> dict[str, Any]:
    return {name: value if isinstance(value, int) else str(value) for name, value in corrections.items()}


def _listed(sources: Any) -> list[Any]:
    return list(sources) if isinstance(sources, list | tuple) else [sources]


def _name(source: Any, number: int) -> str:
    path = source if isinstance(source, str | os.PathLike) else getattr(source, "name", None)
    return Path(path).name if isinstance(path, str | os.PathLike) else f"File {number}"

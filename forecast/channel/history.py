"""A creator's exports, each with its own corrections, and the one history that they make."""

import hashlib
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

import pyarrow as pa

from forecast.channel.file_format import MOST_EXPORTS, read_saved
from forecast.errors import InputError, TooLargeError
from forecast.intake import Limits, Reading, read

# These corrections choose from the whole history. The others say how to read one file.
SELECTION = ("metric", "group", "start", "end")
_NAMES_IN_A_TABLE = ("metric", "group")
_ABOUT_A_METRIC = ("kind", "counts")


@dataclass(frozen=True, eq=False)
class Packed:
    """A file's bytes, in less memory."""

    packed: bytes
    size: int

    @classmethod
    def of(cls, data: bytes) -> "Packed":
        return cls(pa.compress(data, "zstd", asbytes=True), len(data))

    def unpacked(self) -> bytes:
        return pa.decompress(self.packed, self.size, "zstd", asbytes=True)


@dataclass(frozen=True, eq=False)
class Export:
    """One file, known by the digest of its bytes. It is always read as on the day that it was `added`.

    One that comes from a channel file is number `saved` in it, and has its corrections applied for good.
    `companions` are files that have no days of their own, but name this one's videos.
    """

    id: str
    name: str
    content: Packed
    added: date
    corrections: Mapping[str, Any] = field(default_factory=dict)
    saved: int | None = None
    companions: tuple[Packed, ...] = ()

    @classmethod
    def of(cls, name: str, data: bytes, today: date | None = None) -> "Export":
        return cls(hashlib.sha256(data).hexdigest()[:32], name, Packed.of(data), today or date.today())

    @property
    def key(self) -> Hashable:
        """Changes whenever its reading may."""
        return self.id, tuple(sorted(self.corrections.items())), self.saved, len(self.companions)

    def corrected(self, changes: Mapping[str, Any]) -> "Export":
        stale = dict.fromkeys(self.corrections if "table" in changes else ())
        return replace(self, corrections=_updated(self.corrections, stale | dict(changes)))

    def read(self, metric: str | None, limits: Limits) -> Reading:
        """In this metric, which the file must offer, or with None in its usual one."""
        limits.check("bytes", self.content.size + sum(each.size for each in self.companions))
        options: dict[str, Any] = {"limits": limits, "today": self.added}
        if self.saved is None:
            corrections = {**self.corrections, "metric": metric} if metric else self.corrections
            reading = read(self.content.unpacked(), **options, **corrections)
        else:
            reading = read_saved(self.content.unpacked(), self.saved, metric, limits)
        others = [each.unpacked() for each in self.companions]
        return read([reading, *others], **options) if others else reading


Reader = Callable[[Export, str | None], Reading]


class ExportError(InputError):
    """One of a history's exports cannot be read. Its `option` is a correction of that export."""

    def __init__(self, export_id: str, error: InputError) -> None:
        super().__init__(str(error), error.option, error.choices)
        self.export_id = export_id


@dataclass(frozen=True, eq=False)
class ChannelHistory:
    exports: tuple[Export, ...] = ()
    selection: Mapping[str, Any] = field(default_factory=dict)

    @property
    def key(self) -> Hashable:
        return tuple(export.key for export in self.exports), tuple(sorted(self.selection.items()))

    def readings(self, reader: Reader) -> list[Reading]:
        """Each export's, in the chosen metric where it has that."""
        metric, found = self.selection.get("metric"), []
        for export in self.exports:
            try:
                reading = reader(export, None)
                offered = (*reading.choices.get("metric", ()), *reading.metrics)
                chosen = reading.chosen.get("metric", reading.label)
                found.append(reader(export, metric) if metric in offered and metric != chosen else reading)
            except InputError as error:
                raise ExportError(export.id, error) from None
        return found

    def with_exports(self, exports: tuple[Export, ...], limits: Limits) -> "ChannelHistory":
        """A file that is here already is not added twice. Its own bytes are worth more than a saved copy."""
        found = {export.id: export for export in self.exports}
        for new in exports:
            old = found.setdefault(new.id, new)
            if old.saved is not None and new.saved is None:
                found[new.id] = replace(new, added=old.added, corrections=old.corrections)
        contents = {content for export in found.values() for content in (export.content, *export.companions)}
        if len(found) > MOST_EXPORTS or sum(len(each.packed) for each in contents) > 1.5 * limits.bytes:
            raise TooLargeError("The history has no room for this file. Take an older one out first.")
        return replace(self, exports=tuple(found.values()))

    def without(self, export_id: str) -> "ChannelHistory":
        return replace(self, exports=tuple(export for export in self.exports if export.id != export_id))

    def corrected(self, changes: Mapping[str, Mapping[str, Any]]) -> "ChannelHistory":
        """`changes` has those of each export by its id, and under "" those of the selection. None undoes."""
        chosen = dict(changes.get("", {}))
        if len(self.exports) == 1 and "table" in changes.get(self.exports[0].id, {}):
            chosen = dict.fromkeys(_NAMES_IN_A_TABLE) | chosen
        stale = dict.fromkeys(_ABOUT_A_METRIC if "metric" in chosen else ())
        exports = tuple(
            export if export.saved is not None else export.corrected(stale | dict(changes.get(export.id, {})))
            for export in self.exports
        )
        return ChannelHistory(exports, _updated(self.selection, chosen))


def bare(error: InputError) -> InputError:
    """Fit to be kept, since a raised error holds the whole parsed file through its traceback."""
    error.__context__ = error.__cause__ = None
    return error.with_traceback(None)


def _updated(corrections: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in {**corrections, **changes}.items() if value is not None}

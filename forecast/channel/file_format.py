"""The channel file's zip: a JSON manifest, and a CSV for each table of days. See docs/channel-file.md."""

import io
import math
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from datetime import date
from pathlib import PurePosixPath
from typing import Annotated, Any

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa
from msgspec import Meta

from forecast.channel.notebook import FIRST_DAY, LAST_DAY, Notebook
from forecast.errors import InputError, ViewcastError
from forecast.intake import ZIP_ERRORS, Corrections, Limits, Reading, open_zip
from forecast.series import MOST_VIEWS, Kind
from forecast.tables import to_csv

VERSION = 1
MANIFEST = "viewcast.json"
MOST_EXPORTS = 100


@dataclass(frozen=True)
class SavedTable:
    """The true names of the columns after the date. Those in the CSV are made safe for a spreadsheet."""

    file: str
    days: Annotated[int, Meta(ge=1)]
    columns: tuple[str, ...]


@dataclass(frozen=True)
class SavedVideo:
    id: str
    title: str
    published: date | None = None


@dataclass(frozen=True)
class SavedReading:
    label: str
    metrics: SavedTable
    kinds: dict[str, Kind] = field(default_factory=dict)
    breakdowns: dict[str, SavedTable] = field(default_factory=dict)
    videos: tuple[SavedVideo, ...] = ()
    subject: str = ""
    chosen: dict[str, str] = field(default_factory=dict)
    notes: Annotated[tuple[str, ...], Meta(max_length=1000)] = ()


@dataclass(frozen=True)
class SavedExport:
    """The first of `readings` is the usual one. The others split other metrics into the same groups."""

    id: Annotated[str, Meta(pattern="^[0-9a-f]{1,64}$")]
    name: str
    added: date
    readings: Annotated[tuple[SavedReading, ...], Meta(min_length=1)]
    corrections: dict[str, str | int] = field(default_factory=dict)


@dataclass(frozen=True)
class SavedEvent:
    day: date
    kind: str
    size: float


@dataclass(frozen=True)
class Manifest:
    version: int
    exports: Annotated[tuple[SavedExport, ...], Meta(min_length=1, max_length=MOST_EXPORTS)]
    selection: dict[str, str] = field(default_factory=dict)
    country: str | None = None
    events: tuple[SavedEvent, ...] = ()
    notebook: Notebook = field(default_factory=Notebook)


@dataclass(frozen=True)
class _Versioned:
    version: int


class Writer:
    """Gathers readings as tables, and then packs them with their manifest."""

    def __init__(self) -> None:
        self._files: dict[str, bytes] = {}

    def add(self, reading: Reading, folder: str) -> SavedReading:
        videos = reading.videos
        return SavedReading(
            reading.label,
            self._table(f"{folder}/metrics.csv", reading.metrics),
            reading.kinds,
            {
                by: self._table(f"{folder}/breakdown-{number}.csv", days)
                for number, (by, days) in enumerate(reading.breakdowns.items(), 1)
            },
            tuple(
                SavedVideo(id, title, None if pd.isna(day) else day.date())
                for id, title, day in zip(videos.index, videos["title"], videos["published"], strict=True)
            ),
            reading.subject,
            {name: str(value) for name, value in reading.chosen.items()},
            tuple(reading.notes),
        )

    def pack(self, manifest: Manifest, merged: Reading) -> bytes:
        """The same channel always gives the same bytes, as no file in the zip has a time."""
        self._table("history.csv", merged.metrics)
        files = {MANIFEST: msgspec.json.encode(manifest)} | self._files
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
            for name, content in files.items():
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 2)
        return packed.getvalue()

    def _table(self, file: str, days: pd.DataFrame) -> SavedTable:
        from pyarrow import csv

        names = tuple(map(str, days.columns))
        header = to_csv(pd.DataFrame(columns=["date", *(" ".join(name.split()) for name in names)]), False)
        columns = [pa.array(days.index.to_numpy().astype("datetime64[D]"))]
        columns += [pa.array(values, from_pandas=True) for values in days.to_numpy(float).T]
        # Arrow writes the fewest digits that give the same number back.
        table, rows = pa.table(columns, ["date", *names]), io.BytesIO()
        csv.write_csv(table, rows, csv.WriteOptions(include_header=False))
        self._files[file] = header.encode() + rows.getvalue()
        return SavedTable(file, len(days), names)


def is_channel_file(data: bytes) -> bool:
    return data.startswith(b"PK") and MANIFEST.encode() in data


def read_manifest(data: bytes, limits: Limits) -> Manifest:
    """Checks the whole file against the limits."""
    with _opened(data, limits) as folder:
        return _manifest(folder, limits)


def read_saved(data: bytes, number: int, metric: str | None, limits: Limits) -> Reading:
    """One of the file's exports, in this metric if it has that."""
    with _opened(data, limits) as folder:
        readings = _manifest(folder, limits).exports[number].readings
        saved = next((each for each in readings if each.label == metric), readings[0])
        metrics = _days(folder, saved.metrics)
        column = metrics[saved.label]
        if not column.count():
            raise ValueError(f"{saved.metrics.file} has no days")
        for name, kind in saved.kinds.items():
            if kind == Kind.COUNT and (metrics[name] < 0).any():
                raise ValueError(f"{saved.metrics.file} has a negative count")
        views = column.loc[column.first_valid_index() : column.last_valid_index()].rename("views")
        videos = pd.DataFrame(
            {
                "title": pd.array([video.title for video in saved.videos], str),
                "published": _dates([video.published for video in saved.videos]),
            },
            pd.Index([video.id for video in saved.videos], str, name="id"),
        )
        if videos.index.has_duplicates:
            raise ValueError("a video is listed twice")
        return Reading(
            views,
            notes=list(saved.notes),
            label=saved.label,
            chosen=saved.chosen,
            subject=saved.subject,
            metrics=metrics,
            kinds=saved.kinds,
            breakdowns={by: _days(folder, table) for by, table in saved.breakdowns.items()},
            videos=videos,
        )


@contextmanager
def _opened(data: bytes, limits: Limits) -> Iterator[zipfile.Path]:
    """The folder that holds the manifest. Unpacking a zip and packing it again puts it one level down."""
    limits.check("bytes", len(data))
    try:
        archive = open_zip(data, limits)
        path = next((name for name in archive.namelist() if PurePosixPath(name).name == MANIFEST), MANIFEST)
        yield zipfile.Path(archive, path.removesuffix(MANIFEST))
    except ViewcastError:
        raise
    except (*ZIP_ERRORS, msgspec.MsgspecError) as error:
        cause = " ".join(str(error).split())[:200].rstrip(".")
        raise InputError(f"The channel file is damaged or cut off ({cause}). Use another copy.") from error


def _content(folder: zipfile.Path, name: str) -> bytes:
    # A read of the stated size unpacks no more than that, whatever the entry really holds.
    entry = folder.root.getinfo(folder.at + name)
    return folder.root.open(entry).read(entry.file_size + 1)


def _manifest(folder: zipfile.Path, limits: Limits) -> Manifest:
    text = _content(folder, MANIFEST)
    limits.check("values", text.count(b",") // 2)
    if (version := msgspec.json.decode(text, type=_Versioned).version) != VERSION:
        raise InputError(
            f"This channel file has version {version}, and this Viewcast reads version {VERSION}. "
            "Update Viewcast to open it."
        )
    manifest = msgspec.json.decode(text, type=Manifest)
    known = {each.name for each in fields(Corrections)}
    if not all(export.corrections.keys() <= known for export in manifest.exports):
        raise ValueError("it has an unknown correction")
    tables = [
        table
        for export in manifest.exports
        for reading in export.readings
        for table in (reading.metrics, *reading.breakdowns.values())
    ]
    if len({table.file for table in tables}) < len(tables):
        raise ValueError("it lists a table twice")
    limits.check("series", sum(len(table.columns) for table in tables))
    for table in tables:
        limits.check("span", table.days)
        limits.check("cells", table.days * len(table.columns))
    # There is room for the largest export, and as much again for all the others.
    limits.check("cells", sum(table.days * len(table.columns) for table in tables) // 2)
    return manifest


def _days(folder: zipfile.Path, table: SavedTable) -> pd.DataFrame:
    rows = _content(folder, table.file).rstrip().split(b"\n", table.days + 1)[1:]
    commas = {row.count(b",") for row in rows}
    if len(rows) != table.days or commas != {len(table.columns)} or len(set(table.columns)) not in commas:
        raise ValueError(f"{table.file} does not have the rows and columns that {MANIFEST} gives it")
    dates, values = [], np.empty((table.days, len(table.columns)))
    for place, row in enumerate(rows):
        day, *cells = row.rstrip().split(b",")
        dates.append(date.fromisoformat(day.decode()))
        values[place] = [float(cell) if cell else math.nan for cell in cells]
    if (np.diff(days := _dates(dates)) != np.timedelta64(1, "D")).any():
        raise ValueError(f"{table.file} does not have one row for each day")
    if (np.abs(values) > MOST_VIEWS).any():
        raise ValueError(f"{table.file} has a number that is far too large")
    return pd.DataFrame(
        values, pd.date_range(days[0], days[-1], name="date"), list(table.columns), copy=False
    )


def _dates(days: list[Any]) -> np.ndarray:
    if any(day and not FIRST_DAY <= day <= LAST_DAY for day in days):
        raise ValueError(f"a date is outside {FIRST_DAY.year} to {LAST_DAY.year}")
    return np.array(days, "datetime64[D]").astype("datetime64[us]")

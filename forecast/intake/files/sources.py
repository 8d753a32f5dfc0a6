"""From what the user passes to sheets: a text file, a workbook, a zip of those, or a frame."""

import io
import os
import re
import struct
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO, Any, TypeAlias
from xml.parsers.expat import ExpatError

import pandas as pd

from forecast.errors import InputError
from forecast.intake.cells.grid import Sheet
from forecast.intake.files import workbook
from forecast.intake.files.delimited import delimited_sheet
from forecast.intake.files.records import frame_sheet, is_json, json_sheets
from forecast.intake.files.text import decoded
from forecast.intake.limits import Limits
from forecast.phrases import listed

Source: TypeAlias = str | os.PathLike | bytes | IO | pd.DataFrame | pd.Series
ZIP_ERRORS = (
    *(zipfile.BadZipFile, zlib.error, ExpatError, struct.error),
    *(EOFError, LookupError, OSError, OverflowError, RuntimeError, ValueError),
)
_ZIP = (b"PK\x03", b"PK\x05")
_MOST_SHEETS = 100
_MOST_FILES = 5000
_TABLE_FILE = re.compile(r"[^.].*\.(csv|tsv|txt|jsonl?|xls[xm]?|ods)", re.I)


def sheets(source: Source, limits: Limits, encoding: str | None = None) -> list[Sheet]:
    """In a zip, the smallest files come first."""
    if isinstance(source, pd.DataFrame | pd.Series):
        return [frame_sheet(source, limits)]
    found, cells, values = [], 0, 0
    data = contents(source, limits)
    try:
        for sheet in _of_file(data, limits, encoding):
            limits.check("cells", cells := cells + sheet.grid.codes.size)
            limits.check("values", values := values + len(sheet.grid.texts))
            found.append(sheet)
            if len(found) > _MOST_SHEETS:
                raise InputError(f"The file has over {_MOST_SHEETS} sheets. Upload the one with the days.")
    except InputError:
        raise
    except BaseException as error:
        if not data.startswith((*_ZIP, workbook.XLS)) or not (
            isinstance(error, ZIP_ERRORS) or workbook.is_fault(error)
        ):
            raise
        raise InputError("The zip or workbook is damaged or cut off. Download it again.") from error
    return found


def contents(source: Any, limits: Limits) -> bytes:
    """The bytes of a path or a file object. Text comes as UTF-8."""
    try:
        if isinstance(source, str | os.PathLike):
            with Path(source).open("rb") as file:
                limits.check("bytes", size := Path(source).stat().st_size)
                source = file.read(size or limits.bytes + 1)  # A pipe has no size.
        elif callable(getattr(source, "read", None)):
            source = _rest(source, limits)
    except InputError:
        raise
    except UnicodeDecodeError as error:
        raise InputError(
            'The file was opened in another encoding than its own. Open it with "rb".'
        ) from error
    except (OSError, ValueError) as error:
        raise InputError(
            f"The file cannot be opened: {getattr(error, 'strerror', None) or error}."
        ) from error
    if not isinstance(source, bytes | bytearray | memoryview):
        raise InputError(
            f"A {type(source).__name__} cannot be read. Pass a path, a file object, bytes, a DataFrame or a "
            "Series, or a list of those."
        )
    limits.check("bytes", len(source))
    return bytes(source)


def open_zip(data: bytes, limits: Limits) -> zipfile.ZipFile:
    """A zip that is within the limits. A damaged one raises one of `ZIP_ERRORS`, now or when it is read."""
    if data.count(b"PK\x01\x02") > _MOST_FILES:
        raise InputError(f"The zip has over {_MOST_FILES:,} files. Upload the one with the days.")
    archive = zipfile.ZipFile(io.BytesIO(data))
    limits.check("unzipped", _size(archive))
    if any(file.flag_bits & 1 for file in archive.filelist):
        raise InputError("The zip is locked with a password. Unpack it, and upload the file with the days.")
    if any(file.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for file in archive.filelist):
        raise InputError("The zip uses an unusual compression. Unpack it, and upload the file with the days.")
    return archive


def _rest(file: IO, limits: Limits) -> bytes:
    """All of a file object. One that was read before, as by an earlier try, starts over."""
    if getattr(file, "seekable", bool)():
        file.seek(0)
    whole = bytearray()
    while piece := file.read(2**20):
        whole += piece.encode(errors="replace") if isinstance(piece, str) else piece
        limits.check("bytes", len(whole))
    return bytes(whole)


def _size(archive: zipfile.ZipFile) -> int:
    return sum(file.file_size for file in archive.filelist)


def _of_file(data: bytes, limits: Limits, encoding: str | None) -> Iterator[Sheet]:
    if not data.startswith(_ZIP) or workbook.is_workbook(archive := open_zip(data, limits)):
        yield from _of_table_file(data, limits, encoding)
        return
    named = [(PurePosixPath(file.filename).name, file) for file in archive.filelist if file.file_size]
    tables = [(name, file) for name, file in named if _TABLE_FILE.fullmatch(name)]
    if not tables:
        raise InputError(
            f"The zip holds no CSV, JSON or workbook, only {listed([name for name, _ in named], 3)}. "
            "Save the table as CSV or xlsx."
        )
    unzipped = _size(archive)
    for name, file in sorted(tables, key=lambda table: table[1].file_size):
        content = archive.open(file).read(file.file_size + 1)
        if content.startswith(_ZIP):
            limits.check("unzipped", unzipped := unzipped + _size(open_zip(content, limits)))
        for sheet in () if content.isspace() else _of_table_file(content, limits, encoding):
            yield sheet._replace(name=f"{name}: {sheet.name}" if sheet.name else name)


def _of_table_file(data: bytes, limits: Limits, encoding: str | None) -> Iterator[Sheet]:
    if data.startswith(_ZIP):
        return workbook.zipped_sheets(open_zip(data, limits), limits)
    if data.startswith(workbook.XLS):
        return workbook.xls_sheets(data, limits)
    text, code_page = decoded(data, encoding)
    found = json_sheets(text, limits) if is_json(text) else [delimited_sheet(text, limits)]
    return (sheet._replace(code_page=code_page) for sheet in found)

"""From a path or bytes to sheets: a text file, a workbook, or a zip of those."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from xml.parsers.expat import ExpatError

from python_calamine import CalamineError

from forecast.errors import InputError
from forecast.intake.cells.grid import Sheet
from forecast.intake.files.delimited import text_sheet
from forecast.intake.files.workbook import MAIN_PART, worksheets
from forecast.intake.limits import Limits

Source = str | Path | bytes
_MOST_SHEETS = 100
_MOST_FILES = 5000
_TABLE_FILE = re.compile(r"[^.].*\.(csv|tsv|txt|xlsx)", re.I)
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, CalamineError, ExpatError),
    *(EOFError, LookupError, OSError, OverflowError, RuntimeError, ValueError),
)


def sheets(source: Source, limits: Limits) -> list[Sheet]:
    """In a zip, the smallest files come first."""
    data = _contents(source, limits)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("This is an old or password-protected workbook. Save it as xlsx or CSV.")
    if not data.startswith((b"PK\x03", b"PK\x05")):
        return [text_sheet("", data, limits)]
    found, cells, values = [], 0, 0
    try:
        for sheet in _unpacked(data, limits):
            limits.check("cells", cells := cells + sheet.grid.codes.size)
            limits.check("values", values := values + len(sheet.grid.texts))
            found.append(sheet)
            if len(found) > _MOST_SHEETS:
                raise InputError(f"The file has over {_MOST_SHEETS} sheets. Upload the one with the days.")
    except InputError:
        raise
    except BaseException as error:
        # The workbook library's panics are no Exception, and their class cannot be imported.
        if not isinstance(error, _DAMAGE) and type(error).__name__ != "PanicException":
            raise
        raise InputError("The zip or workbook is damaged, cut off or locked. Download it again.") from error
    return found


def _contents(source: Source, limits: Limits) -> bytes:
    if isinstance(source, str | Path):
        try:
            with Path(source).open("rb") as file:
                limits.check("bytes", size := Path(source).stat().st_size)
                source = file.read(size or limits.bytes + 1)  # A pipe has no size.
        except (OSError, UnicodeError) as error:
            raise InputError(f"The file cannot be opened: {getattr(error, 'strerror', error)}.") from error
    limits.check("bytes", len(source))
    return bytes(source)


def _opened(data: bytes, limits: Limits) -> zipfile.ZipFile:
    if data.count(b"PK\x01\x02") > _MOST_FILES:
        raise InputError(f"The zip has over {_MOST_FILES:,} files. Upload the one with the days.")
    archive = zipfile.ZipFile(io.BytesIO(data))
    limits.check("unzipped", _size(archive))
    if any(file.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for file in archive.filelist):
        raise InputError("The zip uses an unusual compression. Unpack it, and upload the file with the days.")
    return archive


def _size(archive: zipfile.ZipFile) -> int:
    return sum(file.file_size for file in archive.filelist)


def _unpacked(data: bytes, limits: Limits) -> Iterator[Sheet]:
    archive = _opened(data, limits)
    if MAIN_PART in archive.namelist():
        yield from worksheets(archive, limits)
        return
    named = [(PurePosixPath(file.filename).name, file) for file in archive.filelist if file.file_size]
    tables = [(name, file) for name, file in named if _TABLE_FILE.fullmatch(name)]
    if not tables:
        raise InputError("This zip or workbook holds no CSV or xlsx file. Save the table as one of those.")
    unzipped = _size(archive)
    for name, file in sorted(tables, key=lambda table: table[1].file_size):
        content = archive.open(file).read(file.file_size + 1)
        if name.lower().endswith(".xlsx"):
            workbook = _opened(content, limits)
            limits.check("unzipped", unzipped := unzipped + _size(workbook))
            yield from (
                sheet._replace(name=f"{name}: {sheet.name}") for sheet in worksheets(workbook, limits)
            )
        elif not content.isspace():
            yield text_sheet(name, content, limits)

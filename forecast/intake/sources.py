"""From a file's bytes to its sheets: text, a workbook, or a zip of those."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from datetime import date
from itertools import chain
from pathlib import Path, PurePosixPath

import numpy as np
from charset_normalizer import from_bytes
from python_calamine import CalamineError, CalamineWorkbook

from forecast.errors import InputError
from forecast.intake.grid import NINES, Grid
from forecast.intake.limits import Limits

Source = str | Path | bytes
_ENCODINGS = "ascii utf_8 utf_16 utf_16_le utf_16_be utf_32 cp1252 cp1250 cp1251 cp1254 cp932 cp949 gb18030 cp950"
_SEPARATORS = ",;\t| "
_MOST_FILES = 200
_CUT_OFF = "The file stops in the middle of a row, so it was cut off. Download it again."
_END = "\x03"


def contents(source: Source, limits: Limits) -> bytes:
    if isinstance(source, str | Path):
        try:
            with Path(source).open("rb") as file:
                limits.check("bytes", size := Path(source).stat().st_size)
                source = file.read(size or limits.bytes + 1)
        except (OSError, UnicodeError) as error:
            raise InputError(f"The file cannot be opened: {getattr(error, 'strerror', error)}.") from error
    limits.check("bytes", len(source))
    return bytes(source)


def sheets(data: bytes, limits: Limits) -> Iterator[tuple[str, Grid]]:
    """Each sheet with its name. In a zip, the smallest files come first."""
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("This is an old or password-protected workbook. Save it as xlsx or CSV.")
    if not data.startswith(b"PK"):
        yield "", _text(data, limits)
        return
    try:
        cells = 0
        for name, grid in _archive(data, limits):
            limits.check("cells", cells := cells + grid.codes.size)
            yield name, grid
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, CalamineError, EOFError, OSError, RuntimeError, ValueError) as error:
        raise InputError("The zip or workbook is damaged, cut off or locked. Download it again.") from error


def _archive(data: bytes, limits: Limits) -> Iterator[tuple[str, Grid]]:
    archive = zipfile.ZipFile(io.BytesIO(data))
    members = sorted(archive.infolist(), key=lambda member: member.file_size)
    limits.check("unzipped", sum(member.file_size for member in members))
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
        raise InputError("The zip uses an unusual compression. Unpack it, and upload the file with the days.")

    def unpacked(member: zipfile.ZipInfo) -> bytes:
        return archive.open(member).read(member.file_size + 1)

    if "xl/workbook.xml" in archive.namelist():
        # The workbook library lays each sheet out in full, so one far-off cell could fill the memory.
        limits.check("cells", sum(_extent(unpacked(member)) for member in members))
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in workbook.sheet_names:
            rows = workbook.get_sheet_by_name(name).to_python(skip_empty_area=False)
            yield name, _unfolded(Grid.of(([_cell(value) for value in row] for row in rows), limits), limits)
        return
    tables = [member for member in members if re.search(r"(^|/)[^./][^/]*\.(csv|tsv|txt)$", member.filename, re.I)]
    if not 0 < len(tables) <= _MOST_FILES:
        raise InputError(f"A zip must hold from 1 to {_MOST_FILES} CSV files. Unpack it, and upload the right one.")
    for member in tables:
        if member.file_size:
            yield PurePosixPath(member.filename).name, _text(unpacked(member), limits)


def _extent(xml: bytes) -> int:
    rows = columns = 0
    for match in re.finditer(rb"""\sr\s*=\s*["']([A-Za-z]*)(\d{1,12})""", xml):
        rows = max(rows, int(match[2]))
        columns = max(columns, sum(26**place * (c - 64) for place, c in enumerate(match[1].upper()[:-8:-1])))
    return rows * columns


def _cell(value: object) -> str:
    if isinstance(value, float):
        # With an exponent, 1.234 cannot be taken for thousands.
        return f"{value:.0f}" if value.is_integer() else f"{value:.15e}"
    return value.isoformat() if isinstance(value, date) else str(value).replace("\0", "")


def _text(data: bytes, limits: Limits) -> Grid:
    decoded = from_bytes(data, cp_isolation=_ENCODINGS.split(), threshold=1.0).best()
    if decoded is None or "\0" in (text := str(decoded)) or text.startswith("%PDF"):
        raise InputError("This is not a table of text. Upload a CSV, an xlsx workbook or YouTube Studio's zip.")
    if not text or text.isspace():
        raise InputError("The file is empty. Export it again.")
    return _unfolded(_split(text, limits), limits)


def _unfolded(grid: Grid, limits: Limits) -> Grid:
    """A spreadsheet that expected another separator keeps each whole line in its first column."""
    if grid.codes[:, 1:].any() or not grid.codes.any():
        return grid
    return _split("".join(f"{grid.texts[code]}\n" for code in grid.codes[:, 0].tolist()), limits)


def _split(text: str, limits: Limits) -> Grid:
    lines = (match[0] for match in re.finditer(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text))
    try:
        separator = _separator(text)
        limits.check("cells", text.count(separator) // 2)
        grid = Grid.of(csv.reader(chain(lines, [_END]), delimiter=separator, skipinitialspace=True), limits)
    except csv.Error as error:
        raise InputError("A quotation mark is never closed, or this is not a table. Export it again.") from error
    if grid.row(-1)[0] != _END:
        raise InputError("A quotation mark is never closed, so the file is damaged or cut off. Download it again.")
    grid = Grid(grid.codes[:-1], grid.texts)
    if len(grid.codes) > 2 and text[-1] not in "\r\n":
        before, last = ([cell.translate(NINES) for cell in grid.row(index)] for index in (-2, -1))
        shorter = text[text.rfind("\n") :].count(separator) < np.flatnonzero(grid.codes[-2]).max(initial=0)
        if shorter and last[0] and before[0].startswith(last[0]):
            raise InputError(_CUT_OFF)
    return grid


def _separator(text: str) -> str:
    """The separator under which most of the text reads as dates and numbers."""
    lines = [line[:400] for line in text[:6000].splitlines()[:40] + text[-3000:].splitlines()[-20:]]
    found = [mark for mark in _SEPARATORS if 4 * sum(mark in line for line in lines) >= len(lines)]

    def readable(separator: str) -> int:
        rows = [next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in lines]
        grid = Grid.of([row for row in rows if len(row) > 1], Limits())
        lengths = np.array([len(cell) for cell in grid.texts])
        return int((lengths * (grid.dates.valid | grid.numbers.valid))[grid.codes].sum())

    return max(found, key=readable) if len(found) > 1 else (found or ",")[0]

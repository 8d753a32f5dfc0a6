"""From an xlsx, ods or xls workbook to its cells. The libraries load only when a file needs them."""

import io
import re
import zipfile
from collections.abc import Iterator

from forecast.errors import InputError
from forecast.intake.cells.grid import Grid, Sheet
from forecast.intake.files.delimited import folded_lines, split
from forecast.intake.files.records import cell_text
from forecast.intake.files.workbook_size import OdsSize, XlsxSize, check_xls
from forecast.intake.limits import Limits

XLS = b"\xd0\xcf\x11\xe0"
_XLSX_PART = re.compile(r"(xl|_rels)/.*\.(xml|rels)|_rels/\.rels", re.I)
_ODS_PART = re.compile(r"mimetype|content\.xml|META-INF/manifest\.xml")
_LOCKED = "The workbook is locked with a password. Save it without one, or as CSV."


def is_workbook(archive: zipfile.ZipFile) -> bool:
    names = set(archive.namelist())
    return bool(names & {"xl/workbook.xml", "xl/workbook.bin"}) or names >= {"mimetype", "content.xml"}


def is_fault(error: BaseException) -> bool:
    """Whether the workbook library raised this. Its panics are no Exception, and cannot be imported."""
    from python_calamine import CalamineError

    return isinstance(error, CalamineError) or type(error).__name__ == "PanicException"


def zipped_sheets(archive: zipfile.ZipFile, limits: Limits) -> Iterator[Sheet]:
    names = dict.fromkeys(archive.namelist())
    if "xl/workbook.bin" in names:
        raise InputError("This is a binary workbook (xlsb). Save it as xlsx or CSV.")
    parts, size = (
        (_XLSX_PART, XlsxSize(limits)) if "xl/workbook.xml" in names else (_ODS_PART, OdsSize(limits))
    )
    # The library gets a copy of the parts that were measured, so it cannot find more in the zip.
    checked = io.BytesIO()
    with zipfile.ZipFile(checked, "w") as copy:
        for name in sorted(filter(parts.fullmatch, names)):
            part = archive.open(name).read(archive.getinfo(name).file_size + 1)
            if name.endswith("manifest.xml") and b":encryption-data" in part:
                raise InputError(_LOCKED)
            if name != "mimetype" and not name.endswith("manifest.xml"):
                size.add(part)
            copy.writestr(name, part)
    limits.check("unzipped", size.copied_text())
    return _sheets(checked, limits)


def xls_sheets(data: bytes, limits: Limits) -> Iterator[Sheet]:
    from olefile import STGTY_STREAM, OleFileIO

    with OleFileIO(io.BytesIO(data)) as container:
        if container.exists("EncryptedPackage"):
            raise InputError(_LOCKED)
        if not (
            streams := [name for name in ("Workbook", "Book") if container.get_type(name) == STGTY_STREAM]
        ):
            raise InputError("This is an Office document, but no workbook. Save the table as xlsx or CSV.")
        for name in streams:
            if container.get_size(name) > len(data):
                raise ValueError("a stream is longer than its file")
            if not check_xls(container.openstream(name).read(), limits):
                raise InputError(_LOCKED)
    return _sheets(io.BytesIO(data), limits)


def _sheets(file: io.BytesIO, limits: Limits) -> Iterator[Sheet]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum

    file.seek(0)
    workbook = CalamineWorkbook.from_filelike(file)
    for name in [sheet.name for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        grid = Grid.of(
            (list(map(cell_text, row)) for row in sheet.iter_rows()) if sheet.height else (), limits
        )
        del sheet
        grid, separator = split(lines, limits) if (lines := folded_lines(grid)) else (grid, "")
        yield Sheet(name, grid, separator=separator)

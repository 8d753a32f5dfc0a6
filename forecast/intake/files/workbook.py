"""From the parts of an xlsx workbook to its cells."""

import io
import re
import zipfile
from collections.abc import Iterator
from datetime import date

from python_calamine import CalamineWorkbook, SheetTypeEnum

from forecast.intake.cells.grid import Grid, Sheet
from forecast.intake.files.delimited import folded_lines, split
from forecast.intake.files.workbook_size import Size
from forecast.intake.limits import Limits

MAIN_PART = "xl/workbook.xml"
_PART = re.compile(r"(xl|_rels)/.*\.(xml|rels)|_rels/\.rels", re.I)


def worksheets(archive: zipfile.ZipFile, limits: Limits) -> Iterator[Sheet]:
    # The library gets a copy of the parts that were measured, so it cannot find more in the zip.
    checked, size = io.BytesIO(), Size(limits)
    with zipfile.ZipFile(checked, "w") as copy:
        for name in filter(_PART.fullmatch, dict.fromkeys(archive.namelist())):
            part = archive.open(name).read(archive.getinfo(name).file_size + 1)
            size.add(part)
            copy.writestr(name, part)
    limits.check("unzipped", size.shared_text())
    checked.seek(0)
    workbook = CalamineWorkbook.from_filelike(checked)
    for sheet in workbook.sheets_metadata:
        if sheet.typ == SheetTypeEnum.WorkSheet:
            grid = Grid.of(_rows(workbook, sheet.name), limits)
            if lines := folded_lines(grid):
                grid = split(lines, limits)[0]
            yield Sheet(sheet.name, grid)


def _rows(workbook: CalamineWorkbook, name: str) -> Iterator[list[str]]:
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
    if sheet.height:
        yield from (list(map(_cell, row)) for row in sheet.iter_rows())


def _cell(value: object) -> str:
    if isinstance(value, float):
        # With an exponent, 1.234 cannot be taken for thousands.
        return f"{value:.0f}" if value.is_integer() else f"{value:.14e}"
    return value.isoformat() if isinstance(value, date) else str(value).replace("\0", "")

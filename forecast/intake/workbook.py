"""From the parts of an xlsx workbook to its cells."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from datetime import date
from functools import lru_cache
from typing import NoReturn
from xml.parsers import expat

from python_calamine import CalamineWorkbook, SheetTypeEnum

from forecast.intake.delimited import unfolded
from forecast.intake.grid import Grid, Sheet
from forecast.intake.limits import Limits

MAIN_PART = "xl/workbook.xml"
_PART = re.compile(r"(xl|_rels)/.*\.(xml|rels)|_rels/\.rels", re.I)
_PLACE = re.compile(r"([A-Za-z]{1,3})([0-9]{1,7})")
_DEEPEST = 100


def worksheets(archive: zipfile.ZipFile, limits: Limits) -> Iterator[Sheet]:
    # The library gets a copy of the parts that were measured, so it cannot find more in the zip.
    checked, size = io.BytesIO(), _Size(limits)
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
            rows = workbook.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(
                skip_empty_area=False
            )
            grid = Grid.of((list(map(_cell, row)) for row in rows), limits)
            del rows
            yield Sheet(sheet.name, unfolded(grid, limits))


def _cell(value: object) -> str:
    if isinstance(value, float):
        # With an exponent, 1.234 cannot be taken for thousands.
        return f"{value:.0f}" if value.is_integer() else f"{value:.14e}"
    return value.isoformat() if isinstance(value, date) else str(value).replace("\0", "")


class _Size:
    """What a workbook grows to in memory, measured before the library builds it.

    The library lays out each sheet up to its farthest cell, and copies a shared text into every
    cell that uses it. Either can turn a few kilobytes into gigabytes.
    """

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.cells = 0
        self.lengths: Counter[int] = Counter()
        self.uses: Counter[int] = Counter()

    def add(self, part: bytes) -> None:
        self.row = self.column = self.rows = self.columns = self.shared = self.depth = 0
        self.is_shared = False
        self.text: list[str] = []
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self.text.append
        parser.StartDoctypeDeclHandler = self._refuse
        parser.Parse(part, True)
        self.cells += self.rows * self.columns
        self.limits.check("cells", self.cells)

    def shared_text(self) -> int:
        return sum(self.lengths[index] * uses for index, uses in self.uses.items())

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self.depth += 1
        tag = tag.rpartition(":")[2]
        if tag == "c":
            self.column += 1
            if "r" in attributes:
                letters, row = (_PLACE.fullmatch(attributes["r"]) or self._refuse()).groups()
                self.row, self.column = int(row), _column_number(letters)
            self.is_shared = attributes.get("t") == "s"
        elif tag == "row":
            self.row, self.column = int(attributes.get("r", self.row + 1)), 0
        elif tag in ("v", "is", "si"):
            self.text.clear()
            self.rows, self.columns = max(self.rows, self.row, 1), max(self.columns, self.column)
        elif tag == "sst":
            self.limits.check("cells", int(attributes.get("uniqueCount", 0)))
        if self.depth > _DEEPEST:
            self._refuse()

    def _end(self, tag: str) -> None:
        self.depth -= 1
        tag = tag.rpartition(":")[2]
        if tag == "v" and self.is_shared and self.text:
            index = "".join(self.text)
            self.uses[int(index) if index.isascii() and index.isdecimal() else self._refuse()] += 1
        elif tag == "si":
            self.lengths[self.shared] = max(self.lengths[self.shared], len("".join(self.text).encode()))
            self.shared += 1
            self.limits.check("cells", self.shared)

    def _refuse(self, *_: object) -> NoReturn:
        raise ValueError("no spreadsheet writes this")


@lru_cache(maxsize=1024)
def _column_number(letters: str) -> int:
    return sum(26**place * (ord(letter) - ord("@")) for place, letter in enumerate(letters.upper()[::-1]))

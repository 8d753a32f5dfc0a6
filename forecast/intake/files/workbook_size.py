"""What a workbook grows to in memory, measured before the library builds it.

The library lays out each sheet up to its farthest cell, and copies a shared text into every cell
that uses it. Either can turn a few kilobytes into gigabytes.
"""

import re
import struct
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NoReturn
from xml.parsers import expat

from forecast.intake.limits import Limits

_PLACE = re.compile(r"([A-Za-z]{1,3})([0-9]{1,7})")
_INDEX = re.compile("[0-9]{1,9}")
_SHORT_TEXT = 24  # No longer than the XML of a cell, so counted already.
_DEEPEST = 100
_LONGEST_TAG = 200_000
_MOST_NAMES = 5000
# The records of an xls workbook.
_BEGIN, _END, _SHEET, _PASSWORD, _TEXTS, _MORE, _EXTENT = 0x809, 0x0A, 0x85, 0x2F, 0xFC, 0x3C, 0x200
_SHARED_CELL, _CELL_RUN, _CELLS = 0xFD, 0xBD, (0x06, 0xD6, 0x203, 0x204, 0x205, 0x27E)


class _XmlSize:
    """Takes a workbook's XML parts one by one, and refuses them once they are past the limits."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.cells = 0

    def add(self, part: bytes) -> None:
        self.row = self.column = self.rows = self.columns = self.depth = self.length = 0
        self.value = ""
        names: dict[str, str] = {}
        parser = expat.ParserCreate(intern=names)
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = self._text, _refuse
        for start in range(0, len(part), _LONGEST_TAG):
            if start - parser.CurrentByteIndex > _LONGEST_TAG or len(names) > _MOST_NAMES:
                _refuse()
            parser.Parse(part[start : start + _LONGEST_TAG], start + _LONGEST_TAG >= len(part))
        self._end_sheet()

    def _end_sheet(self) -> None:
        self.cells += self.rows * self.columns
        self.row = self.rows = self.columns = 0
        self.limits.check("cells", self.cells)

    def _text(self, text: str) -> None:
        self.length += len(text.encode())
        self.value = self.value[:20] + text[:20]

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        raise NotImplementedError

    def _end(self, tag: str) -> None:
        raise NotImplementedError


class XlsxSize(_XmlSize):
    def __init__(self, limits: Limits) -> None:
        super().__init__(limits)
        self.lengths: Counter[int] = Counter()
        self.uses: Counter[int] = Counter()

    def add(self, part: bytes) -> None:
        self.shared, self.is_shared = 0, False
        super().add(part)

    def copied_text(self) -> int:
        return sum(self.lengths[index] * uses for index, uses in self.uses.items())

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self.depth += 1
        tag = tag.rpartition(":")[2]
        if tag == "c":
            self.column += 1
            if "r" in attributes:
                letters, row = (_PLACE.fullmatch(attributes["r"]) or _refuse()).groups()
                self.row, self.column = int(row), _column_number(letters)
            self.is_shared = attributes.get("t") == "s"
        elif tag == "row":
            self.row, self.column = int(attributes.get("r", self.row + 1)), 0
        elif tag in ("v", "is", "si"):
            self.length, self.value = 0, ""
            self.rows, self.columns = max(self.rows, self.row, 1), max(self.columns, self.column)
        elif tag == "sst":
            self.limits.check("cells", int(attributes.get("uniqueCount", 0)))
        if self.depth > _DEEPEST:
            _refuse()

    def _end(self, tag: str) -> None:
        self.depth -= 1
        tag = tag.rpartition(":")[2]
        if tag == "v" and self.is_shared and self.value:
            self.uses[int(self.value) if _INDEX.fullmatch(self.value) else _refuse()] += 1
        elif tag == "si":
            if self.length > _SHORT_TEXT:
                self.lengths[self.shared] = max(self.lengths[self.shared], self.length)
            self.shared += 1
            self.limits.check("cells", self.shared)


class OdsSize(_XmlSize):
    """A row, a cell or a space may stand for any number of repeats. Empty ones at the end cost nothing."""

    def __init__(self, limits: Limits) -> None:
        super().__init__(limits)
        self.copied, self.height, self.width, self.is_filled = 0, 1, 1, False

    def copied_text(self) -> int:
        return self.copied

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self.depth += 1
        if tag == "table:table-row":
            self.height = _repeats(attributes, "table:number-rows-repeated")
            self.row, self.column = self.row + self.height, 0
        elif tag.endswith("table-cell"):
            self.width = _repeats(attributes, "table:number-columns-repeated")
            self.column += self.width
            values = [text for name, text in attributes.items() if "value" in name or "formula" in name]
            self.length, self.is_filled = sum(map(len, values)), bool(values)
        elif tag == "text:s":
            self.length += _repeats(attributes, "text:c")
        if self.depth > _DEEPEST:
            _refuse()

    def _end(self, tag: str) -> None:
        self.depth -= 1
        if tag.endswith("table-cell") and self.is_filled:
            self.rows, self.columns = self.row, max(self.columns, self.column)
            self.copied += self.length * self.width * self.height
        elif tag == "table:table":
            self._end_sheet()


def check_xls(stream: bytes, limits: Limits) -> bool:
    """Measure the records of an xls workbook. False if they are encrypted."""
    starts: list[int] = []
    sizes: dict[int, tuple[int, int]] = {}
    lengths: list[int] = []
    opened = depth = rows = columns = stated = copied = 0
    for place, kind, body in _xls_records(stream):
        if kind == _PASSWORD:
            return False
        if kind == _BEGIN:
            if (depth := depth + 1) == 1:
                opened, rows, columns, stated, copied = place, 0, 0, 0, 0
        elif kind == _END:
            depth = max(depth - 1, 0)
            sizes[opened] = max(rows * columns, stated), copied
        elif kind == _SHEET:
            starts += struct.unpack_from("<I", body[0])
        elif kind == _TEXTS:
            lengths = list(_xls_text_lengths(body, limits))
        elif kind == _EXTENT:
            top, bottom, left, right = struct.unpack_from("<IIHH" if len(body[0]) > 10 else "<4H", body[0])
            stated = max(stated, (bottom - top) % 2**32 * ((right - left) % 2**16))
        elif kind in (*_CELLS, _SHARED_CELL, _CELL_RUN):
            row, column = struct.unpack_from("<HH", body[0])
            last = column + (len(body[0]) // 6 - 2 if kind == _CELL_RUN else 0)
            rows, columns = max(rows, row + 1), max(columns, last + 1)
            if kind == _SHARED_CELL:
                copied += lengths[struct.unpack_from("<I", body[0], 6)[0]]
    limits.check("cells", sum(sizes[start][0] for start in starts))
    limits.check("unzipped", sum(sizes[start][1] for start in starts))
    return True


def _xls_records(stream: bytes) -> Iterator[tuple[int, int, list[bytes]]]:
    """Each record's place, kind and body. A long body comes in pieces."""
    place = 0
    while place + 4 <= len(stream):
        start, body = place, list[bytes]()
        while not body or stream[place : place + 2] == _MORE.to_bytes(2, "little"):
            length = int.from_bytes(stream[place + 2 : place + 4], "little")
            body.append(stream[place + 4 : (place := place + 4 + length)])
        yield start, int.from_bytes(stream[start : start + 2], "little"), body


def _xls_text_lengths(pieces: list[bytes], limits: Limits) -> Iterator[int]:
    """The bytes of each shared text. One that runs on into the next piece restates its width there."""
    limits.check("cells", struct.unpack_from("<I", pieces[0], 4)[0])
    index, place = 0, 8
    while index < len(pieces):
        if place >= len(pieces[index]):
            index, place = index + 1, place - len(pieces[index])
            continue
        count, flags = struct.unpack_from("<HB", pieces[index], place)
        layout = "<" + "H" * (flags >> 3 & 1) + "I" * (flags >> 2 & 1)
        extras = struct.unpack_from(layout, pieces[index], place + 3)
        place += 3 + struct.calcsize(layout)
        width = 1 + (flags & 1)
        yield count * width
        while count > (fitting := (len(pieces[index]) - place) // width):
            index, place, count = index + 1, 1, count - fitting
            width = 1 + (pieces[index][0] & 1)
        # Runs of formatting take four bytes each, and the phonetic reading states its own length.
        place += count * width + sum(extras) + (3 * extras[0] if flags & 8 else 0)


def _repeats(attributes: dict[str, str], name: str) -> int:
    return int(text) if _INDEX.fullmatch(text := attributes.get(name, "1")) else _refuse()


def _refuse(*_: object) -> NoReturn:
    raise ValueError("no spreadsheet writes this")


@lru_cache(maxsize=1024)
def _column_number(letters: str) -> int:
    return sum(26**place * (ord(letter) - ord("@")) for place, letter in enumerate(letters.upper()[::-1]))

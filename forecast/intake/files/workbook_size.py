"""What a workbook grows to in memory, measured before the library builds it.

The library lays out each sheet up to its farthest cell, and copies a shared text into every cell
that uses it. Either can turn a few kilobytes into gigabytes.
"""

import re
from collections import Counter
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


class Size:
    """Takes a workbook's XML parts one by one, and refuses them once they are past the limits."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.cells = 0
        self.lengths: Counter[int] = Counter()
        self.uses: Counter[int] = Counter()

    def add(self, part: bytes) -> None:
        self.row = self.column = self.rows = self.columns = self.shared = self.depth = self.length = 0
        self.is_shared, self.value = False, ""
        names: dict[str, str] = {}
        parser = expat.ParserCreate(intern=names)
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = self._text, self._refuse
        for start in range(0, len(part), _LONGEST_TAG):
            if start - parser.CurrentByteIndex > _LONGEST_TAG or len(names) > _MOST_NAMES:
                self._refuse()
            parser.Parse(part[start : start + _LONGEST_TAG], start + _LONGEST_TAG >= len(part))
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
            self.length, self.value = 0, ""
            self.rows, self.columns = max(self.rows, self.row, 1), max(self.columns, self.column)
        elif tag == "sst":
            self.limits.check("cells", int(attributes.get("uniqueCount", 0)))
        if self.depth > _DEEPEST:
            self._refuse()

    def _text(self, text: str) -> None:
        self.length += len(text.encode())
        self.value = self.value[:20] + text[:20]

    def _end(self, tag: str) -> None:
        self.depth -= 1
        tag = tag.rpartition(":")[2]
        if tag == "v" and self.is_shared and self.value:
            self.uses[int(self.value) if _INDEX.fullmatch(self.value) else self._refuse()] += 1
        elif tag == "si":
            if self.length > _SHORT_TEXT:
                self.lengths[self.shared] = max(self.lengths[self.shared], self.length)
            self.shared += 1
            self.limits.check("cells", self.shared)

    def _refuse(self, *_: object) -> NoReturn:
        raise ValueError("no spreadsheet writes this")


@lru_cache(maxsize=1024)
def _column_number(letters: str) -> int:
    return sum(26**place * (ord(letter) - ord("@")) for place, letter in enumerate(letters.upper()[::-1]))

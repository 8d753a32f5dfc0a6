"""A sheet of cells, with each distinct text stored and parsed once.

Texts are grouped by their pattern, the text with every digit as 9. A column of dates has a handful
of patterns, so the work in Python is per pattern, and the work per cell is done by numpy.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count, islice

import numpy as np

from forecast.intake.dates import Spellings, spellings
from forecast.intake.limits import Limits
from forecast.intake.numbers import Numbers, numbers

NINES = str.maketrans("012345678", "9" * 9)
_LONGEST_VALUE = 64
_BLANKS = {"", "-", "--", "–", "—", "n/a", "na", "nan", "null", "none", "#n/a", "?"}
_PLAIN = (
    dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u061c\ufeff"))
    | dict.fromkeys(map(ord, "\u00a0\u2009\u202f\u3000\n\r\t"), " ")
    | {zero + n: str(n) for zero in (0x660, 0x6F0, 0x966, 0xFF10) for n in range(10)}
    | str.maketrans("−’٬٫，／", "-',.,/")
)


@dataclass(frozen=True)
class Grid:
    """`codes` (rows, columns) index `texts`. Code 0 is the empty cell."""

    codes: np.ndarray
    texts: list[str]

    @classmethod
    def of(cls, rows: Iterable[Sequence[str]], limits: Limits) -> "Grid":
        known: defaultdict[str, int] = defaultdict(count(1).__next__, {"": 0})
        flat, lengths, width, rows = array("i"), array("i"), 1, iter(rows)
        while chunk := list(islice(rows, max(1, min(2000, 50_000 // width)))):
            lengths.extend(map(len, chunk))
            width = max(width, *lengths[-len(chunk) :])
            limits.check("cells", len(lengths) * width)
            flat.extend(map(known.__getitem__, chain.from_iterable(chunk)))
        texts = [text.strip() for text in "\0".join(known).translate(_PLAIN).split("\0")]
        cells = np.frombuffer(flat, np.int32)
        if len(set(texts)) < len(texts):
            first: dict[str, int] = {}
            cells = np.array([first.setdefault(text, n) for n, text in enumerate(texts)], np.int32)[cells]
        codes = np.zeros((len(lengths), width), np.int32)
        codes[np.arange(width) < np.frombuffer(lengths, np.int32)[:, None]] = cells
        return cls(codes, texts)

    @cached_property
    def patterns(self) -> dict[str, list[int]]:
        """The codes of the texts of each pattern that could be a date or a number."""
        groups = defaultdict(list)
        for code, pattern in enumerate("\0".join(self.texts).translate(NINES).split("\0")):
            if "9" in pattern and len(pattern) <= _LONGEST_VALUE:
                groups[pattern].append(code)
        return groups

    @cached_property
    def dates(self) -> Spellings:
        return spellings(self.texts, self.patterns)

    @cached_property
    def numbers(self) -> Numbers:
        return numbers(self.texts, self.patterns)

    @cached_property
    def is_word(self) -> np.ndarray:
        """Per code: whether it has letters and is no date, number or mark for a missing value."""
        words = ~(self.dates.valid | self.numbers.valid)
        texts = map(self.texts.__getitem__, np.flatnonzero(words).tolist())
        words[words] = [not is_blank(text) and any(map(str.isalpha, text)) for text in texts]
        return words

    def row(self, index: int) -> list[str]:
        return [self.texts[code] for code in self.codes[index].tolist()]


def is_blank(text: str) -> bool:
    return text.lower() in _BLANKS

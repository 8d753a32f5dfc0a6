"""A sheet of cells, with each distinct text stored and parsed once."""

import re
import unicodedata
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from forecast.intake.cells.dates import Spellings, spellings
from forecast.intake.cells.numbers import Numbers, numbers
from forecast.intake.cells.patterns import flags, has_letters, patterns
from forecast.intake.limits import Limits

_BATCH = 50_000
_BLANKS = pa.array(["", "-", "--", "–", "—", "n/a", "na", "nan", "null", "none", "#n/a", "?"])
_PLAIN = (
    dict.fromkeys("\u00ad\u200b\u200e\u200f\u061c\ufeff", "")
    | dict.fromkeys("\u00a0\u2009\u202f\u3000\n\r\t", " ")
    | {chr(zero + n): str(n) for zero in (0x660, 0x6F0, 0x966, 0x9E6, 0xFF10) for n in range(10)}
    | dict(zip("−’٬٫，／．－％", "-',.,/.-%", strict=True))
)
_UNUSUAL = re.compile(f"[{''.join(_PLAIN)}]")


@dataclass(frozen=True)
class Grid:
    """`codes` (rows, columns) index `texts`. Code 0 is the empty cell.

    The properties say what each text is, and so are indexed by code too.
    """

    codes: np.ndarray
    texts: pa.StringArray

    @classmethod
    def of(cls, rows: Iterable[Sequence[str]], limits: Limits) -> "Grid":
        return cls._of_batches(((_encoded(cells), lengths) for cells, lengths in _batches(rows)), limits)

    @classmethod
    def of_table(cls, table: pa.Table, limits: Limits) -> "Grid":
        """From columns of dictionary-encoded text."""
        return cls._of_batches(
            chain([(_encoded([""]), array("i"))], map(_row_by_row, table.to_batches())), limits
        )

    @classmethod
    def _of_batches(cls, source: Iterable[tuple[pa.DictionaryArray, array]], limits: Limits) -> "Grid":
        batches, lengths, width, unmerged = [], array("i"), 1, 0
        for cells, row_lengths in source:
            lengths += row_lengths
            limits.check("series", width := max(width, int(np.max(row_lengths, initial=0))))
            limits.check("cells", len(lengths) * width)
            batches.append(cells)
            if (unmerged := unmerged + len(batches[-1].dictionary)) > limits.values // 2:
                batches, unmerged = [_merged(batches, limits)], 0
        whole = _merged(batches, limits)
        codes = np.zeros((len(lengths), width), np.int32)
        codes[np.arange(width) < np.frombuffer(lengths, np.int32)[:, None]] = whole.indices.to_numpy()[1:]
        return cls(codes, whole.dictionary)

    @cached_property
    def _parsed(self) -> tuple[Spellings, Numbers]:
        found = patterns(self.texts, self.codes)
        return spellings(found, len(self.texts)), numbers(found, len(self.texts))

    @property
    def dates(self) -> Spellings:
        return self._parsed[0]

    @property
    def numbers(self) -> Numbers:
        return self._parsed[1]

    @cached_property
    def _unparsed(self) -> tuple[np.ndarray, np.ndarray]:
        codes = np.flatnonzero(~(self.dates.valid | self.numbers.valid))
        texts = self.texts.take(codes)
        blank, worded = np.zeros((2, len(self.texts)), bool)
        blank[codes] = flags(pc.is_in(pc.ascii_lower(texts), value_set=_BLANKS))
        worded[codes] = has_letters(texts)
        return blank, worded & ~blank

    @property
    def is_blank(self) -> np.ndarray:
        """Empty, or a mark for a missing value."""
        return self._unparsed[0]

    @property
    def is_word(self) -> np.ndarray:
        """Has letters, and is no date, number or blank."""
        return self._unparsed[1]

    def text(self, code: int) -> str:
        return self.texts[code].as_py()

    def cells(self, codes: np.ndarray) -> list[str]:
        return self.texts.take(codes).to_pylist()

    def row(self, index: int) -> list[str]:
        return self.cells(self.codes[index])

    def rearranged(self, codes: np.ndarray) -> "Grid":
        """Another layout of the same texts, which need not be parsed again."""
        grid = Grid(codes, self.texts)
        vars(grid)["_parsed"] = self._parsed
        return grid


class Sheet(NamedTuple):
    """A text file or a worksheet. `notes` apply to whatever is read from it.

    `separator` is that of delimited text, and `code_page` the encoding of text that was not Unicode.
    """

    name: str
    grid: Grid
    notes: tuple[str, ...] = ()
    separator: str = ""
    code_page: str = ""


def _batches(rows: Iterable[Sequence[str]]) -> Iterator[tuple[list[str], array]]:
    """The cells of some rows, and how many each row has. Python's strings are too large to keep them all."""
    cells, lengths = [""], array("i")  # The empty cell comes first, and so gets code 0.
    for row in rows:
        cells += row
        lengths.append(len(row))
        if len(cells) > _BATCH:
            yield cells, lengths
            cells, lengths = [], array("i")
    yield cells, lengths


def _row_by_row(batch: pa.RecordBatch) -> tuple[pa.DictionaryArray, array]:
    texts = _encoded([text for column in batch.columns for text in column.dictionary.to_pylist()])
    starts = accumulate((len(column.dictionary) for column in batch.columns), initial=0)
    places = [column.indices.to_numpy() + start for column, start in zip(batch.columns, starts, strict=False)]
    return texts.take(np.column_stack(places).ravel()), array("i", [batch.num_columns]) * batch.num_rows


def _merged(batches: list[pa.DictionaryArray], limits: Limits) -> pa.DictionaryArray:
    """The batches as one. The list is emptied, to free them."""
    whole = pa.concat_arrays(batches)
    batches.clear()
    if len(whole) > _BATCH:
        pa.default_memory_pool().release_unused()
    limits.check("values", len(whole.dictionary))
    return whole


def _encoded(cells: list[str]) -> pa.DictionaryArray:
    """The cells without padding or invisible marks, with whole accents, and ASCII digits and punctuation."""
    joined = "\0".join(cells)
    if any(map(joined.__contains__, "\n\r\t" if joined.isascii() else _PLAIN)):
        joined = _UNUSUAL.sub(lambda match: _PLAIN[match[0]], joined)
    joined = unicodedata.normalize("NFC", joined)
    split = pc.split_pattern(pa.array([joined], pa.string()), "\0").values[: len(cells)]
    return pc.ascii_trim_whitespace(split).dictionary_encode()

"""Group texts by their pattern: the text with every digit as 9.

A column of dates or counts has a handful of patterns, so the work in Python is per pattern, and
the work per cell is done by numpy.
"""

import string
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

_NINES = bytes.maketrans(string.digits.encode(), b"9" * 10)
_LETTERS = bytes.maketrans(string.ascii_letters.encode() + bytes(range(128, 256)), b"a" * 180)
_NINE = ord("9")
_LONGEST = 96  # bytes
_MOST = 1000
_POWERS = 10 ** np.arange(18, -1, -1)


class Pattern(NamedTuple):
    """`digits` has a row for each 9, and a column for each of the texts that `codes` index."""

    text: str
    codes: np.ndarray
    digits: np.ndarray

    def number(self, start: int, end: int) -> np.ndarray:
        """What the digits within `text[start:end]` spell, for each text."""
        digits = self.digits[self.text.count("9", 0, start) : self.text.count("9", 0, end)]
        return np.einsum("p,pt->t", _POWERS[-len(digits) :], digits)


def patterns(texts: pa.StringArray, codes: np.ndarray) -> list[Pattern]:
    """The patterns that could be a date or a number. `codes` says how often each text is used."""
    encoded = _translated(texts, _NINES).dictionary_encode()
    shapes, of_text = encoded.dictionary, encoded.indices.to_numpy()
    lengths = pc.binary_length(shapes).to_numpy()
    wanted = np.flatnonzero(flags(pc.match_substring(shapes, "9")) & (lengths <= _LONGEST))
    if len(wanted) > _MOST:
        # Ids and titles have a pattern each. Those without letters come first, then the most used.
        uses = np.zeros(len(shapes), int)
        np.add.at(uses, of_text[codes], 1)
        wanted = wanted[np.lexsort((-uses[wanted], has_letters(shapes)[wanted]))[:_MOST]]
    order = np.argsort(of_text.astype(np.min_scalar_type(len(shapes))), kind="stable")
    bounds = np.searchsorted(of_text[order], [wanted, wanted + 1]).T.tolist()
    _, offsets, data = texts.buffers()
    starts, characters = np.frombuffer(offsets, np.int32), np.frombuffer(data, np.uint8)
    found = []
    for shape, (low, high) in zip(wanted.tolist(), bounds, strict=True):
        text, members = shapes[shape].as_py(), order[low:high]
        places = [place for place, byte in enumerate(text.encode()) if byte == _NINE]
        first = starts[members]
        digits = np.array([characters[place:].take(first) for place in places]) - ord("0")
        found.append(Pattern(text, members, digits))
    return found


def has_letters(texts: pa.StringArray) -> np.ndarray:
    """Anything past ASCII counts, since a title may be all emoji."""
    return flags(pc.match_substring(_translated(texts, _LETTERS), "a"))


def flags(booleans: pa.BooleanArray) -> np.ndarray:
    return booleans.to_numpy(zero_copy_only=False)


def _translated(texts: pa.StringArray, table: bytes) -> pa.StringArray:
    _, offsets, data = texts.buffers()
    return pa.StringArray.from_buffers(len(texts), offsets, pa.py_buffer(data.to_pybytes().translate(table)))

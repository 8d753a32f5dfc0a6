"""From delimited text, such as CSV, to its cells."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain, islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from forecast.errors import InputError
from forecast.intake.cells.grid import Grid, Sheet
from forecast.intake.cells.patterns import flags
from forecast.intake.limits import Limits

_SEPARATORS = ",;\t| "
_SAMPLED_LINES = 100
_LONGEST_ROW = 3_000_000
_LINES_AT_ONCE = 10_000
_LARGE = 200_000  # bytes
_WIDEST_REGULAR = 100
_END = "\x03"


def delimited_sheet(text: bytes, limits: Limits) -> Sheet:
    grid, separator = split(text, limits)
    notes = () if text.endswith((b"\r", b"\n")) else _check_ending(grid, text, separator)
    if text := folded_lines(grid):
        del grid
        grid, separator = split(text, limits)
    return Sheet("", grid, notes, separator)


def folded_lines(grid: Grid) -> bytes:
    """A spreadsheet that expected another separator keeps whole lines in its first column: these, if so."""
    if grid.codes[:, 1:].any() or not grid.codes.any():
        return b""
    starts = range(0, len(grid.codes), _LINES_AT_ONCE)
    batches = (grid.cells(grid.codes[start : start + _LINES_AT_ONCE, 0]) for start in starts)
    return b"".join("\n".join([*batch, ""]).encode() for batch in batches)


def split(text: bytes, limits: Limits, separator: str = "") -> tuple[Grid, str]:
    """The cells of UTF-8 text, and their separator."""
    try:
        sample = islice(_lines(text), _SAMPLED_LINES)
        separator = separator or _separator([line[:300].rstrip() for line in sample])
        limits.check("cells", max(text.count(separator.encode()), lines := _line_count(text)))
        if len(text) > _LARGE and (grid := _regular(text, separator, lines, limits)) is not None:
            return grid, separator
        grid = Grid.of(_rows(text, separator), limits)
    except csv.Error as error:
        raise InputError("A quotation mark is never closed, or this is no table. Export it again.") from error
    if grid.text(grid.codes[-1, 0]) != _END:
        raise InputError("A quotation mark is never closed, so the file is cut off. Download it again.")
    return Grid(grid.codes[:-1], grid.texts), separator


def _regular(text: bytes, separator: str, lines: int, limits: Limits) -> Grid | None:
    """Arrow splits text several times as fast, but only if all rows are as long and quotes are tidy."""
    from pyarrow import csv as arrow

    width = len(next(csv.reader([_lines(text).readline(_LARGE)], delimiter=separator)))
    if separator == " " or text.count(b'"') % 2 or f'{separator} "'.encode() in text or b'\n "' in text:
        return None
    if not 1 < width <= _WIDEST_REGULAR or width * lines > limits.cells:
        return None
    names = list(map(str, range(width)))
    try:
        table = arrow.read_csv(
            pa.BufferReader(text),
            arrow.ReadOptions(column_names=names, use_threads=False),
            arrow.ParseOptions(delimiter=separator, newlines_in_values=True, ignore_empty_lines=False),
            arrow.ConvertOptions(column_types=dict.fromkeys(names, pa.dictionary(pa.int32(), pa.string()))),
        )
    except pa.ArrowInvalid:
        return None
    return Grid.of_table(table, limits)


def _line_count(text: bytes) -> int:
    feeds = text.count(b"\n")
    return feeds + text.count(b"\r") - text.count(b"\r\n") if b"\r" in text else feeds


def _lines(text: bytes) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(text), "utf-8", newline="")


def _rows(text: bytes, separator: str) -> Iterator[list[str]]:
    """The rows, and then `_END`, unless an open quotation mark swallows it."""
    stream, unfinished = _lines(text), 0

    def blocks() -> Iterator[list[str]]:
        nonlocal unfinished
        while lines := stream.readlines(65_536):
            if (unfinished := unfinished + sum(map(len, lines))) > _LONGEST_ROW:
                raise InputError(f"A row is past the limit of {_LONGEST_ROW:,} characters. Is this a table?")
            yield lines
        yield [_END]

    for row in csv.reader(chain.from_iterable(blocks()), delimiter=separator, skipinitialspace=True):
        unfinished = 0
        yield row


def _separator(lines: list[str]) -> str:
    """The separator under which most of the text reads as dates and numbers."""
    found = [mark for mark in _SEPARATORS if sum(mark in line for line in lines) >= max(1, len(lines) / 5)]

    def readable(separator: str) -> int:
        rows = [next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in lines]
        grid = Grid.of([row for row in rows if len(row) > 1], Limits())
        # A cell that ends in a separator was split at the space after that.
        lengths = pc.utf8_length(grid.texts).to_numpy() * ~flags(
            pc.match_substring_regex(grid.texts, "[,;|]$")
        )
        is_day = grid.dates.valid & ~grid.dates.whole_month
        # "Jan 1, 2024" falls apart into numbers too, so a day counts for more.
        return int((lengths * np.maximum(3 * is_day, grid.numbers.valid))[grid.codes].sum())

    return max(found, key=readable) if len(found) > 1 else (found or ",")[0]


def _check_ending(grid: Grid, text: bytes, separator: str) -> tuple[str, ...]:
    """A download that broke off ends without a line break, in the middle of a row or of a number."""
    if len(grid.codes) < 3:
        return ()
    before, last = (re.sub(r"\d+", "9", grid.text(code)) for code in grid.codes[-2:, 0])
    column = np.flatnonzero(grid.codes[-2]).max(initial=0)
    last_line = text[max(text.rfind(b"\n"), text.rfind(b"\r")) :]
    if last and before.startswith(last) and last_line.count(separator.encode()) < column:
        raise InputError("The file stops in the middle of a row, so it was cut off. Download it again.")
    recent = grid.numbers.values[0][grid.codes[-15:, column]]
    if 5 * recent[-1] < recent[:-1].min():
        return ("The last number is far below those before it. The file may have been cut off there.",)
    return ()

"""Find the rows of a sheet that name its columns, and the titles above them."""

import re

import numpy as np

from forecast.intake import words
from forecast.intake.grid import Grid

_TALLEST = 4
_SAMPLED_ROWS = 200


def header_rows(grid: Grid, column: int, is_data: np.ndarray, filled: np.ndarray) -> list[int]:
    """The headers of the rows that have a date in `column`. `filled` counts each row's cells."""
    rows = np.flatnonzero(is_data)
    spare = np.flatnonzero(~is_data[: rows[-1]] & (filled[: rows[-1]] > 0))
    # A lone cell over the dates is a title or a comment.
    spare = spare[(filled[spare] > 1) | (grid.codes[spare, column] == 0)]
    if not len(spare):
        return []
    sample = grid.codes[rows[:: 1 + len(rows) // _SAMPLED_ROWS]]
    over_numbers = grid.codes[spare][:, 2 * grid.numbers.valid[sample].sum(0) > (sample > 0).sum(0)]
    # A header has words over the numbers, where a total row has numbers.
    named = spare[grid.is_word[over_numbers].sum(1) > grid.numbers.valid[over_numbers].sum(1)]
    lasts = named[np.diff(np.searchsorted(rows, named), append=len(rows)) > 0]

    above = spare[spare < rows[0]]
    if len(above) and not (len(lasts) and lasts[0] < rows[0]):
        # Series may be named by number, and a table may hold no numbers at all.
        untotalled = [r for r in above[-2:].tolist() if not words.TOTAL.fullmatch(grid.row(r)[column])]
        lasts = np.r_[untotalled[-1:], lasts].astype(int)

    is_named = np.zeros(len(filled), bool)
    is_named[named] = True
    found: list[int] = []
    for last in lasts.tolist():
        row = _naming_row(grid, last, is_named, filled)
        repeats = bool(found) and grid.codes[row, column] == grid.codes[found[-1], column]
        # In the middle of a table, a remark is no header: one repeats the date's heading or follows a break.
        if row < rows[0] or repeats or filled[row - 1] < 2:
            found.append(row)
    return found


def title(grid: Grid, header: int, filled: np.ndarray) -> str:
    """The lone cell just above a header, unless it is a comment or the footer of the table before."""
    if header == 0 or filled[header - 1] != 1 or (header > 1 and filled[header - 2] > 1):
        return ""
    text = grid.text(grid.codes[header - 1].max())
    return "" if re.match("#|sep=|```", text) else text


def _naming_row(grid: Grid, last: int, is_named: np.ndarray, filled: np.ndarray) -> int:
    """Of a header of several rows, the one with the names: not the units below, nor the groups above."""
    stack = [last]
    while len(stack) < _TALLEST and stack[-1] > 0 and is_named[stack[-1] - 1]:
        stack.append(stack[-1] - 1)
    if len(stack) == 1:
        return last
    return min(stack, key=lambda row: (-filled[row], min(map(words.rank, grid.row(row)[:20])) > words.VIEWS))

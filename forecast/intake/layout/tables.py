"""Find the tables in a sheet: runs of rows with a date in the same column, under one header."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from forecast.intake.cells.grid import Grid, Sheet
from forecast.intake.corrections import distinct
from forecast.intake.layout import words
from forecast.intake.limits import Limits

_TALLEST = 4
_SAMPLED_ROWS = 200
_DATE_COLUMNS = 4
_MOST_TABLES = 40


@dataclass(frozen=True, eq=False)
class Table:
    """`rows` have a date in `date_column`. `others` are the rest, such as totals, footers and slips."""

    sheet: Sheet
    title: str
    header: list[str]
    columns: list[int]
    date_column: int
    rows: np.ndarray
    others: np.ndarray

    @property
    def grid(self) -> Grid:
        return self.sheet.grid

    @cached_property
    def names(self) -> list[str]:
        return distinct(name or f"Column {index + 1}" for index, name in enumerate(self.header))

    @cached_property
    def last_named(self) -> int:
        """The last column with a heading, or the last of all if there is no header."""
        return max((index for index, name in enumerate(self.header) if name), default=len(self.header) - 1)

    @property
    def first_columns(self) -> list[int]:
        """Where the columns that describe a row are looked for. A wide table has thousands more."""
        return self.columns[:20]

    def codes(self, column: int) -> np.ndarray:
        return self.grid.codes[self.rows, column]


def tables(sheet: Sheet, limits: Limits) -> Iterator[Table]:
    """One candidate for each table and each of its columns of dates."""
    dated = _dated(sheet.grid)
    if not dated.any():
        return
    yield from _down_columns(sheet, dated, limits)
    across = dated.sum(1, dtype=np.int32)
    top = int(across.argmax())
    heads_rows = across[top] > max(2, 2 * across[top + 1 : top + 5].max(initial=0))
    if heads_rows and len(across) - top <= limits.series:
        turned = _turned(sheet.grid, top, dated[top])
        yield from _down_columns(sheet._replace(grid=turned), _dated(turned), limits)


def _down_columns(sheet: Sheet, dated: np.ndarray, limits: Limits) -> Iterator[Table]:
    counts = dated.sum(0)
    for column in sorted(np.argsort(-counts, kind="stable")[:_DATE_COLUMNS].tolist()):
        if counts[column]:
            yield from _under_headers(sheet, dated, column, limits)


def _dated(grid: Grid) -> np.ndarray:
    """Which cells are dates."""
    is_date = grid.dates.valid
    dated = is_date[grid.codes]
    if (either := is_date & grid.numbers.valid).any():
        # 20240131 is a date among dates, and a count among counts of its size. In a row of dates,
        # which heads its table, no such count stands above it.
        doubtful, large = either[grid.codes], (~is_date & (grid.numbers.values[0] > 1e7))[grid.codes]
        in_column = doubtful.sum(0) > np.maximum(2, large.sum(0))
        in_row = (doubtful.sum(1) > 2) & ~np.logical_or.accumulate(large.any(1))
        dated &= ~doubtful | in_column | in_row[:, None]
    if grid.dates.whole_month.any():
        # Among days, "Jan 2024" is a title or a subtotal.
        months = grid.dates.whole_month[grid.codes]
        dated &= ~months | (2 * months.sum(0) > dated.sum(0)) & (2 * months.sum() > dated.sum(1).max())
    return dated


def _turned(grid: Grid, top: int, dated: np.ndarray) -> Grid:
    """A sheet whose dates run along row `top`, with a column for each of its rows."""
    labels = np.flatnonzero(~dated & grid.codes[top + 1 :].any(0))
    # Where several columns describe a row, the most varied of those with words names it.
    variety = [len(np.unique(c[grid.is_word[c]])) for c in grid.codes[top + 1 :, labels[:8]].T]
    kept = np.r_[labels[[np.argmax(variety)]] if variety else labels, np.flatnonzero(dated)]
    return grid.rearranged(grid.codes[top:, kept].T)


def _under_headers(sheet: Sheet, dated: np.ndarray, column: int, limits: Limits) -> Iterator[Table]:
    grid = sheet.grid
    filled = (grid.codes > 0).sum(1, dtype=np.int32)
    is_data = dated[:, column] & (filled > 1)
    if not is_data.any():
        return
    limits.check("series", int(np.count_nonzero(np.diff(is_data))) // 2)
    headers = header_rows(grid, column, is_data, filled)
    titles = {row: title(grid, row, filled) for row in headers}
    # Blocks with the same header are one table in pieces, unless a title such as Reach sets one apart.
    spans: defaultdict[tuple[str, bytes], list[tuple[int, int]]] = defaultdict(list)
    for row, end in zip([-1, *headers], [*headers, len(filled)], strict=True):
        if is_data[row + 1 : end].any():
            key = (_kind(titles[row]), grid.codes[row].tobytes()) if row >= 0 else ("", b"")
            spans[key].append((row, end))

    largest = sorted(spans.values(), key=lambda pieces: sum(row - end for row, end in pieces))
    for pieces in sorted(largest[:_MOST_TABLES]):
        body = np.concatenate([np.arange(row + 1, end, dtype=np.int32) for row, end in pieces])
        rows, others = body[is_data[body]], body[~is_data[body] & (filled[body] > 0)]
        top = pieces[0][0]
        header = _aligned(grid, grid.row(top), rows, column) if top >= 0 else [""] * grid.codes.shape[1]
        has_dates = 2 * dated[rows].sum(0) > len(rows)
        twins = has_dates & (top >= 0) & (grid.codes[top] == grid.codes[top, column])
        columns = _beside(grid.codes[rows].any(0), has_dates, twins, column)
        columns = _without_list(grid, body, rows, columns, has_dates, column)
        yield Table(sheet, titles.get(top, ""), header, columns, column, rows, others)


def _aligned(grid: Grid, header: list[str], rows: np.ndarray, column: int) -> list[str]:
    """R writes no heading over its row names, so that its header is one cell short."""
    if header[-1] or not all(header[:-1]) or words.DATE.fullmatch(header[column]):
        return header
    first, last = grid.codes[rows[:1000]][:, [0, -1]].T
    if column == 0:
        is_short = words.rank(header[0]) not in (words.Rank.UNKNOWN, words.Rank.NO_COUNT)
    else:
        is_short = len(np.unique(first)) == len(first)
    return ["", *header[:-1]] if is_short and last.all() else header


def _without_list(
    grid: Grid, body: np.ndarray, rows: np.ndarray, columns: list[int], has_dates: np.ndarray, column: int
) -> list[int]:
    """A list of videos pasted beside the days has its own length, or else its own dates."""
    first = grid.codes[rows[0]]
    for name in (other for other in columns[:20] if grid.is_word[first[other]]):
        between = first[min(name, column) + 1 : max(name, column)]
        codes = grid.codes[body[:2000], name]
        if not grid.numbers.valid[between].any():
            continue
        if len(np.unique(codes[grid.is_word[codes]])) <= max(2, 0.9 * np.count_nonzero(codes)):
            continue
        counts = np.count_nonzero(grid.codes[body], axis=0)
        apart = np.abs(counts - counts[name]) < np.abs(counts - counts[column])
        beyond = [other for other in columns if other == name or (other > name) == (name > column)]
        if abs(counts[name] - counts[column]) > 2 and apart[beyond].all():
            return [other for other in columns if not apart[other]]
        if any(has_dates[other] and _differ(grid, rows, other, column) for other in beyond):
            return [other for other in columns if other not in beyond]
    return columns


def _differ(grid: Grid, rows: np.ndarray, first: int, second: int) -> bool:
    """Whether two columns of dates are mostly in different months, and each has many."""
    one, other = (grid.codes[rows, column] for column in (first, second))
    months = grid.dates.parts[0, :2]
    return len(np.unique(one)) > len(rows) / 2 and (months[:, one] != months[:, other]).any(0).mean() > 0.5


def _kind(title: str) -> str:
    """A title with a date or a page number says where a piece belongs, not what is counted."""
    return "" if re.search(r"\b(19|20)\d\d|\d[-/.]\d|page \d", title, re.I) else title


def _beside(used: np.ndarray, has_dates: np.ndarray, twins: np.ndarray, column: int) -> list[int]:
    """The columns of this table.

    Other dates belong to another table if they stand past an empty column, or are `twins`: headed alike.
    """
    block = np.cumsum(~used | (twins & (np.cumsum(twins) > 1)))
    is_dated = np.bincount(block, has_dates & used) > 0
    foreign = is_dated[block] & (block != block[column])
    return [index for index in np.flatnonzero(used & ~foreign).tolist() if index != column]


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
    return min(
        stack, key=lambda row: (-filled[row], min(map(words.rank, grid.row(row)[:20])) > words.Rank.VIEWS)
    )

"""Find the tables in a sheet: runs of rows with a date in the same column, under one header."""

from dataclasses import dataclass, field

import numpy as np

from forecast.intake.grid import NINES, Grid
from forecast.intake.numbered import with_dates
from forecast.intake.options import distinct

_DATE_COLUMNS = 6


@dataclass(eq=False)
class Table:
    """`rows` have a date in `date_column`. `others` are the rest, such as totals, footers and slips."""

    grid: Grid
    sheet: str
    title: str
    header: list[str]
    columns: list[int]
    date_column: int
    rows: np.ndarray
    others: np.ndarray
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.names = distinct([name or f"Column {index + 1}" for index, name in enumerate(self.header)])

    def codes(self, column: int) -> np.ndarray:
        return self.grid.codes[self.rows, column]


def tables(sheet: str, grid: Grid) -> list[Table]:
    """One candidate for each table and each of its columns of dates."""
    found = _dated(sheet, grid, [])
    if not any(len(table.rows) > 2 for table in found):
        found += _dated(sheet, *with_dates(grid))
    return found


def _dated(sheet: str, grid: Grid, notes: list[str]) -> list[Table]:
    dated = grid.dates.valid[grid.codes]
    if not dated.any():
        return []
    across = dated.sum(1)
    top = int(across.argmax())
    if across[top] > max(2, len(np.unique(grid.codes[:, dated.sum(0).argmax()])) * _all_dates(dated)):
        grid = _turned(grid, top, dated[top])
        dated = grid.dates.valid[grid.codes]
    counts = dated.sum(0)
    columns = sorted(np.argsort(-counts, kind="stable")[:_DATE_COLUMNS].tolist())
    return [table for c in columns if counts[c] for table in _under_headers(sheet, grid, dated, c, notes)]


def _all_dates(dated: np.ndarray) -> bool:
    """Whether some column is mostly dates. Eight-digit counts pass for one now and then."""
    return bool(dated.sum(0).max() > max(1, len(dated) / 4))


def _turned(grid: Grid, top: int, dated: np.ndarray) -> Grid:
    """A sheet whose dates run along row `top`, with a column for each of its rows."""
    labels = np.flatnonzero(~dated)[:1]
    return Grid(grid.codes[top:, np.r_[labels, np.flatnonzero(dated)]].T, grid.texts)


def _under_headers(sheet: str, grid: Grid, dated: np.ndarray, column: int, notes: list[str]) -> list[Table]:
    filled = (grid.codes > 0).sum(1)
    numeric = grid.numbers.valid[grid.codes]
    is_data = dated[:, column] & (filled > 1)
    if not is_data.any():
        return []
    rows = np.flatnonzero(is_data)
    numeric_columns = 2 * numeric[rows].sum(0) > len(rows)
    spare = np.flatnonzero(~is_data & (filled > 0))
    words = grid.is_word[grid.codes[spare]]
    # A header has words over the numbers, where a total row has numbers.
    named = words[:, numeric_columns].sum(1) > numeric[spare][:, numeric_columns].sum(1)
    headers = spare[named & ((filled[spare] > 1) | (grid.codes[spare, column] == 0))]
    # Of several such rows in a run, the one next to the data is the header.
    following = np.searchsorted(rows, headers)
    headers = headers[(np.diff(following, append=len(rows)) > 0)]

    starts, keys = [0], [("", ("",) * grid.codes.shape[1])]
    for row in headers.tolist():
        header = tuple(grid.row(row))
        # In the middle of a table, a remark is no header: one repeats the date's heading or follows a break.
        if row < rows[0] or header[column] == keys[-1][1][column] or filled[row - 1] < 2:
            starts.append(row)
            keys.append((_title(grid, row, filled), header))
    parts: dict[tuple[str, tuple[str, ...]], tuple[str, list[np.ndarray]]] = {}
    for (title, header), start, end in zip(keys, starts, [*starts[1:], len(filled)], strict=True):
        body = np.arange(start + any(header), end)
        if is_data[body].any():
            # Only a block's own title, such as Views or Reach, keeps it apart from one with the same header.
            kind = title if title and "9" not in title.translate(NINES) else ""
            parts.setdefault((kind, header), (title, []))[1].append(body)

    found = []
    for (_, header), (title, bodies) in parts.items():
        body = np.concatenate(bodies)
        data, others = body[is_data[body]], body[~is_data[body] & (filled[body] > 0)]
        columns = _beside(grid.codes[data].any(0), 2 * dated[data].sum(0) > len(data), column)
        found.append(Table(grid, sheet, title, list(header), columns, column, data, others, notes))
    return found


def _title(grid: Grid, header: int, filled: np.ndarray) -> str:
    """The lone cell just above a header, unless it is a comment or the footer of the table before."""
    if header == 0 or filled[header - 1] != 1 or (header > 1 and filled[header - 2] > 1):
        return ""
    text = "".join(grid.row(header - 1))
    return "" if text.startswith(("#", "sep=")) else text


def _beside(used: np.ndarray, has_dates: np.ndarray, column: int) -> list[int]:
    """The columns of this table. Past an empty column, another column of dates starts another table."""
    block = np.cumsum(~used)
    foreign = np.isin(block, block[has_dates & used]) & (block != block[column])
    return [index for index in np.flatnonzero(used & ~foreign).tolist() if index != column]

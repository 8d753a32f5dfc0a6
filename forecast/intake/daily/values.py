"""Read the numbers in one column of a table."""

import numpy as np

from forecast.errors import InputError
from forecast.intake.cells import numbers
from forecast.intake.corrections import DECIMALS, SUFFIXES, Log
from forecast.intake.layout.metrics import Metric
from forecast.intake.layout.tables import Table
from forecast.intake.layout.words import Rank, rank
from forecast.phrases import counted, quoted
from forecast.series import MOST_VIEWS


def row_values(table: Table, metric: Metric, log: Log) -> np.ndarray:
    """The metric on each row, NaN where the cell is empty or unreadable."""
    if metric.minus is not None:
        gained = metric._replace(minus=None)
        lost = row_values(table, gained._replace(column=metric.minus), log)
        return row_values(table, gained, log) - np.abs(lost)
    grid, codes = table.grid, table.codes(metric.column)
    values, doubtful = numbers.columns(grid.numbers, codes)

    def example(row: int | np.integer) -> str:
        return f"{quoted(grid.text(codes[row]))} in row {table.rows[row] + 1}"

    if (unread := np.isnan(values) & ~grid.is_blank[codes]).any():
        if (mixed := unread & grid.numbers.valid[codes]).any():
            raise InputError(
                f"The numbers mix decimal points and commas, as with {example(mixed.argmax())}. "
                "Write them all one way."
            )
        cells = counted(int(unread.sum()), "cell")
        log.notes.append(f"Left as missing: {cells} with no number, such as {example(unread.argmax())}.")
    if doubtful:
        values = _with_decimal_mark(table, metric, codes, log)
    elif metric.rank == Rank.VIEWS and (broken := values > np.floor(values)).any():
        log.notes.append(f"Some views are not whole numbers, such as {example(broken.argmax())}.")
    if grid.numbers.shortened[codes].any():
        values = _with_suffix(table, codes, values, log)
        log.notes.append("Some numbers are rounded, as in 1.2K, so the days are approximate.")
    if (np.abs(values) > MOST_VIEWS).any():
        raise InputError(f"The number {example(np.nanargmax(np.abs(values)))} is too large to be a count.")
    return _rejoined(table, metric.column, values, log)


def _with_decimal_mark(table: Table, metric: Metric, codes: np.ndarray, log: Log) -> np.ndarray:
    """The values of a column in which every mark has three digits after it, as in 7.024."""
    both = dict(zip(DECIMALS, table.grid.numbers.values[:, codes], strict=True))
    row = np.nanargmax(np.abs(both["point"] - both["comma"]))
    cell = quoted(table.grid.text(codes[row]))
    if (mark := log.wanted.decimal or _evident_mark(table, metric, both)) is None:
        meanings = " or ".join(f"{values[row]:.15g} ({name})" for name, values in both.items())
        raise InputError(
            f"Numbers such as {cell} in row {table.rows[row] + 1} could mean {meanings}. "
            "Choose the decimal mark.",
            "decimal",
            list(DECIMALS),
        )
    if log.wanted.decimal is None and (meaning := f"{both[mark][row]:.15g}") not in cell:
        log.notes.append(f"Numbers such as {cell} were read as {meaning}.")
    return both[log.choose("decimal", list(DECIMALS), mark)]


def _evident_mark(table: Table, metric: Metric, both: dict[str, np.ndarray]) -> str | None:
    """The decimal mark, from the best evidence that the file has."""
    if mark := _own_mark(both, metric.rank):
        return mark
    rows, columns = np.r_[table.rows[:2000], table.others[:5]], table.columns[:50]
    beside = table.grid.numbers.values[:, table.grid.codes[rows][:, columns]]
    point, comma = np.isfinite(beside)
    if (shows_point := (point & ~comma).any()) != (comma & ~point).any():
        return "point" if shows_point else "comma"
    for place in np.flatnonzero((np.abs(beside[0] - beside[1]) > 0).any(0)):
        other = dict(zip(DECIMALS, beside[:, :, place], strict=True))
        if mark := _own_mark(other, rank(table.header[columns[place]])):
            return mark
    decimal, thousands = _by_size(both)
    # Spreadsheets separate by semicolons where the comma is the decimal mark.
    usual = "comma" if table.sheet.separator == ";" else "point"
    if usual == thousands and metric.rank < Rank.AMOUNT:
        return usual
    by_program = table.sheet.separator == "," and (
        metric.rank == Rank.UNNAMED or not _has_fractions(both[decimal])
    )
    return usual if by_program else None


def _own_mark(both: dict[str, np.ndarray], heading: Rank) -> str | None:
    """987 lies next to 1.204 only if that is above a thousand, and views come whole."""
    decimal, thousands = _by_size(both)
    plain = np.abs(both[decimal][both[decimal] == both[thousands]])
    is_count = heading <= Rank.OTHER_COUNT and heading not in (Rank.UNNAMED, Rank.UNKNOWN)
    return thousands if (plain >= 100).any() or (is_count and _has_fractions(both[decimal])) else None


def _by_size(both: dict[str, np.ndarray]) -> list[str]:
    """The decimal mark under which the column has decimals, and that under which it has thousands."""
    return sorted(both, key=lambda mark: np.nansum(np.abs(both[mark])))


def _has_fractions(values: np.ndarray) -> bool:
    return bool((values > np.floor(values)).any())


def _with_suffix(table: Table, codes: np.ndarray, values: np.ndarray, log: Log) -> np.ndarray:
    """B is a billion in English, and a thousand in Turkish."""
    if not (marked := table.grid.numbers.billions[codes]).any():
        return values
    others = np.abs(values[~marked & (np.abs(values) > 0)])
    texts = table.grid.cells(codes[marked][:100])
    evident = None
    if len(others):
        evident = "billion" if np.median(others) > 2e7 else "thousand"
    elif any("." in text for text in texts):
        evident = "billion"
    if (log.wanted.suffix or evident) is None:
        raise InputError(
            f"The B in numbers such as {quoted(texts[0])} could mean a thousand or a billion. Choose which.",
            "suffix",
            list(SUFFIXES),
        )
    return (
        np.where(marked, values / 1e6, values)
        if log.choose("suffix", list(SUFFIXES), evident) == "thousand"
        else values
    )


def _rejoined(table: Table, column: int, values: np.ndarray, log: Log) -> np.ndarray:
    """An unquoted comma, as in 1,234, spills a row past the header."""
    grid, last = table.grid, table.last_named
    spill = grid.codes[:, last + 1 : last + 5][table.rows]
    if last <= table.date_column or not spill.size or not (spilled := grid.numbers.valid[spill[:, 0]]).any():
        return values
    alone = column == last == table.date_column + 1
    triples = alone and all(
        len(text) == 3 and text.isdecimal() for text in grid.cells(np.unique(spill[spill > 0]))
    )
    if not (triples and (values[spilled] < 1000).all()):
        raise InputError(
            f"Row {table.rows[spilled.argmax()] + 1} has more cells than the header has names, so its "
            "numbers may be in the wrong columns. Name every column, and put values with commas in quotes."
        )
    log.notes.append("Numbers that an unquoted thousands comma had split were joined again.")
    for cells in spill.T:
        values = np.where(cells > 0, values * 1000 + grid.numbers.values[0, cells], values)
    return values

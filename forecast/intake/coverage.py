"""Whether a table's rows are all there, judging by its total row, its footer and its skipped rows."""

import re

import numpy as np

from forecast.errors import InputError
from forecast.intake import words
from forecast.intake.options import Log, counted, quoted
from forecast.intake.tables import Table

_STUDIO_ROWS = 500


def check_whole(table: Table, column: int, days: np.ndarray, values: np.ndarray, log: Log) -> None:
    grid, others = table.grid, table.others
    gaps = int((np.diff(np.unique(days)) > 1).sum())
    numbered = others[grid.numbers.valid[grid.codes[others, column]]]
    cells = [grid.texts[code] for code in grid.codes[numbered, table.date_column].tolist()]
    totals = [row for row, cell in zip(numbered, cells, strict=True) if not re.search(r"\d", cell)]
    edge = [row for row in totals if row in (table.rows[0] - 1, table.rows[-1] + 1)]
    listed = np.nansum(values)
    stated = np.nanmax(grid.numbers.values[:, grid.codes[edge, column]], initial=0)
    footer = " ".join(" ".join(grid.row(row)) for row in others[others > table.rows[-1]][:3] if row not in numbered)
    if gaps and (
        (len(days) >= 10 and re.search(rf"(?<![\d.,/:-]){len(days)}(?![\d/:-])", footer))
        or (len(days) == _STUDIO_ROWS and (stated > listed or gaps > 10))
    ):
        raise InputError(
            f"The table is cut to its {len(days):,} best days, so a forecast from it would be too high. "
            "Upload the Totals file from the same export, or the whole zip."
        )
    slips = [
        (row, cell)
        for row, cell in zip(numbered, cells, strict=True)
        if re.search(r"\d", cell) or (table.rows[0] < row < table.rows[-1] and not words.TOTAL.fullmatch(cell))
        if table.rows[0] - 3 < row < table.rows[-1] + 3 or not grid.is_word[grid.codes[row, table.date_column]]
    ]
    if slips:
        row, cell = slips[0]
        example = f"{quoted(cell)} in row {row + 1}"
        if len(slips) > max(3, len(days) / 10):
            raise InputError(f"Many dates cannot be read, such as {example}. Write them as YYYY-MM-DD.")
        log.notes.append(f"Left out: {counted(len(slips), 'row')} with no readable date, such as {example}.")

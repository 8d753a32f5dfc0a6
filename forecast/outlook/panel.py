"""The series of a long or a wide frame, one at a time, without a copy of the frame."""

from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from forecast.errors import InputError
from forecast.series import DATE_COLUMNS, VALUE_COLUMNS, as_days, as_numbers, column_named

_ID_COLUMNS = ("unique_id", "series", "item_id", "id", "channel")
_ROWS_AT_ONCE = 2_000_000
_WHAT_TO_PASS = "Pass a long frame with the columns unique_id, ds and y, or a wide one indexed by date."


class Member(NamedTuple):
    """One series' rows as they came. `values` is the error, where they are no numbers."""

    name: Hashable
    days: np.ndarray
    values: np.ndarray | InputError


def is_panel(frame: Any) -> bool:
    """Whether this is a frame of named series, and not a single one."""
    if not isinstance(frame, pd.DataFrame):
        return False
    if isinstance(frame.index, pd.MultiIndex) or _id_column(frame) is not None:
        return True
    return column_named(frame, VALUE_COLUMNS[:1]) is None and frame.select_dtypes("number").shape[1] > 1


def members(frame: Any) -> tuple[int, Iterator[Member]]:
    """How many series there are, and each in the order in which it first appears."""
    if isinstance(frame, pd.Series | pd.DataFrame) and isinstance(frame.index, pd.MultiIndex):
        frame = (
            frame.rename_axis(["unique_id", "ds"])
            if frame.index.nlevels == 2 and None in frame.index.names
            else frame
        )
        frame = frame.rename("y").reset_index() if isinstance(frame, pd.Series) else frame.reset_index()
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"A {type(frame).__name__} is no frame of series. {_WHAT_TO_PASS}")
    names, dates = _id_column(frame), column_named(frame, DATE_COLUMNS)
    if names is None:
        if frame.columns.has_duplicates:
            raise InputError("Two columns have the same name. Give each series its own.")
        days = as_days(frame.index if dates is None else frame[dates])
        wide = (
            _member(name, days, column) for name, column in frame.items() if dates is None or name != dates
        )
        return frame.shape[1] - (dates is not None), wide
    others = [column for column in frame if column not in (names, dates)]
    if (values := column_named(frame, VALUE_COLUMNS)) is None and len(others) != 1:
        raise InputError(f"The frame has no column named y. {_WHAT_TO_PASS}")
    ids, counts, order = _grouped(frame[names])
    when = frame.index.to_series() if dates is None else frame[dates]
    return len(ids), _long(ids, counts, order, when, frame[others[0] if values is None else values])


def _id_column(frame: pd.DataFrame) -> Any:
    """The column that names the series. In a wide frame, a column of numbers headed ID is Indonesia's."""
    if (name := column_named(frame, _ID_COLUMNS)) is None or name == _ID_COLUMNS[0]:
        return name
    is_long = name not in frame.select_dtypes("number") or column_named(frame, VALUE_COLUMNS) is not None
    return name if is_long else None


def _member(name: Hashable, days: np.ndarray, column: pd.Series) -> Member:
    try:
        return Member(name, days, as_numbers(column))
    except InputError as error:
        return Member(name, days, error)


def _grouped(names: pd.Series) -> tuple[pd.Index, np.ndarray, np.ndarray | None]:
    """The names, each one's number of rows, and the rows in their order, or None if they already are."""
    blocks = [names.iloc[start : start + _ROWS_AT_ONCE] for start in range(0, len(names), _ROWS_AT_ONCE)]
    ids = pd.Index(names.iloc[:0])
    counts, together, latest = np.zeros(0, np.int64), True, 0
    for block in blocks:
        codes, found = pd.factorize(block, use_na_sentinel=False)
        ids = ids.append(pd.Index(found)).unique()
        codes = ids.get_indexer(found)[codes]
        together, latest = together and not (np.diff(codes, prepend=latest) < 0).any(), codes[-1]
        counts = np.pad(counts, (0, len(ids) - len(counts))) + np.bincount(codes, minlength=len(ids))
    if together:
        return ids, counts, None
    # A counting sort, block by block, takes a third of the memory of sorting the whole column.
    order, free = np.empty(len(names), np.min_scalar_type(len(names))), counts.cumsum() - counts
    for index, block in enumerate(blocks):
        codes = ids.get_indexer(block)
        rows, here = np.argsort(codes, kind="stable"), np.bincount(codes, minlength=len(ids))
        order[(free - here.cumsum() + here)[codes[rows]] + np.arange(len(rows))] = (
            rows + index * _ROWS_AT_ONCE
        )
        free += here
    return ids, counts, order


def _long(
    ids: pd.Index, counts: np.ndarray, order: np.ndarray | None, dates: pd.Series, values: pd.Series
) -> Iterator[Member]:
    edges, step = np.append(0, counts.cumsum()), 256
    for first in range(0, len(ids), step):
        bounds = edges[first : first + step + 1]
        rows = slice(bounds[0], bounds[-1]) if order is None else order[bounds[0] : bounds[-1]]
        some_dates, some_values = dates.iloc[rows], values.iloc[rows]
        spans = zip(ids[first : first + step], bounds - bounds[0], bounds[1:] - bounds[0], strict=False)
        try:
            days, numbers = as_days(some_dates), as_numbers(some_values)
        except InputError:
            yield from (_alone(name, some_dates.iloc[a:b], some_values.iloc[a:b]) for name, a, b in spans)
        else:
            yield from (Member(name, days[a:b], numbers[a:b]) for name, a, b in spans)


def _alone(name: Hashable, dates: pd.Series, values: pd.Series) -> Member:
    try:
        return _member(name, as_days(dates), values)
    except InputError as error:
        return Member(name, np.empty(0, int), error)

"""The ids, titles and publish dates of videos: from a list of them, or from beside their days."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from forecast.intake.cells.dates import NO_YEAR, day_numbers
from forecast.intake.corrections import ORDERS
from forecast.intake.layout import words
from forecast.intake.layout.tables import Table
from forecast.intake.reading import video_table


def listed_videos(tables: Sequence[Table], order: str | None) -> pd.DataFrame | None:
    """The videos of a sheet with a row for each. `tables` are its readings, one per column of dates."""
    lists = [(table, names) for table in tables if (names := _naming_columns(table))]
    if not lists:
        return None
    table, (key, title) = max(lists, key=lambda each: (_says_published(each[0]), len(each[0].rows)))
    grid = table.grid
    # A private video has no date. The total row and the footer have no title.
    rows = np.union1d(
        table.rows, table.others[grid.codes[table.others][:, [key, title]].all(1) & (key != title)]
    )
    rows = rows[~pd.Index(grid.codes[rows, key]).duplicated() & (grid.codes[rows, key] > 0)]
    ids, titles = (grid.cells(grid.codes[rows, column]) for column in (key, title))
    return video_table(ids, titles, publish_dates(table, table.date_column, rows, order))


def publish_column(table: Table, key: int, first_rows: np.ndarray, of_row: np.ndarray) -> int | None:
    """In a table of days by group: the column with one date for each group, as videos have."""
    found = []
    for column in table.first_columns:
        codes = table.grid.codes[first_rows, column]
        is_date = table.grid.dates.valid[codes] & ~table.grid.numbers.valid[codes]
        if column != key and is_date.any() and 2 * is_date.sum() >= np.count_nonzero(codes):
            named = bool(words.PUBLISHED.search(table.header[column]))
            if (named or column == key + 2) and (table.codes(column) == codes[of_row]).mean() > 0.9:
                found.append((named, column))
    return max(found)[1] if found else None


def publish_dates(table: Table, column: int | None, rows: np.ndarray, order: str | None) -> np.ndarray:
    """NaT where a row has no date, or one that could be two days. `order` is that of the file's own days."""
    if column is None:
        return np.full(len(rows), "NaT", "datetime64[D]")
    parts = dict(
        zip(ORDERS, table.grid.dates.parts.take(table.grid.codes[rows, column], axis=2), strict=True)
    )
    known = {name: (each[1] > 0) & (each[0] != NO_YEAR) for name, each in parts.items()}
    most = max(each.sum() for each in known.values())
    fitting = [name for name in ORDERS if known[name].sum() == most]
    first, *others = [order] if order in fitting else fitting
    days = day_numbers(*parts[first])
    agreed = np.all([known[first], *(day_numbers(*parts[other]) == days for other in others)], axis=0)
    return np.where(agreed, days.astype("datetime64[D]"), np.datetime64("NaT", "D"))


def joined_videos(tables: Iterable[pd.DataFrame | None]) -> pd.DataFrame:
    """Each video once. The last table that knows a fact gives it."""
    found = [table for table in tables if table is not None and len(table)]
    if len(found) < 2:
        return found[0] if found else video_table()
    return pd.concat(found).groupby(level=0, sort=False).last()


def from_launch(days: pd.DataFrame, videos: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The videos' days without those before they came out, and the table with every video of `days`.

    A first view may be dated the day before publication, by another time zone's clock.
    """
    values, dates = days.to_numpy(float), days.index.to_numpy()
    viewed = values > 0
    first_view = pd.Series(dates[viewed.argmax(0)], days.columns).where(viewed.any(0))
    videos = videos.reindex(videos.index.union(days.columns, sort=False)).rename_axis("id")
    # With no date in the file, a first view after a week without any is the launch.
    launches = first_view.where(first_view >= dates[0] + np.timedelta64(7, "D"))
    videos = videos.fillna({"title": videos.index.to_series(), "published": launches})
    published = videos["published"].reindex(days.columns).to_numpy()
    unborn = (dates[:, None] < published) & ~(dates[:, None] >= first_view.to_numpy())
    return pd.DataFrame(np.where(unborn, np.nan, values), days.index, days.columns, copy=False), videos


def _says_published(table: Table) -> bool:
    return bool(words.PUBLISHED.search(table.header[table.date_column]))


def _naming_columns(table: Table) -> tuple[int, int] | None:
    """The columns with each row's id and title, if the table lists videos. They may be one."""
    grid, found = table.grid, {}
    for column in table.first_columns:
        codes = table.codes(column)
        if grid.is_word[codes].mean() > 0.5 and len(pd.unique(codes)) > 0.5 * len(codes):
            found[column] = not any(" " in text for text in grid.cells(codes[:200]))
    if not found:
        return None
    key = next((column for column, is_id in found.items() if is_id), min(found))
    # In every language, Studio has a total row, and then id, title and date. A title may be a date.
    is_named = _says_published(table) or any(words.VIDEO.fullmatch(table.header[each]) for each in found)
    if found[key] and table.date_column == key + 2 and (is_named or (table.others < table.rows[0]).any()):
        return key, key + 1
    if not is_named:
        return None
    return key, next((column for column, is_id in found.items() if not is_id), key)

"""From JSON and from frames, whose values have types already, to cells."""

import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import chain
from typing import Any

import pandas as pd

from forecast.errors import InputError
from forecast.intake.cells.grid import Grid, Sheet
from forecast.intake.files.delimited import split
from forecast.intake.limits import Limits

# With an exponent, 1.234 cannot be taken for thousands.
_FLOAT = "%.14e"
_START = re.compile(rb'\s*(\{\s*["}]|\[\s*[\[{\]])')
_DAY_KEY = re.compile(r"\d{4}[-/]?\d\d[-/]?\d\d|\d\d?[-/.]\d\d?[-/.]\d\d")
_Path = tuple[str, ...]
_Record = dict[_Path, Any]


def cell_text(value: object) -> str:
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value:.0f}" if value.is_integer() else _FLOAT % value
    if isinstance(value, date):
        return value.isoformat()
    return "" if value is None else str(value).replace("\0", "")


def frame_sheet(table: pd.DataFrame | pd.Series, limits: Limits) -> Sheet:
    limits.check("cells", table.size)
    if table.empty:
        raise InputError(f"The {type(table).__name__} is empty.")
    frame = table.to_frame(table.name or "Views") if isinstance(table, pd.Series) else table
    if frame.columns.nlevels > 1:
        frame = frame.set_axis([" ".join(map(str, names)).strip() for names in frame.columns], axis=1)
    numbers_rows = frame.index.name is None and frame.index.dtype.kind in "iu"
    text = frame.to_csv(index=not numbers_rows, float_format=_FLOAT, lineterminator="\n")
    return Sheet("", split(text.replace("\0", "").encode(errors="replace"), limits, ",")[0])


def is_json(text: bytes) -> bool:
    return bool(_START.match(text))


def json_sheets(text: bytes, limits: Limits) -> Iterator[Sheet]:
    """A sheet for each list of records, however deep it lies."""
    # Parsed JSON keeps an object for each value, repeated or not.
    limits.check("values", sum(map(text.count, (b",", b"[", b"{"))))
    tables: defaultdict[_Path, list[_Record]] = defaultdict(list)
    cells = 0
    try:
        for path, record in _records(_parsed(text), (), {}):
            limits.check("cells", cells := cells + len(record))
            tables[path].append(record)
        lists = {path: records for path, records in tables.items() if len(records) > 1}
        for path, records in lists.items():
            keys = list(dict.fromkeys(chain.from_iterable(records)))
            rows = ([cell_text(record.get(key)) for key in keys] for record in records)
            grid = Grid.of(chain([_headings(keys)], rows), limits)
            yield Sheet(".".join(path) if len(lists) > 1 else "", grid)
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError("The JSON is damaged or cut off. Download it again.") from error


def _parsed(text: bytes) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError:
        return [json.loads(line) for line in text.splitlines() if line.strip()]


def _records(node: Any, path: _Path, about: _Record) -> Iterator[tuple[_Path, _Record]]:
    """Each flat record, with the path of its list. It inherits `about`: the names of the things it is in."""
    for item in _items(node, path):
        record: _Record = {}
        lists = list(_flattened(item, (), record))
        yield path, about | record
        names = {
            key: value for key, value in record.items() if isinstance(value, str) and value[:1].isalpha()
        }
        for key, inner in lists:
            yield from _records(inner, path + key, about | names if item is not node else about)


def _items(node: Any, path: _Path) -> Iterable[dict]:
    """A list of records, from any of the ways in which JSON holds one."""
    if isinstance(node, list):
        if not node or not all(isinstance(row, list) for row in node):
            return [item for item in node if isinstance(item, dict)]
        return [{f"\t{place}": value for place, value in enumerate(row)} for row in node]
    if _is_by_day(node):
        name = path[-1] if path else "value"
        return [
            {"date": day} | (each if isinstance(each, dict) else {name: each}) for day, each in node.items()
        ]
    if len(node) > 1 and all(isinstance(each, dict) for each in node.values()):
        # pandas numbers the records, or the cells of each column.
        if all(map(str.isdecimal, node)):
            return list(node.values())
        if (first := next(iter(node.values()))) and all(map(str.isdecimal, first)) and not _is_by_day(first):
            return ({name: column.get(row) for name, column in node.items()} for row in first)
    lists = {key: value for key, value in node.items() if isinstance(value, list) and value}
    columns = {key: value for key, value in lists.items() if not isinstance(value[0], list | dict)}
    if len(columns) > 1 and len(set(map(len, columns.values()))) == 1:
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    rows = next((value for value in lists.values() if all(isinstance(row, list) for row in value)), None)
    header = next(
        (value for key, value in lists.items() if re.search("column|header|field", key, re.I)), None
    )
    if rows and header:
        names = [str(each.get("name") if isinstance(each, dict) else each) for each in header]
        return [dict(zip(names, row, strict=False)) for row in rows]
    return [node]


def _is_by_day(node: dict) -> bool:
    return len(node) > 1 and all(map(_DAY_KEY.match, node))


def _is_tuple(values: list) -> bool:
    """Google's APIs give a row's dates and numbers as short lists, of plain values or of {"value": ...}."""
    return len(values) < 10 and all(len(each) == 1 for each in values if isinstance(each, dict | list))


def _flattened(node: dict, path: _Path, record: _Record) -> Iterator[tuple[_Path, Any]]:
    """Puts the plain values into `record`, and yields what holds records of its own."""
    for key, value in node.items():
        if isinstance(value, dict) and not _is_by_day(value) and list not in map(type, value.values()):
            yield from _flattened(value, (*path, key), record)
        elif isinstance(value, list) and _is_tuple(value):
            yield from _flattened(
                {f"{key} {place + 1}": each for place, each in enumerate(value)}, path, record
            )
        elif isinstance(value, dict | list):
            yield (*path, key), value
        else:
            record[*path, key] = value


def _headings(keys: list[_Path]) -> list[str]:
    """The last word of each path, where that is enough. A place in a list has no heading."""
    uses = Counter(key[-1] for key in keys)
    names = (key[-1] if uses[key[-1]] == 1 and key[-1] != "value" else " ".join(key) for key in keys)
    return ["" if name.startswith("\t") else cell_text(name) for name in names]

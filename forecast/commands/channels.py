"""The channels of many files, in order. Other processes read ahead, so this module imports no torch."""

import os
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any, NamedTuple

import numpy as np

from forecast.commands.flags import explained
from forecast.commands.terminal import source
from forecast.errors import InputError
from forecast.intake import Reading, read, read_each

_FILES_PER_TASK = 100
_MOST_READERS = 4


class Channel(NamedTuple):
    """`values` end on `last_day`. A refused channel has none, and the reason as its note."""

    name: str
    notes: list[str]
    values: np.ndarray | None = None
    last_day: np.datetime64 = np.datetime64("NaT", "D")


def channels(files: Sequence[str], each: bool, corrections: dict[str, Any]) -> Iterator[Channel]:
    if len(files) < 5 * _FILES_PER_TASK:
        yield from _channels(files, each, corrections, len(files) > 1)
        return
    readers = min(os.cpu_count() or 1, _MOST_READERS)
    with ProcessPoolExecutor(readers, get_context("spawn")) as pool:
        # Only a few tasks run ahead, so memory does not grow with the number of files.
        pending: deque = deque()
        for start in range(0, len(files), _FILES_PER_TASK):
            pending.append(pool.submit(_listed, files[start : start + _FILES_PER_TASK], each, corrections))
            if len(pending) > 2 * readers:
                yield from pending.popleft().result()
        for task in pending:
            yield from task.result()


def _listed(files: Sequence[str], each: bool, corrections: dict[str, Any]) -> list[Channel]:
    return list(_channels(files, each, corrections, True))


def _channels(
    files: Sequence[str], each: bool, corrections: dict[str, Any], several: bool
) -> Iterator[Channel]:
    for file in files:
        try:
            if not each:
                yield _channel(file, read(source(file), **corrections))
                continue
            for name, found in read_each(source(file), **corrections):
                yield _channel(f"{file}: {name}" if several else name, found)
        except InputError as error:
            yield _channel(file, error)


def _channel(name: str, found: Reading | InputError) -> Channel:
    if isinstance(found, InputError):
        return Channel(name, [explained(found)])
    return Channel(name, found.notes, found.views.to_numpy(), np.datetime64(found.views.index[-1], "D"))

"""The series of many files, in order. Where there are many, other processes read ahead."""

import os
from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from forecast.commands.flags import explained
from forecast.commands.inputs import opened, source
from forecast.covariates import Covariates
from forecast.errors import InputError
from forecast.intake import Reading, read_each
from forecast.outlook.history import History

_FILES_PER_TASK = 100
_MOST_READERS = 4


class Found(NamedTuple):
    name: str
    history: History | InputError
    notes: list[str]


def series_of(
    files: Sequence[str], each: bool, corrections: dict[str, Any], covariates: Covariates
) -> Iterator[Found]:
    options = (each, corrections, covariates, len(files) > 1)
    if len(files) < 5 * _FILES_PER_TASK:
        yield from _read(files, *options)
        return
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    readers = min(os.cpu_count() or 1, _MOST_READERS)
    with ProcessPoolExecutor(readers, get_context("spawn")) as pool:
        # Only a few tasks run ahead, so memory does not grow with the number of files.
        pending: deque = deque()
        for start in range(0, len(files), _FILES_PER_TASK):
            pending.append(pool.submit(_listed, files[start : start + _FILES_PER_TASK], *options))
            if len(pending) > 2 * readers:
                yield from pending.popleft().result()
        for task in pending:
            yield from task.result()


def _listed(*arguments: Any) -> list[Found]:
    return list(_read(*arguments))


def _read(
    files: Sequence[str], each: bool, corrections: dict[str, Any], covariates: Covariates, several: bool
) -> Iterator[Found]:
    def found(name: str, reading: Reading | InputError, known: Covariates = covariates) -> Found:
        if isinstance(reading, InputError):
            return Found(name, InputError(explained(reading)), [])
        try:
            return Found(name, History.of(reading.views, known), reading.notes)
        except InputError as error:
            return found(name, error)

    for file in files:
        try:
            if not each:
                yield found(file, *opened(file, corrections, covariates))
                continue
            for name, reading in read_each(source(file), **corrections):
                yield found(f"{file}: {name}" if several else name, reading)
        except InputError as error:
            yield found(file, error)

"""`forecast.predict_many`: many series in batches, on all cores."""

import os
import sys
import time
import warnings
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from forecast.covariates import Covariates
from forecast.errors import InputError, ViewcastError
from forecast.outlook.bands import TABLE_COLUMNS
from forecast.outlook.forecasters import Forecaster, checked_levels, forecaster_for, run
from forecast.outlook.history import History
from forecast.outlook.panel import Member, members
from forecast.outlook.paths import RANGE
from forecast.outlook.prediction import check_horizon, checked_days
from forecast.phrases import quoted
from forecast.regression import one_thread
from forecast.series import as_kind, likely_kind, on_every_day

if TYPE_CHECKING:
    from forecast.learning.model import Model
    from forecast.learning.run import Run

# A series is known by any hashable name.
Named = tuple[Any, History | ViewcastError]
OnProgress = Callable[[float], object]
# A batch has about this many days ahead over all its series.
_BATCH_DAYS = 3600
_QUIET_SECONDS = 2


class BatchResult(NamedTuple):
    """`numbers` (series, days, columns) follow `histories`. `failed` has the series that gave none."""

    names: list[Any]
    histories: list[History]
    numbers: np.ndarray
    failed: dict[Any, str]


@dataclass(frozen=True)
class Request:
    """What to forecast for each of many histories. `levels` are quantiles beyond the 80% range."""

    forecaster: Forecaster
    days: int
    levels: Sequence[float] = ()

    @classmethod
    def of(cls, model: "Run | Model | None", days: int, quantiles: Any = None) -> "Request":
        return cls(
            forecaster_for(model), checked_days(days), () if quantiles is None else checked_levels(quantiles)
        )

    @property
    def columns(self) -> list[str]:
        return [*TABLE_COLUMNS, *(f"{part}q{level:g}" for part in ("", "total_") for level in self.levels)]

    def batches(self, named: Iterable[Named], workers: int | None = None) -> Iterator[BatchResult]:
        """The forecasts in order. Only a few batches run ahead, so memory does not grow with their number."""
        remaining = iter(named)
        groups = iter(lambda: list(islice(remaining, max(16, _BATCH_DAYS // self.days // 16 * 16))), [])
        first = list(islice(groups, 2))
        if len(first) < 2:
            yield from map(self._batch, first)
            return
        workers = checked_days(workers, "workers", 1024) if workers else _cores()
        with one_thread(), ThreadPoolExecutor(workers) as pool:
            pending: deque[Future[BatchResult]] = deque()
            for group in chain(first, groups):
                if workers == 1:
                    yield self._batch(group)
                    continue
                pending.append(pool.submit(copy_context().run, self._batch, group))
                if len(pending) > workers:
                    yield pending.popleft().result()
            yield from (task.result() for task in pending)

    def table(self, names: Sequence[Hashable], last_days: Sequence[int], numbers: np.ndarray) -> pd.DataFrame:
        table = pd.DataFrame(numbers.reshape(-1, len(self.columns)), columns=self.columns, copy=False)
        dates = np.add.outer(np.array(last_days, int), np.arange(1, self.days + 1)).astype("datetime64[D]")
        table.insert(0, "date", dates.ravel().astype("datetime64[us]"))
        table.insert(0, "series", pd.Index(names, tupleize_cols=False).repeat(self.days))
        return table

    def _batch(self, named: Sequence[Named]) -> BatchResult:
        usable = [(name, history) for name, history in named if isinstance(history, History)]
        failed = {name: str(error) for name, error in named if isinstance(error, ViewcastError)}
        names, histories = [name for name, _ in usable], [history for _, history in usable]
        try:
            if usable:
                daily, totals = run(self.forecaster, histories, self.days).quantiles([*RANGE, *self.levels])
                parts = (daily[..., :3], totals[..., :3], daily[..., 3:], totals[..., 3:])
                return BatchResult(names, histories, np.concatenate(parts, -1), failed)
        except ViewcastError as error:
            if len(usable) > 1:
                # One series has stopped the rest, so each goes alone.
                each = [self._batch([one]) for one in named]
                return BatchResult(
                    [name for batch in each for name in batch.names],
                    [history for batch in each for history in batch.histories],
                    np.concatenate([batch.numbers for batch in each]),
                    {name: reason for batch in each for name, reason in batch.failed.items()},
                )
            failed[names[0]] = str(error)
        return BatchResult([], [], np.empty((0, self.days, len(self.columns))), failed)


def predict_many(
    frame: pd.DataFrame,
    days: int = 28,
    *,
    country: str | None = None,
    events: Any = None,
    uploads: Any = None,
    planned_until: Any = None,
    kind: str | None = None,
    model: "Run | Model | None" = None,
    quantiles: Any = None,
    workers: int | None = None,
    on_progress: OnProgress | None = None,
) -> pd.DataFrame:
    """Forecast each series of a long (unique_id, ds, y) or a wide frame, exactly as `predict` would.

    A series that cannot be forecast gets a warning, and its reason in the result's `attrs["failed"]`.
    `on_progress` is given the share done. Without it, long work reports to standard error.
    """
    request = Request.of(model, days, quantiles)
    count, found = histories(frame, Covariates.of(country, events, uploads, planned_until), kind)
    report = on_progress or progress_printer()
    numbers = np.empty((count, request.days, len(request.columns)))
    names: list[Hashable] = []
    last_days: list[int] = []
    failed: dict[Hashable, str] = {}
    for batch in request.batches((offered(each, request.days) for each in found), workers):
        numbers[len(names) : len(names) + len(batch.names)] = batch.numbers
        names += batch.names
        last_days += [history.last_day for history in batch.histories]
        failed |= batch.failed
        report((len(names) + len(failed)) / count)
    return reported(request.table(names, last_days, numbers[: len(names)]), failed)


def histories(frame: Any, covariates: Covariates, kind: str | None) -> tuple[int, Iterator[Named]]:
    """How many series a frame has, and each one's history or the reason that it has none."""
    count, found = members(frame)
    stated, carried = as_kind(kind) if kind else None, dict(frame.attrs)

    def history(member: Member) -> History | InputError:
        if isinstance(member.values, InputError):
            return member.values
        try:
            first, values = on_every_day(member.days, member.values)
        except InputError as error:
            return error
        its_kind = stated or likely_kind(carried.get("kind"), values)
        return History(values, first + len(values) - 1, its_kind, covariates, bool(carried.get("counted")))

    return count, ((member.name, history(member)) for member in found)


def offered(named: Named, days: int) -> Named:
    """The history, or the error if it is too short for this many days."""
    name, history = named
    try:
        if isinstance(history, History):
            check_horizon(history.values, days)
    except InputError as error:
        return name, error
    return named


def reported(table: pd.DataFrame, failed: dict[Hashable, str]) -> pd.DataFrame:
    """The table with its `attrs["failed"]`, and a warning if any did."""
    if failed:
        name, reason = next(iter(failed.items()))
        message = f"{len(failed):,} series could not be forecast, such as {quoted(name)}: {reason}"
        warnings.warn(f"{message} The result's attrs['failed'] has every reason.", stacklevel=3)
    table.attrs["failed"] = failed
    return table


def progress_printer() -> OnProgress:
    """Says nothing until the work has taken a while, and then rewrites one line."""
    due, shown = time.monotonic() + _QUIET_SECONDS, False

    def show(share: float) -> None:
        nonlocal due, shown
        if time.monotonic() >= due or (shown and share >= 1):
            print(f"\rForecasting: {share:4.0%}", end="\n" * (share >= 1), file=sys.stderr, flush=True)
            due, shown = time.monotonic() + _QUIET_SECONDS / 2, True

    return show


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

"""A folder of real series to measure on, and how to print the results."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import numpy as np
import pandas as pd

import forecast


def series(folder: Path, per_source: int = 4) -> Iterator[tuple[str, pd.Series]]:
    """Readable CSVs by name. Files named SOURCE__ANYTHING.csv are one source, of which a few are taken."""
    groups = [
        list(paths) for _, paths in groupby(sorted(folder.glob("*.csv")), lambda path: source(path.stem))
    ]
    for path in [path for paths in groups for path in paths[:: -(-len(paths) // per_source)]]:
        try:
            yield path.stem, read(path)
        except forecast.InputError:
            continue


def read(path: Path) -> pd.Series:
    """Every day as the file has it, so that no change to the reader's judgement changes what is scored."""
    return forecast.read(path, counts="daily", gaps="missing", last_days="keep", kind="count").views


def source(name: str) -> str:
    return name.split("__")[0]


def origins(views: pd.Series, history: int, days: int, count: int) -> list[int]:
    """Up to `count` evenly spread days seen, each after a known day and a month with a view a day."""
    if len(views) < history + days:
        return []
    values = views.to_numpy()
    count = min(count, 1 + (len(views) - history - days) // 7)
    spread = np.linspace(len(views) - days, history, count).astype(int).tolist()
    return [
        n for n in spread if np.isfinite(values[n - 1 : n + 1]).all() and np.nanmean(values[:n][-28:]) >= 1
    ]


def by_source(values: pd.Series) -> pd.Series:
    """Means per series, and then per source, of values indexed by series."""
    return values.groupby(level="series").mean().dropna().groupby(source).mean()


def ratio(errors: pd.Series, reference: pd.Series) -> str:
    """The geometric mean over sources of the per-series ratio, with a 95% bootstrap interval.

    A series' ratio is clipped to between 0.05 and 20, so that one wild forecast cannot decide the mean.
    """
    ours, theirs = (part.groupby(level="series").mean() for part in (errors, reference))
    logs = by_source(np.log((ours / theirs).clip(0.05, 20))).to_numpy()
    draws = np.random.default_rng(0).choice(logs, (5000, len(logs))).mean(1)
    low, high = np.exp(np.quantile(draws, [0.025, 0.975]))
    return f"{np.exp(logs.mean()):.2f} ({low:.2f}–{high:.2f})"


def markdown(rows: list[dict[str, str]]) -> str:
    names = list(dict.fromkeys(name for row in rows for name in row))
    lines = [names, ["---"] * len(names), *([row.get(name, "") for name in names] for row in rows)]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)

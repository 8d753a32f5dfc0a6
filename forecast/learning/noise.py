"""Whether a difference is more than luck: that of the seed in a sweep, or of the days in a verdict."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from forecast.learning.config import SETTINGS
from forecast.learning.splits import SPLITS
from forecast.phrases import rough, views_text
from forecast.series import Kind, kind_of

Sample = Sequence[float] | np.ndarray
SMALLEST_GAP = 0.01
LONGEST_LIST = 60
_NAMES = {"width": "ReLUs", "l1": "L1", "l2": "L2"}


def number_text(error: float) -> str:
    """Two digits at least, also for a rate's small errors."""
    return views_text(error) if abs(error) >= 0.1 else rough(error, 2)


def error_unit(views: pd.Series) -> str:
    """The words after a mean error."""
    if kind_of(views) in (Kind.LEVEL, Kind.RATE):
        return "on an average day"
    counts_views = kind_of(views) == Kind.COUNT and "view" in views.attrs.get("label", "views").casefold()
    return "views a day" if counts_views else "a day"


def significant(a: Sample, b: Sample = (0, 0)) -> bool:
    """Whether the means differ by Welch's test at the 5% level. Without `b`, whether `a`'s differs from 0."""
    # A first page need not wait for this import. `scipy.stats` would take 40 MB more.
    from scipy.special import stdtr

    if min(len(a), len(b)) < 2:
        return False
    gap, counts = abs(np.mean(a) - np.mean(b)), np.array([len(a), len(b)])
    variances = np.array([np.var(a, ddof=1), np.var(b, ddof=1)]) / counts
    if not (variance := variances.sum()):
        return bool(gap > 0)
    freedom = 1 / ((variances / variance) ** 2 / (counts - 1)).sum()
    return bool(2 * stdtr(freedom, -gap / np.sqrt(variance)) < 0.05)


def differs(a: Sample, b: Sample) -> bool:
    """Whether two sets of seeds' errors differ by over 1%, and significantly."""
    first, second = np.mean(a), np.mean(b)
    return bool(abs(first - second) > SMALLEST_GAP * min(first, second)) and significant(a, b)


def seed_ranges(table: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    """A row per combination of `names` (as text) and split: the mean, low and high error across its seeds."""
    rows = [
        dict(zip(names, values, strict=True))
        | {"split": part, "mean": errors.mean(), "low": errors.min(), "high": errors.max()}
        for values, runs in _groups(table, names).items()
        for part, errors in ((part, runs[f"{part}_mae"].to_numpy()) for part in SPLITS)
    ]
    return pd.DataFrame(rows, columns=[*names, "split", "mean", "low", "high"])


def best(table: pd.DataFrame, names: Sequence[str]) -> dict[str, str]:
    """The values of `names`, as text, with the lowest mean validation error. Empty if all diverged."""
    ranked = _ranked(table, names)
    return dict(zip(names, next(iter(ranked)), strict=True)) if ranked else {}


def noise_verdict(table: pd.DataFrame, names: Sequence[str]) -> str:
    """Which combination of `names` is best on the validation days, and whether that is only noise."""
    ranked = {
        " with ".join(
            f"{_NAMES.get(name, name.replace('_', ' '))} {value}"
            for name, value in zip(names, values, strict=True)
        ): errors
        for values, errors in _ranked(table, names).items()
    }
    if not ranked:
        return "Every run diverged. Lower the learning rate."
    (winner, lowest), *others = ranked.items()
    unit = table.attrs.get("unit", "views a day")
    sentences = [f"The lowest validation error is {number_text(lowest.mean())} {unit}, for {winner}."]
    if others and len(lowest) < 2:
        sentences.append("With one seed there is no telling that from noise: use three or more.")
    else:
        if ties := [label for label, errors in others if not differs(lowest, errors)]:
            sentences.append(f"Its lead over {_listed(ties)} is only noise: another seed could undo it.")
        if beaten := [label for label, errors in others if label not in ties]:
            sentences.append(f"It beats {_listed(beaten)} by more than the seeds differ.")
    if lost := int(table["diverged"].sum()):
        sentences.append(f"{lost} of the {len(table)} runs diverged, and their settings are left out.")
    return " ".join(sentences)


def _groups(table: pd.DataFrame, names: Sequence[str]) -> dict[tuple[str, ...], pd.DataFrame]:
    """The runs of each combination in which no seed diverged."""
    rows: dict[tuple[str, ...], list[int]] = {}
    for row, values in enumerate(table[list(names)].astype(object).itertuples(index=False)):
        texts = (SETTINGS[n].show(None if pd.isna(v) else v) for n, v in zip(names, values, strict=True))
        rows.setdefault(tuple(texts), []).append(row)
    groups = {values: table.iloc[positions] for values, positions in rows.items()}
    return {values: runs for values, runs in groups.items() if not runs["diverged"].any()}


def _ranked(table: pd.DataFrame, names: Sequence[str]) -> dict[tuple[str, ...], np.ndarray]:
    errors = {values: runs["validation_mae"].to_numpy() for values, runs in _groups(table, names).items()}
    return dict(sorted(errors.items(), key=lambda item: item[1].mean()))


def _listed(labels: list[str]) -> str:
    if len(labels) > 1 and len("".join(labels)) > LONGEST_LIST:
        labels = [labels[0], f"{len(labels) - 1} more"]
    return " and ".join(filter(None, [", ".join(labels[:-1]), labels[-1]]))

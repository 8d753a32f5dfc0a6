"""The channel's own curve, built from ReLUs or sigmoids one unit at a time."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch

from forecast.learning.network import ACTIVATIONS
from forecast.lessons.findings import Finding, Verdict, number
from forecast.lessons.lesson import Lesson, Result
from forecast.lessons.study import Study
from forecast.phrases import word
from forecast.stopping import pulse

KINDS = {key: word(key) for key in ("relu", "hard_sigmoid", "sigmoid")}
CURVE_DAYS, SMOOTHED_FROM, MOST_UNITS = 365, 84, 24
PLACES = 92
# How far a step takes to rise, as a share of the curve's length.
RISES = (0.02, 0.04, 0.08, 0.16, 0.32)
# Without it, a pair of units that nearly cancel grows huge and hides the others.
RIDGE = 1e-5


def most_units(study: Study) -> int:
    """Few enough that the units cannot simply copy every day."""
    return min(MOST_UNITS, len(_target(study)) // 2)


@dataclass(frozen=True, eq=False)
class Outcome(Result):
    sums: pd.DataFrame
    parts: pd.DataFrame
    errors: pd.DataFrame
    pair: pd.DataFrame


def experiment(study: Study) -> Iterator[Outcome]:
    """`sums` and `parts` hold every number of units, so choosing one needs no new run."""
    target, most = _target(study), most_units(study)
    dates, y = target.index, target.to_numpy()
    t = ((dates - dates[0]) / (dates[-1] - dates[0])).to_numpy()
    fits: dict[tuple[str, int], np.ndarray] = {}
    for key, kind in KINDS.items():
        pulse()
        fits |= {(kind, count): units for count, units in enumerate(_build(_candidates(key, t), y, most))}
    sums = np.array([units.sum(1) for units in fits.values()])
    by_fit = pd.MultiIndex.from_tuples(fits, names=["kind", "units"])
    errors = pd.Series(np.sqrt(np.mean((sums - y) ** 2, 1)), by_fit)
    built = pd.DataFrame(sums, by_fit, dates).stack().rename("sum").reset_index()
    by_unit = [(kind, count, unit + 1) for kind, count in fits for unit in range(count)]
    pieces = pd.DataFrame(
        np.vstack([units[:, 1:].T for units in fits.values()], dtype=np.float32),
        pd.MultiIndex.from_tuples(by_unit, names=["kind", "units", "unit"]),
        dates,
    )
    line = float(np.std(y - np.polyval(np.polyfit(t, y, 1), t)))
    averaged = ", averaged over a week" if len(study.views) >= SMOOTHED_FROM else ""
    method = (
        f"The curve is the last {(dates[-1] - dates[0]).days + 1} days{averaged}. Each new unit takes the "
        "place and steepness that help most, and then all the heights are fitted again by least squares. "
        "A network finds such units by gradient descent."
    )
    yield Outcome(
        built.assign(target=np.tile(y, len(fits))),
        pieces,
        errors.rename("error").reset_index().assign(line=line),
        _pair(),
        findings=(_bending(errors, line, most), _exchange(errors, most)),
        method=method,
    )


def parts(table: pd.DataFrame, kind: str, units: int) -> pd.DataFrame:
    """From the `parts` table, what each of this many units adds to the constant, by date."""
    levels = table.index.get_level_values
    chosen = table[(levels("kind") == kind) & (levels("units") == units)]
    return chosen.droplevel(["kind", "units"]).stack().rename("views").reset_index()


def _target(study: Study) -> pd.Series:
    views = study.views
    smooth = views.rolling(7, center=True, min_periods=1).mean() if len(views) >= SMOOTHED_FROM else views
    return smooth[views.notna()].iloc[-CURVE_DAYS:].rename_axis("date")


def _activate(key: str, z: np.ndarray) -> np.ndarray:
    return ACTIVATIONS[key].apply(torch.tensor(z), torch.empty(0)).numpy()


def _candidates(key: str, t: np.ndarray) -> np.ndarray:
    """Every unit on offer, as (days, units)."""
    after = t[:, None] - t[:: -(-len(t) // PLACES)]
    if key == "relu":
        return _activate(key, after)
    # Both kinds of sigmoid do most of their rising between -3 and 3.
    return _activate(key, np.hstack([6 * after / rise for rise in RISES]))


def _build(candidates: np.ndarray, y: np.ndarray, most: int) -> Iterator[np.ndarray]:
    """The fitted constant and units (days, 1 + units), for no units and then for each one added."""
    chosen = np.ones((len(y), 1))
    for _ in range(most + 1):
        gram = chosen.T @ chosen + RIDGE * np.diag(len(y) * chosen.var(0))
        weights = np.linalg.solve(gram, chosen.T @ np.column_stack([y, candidates]))
        yield chosen * weights[:, 0]
        missed, novel = y - chosen @ weights[:, 0], candidates - chosen @ weights[:, 1:]
        size = (novel * candidates).sum(0) + RIDGE * len(y) * candidates.var(0) + 1e-9
        chosen = np.column_stack([chosen, candidates[:, np.argmax((missed @ candidates) ** 2 / size)]])


def _pair() -> pd.DataFrame:
    z = np.linspace(-6, 6, 13)
    rising, falling = _activate("relu", z + 3) / 6, -_activate("relu", z - 3) / 6
    columns = {"First ReLU": rising, "Second ReLU": falling, "Their sum": rising + falling}
    return (
        pd.DataFrame(columns, pd.Index(z, name="input"))
        .melt(ignore_index=False, var_name="line", value_name="output")
        .reset_index()
    )


def _bending(errors: pd.Series, line: float, most: int) -> Finding:
    question, error = "Can enough units follow what a line cannot?", errors[KINDS["relu"], most]
    if line <= 0.01 * errors[KINDS["relu"], 0] + 1e-9:
        return Finding(question, Verdict.SEEN, "This curve is a straight line, so there is nothing to bend.")
    return Finding(
        question,
        Verdict.AGREES if error < 0.9 * line else Verdict.UNCLEAR,
        f"The best straight line is off by {number(line)}, and {most} ReLUs by {number(error)}.",
    )


def _exchange(errors: pd.Series, most: int) -> Finding:
    steps, relus = most // 3, errors[KINDS["relu"]]
    goal = errors[KINDS["hard_sigmoid"], steps]
    enough = relus.index[relus <= goal]
    needed = f"{enough[0]}" if len(enough) else f"more than {most}"
    question = "Do two ReLUs do the work of one hard sigmoid?"
    evidence = f"{steps} hard sigmoids get within {number(goal)}. It takes {needed} ReLUs to match that."
    if len(enough) and enough[0] <= 2 * steps:
        return Finding(question, Verdict.AGREES, evidence)
    why = f"{2 * steps} well-placed ones would do, but adding the best one each time does not find them."
    return Finding(question, Verdict.SEEN, f"{evidence} {why}")


LESSON = Lesson(
    "Building curves",
    "How can simple pieces draw any curve?",
    "A straight line cannot bend, however well it is trained: that limit is called **model bias**. A ReLU is "
    "flat and then slopes, so each one adds a corner. A sigmoid adds a step. Add enough of either to a "
    "constant and the sum follows any curve. That sum is all that a hidden layer is.",
    experiment,
    days=14,
)

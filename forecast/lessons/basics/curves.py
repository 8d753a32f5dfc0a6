"""The channel's own curve, built from ReLUs or sigmoids one unit at a time."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from forecast.lessons.findings import Finding, Verdict, number
from forecast.lessons.lesson import Lesson, Result, Term
from forecast.lessons.study import Study
from forecast.lessons.working import YOURS, Working, activate, factor, tex
from forecast.phrases import word
from forecast.stopping import pulse

KINDS = {key: word(key) for key in ("relu", "hard_sigmoid", "sigmoid")}
CURVE_DAYS, SMOOTHED_FROM, MOST_UNITS = 365, 84, 24
PLACES = 92
# How far a step takes to rise, as a share of the curve's length.
RISES = (0.02, 0.04, 0.08, 0.16, 0.32)
# Without it, a pair of units that nearly cancel grows huge and hides the others.
RIDGE = 1e-5
PLAIN, HARD, TARGET, PIECE = "c = 1, b = 0, w = 1", "Its hard form", "Target", "One piece"
SUM = "Sum of the units"
# A curve to build by hand: where each piece starts and ends, and the constant and heights that draw it.
CORNERS, ANSWER = (0, 2, 4, 6), (1.0, 2.0, -1.5, 1.0)


def one_sigmoid(c: float, b: float, w: float) -> Working:
    x = np.linspace(-6, 6, 121)
    lines = {
        PLAIN: activate("sigmoid", x),
        HARD: c * activate("hard_sigmoid", b + w * x),
        YOURS: c * activate("sigmoid", b + w * x),
    }
    at_one = c * float(activate("sigmoid", b + w))
    formulas = [
        rf"y = c\,\sigma(b + w\,x) = \frac{{{tex(c)}}}{{1 + e^{{-({tex(b)} + {factor(w)}\,x)}}}}",
        rf"\text{{At }} x = 1:\; y = {tex(c)} \times \sigma({tex(b + w)}) = \mathbf{{{tex(at_one)}}}",
    ]
    if w and c:
        remark = (
            f"The step's height is c = {number(c)}. Its middle is at x = −b/w = {number(-b / w)}, and its "
            f"slope there is c·w/4 = {number(c * w / 4)}."
        )
    else:
        remark = f"With {'c' if w else 'w'} = 0 there is no step at all."
    return Working(formulas, remark, pd.DataFrame(lines, x), pd.DataFrame({YOURS: at_one}, [1]))


def from_pieces(constant: float, heights: tuple[float, ...], kind: str) -> tuple[Working, pd.DataFrame]:
    """A constant and a step between each two corners, against the target. Also each step alone."""
    x = np.linspace(CORNERS[0] - 1, CORNERS[-1] + 1, 81)
    middles = np.convolve(CORNERS, [0.5, 0.5], "valid")
    z = 3 * (x[:, None] - middles)
    target, steps = ANSWER[0] + activate("hard_sigmoid", z) @ ANSWER[1:], activate(kind, z) * heights
    built, act = constant + steps.sum(1), r"\sigma" if kind == "sigmoid" else r"\mathrm{hard}"
    terms = (
        rf"{factor(c)}\,{act}({tex(-3 * middle)} + 3x)" for c, middle in zip(heights, middles, strict=True)
    )
    gap = float(np.abs(built - target).mean())
    formulas = [
        rf"y = b + \textstyle\sum_i c_i\,{act}(b_i + w_i x) = {tex(constant)} + {' + '.join(terms)}",
        rf"\text{{Mean gap to the target}} = \mathbf{{{tex(round(gap, 3))}}}",
    ]
    if (constant, *heights) != ANSWER:
        remark = (
            "Work from the left: the constant first, then each height by how far the target climbs there."
        )
    elif kind == "sigmoid":
        remark = "That is it. Smooth sigmoids round the corners, but follow the same curve."
    else:
        remark = "That is it, exactly. Any curve of straight pieces can be built like this."
    return Working(formulas, remark, pd.DataFrame({TARGET: target, YOURS: built}, x)), pd.DataFrame(steps, x)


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
    return chosen.droplevel(["kind", "units"]).T


def drawn(sums: pd.DataFrame, kind: str, units: int) -> pd.DataFrame:
    """From the `sums` table, the curve and the sum of this many units, by date."""
    chosen = sums[(sums["kind"] == kind) & (sums["units"] == units)].set_index("date")
    return chosen[["target", "sum"]].set_axis([TARGET, SUM], axis=1)


def _target(study: Study) -> pd.Series:
    views = study.views
    smooth = views.rolling(7, center=True, min_periods=1).mean() if len(views) >= SMOOTHED_FROM else views
    return smooth[views.notna()].iloc[-CURVE_DAYS:].rename_axis("date")


def _candidates(key: str, t: np.ndarray) -> np.ndarray:
    """Every unit on offer, as (days, units)."""
    after = t[:, None] - t[:: -(-len(t) // PLACES)]
    if key == "relu":
        return activate(key, after)
    # Both kinds of sigmoid do most of their rising between -3 and 3.
    return activate(key, np.hstack([6 * after / rise for rise in RISES]))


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
    rising, falling = activate("relu", z + 3) / 6, -activate("relu", z - 3) / 6
    columns = {"First ReLU": rising, "Second ReLU": falling, "Their sum": rising + falling}
    return pd.DataFrame(columns, z)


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
    "A straight line cannot bend, however well it is trained: that limit is called **model bias**. A "
    "**sigmoid** adds a step, and a **ReLU**, which is flat and then slopes, adds a corner. Add enough of "
    "either to a constant and the sum follows any curve. That sum is all that a hidden layer is.",
    (
        Term("model bias", "模型偏差", "模型偏差"),
        Term("piecewise linear curve", "分段線性曲線", "分段线性曲线"),
        Term("sigmoid", "S 型函數", "S 型函数"),
        Term("ReLU", "修正線性單元", "修正线性单元"),
    ),
    experiment,
    days=14,
    seconds=2,
)

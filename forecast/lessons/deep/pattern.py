"""A folded pattern to classify, with cross-entropy: one wide layer against three thin ones."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from forecast.learning.descent import outputs
from forecast.learning.network import Network, Shape
from forecast.lessons import made_up
from forecast.lessons.deep.depth import folded
from forecast.lessons.deep.shapes import equal_shape, shape_name, size_table
from forecast.lessons.findings import Score, lower, number, observed
from forecast.lessons.lesson import Lesson, Result, Term
from forecast.lessons.repeats import SEEDS
from forecast.lessons.study import Study
from forecast.lessons.working import Working, activate, tex

FOLDS, MOST_FOLDS = 2, 3
SIZES, TESTED, UPDATES, BATCH, RATE = (500, 20_000, 100_000), 20_000, 2000, 128, 0.01
WIDE = Shape(2, 600, 1)
DEEP = equal_shape(WIDE, 3)
# What the numbers on a map stand for.
REGIONS = ["Class 0", "Class 1", "Wrong"]
POINT, ENTROPY = "Your point", "Cross-entropy"
_SIDE = (np.arange(140) + 0.5) / 140
_GRID = np.stack(np.meshgrid(_SIDE, _SIDE + 0.001), -1).reshape(-1, 2)


@dataclass(frozen=True, eq=False)
class Outcome(Result):
    """`maps` has the first seed's answers, by the number of examples and the shape."""

    errors: pd.DataFrame
    maps: dict[tuple[int, Shape], pd.DataFrame]


def classes(points: np.ndarray, folds: int = FOLDS) -> np.ndarray:
    """Fold both sides of the unit square, and cut along the diagonal."""
    return _fold(points, folds).sum(1) > 1


def cut(folds: int, point: tuple[float, float]) -> tuple[Working, pd.DataFrame]:
    """Where folding takes one point, and the map of every point's class."""
    trail = np.concatenate([_fold(np.array([point]), count) for count in range(folds + 1)]).round(6)
    (u, v), above = trail[-1], trail[-1].sum().round(6) > 1
    formulas = [
        r"\text{Fold: }\; " + r" \to ".join(rf"({tex(a)},\, {tex(b)})" for a, b in trail),
        rf"\text{{Cut: }}\; {tex(u)} + {tex(v)} = {tex(u + v)} {'>' if above else '≤'} 1 \Rightarrow "
        rf"\textbf{{class {int(above)}}}".replace("≤", r"\le"),
    ]
    edges = 4**folds
    remark = (
        f"One straight cut through {edges} thicknesses makes {edges} edges. Folding takes {4 * folds} ReLUs, "
        f"in {folds} layer{'s' * (folds > 1)} of 4."
        if folds
        else "Unfolded, one cut makes one straight edge, which is all that a linear model can draw."
    )
    return Working(formulas, remark, dots=pd.DataFrame({POINT: point[1]}, [point[0]])), _map(
        classes(_GRID, folds)
    )


def cross_entropy(output: float, truth: int) -> Working:
    """The loss of one example, by the network's output."""
    y = np.append(np.linspace(-5, 5, 101), output)
    p = activate("sigmoid", y)
    right = p if truth else 1 - p
    table = pd.DataFrame({ENTROPY: -np.log(right)}, y)
    formulas = [
        rf"p = \sigma(y) = \sigma({tex(output)}) = {p[-1]:.3f}",
        rf"L = -\ln {'p' if truth else '(1 - p)'} = -\ln {right[-1]:.3f} = "
        rf"\mathbf{{{tex(-np.log(right[-1]))}}}",
        rf"\frac{{\partial L}}{{\partial y}} = p - {truth} = {tex(p[-1] - truth)}",
    ]
    remark = (
        f"The network gives the right class a chance of {number(round(100 * right[-1], 1))}%. The loss is "
        "near 0 when it is sure and right, and grows without limit when it is sure and wrong."
    )
    return Working(formulas, remark, table.iloc[:-1], table.iloc[-1:])


def experiment(study: Study) -> Iterator[Outcome]:
    random = np.random.default_rng(0)
    points, unseen = random.random((max(SIZES), 2)), random.random((TESTED, 2))
    x = _inputs(points)
    y = torch.from_numpy(np.concatenate([classes(part) for part in np.split(points, 10)])).float()[:, None]
    truth, on_grid = classes(unseen), classes(_GRID)
    scores: dict[tuple[int, Shape], Score] = {}
    maps: dict[tuple[int, Shape], pd.DataFrame] = {}
    for size in SIZES:

        def batch(size: int = size) -> tuple[Tensor, Tensor]:
            rows = torch.from_numpy(random.integers(size, size=BATCH))
            return x[rows], y[rows]

        for shape in (WIDE, DEEP):
            *_, network = made_up.training(
                shape, len(SEEDS), batch, lambda y, t: y.sigmoid() - t, UPDATES, RATE
            )
            wrong = 100.0 * (_answers(network, unseen) != truth)
            scores[size, shape] = Score(shape_name(shape), wrong, True, example="point")
            answers = _answers(network.take([0]), _GRID)[0]
            maps = maps | {(size, shape): _map(np.where(answers == on_grid, answers, 2))}
            yield Outcome(size_table(scores), maps, done=len(scores) / (2 * len(SIZES) + 1))
    few, some, many = SIZES
    measure = "The percentage of mistakes"
    findings = (
        lower(
            f"With {many:,} examples, does deep beat wide?", measure, scores[many, DEEP], scores[many, WIDE]
        ),
        lower(
            "Does deep still win with a fifth of the wide one's data?",
            measure,
            replace(scores[some, DEEP], name=f"{shape_name(DEEP)} on {some:,} examples"),
            replace(scores[many, WIDE], name=f"{shape_name(WIDE)} on {many:,}"),
        ),
        observed(f"And with only {few} examples?", measure, scores[few, DEEP], scores[few, WIDE]),
    )
    method = (
        f"The pattern has {FOLDS} folds. The wide network has {WIDE.parameters:,} parameters and the deep "
        f"one {DEEP.parameters:,}. Each trains from {len(SEEDS)} seeds and random weights, with Adam on the "
        f"cross-entropy for {UPDATES:,} updates, and is tested on {TESTED:,} other points."
    )
    yield Outcome(size_table(scores), maps, findings=findings, method=method)


def _fold(points: np.ndarray, folds: int) -> np.ndarray:
    return folded(folds, points.ravel()).reshape(points.shape) if folds else points


def _inputs(points: np.ndarray) -> Tensor:
    return torch.from_numpy(4 * points - 2).float()


def _answers(network: Network, points: np.ndarray) -> np.ndarray:
    return (outputs(network, _inputs(points)) > 0).numpy()


def _map(values: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(values.reshape(len(_SIDE), -1).astype(np.int8), _SIDE, _SIDE)


LESSON = Lesson(
    "A folded pattern",
    "Can a network learn to fold?",
    "The lecture's own test of depth. Here the answer is not a number but a **class**: which colour is this "
    "point? Little changes: the output becomes a chance, and the loss is the **cross-entropy**. The "
    "pattern is one cut through folded paper, so layers that fold should draw it better than one wide layer "
    "that needs units for every edge.",
    (
        Term("classification", "分類", "分类"),
        Term("regression", "迴歸", "回归"),
        Term("cross-entropy", "交叉熵", "交叉熵"),
    ),
    experiment,
    days=0,
    seconds=8,
    memory=25_000_000,
)

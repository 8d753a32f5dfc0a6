"""One hidden layer of three units on three inputs, as arithmetic and as matrices."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecast.learning.config import Config
from forecast.learning.run import Run
from forecast.lessons.findings import Finding, Verdict, lower, number
from forecast.lessons.lesson import Lesson, Result, Term
from forecast.lessons.repeats import TRAINING_ERROR, Repeats, curve_table, days_used, repeat
from forecast.lessons.study import Study
from forecast.lessons.working import Sketch, Working, activate, factor, matrix, tex, units, weighted
from forecast.phrases import day_text

INPUTS = 3
WIDTHS = {"No hidden layer": 0, "3 units": 3, "100 units": 100}
SYMBOLS = {"sigmoid": r"\sigma", "relu": r"\mathrm{relu}"}


class Weights(NamedTuple):
    """y = `constant` + `c`·act(`b` + `w`·x). `w` has a row for each unit."""

    w: np.ndarray
    b: np.ndarray
    c: np.ndarray
    constant: float


GIVEN = Weights(
    np.array([[1.0, 0.5, -0.5], [-1.0, 1.0, 0.5], [0.5, -1.5, 1.0]]),
    np.array([0.5, -0.5, 0.0]),
    np.array([2.0, -1.0, 0.5]),
    -0.5,
)


@dataclass(frozen=True, eq=False)
class Outcome(Result):
    curves: pd.DataFrame
    learned: Sketch | None = None


def with_first_unit(w: tuple[float, ...], b: float, c: float) -> Weights:
    return Weights(np.vstack([w, GIVEN.w[1:]]), np.r_[b, GIVEN.b[1:]], np.r_[c, GIVEN.c[1:]], GIVEN.constant)


def forward(weights: Weights, x: np.ndarray, activation: str) -> tuple[np.ndarray, np.ndarray, float]:
    """The units' sums r, their outputs a, and y."""
    r = weights.b + weights.w @ x
    a = activate(activation, r)
    return r, a, float(weights.constant + weights.c @ a)


def by_hand(study: Study, weights: Weights, activation: str, as_matrices: bool) -> tuple[Working, Sketch]:
    data = study.examples(_config(study))
    x, wanted = data.x[-1].astype(float).round(2), round(float(data.y[-1]), 2)
    (r, a, y), act = forward(weights, x, activation), SYMBOLS[activation]
    if as_matrices:
        formulas = [
            rf"\mathbf r = \mathbf b + W\mathbf x = {matrix(weights.b)} + {matrix(weights.w)}{matrix(x)} = "
            + matrix(r),
            rf"\mathbf a = {act}(\mathbf r) = {matrix(a)}",
            rf"y = b + \mathbf c^{{\mathsf T}}\mathbf a = {tex(weights.constant)} + "
            rf"{matrix(weights.c[None])}{matrix(a)} = \mathbf{{{tex(round(y, 2))}}}",
        ]
    else:
        formulas = [
            rf"a_{i + 1} = {act}(b_{i + 1} + \textstyle\sum_j w_{{{i + 1}j}}x_j) = "
            rf"{act}({tex(weights.b[i])} + {weighted(weights.w[i], x)}) = {act}({tex(r[i])}) = {tex(a[i])}"
            for i in range(len(r))
        ]
        formulas.append(
            rf"y = b + \textstyle\sum_i c_i a_i = {factor(weights.constant)} + {weighted(weights.c, a)} = "
            rf"\mathbf{{{tex(round(y, 2))}}}"
        )
    remark = (
        f"The inputs are the three days before {day_text(data.dates[-1])}, scaled so that 0 is an average "
        f"day and 1 is a standard deviation above it. On that scale the day came to {number(wanted)}"
    )
    remark += ", and you have hit it." if abs(y - wanted) < 0.05 else ". Can you make y match it?"
    return Working(formulas, remark), _sketch(weights, x, activation)


def experiment(study: Study, activation: str = "sigmoid") -> Iterator[Outcome]:
    base = replace(_config(study), activation=activation)
    models: dict[str, Repeats] = {}
    learned = None
    for name, width in WIDTHS.items():
        each = models[name] = repeat(study, replace(base, depth=min(width, 1), width=max(width, 1)))
        if width == INPUTS:
            run = each.runs[0]
            learned = _sketch(weights_of(run), run.examples.x[-1].astype(float), activation)
        yield Outcome(curve_table(models), learned, done=len(models) / (len(WIDTHS) + 1))
    line, small, _ = (each.score(name.lower(), "train") for name, each in models.items())
    counts = ", ".join(f"{each.runs[0].parameters} with {name.lower()}" for name, each in models.items())
    findings = (
        lower("Does a hidden layer fit better than a line?", TRAINING_ERROR, small, line),
        Finding(
            "How many parameters are there to find?",
            Verdict.SEEN,
            f"There are {counts}. Gradient descent treats them as one long vector θ, and steps as before.",
        ),
    )
    method = (
        f"{days_used(each)} They see only {INPUTS} days, and train with Adam for {base.epochs} epochs. The "
        "drawing is the first seed's network."
    )
    yield Outcome(curve_table(models), learned, findings=findings, method=method)


def weights_of(run: Run) -> Weights:
    hidden, output = run.model.network.layers
    w, b, c = (
        part.double().numpy() for part in (hidden.weight[0].T, hidden.bias[0, 0], output.weight[0, :, 0])
    )
    return Weights(w, b, c, float(output.bias))


def _config(study: Study) -> Config:
    return replace(study.config(7, epochs=40, learning_rate=0.01), window=INPUTS)


def _sketch(weights: Weights, x: np.ndarray, activation: str) -> Sketch:
    _, a, y = forward(weights, x, activation)
    return Sketch([units("x", x), units("a", a, a != 0), units("y", [y])], [weights.w.T, weights.c[:, None]])


LESSON = Lesson(
    "A hidden layer",
    "What does a neural network compute?",
    "Give each sigmoid several past days instead of one number, and it is called a **neuron**, or unit: it "
    "weighs its inputs, adds a bias and bends the sum. A row of them is a **hidden layer**, and the output "
    "weighs the units in turn. Matrices are only a shorter way to write the same arithmetic. Feed the units "
    "into another such layer, and the network is **deep**.",
    (
        Term("neuron", "神經元", "神经元"),
        Term("hidden layer", "隱藏層", "隐藏层"),
        Term("neural network", "類神經網路", "神经网络"),
        Term("matrix", "矩陣", "矩阵"),
        Term("deep learning", "深度學習", "深度学习"),
    ),
    experiment,
    days=28,
    seconds=2,
)

"""The activations' shapes and slopes, the thin linear network inside a ReLU one, and how each trains."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from forecast.learning.network import LEAK
from forecast.lessons.findings import lower, number, standings
from forecast.lessons.lesson import Lesson, Result, Term
from forecast.lessons.repeats import TRAINING_ERROR, Repeats, days_used, error_table, repeat
from forecast.lessons.study import Study
from forecast.lessons.working import Sketch, Working, activate, factor, steepness, tex, units, weighted
from forecast.phrases import word

OUTPUT, SLOPE, PIECES = "Output", "Slope", "Its two lines"
# Each one's definition, and what to notice.
FORMS = {
    "sigmoid": (r"1/(1 + e^{-z})", "It is never steeper than 0.25, and far from zero it is nearly flat."),
    "hard_sigmoid": (r"\min(1, \max(0, z/6 + 1/2))", "Beyond ±3 it is flat, and passes no gradient back."),
    "relu": (r"\max(0, z)", "It passes the gradient back whole, or not at all."),
    "leaky": (
        rf"\max({LEAK}\,z, z)",
        f"Below zero it still passes back {LEAK:.0%}, so no unit is dead for good.",
    ),
    "parametric": (r"z \text{ if } z > 0, \text{ else } \alpha z", "The network learns α for each unit."),
    "elu": (r"z \text{ if } z > 0, \text{ else } e^z - 1", "It has no corner, and levels off at −1."),
    "maxout": (
        r"\max(z, w'z + b')",
        "The network learns both lines, so it learns the shape. With w′ = b′ = 0 it is a ReLU.",
    ),
}
# Two inputs, two layers of three ReLUs, and the output: each layer's weights (from, to) and biases.
THIN = (
    (np.array([[1.0, -1.0, 0.5], [0.5, 1.0, -1.0]]), np.array([0.0, 0.25, 0.25])),
    (np.array([[1.0, -1.0, 0.5], [-1.0, 1.0, 1.0], [0.5, 1.5, -1.0]]), np.array([0.0, 0.25, 0.0])),
    (np.array([[1.0], [-1.0], [2.0]]), np.array([0.5])),
)
DEPTH = 8


@dataclass(frozen=True, eq=False)
class Outcome(Result):
    errors: pd.DataFrame


def one_unit(name: str, z: float, other_slope: float, other_bias: float) -> tuple[Working, pd.DataFrame]:
    """`other_slope` is the parametric ReLU's α, or that of Maxout's second line. The table has its lines."""
    x = np.append(np.linspace(-4, 4, 321), z)
    inputs = np.column_stack([x, other_slope * x + other_bias]) if name == "maxout" else x[:, None]
    output = activate(name, inputs, other_slope)[:, 0]
    slope = steepness(name, inputs, other_slope) @ np.array([1, other_slope][: inputs.shape[1]])
    form, notice = FORMS[name]
    live = form.replace(r"\alpha", factor(other_slope)).replace("w'", factor(other_slope))
    formulas = [
        f"a = {form}" + f" = {live}".replace("b'", factor(other_bias)) * (live != form),
        rf"\text{{At }} z = {tex(z)}:\; a = \mathbf{{{tex(output[-1])}}},\; \frac{{da}}{{dz}} = "
        rf"\mathbf{{{tex(slope[-1])}}}",
    ]
    table = pd.DataFrame({OUTPUT: output, SLOPE: slope}, x)
    pieces = pd.DataFrame(inputs, x).iloc[:-1] if name == "maxout" else pd.DataFrame()
    return Working(formulas, notice, table.iloc[:-1], table.iloc[-1:]), pieces


def thin_network(inputs: tuple[float, float]) -> tuple[Working, Sketch]:
    """The ReLUs that are on pass their sums unchanged, so the layers multiply out to one line."""
    values = x = np.array(inputs)
    layers, slopes, constant = [units("x", x)], np.eye(len(x)), np.zeros(len(x))
    for letter, (weights, biases) in zip("ah", THIN, strict=False):
        values = activate("relu", values @ weights + biases)
        on = values > 0
        slopes, constant = slopes @ weights * on, (constant @ weights + biases) * on
        layers.append(units(letter, values, on))
    weights, biases = THIN[-1]
    (y,), line, (b,) = values @ weights + biases, (slopes @ weights)[:, 0], constant @ weights + biases
    formula = (
        rf"y = {tex(b)} + {factor(line[0])}\,x_1 + {factor(line[1])}\,x_2 = {tex(b)} + {weighted(line, x)} = "
        rf"\mathbf{{{tex(y)}}}"
    )
    hidden = [unit.on for layer in layers[1:] for unit in layer]
    remark = (
        f"{sum(hidden)} of the {len(hidden)} ReLUs are on, and they multiply out to this line, with y = "
        f"{number(y)}. The line changes only when a unit switches, and that is how the network bends."
    )
    return Working([formula], remark), Sketch([*layers, units("y", [y])], [weights for weights, _ in THIN])


def experiment(study: Study) -> Iterator[Outcome]:
    base = study.config(14, depth=DEPTH, width=24, epochs=20)
    models: dict[str, Repeats] = {}
    for key in FORMS:
        models[word(key)] = each = repeat(study, replace(base, activation=key))
        yield Outcome(error_table(models, ["train"]), done=len(models) / (len(FORMS) + 1))
    scores = {key: models[word(key)].score(word(key), "train") for key in FORMS}
    findings = (
        lower("Does ReLU train better than the sigmoid?", TRAINING_ERROR, scores["relu"], scores["sigmoid"]),
        lower("Does Maxout?", TRAINING_ERROR, scores["maxout"], scores["sigmoid"]),
        standings("Which has the lowest training error?", scores.values()),
    )
    method = (
        f"Each network has {DEPTH} layers of {base.width} units, sees {base.window} days, and trains with "
        f"Adam for {base.epochs} epochs. {days_used(each)} Maxout has two lines in a unit, so twice the "
        "weights."
    )
    yield Outcome(error_table(models, ["train"]), findings=findings, method=method)


LESSON = Lesson(
    "Activations",
    "Which bend lets the gradient through?",
    "Going forward, an **activation function** bends a unit's sum. Going back, its slope multiplies the "
    "gradient. A ReLU's slope is 1 wherever the unit is on, so nothing fades. Its variants keep some slope "
    "where it is off, and **Maxout** learns a shape of its own.",
    (Term("activation function", "激活函數", "激活函数"), Term("slope", "斜率", "斜率")),
    experiment,
)

"""Backpropagation: the chain rule from the loss back to each weight, checked by nudging the weight."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch

from forecast.learning.descent import loss_slope
from forecast.learning.network import Network, Record, Shape
from forecast.lessons.findings import Finding, Verdict
from forecast.lessons.lesson import MOMENT, Lesson, Result, Term
from forecast.lessons.study import Study
from forecast.lessons.working import Sketch, Unit, Working, activate, factor, product, tex, units

INPUT, TARGET = 1.0, 1.0
SHAPE, EXAMPLES = Shape(3, 5, 2, activation="sigmoid"), 32
CLOSE = 0.02


@dataclass(frozen=True, eq=False)
class Outcome(Result):
    gradients: pd.DataFrame


def by_hand(weights: tuple[float, float, float], nudge: float) -> tuple[Working, Sketch]:
    """A chain of two sigmoids and an output, with one weight before each."""
    w1, w2, w3 = weights
    a1, a2, y, loss = _chain(*weights)
    at_y = 2 * (y - TARGET)
    at_second = at_y * w3 * a2 * (1 - a2)
    at_first = at_second * w2 * a1 * (1 - a1)
    moved = _chain(w1 + nudge, w2, w3)[-1] - loss
    formulas = [
        rf"\text{{Forward: }}\; a_1 = \sigma(w_1 x) = {tex(a1)},\; a_2 = \sigma(w_2 a_1) = {tex(a2)},\; "
        rf"y = w_3 a_2 = {tex(y)},\; L = (y - {tex(TARGET)})^2 = {tex(loss)}",
        rf"\text{{Back: }}\; \delta_3 = 2(y - {tex(TARGET)}) = {tex(at_y)}",
        rf"\delta_2 = \delta_3\,w_3\,a_2(1 - a_2) = {product(at_y, w3, a2 * (1 - a2))} = {tex(at_second)}",
        rf"\delta_1 = \delta_2\,w_2\,a_1(1 - a_1) = {product(at_second, w2, a1 * (1 - a1))} = "
        rf"{tex(at_first)}",
        rf"\frac{{\partial L}}{{\partial w_3}} = \delta_3 a_2 = {tex(at_y * a2)},\; "
        rf"\frac{{\partial L}}{{\partial w_2}} = \delta_2 a_1 = {tex(at_second * a1)},\; "
        rf"\frac{{\partial L}}{{\partial w_1}} = \delta_1 x = \mathbf{{{tex(at_first * INPUT)}}}",
        rf"\text{{Nudge: }}\; \frac{{\Delta L}}{{\Delta w_1}} = {factor(moved)}\,/\,{tex(nudge)} = "
        rf"\mathbf{{{tex(moved / nudge)}}}",
    ]
    if abs(moved / nudge - at_first * INPUT) <= CLOSE * abs(at_first):
        remark = "The nudge and the chain rule agree. Each δ is the one after it, times a weight and a slope."
    else:
        remark = "The two numbers in bold differ, as the loss curves within so long a nudge. Make Δw smaller."
    layers: list[list[Unit]] = [
        units(*each) for each in zip(("x", "a₁", "a₂", "y"), ([INPUT], [a1], [a2], [y]), strict=True)
    ]
    return Working(formulas, remark), Sketch(layers, [np.array([[w]]) for w in weights])


def experiment(study: Study, nudge: float = 0.001) -> Iterator[Outcome]:
    """Every gradient of a small random network, by the trainer's backward pass and by nudging."""
    generator, network = torch.Generator().manual_seed(0), Network(SHAPE, dtype=torch.float64)
    network.values.normal_(generator=generator)
    x, y = (torch.randn(1, EXAMPLES, n, generator=generator, dtype=torch.float64) for n in (SHAPE.inputs, 1))
    tape: list[Record] = []
    gradient = torch.zeros_like(network.values)
    network.backward(tape, loss_slope(network.forward(x, tape), y, "mse"), network.split(gradient))

    def loss_with(change: torch.Tensor) -> float:
        other = network.take([0])
        other.values += change
        return float((other.forward(x) - y).square().mean())

    nudges = nudge * torch.eye(SHAPE.parameters, dtype=torch.float64)
    nudged = (np.array([loss_with(each) for each in nudges]) - loss_with(0 * nudges[0])) / nudge
    table = pd.DataFrame({"backward": gradient.numpy(), "nudged": nudged})
    worst = np.abs(nudged - table["backward"]).max() / table["backward"].abs().max()
    evidence = f"With Δw = {nudge:g} they differ by at most {worst:.2%} of the largest gradient."
    findings = (
        Finding(
            "Do the two ways give the same gradients?",
            Verdict.AGREES if worst <= CLOSE else Verdict.SEEN,
            evidence if worst <= CLOSE else f"{evidence} The nudge is too long to measure a slope.",
        ),
        Finding(
            "Then why not just nudge?",
            Verdict.SEEN,
            f"Nudging took {SHAPE.parameters + 1} passes through the network: one, and one more for each "
            "parameter. Backpropagation takes one forward and one back, however many parameters there are.",
        ),
    )
    method = (
        f"A network of {SHAPE.depth} layers of {SHAPE.width} sigmoids with random weights, on {EXAMPLES} "
        "random examples. The backward pass is the one that trains every model in this app."
    )
    yield Outcome(table, findings=findings, method=method)


def _chain(w1: float, w2: float, w3: float) -> tuple[float, float, float, float]:
    a1 = float(activate("sigmoid", w1 * INPUT))
    a2 = float(activate("sigmoid", w2 * a1))
    return a1, a2, w3 * a2, (w3 * a2 - TARGET) ** 2


LESSON = Lesson(
    "Backpropagation",
    "Where does the gradient come from?",
    "The plain way to find a weight's slope is to **nudge** it by Δw and see how much the loss moves. "
    "**Backpropagation** gets the same number for every weight at once: run the network forward, then pass "
    "the loss's slope back through it by the **chain rule**, multiplying by each weight and slope on the "
    "way.",
    (
        Term("backpropagation", "反向傳播", "反向传播"),
        Term("chain rule", "連鎖律", "链式法则"),
        Term("forward pass", "前向傳播", "前向传播"),
    ),
    experiment,
    days=0,
    seconds=MOMENT,
)

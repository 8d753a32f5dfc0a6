"""Dropout as an ensemble of thinned networks: exactly for a linear model, and roughly for any other."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product as combinations

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from forecast.learning.run import Run
from forecast.learning.sweeps import train_each
from forecast.lessons.findings import Finding, Verdict, number, verdict
from forecast.lessons.lesson import Lesson, Result, Term
from forecast.lessons.study import Study
from forecast.lessons.working import Sketch, Working, activate, product, tex, units, weighted

INPUTS = np.array([1.0, 2.0])
THINNED, THINNED_SHOWN, DAYS = 200, 12, 28
ONE_THINNED, AVERAGE, WHOLE = "One thinned network", f"Average of {THINNED}", "All units, rescaled"


@dataclass(frozen=True, eq=False)
class Outcome(Result):
    thinned: pd.DataFrame
    together: pd.DataFrame


def by_hand(weights: tuple[float, float], p: float, bent: bool) -> tuple[Working, list[Sketch]]:
    """One unit on two inputs, with a ReLU if it is `bent`, in its four thinned forms."""

    def output(z: float) -> float:
        return float(activate("relu", z)) if bent else z

    w, masks = np.array(weights), np.array(list(combinations([1, 0], repeat=2)))
    chances = np.where(masks, 1 - p, p).prod(1)
    outputs = [output(w * mask @ INPUTS) for mask in masks]
    average, rescaled = chances @ outputs, output((1 - p) * w @ INPUTS)
    around = r"\mathrm{{relu}}({})" if bent else "{}"
    formulas = [
        rf"\text{{The four, each by its chance: }}\; {weighted(chances, outputs)} = "
        rf"\mathbf{{{tex(average)}}}",
        r"\text{All inputs, weights} \times (1 - p):\; "
        + around.format(" + ".join(product(1 - p, *pair) for pair in zip(w, INPUTS, strict=True)))
        + rf" = \mathbf{{{tex(rescaled)}}}",
    ]
    if not bent:
        remark = "They are equal, whatever the weights: for a linear model one pass gives the exact average."
    elif np.isclose(average, rescaled):
        remark = "They are still equal, as the ReLU treats all four alike. Give the weights opposite signs."
    else:
        remark = (
            f"They differ by {number(abs(average - rescaled))}: with a bend, the rescaling is only a guess."
        )
    sketches = [
        Sketch([units("x", INPUTS * mask, mask), units("y", [y])], [w[:, None]])
        for mask, y in zip(masks, outputs, strict=True)
    ]
    return Working(formulas, remark), sketches


def experiment(study: Study, p: float = 0.5) -> Iterator[Outcome]:
    """The network's thinned forms are too many to list, and are sampled. The linear model's are listed."""
    configs = [
        study.config(28, depth=2, width=48, epochs=60, learning_rate=0.002, dropout=p),
        study.config(7, depth=0, epochs=15, dropout=p),
    ]
    network, linear = train_each(study.views, configs)
    generator, sizes = (
        torch.Generator().manual_seed(0),
        [layer.weight.shape[1] for layer in network.model.network.layers],
    )
    outputs = _thinned(network, [torch.rand(THINNED, size, generator=generator).lt_(1 - p) for size in sizes])
    every = torch.tensor(list(combinations([0.0, 1.0], repeat=linear.model.window)))
    chances = torch.where(every == 1, 1 - p, p).prod(1).numpy()
    alone, together = _gap(network, outputs), _gap(network, outputs.mean(0))
    exact = _gap(linear, chances @ _thinned(linear, [every])) / linear.examples.scaling.step
    findings = (
        Finding(
            "Does the whole network stand in for the thinned ones' average?",
            verdict(together <= alone / 2) if alone else Verdict.SEEN,
            f"One thinned network strays {number(alone)} from the whole one, and the average of {THINNED} "
            f"strays {number(together)}.",
        ),
        Finding(
            "Is that exact for a linear model?",
            verdict(exact < 1e-4),
            f"The average of all {len(every)} thinned forms of a line over {linear.model.window} days strays "
            f"{exact:.2%} of the days' standard deviation.",
        ),
    )
    method = (
        f"A network of 2 layers of 48 ReLUs trains with {p:.0%} of its units and inputs left out of each "
        f"update. The gaps are means over the last {DAYS} days. The trainer divides by 1 − p while training "
        "instead of multiplying by it afterwards, which comes to the same."
    )
    whole = network.predictions["predicted"].iloc[-DAYS:]
    yield Outcome(
        pd.DataFrame(_views(network, outputs[:THINNED_SHOWN]).T, whole.index),
        pd.DataFrame({AVERAGE: _views(network, outputs.mean(0)), WHOLE: whole}),
        findings=findings,
        method=method,
    )


def _thinned(run: Run, masks: list[Tensor]) -> np.ndarray:
    """Outputs (networks, latest days) with each layer's inputs masked by (networks, units) of 0 and 1."""
    count, layers = len(masks[0]), iter(masks)
    x = torch.from_numpy(run.examples.x[-DAYS:]).expand(count, -1, -1)
    stack = run.model.network.take([0] * count)
    return stack.forward(x, drop=lambda _: next(layers)[:, None] / (1 - run.config.dropout))[..., 0].numpy()


def _views(run: Run, output: np.ndarray) -> np.ndarray:
    """What outputs for the latest days predict."""
    every = np.zeros((*output.shape[:-1], len(run.examples.x)))
    every[..., -DAYS:] = output
    return run.examples.predicted(every)[..., -DAYS:]


def _gap(run: Run, output: np.ndarray) -> float:
    return float(np.abs(_views(run, output) - run.predictions["predicted"].to_numpy()[-DAYS:]).mean())


LESSON = Lesson(
    "Dropout",
    "Why would switching units off help?",
    "For each update, **dropout** switches off a share *p* of the units and inputs at random, so it trains a "
    "different **thinned** network every time, all sharing their weights. To predict, it uses every unit and "
    "multiplies the weights by *1 − p*. That one pass stands in for the average of all the thinned networks: "
    "an ensemble for the price of one model.",
    (Term("dropout", "丟棄法", "丢弃法"),),
    experiment,
    seconds=2,
)

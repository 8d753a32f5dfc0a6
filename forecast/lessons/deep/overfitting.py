"""Overfitting and its remedies: early stopping, L1, L2 and dropout."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from forecast.learning.network import Shape
from forecast.lessons import made_up
from forecast.lessons.findings import Finding, Verdict, lower, number, verdict
from forecast.lessons.lesson import Lesson, Result, Term
from forecast.lessons.repeats import (
    TEST_ERROR,
    TRAINING_ERROR,
    Repeats,
    curve_table,
    days_used,
    error_table,
    repeat,
)
from forecast.lessons.study import Study
from forecast.lessons.working import YOURS, Working, factor, product, tex

PLAIN, STOPPED, L1, L2, DROPOUT = MODELS = ("No remedy", "Early stopping", "L1", "L2", "Dropout")
WORDS = {PLAIN: "no remedy", STOPPED: "early stopping", L1: "L1", L2: "L2", DROPOUT: "dropout"}
STRENGTHS = {
    "Gentle": {"l1": 0.0002, "l2": 0.002, "dropout": 0.05},
    "Medium": {"l1": 0.001, "l2": 0.01, "dropout": 0.2},
    "Strong": {"l1": 0.01, "l2": 0.1, "dropout": 0.5},
}
EPOCHS, NEAR_ZERO = 80, 0.002
SIZE_EDGES = (NEAR_ZERO, 0.02, 0.2)
POINTS, WAVE_UPDATES = 12, 3000
STOPS = (1, 3, 10, 20, 30, 50, 75, 100, 150, 200, 300, 500, 750, 1000, 1500, 2000, 3000)
TRAINING, VALIDATION = "Training", "Validation"
RATE, PENALIZED_STEPS = 0.1, 40


@dataclass(frozen=True, eq=False)
class Outcome(Result):
    curves: pd.DataFrame
    errors: pd.DataFrame
    weights: pd.DataFrame | None = None


def stopping(epoch: int) -> Working:
    """A large network on a few noisy points, as it was at this epoch."""
    fits, losses, points = _memorizing()
    ours, best = losses.loc[epoch], int(losses[VALIDATION].idxmin())
    formula = (
        rf"L_{{\text{{train}}}} = \mathbf{{{ours[TRAINING]:.3f}}} \qquad "
        rf"L_{{\text{{validation}}}} = \mathbf{{{ours[VALIDATION]:.3f}}}"
    )
    if ours[VALIDATION] <= 1.03 * losses[VALIDATION].min():
        remark = "This is the place to stop: the validation loss is within 3% of its lowest."
    elif epoch < best:
        remark = "The validation loss has further to fall. Train on."
    else:
        remark = f"Too late: it is bending to fit the noise. The validation loss was lowest at epoch {best}."
    return Working([formula], remark, fits[epoch].to_frame(YOURS), points)


def penalties(weight: float, strength: float) -> Working:
    """What each penalty alone does to one weight, update after update."""
    amount, steps = RATE * strength, np.arange(PENALIZED_STEPS + 1)
    shrunk, cut = (
        weight * (1 - amount) ** steps,
        np.sign(weight) * np.maximum(abs(weight) - amount * steps, 0),
    )
    formulas = [
        rf"\text{{L2: }}\; w \leftarrow (1 - \eta\lambda)\,w = (1 - {product(RATE, strength)}) \times "
        rf"{factor(weight)} = \mathbf{{{weight * (1 - amount):.4g}}}",
        rf"\text{{L1: }}\; w \leftarrow w - \eta\lambda\,\mathrm{{sign}}(w) = {tex(weight)} - "
        rf"{product(RATE, strength, np.sign(weight))} = \mathbf{{{weight - amount * np.sign(weight):.4g}}}",
    ]
    remark = (
        f"After {PENALIZED_STEPS} updates L2 leaves {number(shrunk[-1])} and L1 leaves {number(cut[-1])}. L2 "
        "takes a share, so it is hard on large weights. L1 takes a fixed amount, so it wipes out small ones. "
        "In training the loss's own gradient is added to both, and biases are spared."
    )
    return Working(formulas, remark, pd.DataFrame({L1: cut, L2: shrunk}))


@cache
def _memorizing() -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """At each of `STOPS`, the network's curve and its mean squared errors. Then the points."""
    random, grid = np.random.default_rng(0), np.linspace(-1, 1, 201)
    sets = {TRAINING: made_up.noisy_wave(random, POINTS), VALIDATION: made_up.noisy_wave(random, 3 * POINTS)}

    def column(values: np.ndarray) -> Tensor:
        return torch.from_numpy(values).float()[:, None]

    x, y = map(column, sets[TRAINING])
    updates = made_up.training(
        Shape(1, 32, 3), 1, lambda: (2 * x, y), lambda y, t: 2 * (y - t), WAVE_UPDATES, 0.003
    )
    curves = {
        epoch: network.forward(2 * column(grid)[None]).flatten().numpy()
        for epoch, network in enumerate(updates, 1)
        if epoch in STOPS
    }
    losses = {
        name: [np.mean((np.interp(at, grid, curve) - values) ** 2) for curve in curves.values()]
        for name, (at, values) in sets.items()
    }
    points = pd.concat(pd.DataFrame({name: values}, at) for name, (at, values) in sets.items())
    return pd.DataFrame(curves, grid), pd.DataFrame(losses, STOPS), points


def experiment(study: Study, strength: str = "Medium") -> Iterator[Outcome]:
    plain = study.config(56, depth=2, width=48, epochs=EPOCHS, learning_rate=0.002)
    l1, l2, dropout = STRENGTHS[strength].values()
    configs = {
        # The quickest comes first, so that there is soon something to see.
        STOPPED: replace(plain, patience=15),
        PLAIN: plain,
        L1: replace(plain, l1=l1),
        L2: replace(plain, l2=l2),
        DROPOUT: replace(plain, dropout=dropout),
    }
    models: dict[str, Repeats] = {}
    for name, config in configs.items():
        models[name] = repeat(study, config)
        so_far = Outcome(
            curve_table(models), error_table(models), _weights(models) if PLAIN in models else None
        )
        yield replace(so_far, done=len(models) / (len(configs) + 1))
    method = (
        f"The network has {plain.depth} layers of {plain.width} ReLUs, sees {plain.window} days and trains "
        f"for {EPOCHS} epochs. {days_used(models[PLAIN])} L1 is {l1:g}, L2 is {l2:g}, and dropout leaves out "
        f"{dropout:.0%} of the units and inputs. Early stopping looks at the validation days alone."
    )
    yield replace(so_far, findings=tuple(_findings(models)), method=method)


def _sizes(each: Repeats) -> np.ndarray:
    networks = [run.model.network for run in each.runs]
    return np.concatenate([network.values[: network.weight_count].abs().numpy() for network in networks])


def _weights(models: dict[str, Repeats]) -> pd.DataFrame:
    """The share of each model's weights in each range of sizes."""
    ranges = [f"< {NEAR_ZERO}", *(f"to {edge}" for edge in SIZE_EDGES[1:]), f"> {SIZE_EDGES[-1]}"]
    counts = {
        name: np.bincount(np.digitize(_sizes(each), SIZE_EDGES), minlength=len(ranges))
        for name, each in models.items()
        if name in (PLAIN, L1, L2)
    }
    table = pd.DataFrame(counts, pd.Index(ranges, name="size"))
    return table / table.sum()


def _findings(models: dict[str, Repeats]) -> list[Finding]:
    tests, trains = (
        {name: each.score(WORDS[name], split) for name, each in models.items()} for split in ("test", "train")
    )
    stopped = lower("Does early stopping help?", TEST_ERROR, tests[STOPPED], tests[PLAIN])
    kept = ", ".join(str(run.kept_epoch) for run in models[STOPPED].runs)
    zeros = {name: float((_sizes(models[name]) < NEAR_ZERO).mean()) for name in (PLAIN, L1, L2)}
    sparser = zeros[L1] - zeros[L2]
    return [
        lower(
            "Does the network do worse on days that it never saw?",
            "The error",
            replace(trains[PLAIN], name="the training days", preposition="on"),
            replace(tests[PLAIN], name="the test days", preposition="on"),
            same_days=False,
        ),
        replace(stopped, evidence=f"{stopped.evidence} The seeds keep epochs {kept} of {EPOCHS}."),
        *(
            lower(f"Does {WORDS[name]} help?", TEST_ERROR, tests[name], tests[PLAIN])
            for name in (L1, L2, DROPOUT)
        ),
        Finding(
            "Does L1 leave more weights near zero than L2?",
            verdict(sparser > 0) if abs(sparser) > 0.05 else Verdict.UNCLEAR,
            f"{zeros[L1]:.0%} of the weights are within {NEAR_ZERO} of zero with L1, {zeros[L2]:.0%} with "
            f"L2, and {zeros[PLAIN]:.0%} with neither.",
        ),
        lower("Does dropout raise the training error?", TRAINING_ERROR, trains[PLAIN], trains[DROPOUT]),
    ]


LESSON = Lesson(
    "Overfitting",
    "What if the model learns the training days by heart?",
    "A large network can memorize noise: its training error keeps falling while its error on new days does "
    "not. **Early stopping** quits in time. **L1** and **L2** charge for large weights. **Dropout** "
    "switches off random units in each update. The **validation** days, kept apart from the test days, say "
    "when to stop.",
    (
        Term("validation set", "驗證集", "验证集"),
        Term("early stopping", "提前停止", "早停"),
        Term("regularization", "正則化", "正则化"),
        Term("weight decay", "權重衰減", "权重衰减"),
        Term("sparse", "稀疏", "稀疏"),
    ),
    experiment,
)

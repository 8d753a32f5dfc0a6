"""Overfitting and its remedies, and dropout as an ensemble of thinned networks."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from forecast.learning.run import SMALLEST_GAIN, Run
from forecast.lessons.findings import Finding, Verdict, lower, number, verdict
from forecast.lessons.lesson import Lesson, Result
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

PLAIN, STOPPED, L1, L2, DROPOUT = MODELS = ("No remedy", "Early stopping", "L1", "L2", "Dropout")
WORDS = {PLAIN: "no remedy", STOPPED: "early stopping", L1: "L1", L2: "L2", DROPOUT: "dropout"}
STRENGTHS = {
    "Gentle": {"l1": 0.0002, "l2": 0.002, "dropout": 0.05},
    "Medium": {"l1": 0.001, "l2": 0.01, "dropout": 0.2},
    "Strong": {"l1": 0.01, "l2": 0.1, "dropout": 0.5},
}
EPOCHS, NEAR_ZERO = 80, 0.002
SIZE_EDGES = (NEAR_ZERO, 0.02, 0.2)
THINNED, THINNED_SHOWN, THINNED_DAYS = 200, 12, 28
ONE_THINNED, AVERAGE, WHOLE = "One thinned network", f"Average of {THINNED}", "All units, rescaled"


@dataclass(frozen=True, eq=False)
class Outcome(Result):
    curves: pd.DataFrame
    errors: pd.DataFrame
    weights: pd.DataFrame | None = None
    thinned: pd.DataFrame | None = None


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
    linear = repeat(study, study.config(7, depth=0, dropout=dropout, epochs=15)).runs[0]
    thinned, ensemble = _ensemble(models[DROPOUT].runs[0], linear)
    method = (
        f"The network has {plain.depth} layers of {plain.width} ReLUs, sees {plain.window} days and trains "
        f"for {EPOCHS} epochs. {days_used(models[PLAIN])} L1 is {l1:g}, L2 is {l2:g}, and dropout leaves out "
        f"{dropout:.0%} of the units and inputs. Early stopping looks at the validation days alone."
    )
    yield replace(so_far, thinned=thinned, findings=(*_findings(models), ensemble), method=method)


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
    return (table / table.sum()).reset_index().melt("size", var_name="model", value_name="share")


def _thinned(run: Run, masks: list[Tensor]) -> np.ndarray:
    """Outputs (networks, latest days) with each layer's inputs masked by (networks, units) of 0 and 1."""
    count, layers = len(masks[0]), iter(masks)
    x = torch.from_numpy(run.examples.x[-THINNED_DAYS:]).expand(count, -1, -1)
    stack = run.model.network.take([0] * count)
    return stack.forward(x, drop=lambda _: next(layers)[:, None] / (1 - run.config.dropout))[..., 0].numpy()


def _ensemble(network: Run, linear: Run) -> tuple[pd.DataFrame, Finding]:
    """The network's thinned forms are too many to list, and are sampled. The linear model's are listed."""
    keep, generator = 1 - network.config.dropout, torch.Generator().manual_seed(0)
    units = [layer.weight.shape[1] for layer in network.model.network.layers]
    outputs = _thinned(
        network, [torch.rand(THINNED, count, generator=generator).lt_(keep) for count in units]
    )
    every = torch.tensor(list(product([0.0, 1.0], repeat=linear.model.window)))
    chances = torch.where(every == 1, keep, 1 - keep).prod(1).numpy()

    def views(run: Run, output: np.ndarray) -> np.ndarray:
        return run.model.scaling.views(output, run.examples.baselines["yesterday"][-THINNED_DAYS:])

    def gap(run: Run, output: np.ndarray) -> float:
        return float(
            np.abs(views(run, output) - run.predictions["predicted"].to_numpy()[-THINNED_DAYS:]).mean()
        )

    whole = network.predictions["predicted"].iloc[-THINNED_DAYS:]
    lines = [(ONE_THINNED, views(network, output)) for output in outputs[:THINNED_SHOWN]]
    lines += [(AVERAGE, views(network, outputs.mean(0))), (WHOLE, whole.to_numpy())]
    table = pd.concat(
        pd.DataFrame({"date": whole.index, "kind": kind, "line": line, "views": values})
        for line, (kind, values) in enumerate(lines)
    )
    alone, together = gap(network, outputs), gap(network, outputs.mean(0))
    exact = gap(linear, chances @ _thinned(linear, [every]))
    evidence = (
        f"One thinned network strays {number(alone)} from the whole one, and the average of "
        f"{THINNED} strays {number(together)}. For a linear model, the average of all {len(every)} "
        f"thinned forms strays {exact:,.0f}: there the rescaling is exact."
    )
    close = together <= max(alone / 2, SMALLEST_GAIN * whole.mean())
    question = "Does dropout act like an ensemble?"
    return table.reset_index(drop=True), Finding(question, verdict(close), evidence)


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
    "not. **Early stopping** quits in time. **L1** and **L2** charge for large weights. **Dropout** switches "
    "off random units in each update, so it trains many thinned networks that share their weights.",
    experiment,
)

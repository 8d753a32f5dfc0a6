"""Depth needs data: a line, a wide network and a deep one, on more and more simulated channels."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from forecast.learning.descent import outputs
from forecast.learning.network import Shape
from forecast.learning.noise import SMALLEST_GAP
from forecast.lessons import made_up
from forecast.lessons.deep.shapes import equal_shape, shape_name, size_table
from forecast.lessons.findings import Score, lower, number, observed
from forecast.lessons.lesson import Lesson, Result, Term
from forecast.lessons.repeats import SEEDS, TEST_ERROR
from forecast.lessons.study import Study
from forecast.lessons.working import Working, tex
from forecast.stopping import pulse

WINDOW, PER_CHANNEL, BATCH, RATE = 28, 100, 128, 0.005
TEST_CHANNELS, PER_TEST_CHANNEL = 500, 20
# By the number of examples, the updates. The few are passed over many times, and the many a few times.
UPDATES = {1_000: 150, 10_000: 600, 100_000: 2400}
LINE, WIDE = Shape(WINDOW, 1, 0), Shape(WINDOW, 200, 1)
DEEP = equal_shape(WIDE, 3)
# A network sees changes of the log views in units of this size.
STEP = 1 / 3
PER_PARAMETER = "Examples per parameter"


@dataclass(frozen=True, eq=False)
class Outcome(Result):
    channels: pd.DataFrame
    errors: pd.DataFrame | None = None


def by_hand(depth: int, width: int) -> Working:
    """Count a network's parameters, and set them against the examples."""
    count, first = Shape(WINDOW, width, depth).parameters, rf"({WINDOW} + 1) \times {width}"
    middle = rf" + {depth - 1} \times ({width} + 1) \times {width}" * (depth > 1)
    formulas = [
        rf"\text{{Parameters}} = {first}{middle} + ({width} + 1) = \mathbf{{{tex(count)}}}",
        rf"\text{{One channel: }}\; {tex(min(UPDATES))} \text{{ examples}} \,/\, {tex(count)} = "
        rf"{tex(min(UPDATES) / count)} \text{{ for each parameter}}",
    ]
    ratio = count / WIDE.parameters
    if abs(ratio - 1) > 0.03:
        remark = (
            f"That is {number(round(100 * ratio))}% of the wide network's {WIDE.parameters:,}, so no fair "
            "match."
        )
    elif depth > 1:
        remark = (
            f"That matches the wide network's {WIDE.parameters:,}. Any gain is now the depth's, not the "
            "size's."
        )
    else:
        remark = "That is the wide network itself. Now match it with more layers."
    table = pd.DataFrame(
        {PER_PARAMETER: [size / count for size in UPDATES]}, [f"{size:,}" for size in UPDATES]
    )
    return Working(formulas, remark, table)


def experiment(study: Study, seed: int = 0) -> Iterator[Outcome]:
    """`seed` draws the channels."""
    random = np.random.default_rng(seed)
    pool = _logs(random, max(UPDATES) // PER_CHANNEL, PER_CHANNEL)
    shown = pd.DataFrame(pool[:4].T.expm1().numpy().round() + 1).rename(columns=lambda n: f"Channel {n + 1}")
    yield Outcome(shown, done=0)
    unseen = _logs(random, TEST_CHANNELS, PER_TEST_CHANNEL).unfold(1, WINDOW + 1, 1)
    x, y = _examples(unseen.flatten(0, 1))
    scores: dict[tuple[int, Shape], Score] = {}
    for size, updates in UPDATES.items():
        windows = pool[: size // PER_CHANNEL].unfold(1, WINDOW + 1, 1)

        def batch(windows: Tensor = windows) -> tuple[Tensor, Tensor]:
            return _examples(
                windows[tuple(torch.from_numpy(random.integers(n, size=BATCH)) for n in windows.shape[:2])]
            )

        for shape in (LINE, WIDE, DEEP):
            *_, network = made_up.training(
                shape, len(SEEDS), batch, lambda y, t: (y - t).sign(), updates, RATE
            )
            # A channel's days are alike, so the channels are the examples whose luck is tested.
            misses = STEP * (outputs(network, x) - y.T).abs().view(len(SEEDS), TEST_CHANNELS, -1).mean(2)
            scores[size, shape] = Score(
                shape_name(shape),
                misses.double().numpy(),
                True,
                example="channel",
                smallest_gain=SMALLEST_GAP,
            )
            yield Outcome(shown, size_table(scores), done=len(scores) / (3 * len(UPDATES) + 1))
    few, many = min(UPDATES), max(UPDATES)
    findings = (
        observed(
            f"How do they compare on only {few:,} examples?", TEST_ERROR, scores[few, DEEP], scores[few, WIDE]
        ),
        lower(f"With {many:,}, does deep beat wide?", TEST_ERROR, scores[many, DEEP], scores[many, WIDE]),
        lower("Does it beat the line?", TEST_ERROR, scores[many, DEEP], scores[many, LINE]),
    )
    method = (
        f"Each simulated channel gives {PER_CHANNEL} examples of {WINDOW} days and the next. The wide "
        f"network has {WIDE.parameters:,} parameters and the deep one {DEEP.parameters:,}. Each trains from "
        f"{len(SEEDS)} seeds, and is tested on {TEST_CHANNELS} other channels. The error is the mean miss "
        "in the logarithm of the views. Your own data plays no part."
    )
    yield Outcome(shown, size_table(scores), findings=findings, method=method)


def _logs(random: np.random.Generator, channels: int, examples: int) -> Tensor:
    rows = []
    for _ in range(channels):
        pulse()
        rows.append(made_up.channel(random, WINDOW + examples))
    return torch.from_numpy(np.log1p(rows, dtype=np.float32))


def _examples(windows: Tensor) -> tuple[Tensor, Tensor]:
    """Each day against yesterday, so that channels of any size are alike. Yesterday's input is the size."""
    changes = (windows - windows[:, -2:-1]) / STEP
    changes[:, -2] = (windows[:, -2] - 6) / 3
    return changes[:, :-1], changes[:, -1:]


LESSON = Lesson(
    "Depth needs data",
    "When does depth pay for a forecast?",
    "One channel is about 1,000 examples, too few for a network's layers to find parts worth reusing. So "
    "**pool** many channels, and train one network on all of them. It must then work out from 28 days what "
    "kind of channel it is looking at, and only then what comes next: a job in stages, which suits layers.",
    (Term("training example", "訓練樣本", "训练样本"), Term("generalization", "泛化", "泛化")),
    experiment,
    days=0,
    seconds=8,
    memory=25_000_000,
)

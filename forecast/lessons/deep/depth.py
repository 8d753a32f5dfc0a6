"""Fat and short against thin and tall at equal parameters, and why depth reuses pieces."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import torch

from forecast.learning.network import Network, Shape
from forecast.lessons.deep.shapes import equal_shape, shape_name
from forecast.lessons.findings import Finding, Score, lower, verdict
from forecast.lessons.lesson import Lesson, Result, Term
from forecast.lessons.repeats import TEST_ERROR, Repeats, days_used, repeat, seed_range, too_little_data
from forecast.lessons.study import Study
from forecast.lessons.working import Working, tex

DEPTHS, TALL, FAT_WIDTH = (1, 2, 4, 6), 4, 128
ALL, FIFTH = "All the training days", "The latest fifth"
SHARES = {ALL: 1.0, FIFTH: 0.2}
MOST_FOLDS = 6
BEFORE, AFTER = "Before the last fold", "After it"
FOLDED, FLAT = "Two ReLUs per layer", "All in one layer, at most"


@dataclass(frozen=True, eq=False)
class Outcome(Result):
    pieces: pd.DataFrame
    errors: pd.DataFrame | None = None


def by_hand(layers: int, value: float) -> Working:
    """One input on its way through the folding layers, and the curve that all inputs make."""
    x = np.append(np.linspace(0, 1, 2**MOST_FOLDS + 1), value)
    curves = [x, *(folded(count, x) for count in range(1, layers + 1))]
    trail = [round(curve[-1], 6) for curve in curves]
    formulas = [
        r"\text{Each layer: }\; v \to \mathrm{relu}(2v) - \mathrm{relu}(4v - 2)",
        rf"\text{{The first: }}\; \mathrm{{relu}}({tex(2 * value)}) - \mathrm{{relu}}({tex(4 * value - 2)}) "
        r"= " + tex(trail[1]),
        r"\text{Through them all: }\; " + r" \to ".join(map(tex, trail)),
    ]
    remark = (
        f"{2 * layers} ReLUs draw {2**layers} straight pieces. Side by side in one layer they could draw "
        f"{2 * layers + 1} at most."
    )
    table = pd.DataFrame({BEFORE: curves[-2], AFTER: curves[-1]}, x)
    return Working(formulas, remark, table.iloc[:-1], table.iloc[-1:, 1:])


def experiment(study: Study) -> Iterator[Outcome]:
    window = study.window(28)
    shapes = {depth: equal_shape(Shape(window, FAT_WIDTH, 1), depth) for depth in DEPTHS}
    pieces = piece_counts()
    yield Outcome(pieces, done=0)
    models: dict[tuple[str, int], Repeats] = {}
    rows = []
    for data, share in SHARES.items():
        base = study.config(window, inputs="log", share=share, epochs=80, patience=15, learning_rate=0.002)
        # Smaller batches give the smaller data as many updates, so that only the data differs.
        base = replace(base, batch_size=math.ceil(base.batch_size * share))
        for depth, shape in shapes.items():
            each = models[data, depth] = repeat(study, replace(base, depth=depth, width=shape.width))
            errors = seed_range(each.score(data, "test").by_seed)
            rows.append({"model": shape_name(shape), "data": data, "parameters": shape.parameters, **errors})
            yield Outcome(pieces, pd.DataFrame(rows), done=len(models) / (len(SHARES) * len(DEPTHS) + 1))
    sizes = [shape.parameters for shape in shapes.values()]
    method = (
        f"Every network has {min(sizes):,} to {max(sizes):,} parameters, sees {window} days and stops early "
        f"on the validation days. {days_used(models[ALL, 1])} The fifth is "
        f"{models[FIFTH, 1].runs[0].examples.training_rows} days. The folding network's weights are set, "
        "not learned."
    )
    yield Outcome(
        pieces,
        pd.DataFrame(rows),
        findings=(_doubling(pieces), *_findings(models, shapes)),
        method=method,
    )


def folded(layers: int, x: np.ndarray) -> np.ndarray:
    """Each layer computes relu(2v) − relu(4v − 2), which folds the range from 0 to 1 onto itself."""
    network = Network(Shape(1, 2, layers), dtype=torch.float64)
    slopes, signs = torch.tensor([[2.0, 4.0]]), torch.tensor([[1.0], [-1.0]])
    for index, layer in enumerate(network.layers[:-1]):
        layer.weight.copy_(signs * slopes if index else slopes)
        layer.bias.copy_(torch.tensor([0.0, -2.0]))
    network.layers[-1].weight.copy_(signs)
    return network.forward(torch.from_numpy(x).view(1, -1, 1)).flatten().numpy()


def piece_counts() -> pd.DataFrame:
    """By the number of ReLUs, the straight pieces that they draw."""
    x = np.linspace(0, 1, 2 ** (MOST_FOLDS + 1) + 1)
    layers = np.arange(1, MOST_FOLDS + 1)
    stacked = [1 + np.count_nonzero(np.diff(folded(count, x), 2)) for count in layers.tolist()]
    # Side by side in one layer, each ReLU can add only one corner.
    return pd.DataFrame({FOLDED: stacked, FLAT: 2 * layers + 1}, 2 * layers)


def _findings(models: dict[tuple[str, int], Repeats], shapes: dict[int, Shape]) -> list[Finding]:
    def scores(data: str) -> tuple[Score, Score]:
        tall, fat = (models[data, depth].score(shape_name(shapes[depth]), "test") for depth in (TALL, 1))
        return tall, fat

    costs = [
        replace(cut, misses=cut.misses - whole.misses)
        for cut, whole in zip(scores(FIFTH), scores(ALL), strict=True)
    ]
    deeper = lower("Does thin and tall beat fat and short?", TEST_ERROR, *scores(ALL))
    return [
        deeper,
        lower("Does it win with a fifth of the data?", TEST_ERROR, *scores(FIFTH)),
        lower("Does it lose less when the data is cut?", "The rise in the test error", costs[0], costs[1]),
        *too_little_data(deeper, models[ALL, TALL]),
    ]


def _doubling(pieces: pd.DataFrame) -> Finding:
    most = pieces.max()
    return Finding(
        "Do stacked ReLUs draw more pieces than the same ones side by side?",
        verdict(most[FOLDED] > most[FLAT]),
        f"{2 * MOST_FOLDS} ReLUs in {MOST_FOLDS} layers draw {most[FOLDED]} straight pieces. In one layer "
        f"they can draw {most[FLAT]} at most. That holds whatever the data.",
    )


LESSON = Lesson(
    "Why deep",
    "With the same number of parameters, is tall better than wide?",
    "A wide layer builds every piece of its curve separately. In a deep network each layer **reuses** what "
    "the one below has built, as one cut through folded paper makes many holes. That pays where the "
    "pattern is made of repeated parts, and there are examples enough to find them. This lesson tries one "
    "channel. The next two have more data.",
    (
        Term("modularization", "模組化", "模块化"),
        Term("depth", "深度", "深度"),
        Term("width", "寬度", "宽度"),
    ),
    experiment,
)

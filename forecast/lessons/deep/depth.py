"""Fat and short against thin and tall at equal parameters, and why depth reuses pieces."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import torch

from forecast.learning.network import Network, Shape
from forecast.lessons.findings import Finding, Score, Verdict, lower
from forecast.lessons.lesson import Lesson, Result
from forecast.lessons.repeats import TEST_ERROR, Repeats, days_used, repeat, seed_range
from forecast.lessons.study import Study
from forecast.phrases import counted

DEPTHS, TALL, FAT_WIDTH = (1, 2, 4, 6), 4, 128
ALL, FIFTH = "All the training days", "The latest fifth"
SHARES = {ALL: 1.0, FIFTH: 0.2}
MOST_FOLDS = 6
FOLDED, FLAT = "Two ReLUs per layer", "All in one layer, at most"


@dataclass(frozen=True, eq=False)
class Outcome(Result):
    zigzags: pd.DataFrame
    pieces: pd.DataFrame
    errors: pd.DataFrame | None = None


def experiment(study: Study) -> Iterator[Outcome]:
    window = study.window(28)
    shapes = {depth: equal_shape(Shape(window, FAT_WIDTH, 1), depth) for depth in DEPTHS}
    zigzags, pieces = _folds()
    yield Outcome(zigzags, pieces, done=0)
    models: dict[tuple[str, int], Repeats] = {}
    rows = []
    for data, share in SHARES.items():
        base = study.config(window, inputs="log", share=share, epochs=80, patience=15, learning_rate=0.002)
        # Smaller batches give the smaller data as many updates, so that only the data differs.
        base = replace(base, batch_size=math.ceil(base.batch_size * share))
        for depth, shape in shapes.items():
            each = models[data, depth] = repeat(study, replace(base, depth=depth, width=shape.width))
            errors = seed_range(each.score(data, "test").by_seed)
            rows.append({"model": _name(shape), "data": data, "parameters": shape.parameters, **errors})
            yield Outcome(
                zigzags, pieces, pd.DataFrame(rows), done=len(models) / (len(SHARES) * len(DEPTHS) + 1)
            )
    sizes = [shape.parameters for shape in shapes.values()]
    method = (
        f"Every network has {min(sizes):,} to {max(sizes):,} parameters, sees {window} days and stops early "
        f"on the validation days. {days_used(models[ALL, 1])} The fifth is "
        f"{models[FIFTH, 1].runs[0].examples.training_rows} days. The folding network's weights are set, "
        "not learned."
    )
    yield Outcome(
        zigzags,
        pieces,
        pd.DataFrame(rows),
        findings=(*_findings(models, shapes), _doubling(pieces)),
        method=method,
    )


def equal_shape(fat: Shape, depth: int) -> Shape:
    """The network of this depth whose parameter count is nearest to `fat`'s."""
    shapes = (replace(fat, depth=depth, width=width) for width in range(1, fat.width + 1))
    return min(shapes, key=lambda shape: abs(shape.parameters - fat.parameters))


def folded(layers: int, x: np.ndarray) -> np.ndarray:
    """Each layer computes relu(2v) − relu(4v − 2), which folds the range from 0 to 1 onto itself."""
    network = Network(Shape(1, 2, layers), dtype=torch.float64)
    slopes, signs = torch.tensor([[2.0, 4.0]]), torch.tensor([[1.0], [-1.0]])
    for index, layer in enumerate(network.layers[:-1]):
        layer.weight.copy_(signs * slopes if index else slopes)
        layer.bias.copy_(torch.tensor([0.0, -2.0]))
    network.layers[-1].weight.copy_(signs)
    return network.forward(torch.from_numpy(x).view(1, -1, 1)).flatten().numpy()


def _folds() -> tuple[pd.DataFrame, pd.DataFrame]:
    x = np.linspace(0, 1, 2 ** (MOST_FOLDS + 1) + 1)
    zigzags, pieces = [pd.DataFrame({"layers": 0, "input": x, "output": x})], []
    for layers in range(1, MOST_FOLDS + 1):
        y = folded(layers, x)
        zigzags.append(pd.DataFrame({"layers": layers, "input": x, "output": y}))
        # Side by side in one layer, each ReLU can add only one corner.
        counts = {FOLDED: 1 + np.count_nonzero(np.diff(y, 2)), FLAT: 2 * layers + 1}
        pieces += [{"relus": 2 * layers, "layout": name, "pieces": count} for name, count in counts.items()]
    return pd.concat(zigzags, ignore_index=True), pd.DataFrame(pieces)


def _name(shape: Shape) -> str:
    return f"{counted(shape.depth, 'layer')} of {shape.width}"


def _findings(models: dict[tuple[str, int], Repeats], shapes: dict[int, Shape]) -> list[Finding]:
    def scores(data: str) -> tuple[Score, Score]:
        tall, fat = (models[data, depth].score(_name(shapes[depth]), "test") for depth in (TALL, 1))
        return tall, fat

    costs = [
        replace(cut, misses=cut.misses - whole.misses)
        for cut, whole in zip(scores(FIFTH), scores(ALL), strict=True)
    ]
    return [
        lower("Does thin and tall beat fat and short?", TEST_ERROR, *scores(ALL)),
        lower("Does it win with a fifth of the data?", TEST_ERROR, *scores(FIFTH)),
        lower("Does it lose less when the data is cut?", "The rise in the test error", costs[0], costs[1]),
    ]


def _doubling(pieces: pd.DataFrame) -> Finding:
    most = pieces.groupby("layout")["pieces"].max()
    return Finding(
        "How many pieces can folding draw?",
        Verdict.SEEN,
        f"{2 * MOST_FOLDS} ReLUs in {MOST_FOLDS} layers draw {most[FOLDED]} straight pieces. In one layer "
        f"they can draw {most[FLAT]} at most. That holds whatever the data.",
    )


LESSON = Lesson(
    "Why deep",
    "With the same number of parameters, is tall better than wide?",
    "A wide layer builds every piece of its curve separately. In a deep network each layer **reuses** what "
    "the one below has built, as one cut through folded paper makes many holes. That pays where the "
    "pattern is made of repeated parts. Whether daily views are such a pattern is for the experiment to "
    "say.",
    experiment,
)

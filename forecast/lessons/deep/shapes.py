"""Networks of equal size but unequal depth, and the tables that compare them."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from forecast.learning.network import Shape
from forecast.lessons.findings import Score
from forecast.lessons.repeats import seed_range
from forecast.phrases import counted


def equal_shape(fat: Shape, depth: int) -> Shape:
    """The network of this depth whose parameter count is nearest to `fat`'s."""
    shapes = (replace(fat, depth=depth, width=width) for width in range(1, fat.width + 1))
    return min(shapes, key=lambda shape: abs(shape.parameters - fat.parameters))


def shape_name(shape: Shape) -> str:
    return f"{counted(shape.depth, 'layer')} of {shape.width}" if shape.depth else "a line"


def size_table(scores: Mapping[tuple[int, Shape], Score]) -> pd.DataFrame:
    """A row for each number of examples and shape."""
    return pd.DataFrame(
        {"examples": size, "model": shape_name(shape).capitalize(), **seed_range(score.by_seed)}
        for (size, shape), score in scores.items()
    )


def side_by_side(errors: pd.DataFrame) -> pd.DataFrame:
    """A `size_table`, with a column for each shape."""
    wide = errors.pivot(index="examples", columns="model", values="mean")[errors["model"].unique()]
    return wide.rename("{:,}".format).rename_axis(index="Examples", columns=None)

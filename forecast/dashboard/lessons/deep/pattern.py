"""The page of “A folded pattern”."""

from functools import partial

import pandas as pd

from forecast.charts import theme
from forecast.charts.lessons.plots import (
    Axis,
    Marks,
    dots,
    lines,
    plot,
    regions,
)
from forecast.dashboard.lessons.stage import BANDS, Stage, row
from forecast.dashboard.lessons.usual import (
    by_examples,
)
from forecast.learning.network import Shape
from forecast.lessons.deep import pattern
from forecast.lessons.deep.shapes import shape_name, side_by_side
from forecast.lessons.findings import number

_REGIONS = dict(zip(pattern.REGIONS, (theme.PART, theme.PREDICTED, theme.ALERT), strict=True))


def show(stage: Stage[pattern.Outcome]) -> None:
    task = (
        "Fold a square in half both ways, as in “Why deep”, and cut once along the diagonal. Then unfold it."
    )
    with stage.by_hand("fold and cut", task) as draw:
        folds = stage.slider(
            "Folds", range(pattern.MOST_FOLDS + 1), 1, "Each is a fold across and a fold down."
        )
        x1, x2 = (
            stage.between(label, 0, 1, 0.01, first, "The point to follow.")
            for label, first in (("x₁", 0.35), ("x₂", 0.7))
        )
        working, grid = pattern.cut(folds, (x1, x2))
        colours = dict(list(_REGIONS.items())[:2]) | {pattern.POINT: theme.VALIDATION}
        draw(working, _map(grid, colours, dots(working.dots, 160)))

    task = "The sigmoid turns a network's output *y* into its chance *p* of class 1. Make it sure, and wrong."
    with stage.by_hand("cross-entropy", task) as draw:
        output = stage.between("The output y", -5, 5, 0.25, 1, "Above 0 the network answers class 1.")
        truth = stage.choice("The right class", (0, 1), 1, "What the point really is.")
        working = pattern.cross_entropy(output, truth)
        marks = lines(working.lines), dots(working.dots, 130)
        draw(
            working,
            plot(Axis("The output y"), Axis("Loss"), {pattern.ENTROPY: theme.PREDICTED}, *marks, height=260),
        )

    stage.by_machine("one wide layer against three thin ones")
    size = stage.choice(
        "Examples for the maps", pattern.SIZES, pattern.SIZES[1], "How many points it trained on.", number
    )

    def answers(shape: Shape, result: pattern.Outcome) -> pd.DataFrame | None:
        return result.maps.get((size, shape))

    for place, shape in zip(row(1, 1), (pattern.WIDE, pattern.DEEP), strict=True):
        caption = f"The first seed's answers, with {shape.parameters:,} parameters."
        stage.card(
            place, shape_name(shape), caption, partial(answers, shape), lambda grid: _map(grid, _REGIONS)
        )
    left, right = row(3, 2)
    mistakes = partial(by_examples, title="Mistakes, in %", log=True)
    stage.card(left, "The test error", f"Lower is better. {BANDS}", lambda result: result.errors, mistakes)
    caption = "The percentage of new points that are put in the wrong class."
    stage.card(right, "The figures", caption, lambda result: result.errors, side_by_side)
    stage.play()


def _map(grid: pd.DataFrame, colours: dict[str, str], *marks: Marks) -> theme.Figure:
    return plot(
        Axis("x₁", (0, 1)), Axis("x₂", (0, 1)), colours, regions(grid, pattern.REGIONS), *marks, height=460
    )

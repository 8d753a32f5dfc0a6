"""Each lesson's layout: a function that puts its controls and cards on a stage."""

from collections.abc import Callable
from typing import Any

from forecast.dashboard.lessons.basics import (
    batches,
    curves,
    hidden,
    holiday,
    ladder,
    steps,
    surface,
    tangent,
)
from forecast.dashboard.lessons.deep import (
    activations,
    backpropagation,
    depth,
    dropout,
    momentum,
    optimizers,
    overfitting,
    pattern,
    pooling,
    recipe,
    vanishing,
    variance,
)
from forecast.lessons.lesson import Lesson

LAYOUTS: dict[Lesson[Any], Callable[[Any], None]] = {
    steps.steps.LESSON: steps.show,
    tangent.tangent.LESSON: tangent.show,
    surface.surface.LESSON: surface.show,
    curves.curves.LESSON: curves.show,
    hidden.hidden.LESSON: hidden.show,
    batches.batches.LESSON: batches.show,
    ladder.ladder.LESSON: ladder.show,
    holiday.holiday.LESSON: holiday.show,
    recipe.recipe.LESSON: recipe.show,
    backpropagation.backpropagation.LESSON: backpropagation.show,
    vanishing.vanishing.LESSON: vanishing.show,
    activations.activations.LESSON: activations.show,
    momentum.momentum.LESSON: momentum.show,
    optimizers.optimizers.LESSON: optimizers.show,
    overfitting.overfitting.LESSON: overfitting.show,
    variance.variance.LESSON: variance.show,
    dropout.dropout.LESSON: dropout.show,
    depth.depth.LESSON: depth.show,
    pooling.pooling.LESSON: pooling.show,
    pattern.pattern.LESSON: pattern.show,
}

"""The lessons, in the lectures' order. A lesson's number is its address in links, and never changes."""

from typing import Any, NamedTuple

from forecast.lessons.basics import batches, curves, hidden, holiday, ladder, steps, surface, tangent
from forecast.lessons.deep import (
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


class Part(NamedTuple):
    title: str
    lessons: dict[int, Lesson[Any]]


PARTS = (
    Part(
        "Part 1 · Hung-yi Lee's “Predicting a YouTube channel's daily views” (2021)",
        {
            9: steps.LESSON,
            10: tangent.LESSON,
            1: surface.LESSON,
            2: curves.LESSON,
            11: hidden.LESSON,
            12: batches.LESSON,
            3: ladder.LESSON,
            4: holiday.LESSON,
        },
    ),
    Part(
        "Part 2 · His “Tips for deep learning” and “Why deep” (2020)",
        {
            13: recipe.LESSON,
            14: backpropagation.LESSON,
            6: vanishing.LESSON,
            15: activations.LESSON,
            16: momentum.LESSON,
            5: optimizers.LESSON,
            7: overfitting.LESSON,
            17: variance.LESSON,
            18: dropout.LESSON,
            8: depth.LESSON,
            19: pooling.LESSON,
            20: pattern.LESSON,
        },
    ),
)
ORDER = [number for part in PARTS for number in part.lessons]
LESSONS = dict(sorted(item for part in PARTS for item in part.lessons.items()))

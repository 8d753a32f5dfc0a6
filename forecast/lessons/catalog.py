"""The lessons, by number."""

from forecast.lessons.basics import curves, holiday, ladder, surface
from forecast.lessons.deep import depth, optimizers, overfitting, vanishing

_IN_ORDER = (surface, curves, ladder, holiday, optimizers, vanishing, overfitting, depth)
LESSONS = {number: module.LESSON for number, module in enumerate(_IN_ORDER, 1)}

"""The lessons, by number."""

from forecast.lessons import curves, depth, holiday, ladder, optimizers, overfitting, surface, vanishing

_IN_ORDER = (surface, curves, ladder, holiday, optimizers, vanishing, overfitting, depth)
LESSONS = {number: module.LESSON for number, module in enumerate(_IN_ORDER, 1)}

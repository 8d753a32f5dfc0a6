"""Each lesson's layout."""

from forecast.dashboard.lessons.basics import curves, holiday, ladder, surface
from forecast.dashboard.lessons.deep import depth, optimizers, overfitting, vanishing

LAYOUTS = {
    surface.surface.LESSON: surface.show,
    curves.curves.LESSON: curves.show,
    ladder.ladder.LESSON: ladder.show,
    holiday.holiday.LESSON: holiday.show,
    optimizers.optimizers.LESSON: optimizers.show,
    vanishing.vanishing.LESSON: vanishing.show,
    overfitting.overfitting.LESSON: overfitting.show,
    depth.depth.LESSON: depth.show,
}

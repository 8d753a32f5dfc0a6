"""The page of “Error surface”."""

from functools import partial

import pandas as pd

from forecast.charts import theme
from forecast.charts.lessons.plots import (
    STEP,
    Axis,
    Marks,
    flags,
    lines,
    path,
    plot,
    rings,
    trails,
)
from forecast.dashboard.lessons.stage import Stage, row
from forecast.dashboard.lessons.usual import (
    OPTIMIZERS,
    RATE_HELP,
    loss_choice,
)
from forecast.learning.config import LEARNING_RATES, SETTINGS
from forecast.lessons.basics import surface
from forecast.lessons.basics.line import Line
from forecast.phrases import word

_RATES = (0.003, 0.01, 0.03, 0.1, 0.2, 0.3, 0.45, 0.6, 1.0, 3.0)
_YOURS = "Your steps"


def show(stage: Stage[surface.Outcome]) -> None:
    task = "Each ring joins points of equal error. Choose a start, and take the steps one at a time."
    with stage.by_hand("a step on the map", task) as draw:
        step = stage.slider("Step", range(1, 21), 1, "The step that the formulas work out.")
        w = stage.between("Start: w", -0.6, 1.2, 0.1, surface.START[0], "The first weight on yesterday.")
        b = stage.between("Start: b, in typical days", -0.3, 1.4, 0.1, surface.START[1], "The first bias.")
        rate = stage.slider("Learning rate η", _RATES, 0.1, RATE_HELP)
        line = Line.of(stage.study, loss := loss_choice(stage))
        working, taken = surface.by_hand(line, (w, b), rate, step - 1)
        ground = partial(_map, line, (w, b * line.unit))
        draw(
            working,
            ground(surface.contours(line), {_YOURS: OPTIMIZERS["SGD"]}, path(taken, "w", "b", _YOURS)),
        )

    stage.by_machine("the whole way down")
    first, second = stage.columns()
    with first:
        steps = stage.slider("Steps", (5, 10, 20, 50, 100, 200, 400), 100, "How many steps each path takes.")
    with second:
        help = f"SGD is plain descent. The others are in part 2. {SETTINGS['optimizer'].help}"
        chosen = stage.several("Paths to show", LEARNING_RATES, ["sgd"], help, word)
    colours = {word(key): OPTIMIZERS[word(key)] for key in chosen}

    def paths(result: surface.Outcome) -> theme.Figure:
        return ground(result.contours, colours, trails(_in_view(result.paths), "w", "b", "optimizer"))

    def errors(result: surface.Outcome) -> theme.Figure:
        table = result.paths.pivot(index="step", columns="optimizer", values="error")
        lowest = pd.DataFrame({"Lowest": result.lowest["error"][0]}, [0, steps])
        span = Axis("Error", (0, 1.2 * max(result.contours["level"].max(), taken["error"][0])))
        return plot(
            STEP,
            span,
            colours | {"Lowest": theme.ACTUAL},
            lines(lowest, 1.5, True),
            lines(table, 1.8),
            height=440,
        )

    left, right = row(3, 2)
    caption = (
        "It has your start, η and loss. Drag the slider to replay it." if chosen else "Choose a path to show."
    )
    stage.card(left, "The error surface", caption, lambda result: result, paths)
    caption = "A steep slope is soon behind. It is a long, nearly level valley that takes time."
    if loss == "mae":
        caption += " MAE is as steep at the valley's floor as on its sides, so a long step zigzags across it."
    stage.card(right, "The error at each step", caption, lambda result: result, errors)
    stage.play(rate=rate, steps=steps, loss=loss, start=(w, b), optimizers=chosen)


def _map(
    line: Line, start: tuple[float, float], contours: pd.DataFrame, colours: dict[str, str], marks: Marks
) -> theme.Figure:
    w, b = line.lowest()
    across = Axis("w, the weight on yesterday", (min(-0.8, w - 0.3), max(1.4, w + 0.3)))
    up = Axis("b, the bias", (min(-0.55, b - 0.6) * line.unit, max(1.55, b + 0.2) * line.unit))
    places = flags({"Lowest": (w, b * line.unit), "Start": start})
    return plot(across, up, colours, rings(contours, "w", "b"), marks, places, height=440)


def _in_view(paths: pd.DataFrame) -> pd.DataFrame:
    """A path that has left for good would cross the view at every step, and hide the others."""
    errors = paths.groupby("optimizer")["error"]
    best_to_come = paths[::-1].groupby("optimizer")["error"].cummin()[::-1]
    left = (best_to_come > 5 * errors.transform("first")).groupby(paths["optimizer"]).shift(fill_value=False)
    return paths[~left]

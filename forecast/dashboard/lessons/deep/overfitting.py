"""The page of “Overfitting”."""

from functools import partial

import pandas as pd

from forecast.charts import theme
from forecast.charts.lessons import bars
from forecast.charts.lessons.plots import (
    EPOCH,
    Axis,
    band_axis,
    bands,
    dots,
    lines,
    plot,
    spanning,
    uprights,
)
from forecast.dashboard.lessons.stage import BANDS, WHISKERS, Stage, row
from forecast.lessons.deep import overfitting
from forecast.lessons.working import YOURS

_PENALTIES = theme.contenders([overfitting.L1, overfitting.L2])


def show(stage: Stage[overfitting.Outcome]) -> None:
    task = (
        f"A large network trains on {overfitting.POINTS} noisy points. Stop it where the validation loss is "
        "lowest."
    )
    with stage.by_hand("stop in time", task) as draw:
        epoch = stage.slider(
            "Stop at epoch", overfitting.STOPS, 10, "The network never trains on the validation points."
        )
        working = overfitting.stopping(epoch)
        colours = {
            overfitting.TRAINING: theme.TRAIN,
            overfitting.VALIDATION: theme.VALIDATION,
            YOURS: theme.PREDICTED,
        }
        points = (
            dots(working.dots[[overfitting.VALIDATION]], 25),
            dots(working.dots[[overfitting.TRAINING]], 110),
        )
        draw(working, plot(Axis("x"), spanning("y", working.dots), colours, *points, lines(working.lines)))

    task = (
        "Both pull a weight toward zero at every update. Try a large weight, then a small one. η is "
        f"{overfitting.RATE}."
    )
    with stage.by_hand("L1 against L2", task) as draw:
        weight = stage.slider(
            "The weight w", (-5, -1, -0.2, 0.2, 0.5, 1, 2, 5, 10), 0.5, "Its value before the first update."
        )
        penalty = stage.slider(
            "The penalty λ", (0.05, 0.1, 0.2, 0.5, 1), 0.5, "How much the weights' size counts in the loss."
        )
        working = overfitting.penalties(weight, penalty)
        draw(
            working,
            plot(Axis("Update", form="whole"), Axis("w"), _PENALTIES, lines(working.lines), height=280),
        )

    stage.by_machine("the remedies, on this data")
    first, second = stage.columns()
    with first:
        model = stage.choice(
            "Curves to show", overfitting.MODELS, overfitting.PLAIN, "Whose learning curves to draw."
        )
    with second:
        help = "How hard L1, L2 and dropout push. With too much, the model cannot even fit the training days."
        strength = stage.choice("Strength of the remedies", overfitting.STRENGTHS, "Medium", help)
    left, right = row(1, 1)
    caption = f"The dashed line marks the lowest validation error, which early stopping keeps. {BANDS}"
    title = f"Learning curves: {overfitting.WORDS[model]}"
    stage.card(left, title, caption, lambda result: result.curves, partial(_learning_curves, model))
    caption = f"A remedy accepts more training error, in the hope of less test error. {WHISKERS}"
    errors = partial(bars.split_errors, order=overfitting.MODELS)
    stage.card(right, "The remedies side by side", caption, lambda result: result.errors, errors)
    colours = {overfitting.PLAIN: theme.ALERT} | _PENALTIES
    sizes = partial(bars.columns, x="Size of a weight", y="Share of the weights", colours=colours, form=".0%")
    caption = "L2 shrinks each weight by a share. L1 takes off a fixed amount, which wipes out small ones."
    stage.card(
        row(1)[0], "What the penalties do to the weights", caption, lambda result: result.weights, sizes
    )
    stage.play(strength=strength)


def _learning_curves(model: str, curves: pd.DataFrame) -> theme.Figure | None:
    """One model's three errors by epoch, on the same axes as every other. None until it has trained."""
    table = curves[curves["model"] == model].assign(days=lambda rows: rows["split"].map(theme.SPLIT_NAMES))
    if table.empty:
        return None
    best = table[table["split"] == "validation"].set_index("epoch")["mean"].idxmin()
    axes = EPOCH._replace(span=(0, curves["epoch"].max())), band_axis("Error", curves)
    return plot(
        *axes,
        theme.SPLIT_COLOURS,
        bands(table, "epoch", "days"),
        uprights([best], theme.VALIDATION),
        height=380,
    )

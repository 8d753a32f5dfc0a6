"""Each lesson's controls and cards."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from forecast.charts import theme
from forecast.charts.lessons import descent, models, pieces, shared
from forecast.charts.lessons.descent import OPTIMIZERS
from forecast.dashboard.lessons.stage import Stage
from forecast.learning.config import SETTINGS
from forecast.lessons import curves, depth, holiday, ladder, optimizers, overfitting, surface, vanishing
from forecast.phrases import day_text

_BANDS = "A band spans the seeds."
_WHISKERS = "A whisker spans the seeds."


def _slider(label: str, options: Any, value: Any, help: str, text: str = "{:g}") -> Any:
    key = f"lesson {label}"
    return st.select_slider(label, options, value, text.format, key, help, width=520, persist_state="session")


def _choice(label: str, options: Any, default: Any, help: str, **more: Any) -> Any:
    key = f"lesson {label}"
    return st.pills(
        label,
        options,
        default=default,
        required=True,
        wrap=True,
        key=key,
        help=help,
        persist_state="session",
        **more,
    )


def _surface(stage: Stage) -> None:
    first, second, third = st.columns([2, 2, 1], gap="medium")
    with first:
        rates = (0.003, 0.01, 0.03, 0.1, 0.2, 0.3, 0.45, 0.6, 1.0, 3.0)
        rate = _slider(
            "Learning rate", rates, 0.1, "The size of each step. Too small crawls; too large diverges."
        )
    with second:
        steps = _slider(
            "Steps", (1, 2, 3, 5, 10, 20, 50, 100, 200, 400), 100, "How many steps each path takes."
        )
    with third:
        loss = _choice("Loss", ("mse", "mae"), "mse", SETTINGS["loss"].help, format_func=str.upper)
    names, help = list(OPTIMIZERS), SETTINGS["optimizer"].help
    shown = tuple(st.pills("Paths to show", names, selection_mode="multi", default=names, help=help))
    left, right = st.columns([3, 2], border=True)
    with left:
        caption = "Each ring joins points of equal error. A small dot is a step, and a large one is the last."
        tables = ["contours", "lowest", "paths"]
        stage.card("The error surface", caption, descent.surface, tables, shown)
    with right:
        caption = "A steep slope is soon behind. It is a long, nearly level valley that takes time."
        stage.card("The error at each step", caption, descent.descents, ["paths"], shown)
    with st.container(border=True):
        caption = (
            f"Both start at the left and take {surface.PLATEAU_STEPS} steps at the same learning rate. Where "
            "the ground is nearly flat, plain descent barely moves, while momentum adds up its small pushes."
        )
        stage.card("Momentum on a plateau", caption, descent.plateau, ["plateau", "rolls"])
        help = "The share of the last move that is kept. With too much, it rolls past the bottom."
        momentum = _slider("Momentum λ", SETTINGS["momentum"].steps, 0.9, help)
    stage.play(rate=rate, steps=steps, loss=loss, momentum=momentum)


def _curves(stage: Stage) -> None:
    first, second = st.columns([3, 2], gap="medium")
    with first:
        help = "Drag it slowly, and see where each new unit goes."
        units = _slider("Units", range(1, curves.most_units(stage.study) + 1), 5, help)
    with second:
        help = "A ReLU has one corner. A hard sigmoid ramps between two levels, and a sigmoid is smooth."
        kind = _choice("Kind of unit", list(curves.KINDS.values()), "ReLU", help)
    left, right = st.columns(2, border=True)
    with left:
        caption = (
            "Here the input is the date, so that you can see the curve. A forecaster's inputs are past views."
        )
        stage.card("The curve so far", caption, pieces.built, ["sums"], kind, units, stage.channel.label)
    with right:
        caption = "Add these to a constant, and you have the sum on the other chart."
        stage.card("The units, one by one", caption, pieces.parts, ["parts"], kind, units)
    left, right = st.columns(2, border=True)
    with left:
        caption = "The root of the mean squared error. The dot is your choice."
        stage.card("More units, less bias", caption, pieces.errors, ["errors"], kind, units)
    with right:
        caption = "The first starts the slope, and the second cancels it."
        stage.card("Two ReLUs make a hard sigmoid", caption, pieces.pair, ["pair"])
    stage.play()


def _ladder(stage: Stage) -> None:
    rungs = tuple(ladder.RUNGS)
    left, right = st.columns(2, border=True)
    with left:
        stage.card("This data", f"Shorter is better. {_WHISKERS}", shared.split_errors, ["errors"], rungs)
    with right:
        caption = (
            "From Hung-yi Lee's slides, for 4,000 to 5,000 views a day. Compare the shapes, not the sizes."
        )
        stage.card("The lecture's channel", caption, shared.split_errors, ["published"], rungs)
    left, right = st.columns(2, border=True)
    with left:
        stage.card("The figures", "The mean absolute error, in views a day.", pd.DataFrame, ["side by side"])
    with right:
        caption = "A weekly rhythm shows as weight on the days about a week back."
        stage.card("What the 7-day line learned", caption, models.day_weights, ["weights"])
    stage.play()


def _holiday(stage: Stage) -> None:
    special = holiday.unseen_days(stage.study)
    day = st.selectbox(
        "Day to look at",
        list(special.index),
        format_func=lambda each: f"{special[each]}, {day_text(each)}",
        help="The holidays and events that neither model trained on. Those that stand out most come first.",
        width=420,
    )
    left, right = st.columns([3, 2], border=True)
    with left:
        caption = "Special days are shaded. Each prediction is made the day before."
        stage.card("Around the day", caption, models.around, ["days"], day, stage.channel.label)
    with right:
        bars = partial(shared.error_bars, by="model", by_name=models.CALENDAR, row="days")
        caption = f"Over all the days that neither model trained on. {_WHISKERS}"
        stage.card("The error by kind of day", caption, bars, ["errors"], holiday.KINDS)
    stage.play(day=day)


def _optimizers(stage: Stage) -> None:
    help = "Multiplies the rate that suits each optimizer best. See which ones cope with a poor choice."
    boost = _slider("Learning rates", (0.01, 0.1, 0.3, 1.0, 3.0, 10.0, 100.0), 1.0, help, "{:g} × its best")
    with st.container(border=True):
        race = partial(shared.training_curves, by_name=OPTIMIZERS)
        caption = f"Lower and sooner is better. A line that ends early, or is absent, has diverged. {_BANDS}"
        stage.card("The optimizers side by side", caption, race, ["optimizers"])
    left, right = st.columns(2, border=True)
    with left:
        caption = "The legend gives the days in a batch. Small batches make more updates in each epoch."
        stage.card("Batch sizes, by epoch", caption, shared.batch_curves, ["batches"], "epoch")
    with right:
        caption = "The same runs. Where the lines overlap, it is the number of updates that counts."
        stage.card("Batch sizes, by update", caption, shared.batch_curves, ["batches"], "updates")
    with st.container(border=True):
        caption = "The updates in an epoch are the training days divided by the batch size, rounded up."
        stage.card("Batches, updates and epochs", caption, pd.DataFrame, ["updates"])
    stage.play(boost=boost)


def _vanishing(stage: Stage) -> None:
    layers = _slider("Hidden layers", (2, 4, 6, 8, 10, 12), 10, "The depth of the four deep networks.")
    by_name = {vanishing.DEEP: theme.ALERT} | theme.contenders([*vanishing.REMEDIES, vanishing.SHALLOW])
    deep = {name: colour for name, colour in by_name.items() if name != vanishing.SHALLOW}
    left, right = st.columns(2, border=True)
    with left:
        caption = (
            "Read it from right to left, as the gradient travels. A level line means that nothing is lost."
        )
        stage.card(
            "The gradient in each layer", caption, partial(shared.gradients, by_name=deep), ["gradients"]
        )
    with right:
        caption = f"These are the training days, so a high line has failed to learn, not overfitted. {_BANDS}"
        stage.card("Training", caption, partial(shared.training_curves, by_name=by_name), ["curves"])
    stage.play(depth=layers)


def _overfitting(stage: Stage) -> None:
    first, second = st.columns(2)
    with first:
        model = _choice(
            "Curves to show", overfitting.MODELS, overfitting.PLAIN, "Whose learning curves to draw."
        )
    with second:
        help = "How hard L1, L2 and dropout push. With too much, the model cannot even fit the training days."
        strength = _choice("Strength of the remedies", list(overfitting.STRENGTHS), "Medium", help)
    left, right = st.columns(2, border=True)
    with left:
        caption = f"The dashed line marks the lowest validation error, which early stopping keeps. {_BANDS}"
        stage.card(
            f"Learning curves: {overfitting.WORDS[model]}", caption, shared.split_curves, ["curves"], model
        )
    with right:
        caption = f"A remedy accepts more training error, in the hope of less test error. {_WHISKERS}"
        stage.card("The remedies side by side", caption, shared.split_errors, ["errors"], overfitting.MODELS)
    left, right = st.columns(2, border=True)
    with left:
        caption = (
            "L2 shrinks each weight by a share. L1 takes off a fixed amount, which wipes out small ones."
        )
        stage.card("What the penalties do to the weights", caption, models.weight_sizes, ["weights"])
    with right:
        caption = (
            "Each faint line has other units switched off. The whole network stands in for their average."
        )
        stage.card("Dropout as an ensemble", caption, models.thinned, ["thinned"], stage.channel.label)
    stage.play(strength=strength)


def _depth(stage: Stage) -> None:
    with st.container(border=True):
        caption = f"From fat and short at the top to thin and tall at the bottom. {_WHISKERS}"
        stage.card("The same parameters in four shapes", caption, shared.shape_errors, ["errors"])
    help = "Each layer has two ReLUs, and folds the curve that it is given."
    layers = _slider("Folding layers", range(1, depth.MOST_FOLDS + 1), 4, help)
    left, right = st.columns(2, border=True)
    with left:
        caption = "A layer makes the same fold in every piece that it is given, so the pieces double."
        stage.card("Folding", caption, pieces.zigzag, ["zigzags"], layers)
    with right:
        caption = "Side by side, ReLUs add pieces. Stacked, they multiply them."
        stage.card("Pieces for the same ReLUs", caption, pieces.piece_counts, ["pieces"], layers)
    stage.play()


LAYOUTS = {
    surface.LESSON: _surface,
    curves.LESSON: _curves,
    ladder.LESSON: _ladder,
    holiday.LESSON: _holiday,
    optimizers.LESSON: _optimizers,
    vanishing.LESSON: _vanishing,
    overfitting.LESSON: _overfitting,
    depth.LESSON: _depth,
}

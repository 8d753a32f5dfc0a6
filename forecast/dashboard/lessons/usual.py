"""The controls and charts that several lessons share."""

import pandas as pd

from forecast.charts import theme
from forecast.charts.lessons.plots import DATE, EPOCH, Axis, Marks, band_axis, bands, dots, lines, plot
from forecast.dashboard.lessons.controls import Controls
from forecast.learning.config import LEARNING_RATES, SETTINGS
from forecast.lessons.landscapes import LOSS, VALLEYS_SPAN, valleys_curve
from forecast.lessons.working import ACTUAL
from forecast.phrases import word

OPTIMIZERS = theme.contenders(map(word, LEARNING_RATES))
RATE_HELP = "The size of each step. Too small crawls, and too large overshoots."


def loss_choice(controls: Controls) -> str:
    return controls.choice("Loss", ("mae", "mse"), "mae", SETTINGS["loss"].help, word)


def against_actual(
    days: pd.DataFrame, label: str, *under: Marks, colours: dict[str, str] | None = None
) -> theme.Figure:
    """A few weeks, with a column of actual days and one for each model."""
    colours = dict.fromkeys(days, theme.PREDICTED) | {ACTUAL: theme.ACTUAL} | (colours or {})
    return plot(DATE, Axis(label), colours, *under, lines(days), dots(days, 30))


def training_curves(curves: pd.DataFrame, colours: dict[str, str], along: str = "epoch") -> theme.Figure:
    table = curves[curves["split"] == "train"]
    x = EPOCH if along == "epoch" else Axis("Updates", form="log")
    return plot(x, band_axis("Training error", table), colours, bands(table, along), height=380)


def valleys_plot(colours: dict[str, str], *marks: Marks) -> theme.Figure:
    axes = Axis("w", VALLEYS_SPAN), Axis(LOSS, (0, 5.5))
    return plot(*axes, {LOSS: theme.ACTUAL} | colours, lines(valleys_curve()), *marks, height=360)


def by_examples(errors: pd.DataFrame, title: str, log: bool = False) -> theme.Figure:
    """Each shape's error against the number of examples that it trained on."""
    axes = Axis("Examples", form="log"), Axis(title, form="log" if log else "number")
    points = dots(errors.pivot(index="examples", columns="model", values="mean"))
    return plot(
        *axes, theme.contenders(errors["model"].unique()), bands(errors, "examples"), points, height=380
    )

"""The page of “Building curves”."""

import pandas as pd

from forecast.charts import theme
from forecast.charts.lessons.plots import (
    DATE,
    Axis,
    dots,
    lines,
    plot,
    spanning,
    strands,
)
from forecast.dashboard.lessons.stage import Stage, row
from forecast.lessons.basics import curves
from forecast.lessons.working import YOURS
from forecast.phrases import word

_EARLIER, _NEWEST, _LINE = "Earlier units", "Newest unit", "Straight line"


def show(stage: Stage[curves.Outcome]) -> None:
    task = "Move one number at a time, and see which sets the height, which the shift and which the slope."
    with stage.by_hand("one sigmoid", task) as draw:
        c = stage.between("c", -3, 3, 0.25, 2, "It multiplies the sigmoid's output.")
        b = stage.between("b", -6, 6, 0.5, 0, "It is added to the sigmoid's input.")
        w = stage.between("w", -4, 4, 0.25, 1, "It multiplies x.")
        working = curves.one_sigmoid(c, b, w)
        colours = {YOURS: theme.PREDICTED, curves.HARD: theme.VALIDATION, curves.PLAIN: theme.ACTUAL}
        marks = lines(working.lines.drop(columns=YOURS), 1.4, True), lines(working.lines[[YOURS]], 3)
        draw(working, plot(Axis("x"), Axis("y", (-3.2, 3.2)), colours, *marks, dots(working.dots, 110)))

    task = (
        "Three steps are already in place. Set the constant and their heights, so that the sum is the target."
    )
    with stage.by_hand("a curve from pieces", task) as draw:
        constant = stage.between("The constant b", -2, 3, 0.5, 0, "It lifts the whole curve.")
        heights = tuple(
            stage.between(
                f"c{index}, from x = {left} to {left + 2}", -2.5, 2.5, 0.5, 0.5, "This step's height."
            )
            for index, left in zip("₁₂₃", curves.CORNERS, strict=False)
        )
        shape = stage.choice("Pieces", ("hard_sigmoid", "sigmoid"), "hard_sigmoid", "Sharp or smooth.", word)
        working, pieces = curves.from_pieces(constant, heights, shape)
        colours = {curves.TARGET: theme.ACTUAL, YOURS: theme.PREDICTED, curves.PIECE: theme.VALIDATION}
        draw(
            working,
            plot(
                Axis("x"),
                Axis("y"),
                colours,
                strands(pieces, curves.PIECE),
                lines(working.lines, 3),
                height=400,
            ),
        )

    stage.by_machine("this channel's curve")
    first, second = stage.columns()
    with first:
        help = "Drag it slowly, and see where each new unit goes."
        units = stage.slider("Units", range(1, curves.most_units(stage.study) + 1), 5, help)
    with second:
        help = "A ReLU has one corner. A hard sigmoid ramps between two levels, and a sigmoid is smooth."
        kind = stage.choice("Kind of unit", curves.KINDS.values(), "ReLU", help)

    def built(table: pd.DataFrame) -> theme.Figure:
        colours = {curves.TARGET: theme.ACTUAL, curves.SUM: theme.PREDICTED}
        return plot(DATE, spanning(stage.channel.label, table[curves.TARGET]), colours, lines(table))

    def parts(table: pd.DataFrame) -> theme.Figure:
        marks = strands(table.iloc[:, :-1], _EARLIER), lines(table[units].to_frame(_NEWEST), 3)
        return plot(DATE, Axis("Added to the sum"), {_EARLIER: theme.PART, _NEWEST: theme.PREDICTED}, *marks)

    def errors(table: pd.DataFrame) -> theme.Figure:
        wide = table.pivot(index="units", columns="kind", values="error").assign(**{_LINE: table["line"][0]})
        colours = theme.contenders(curves.KINDS.values()) | {_LINE: theme.ACTUAL}
        return plot(
            Axis("Units", form="whole"),
            Axis("Error"),
            colours,
            lines(wide),
            dots(wide.loc[[units], [kind]], 140),
        )

    def pair(table: pd.DataFrame) -> theme.Figure:
        colours = dict(zip(table, (*theme.CONTENDERS[2:4], theme.PREDICTED), strict=True))
        return plot(Axis("x"), Axis("y"), colours, lines(table.iloc[:, 2:], 5), lines(table.iloc[:, :2], 1.5))

    left, right = row(1, 1)
    caption = (
        "Here the input is the date, so that you can see the curve. A forecaster's inputs are past days."
    )
    stage.card(
        left, "The curve so far", caption, lambda result: curves.drawn(result.sums, kind, units), built
    )
    caption = "Add these to a constant, and you have the sum on the other chart."
    stage.card(
        right, "The units, one by one", caption, lambda result: curves.parts(result.parts, kind, units), parts
    )
    left, right = row(1, 1)
    caption = "The root of the mean squared error. The dot is your choice."
    stage.card(left, "More units, less bias", caption, lambda result: result.errors, errors)
    caption = "relu(x + 3)/6 − relu(x − 3)/6. The first starts the slope, and the second cancels it."
    stage.card(right, "Two ReLUs make a hard sigmoid", caption, lambda result: result.pair, pair)
    stage.play()

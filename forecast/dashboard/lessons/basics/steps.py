"""The page of “Three steps”."""

import pandas as pd

from forecast.dashboard.lessons.stage import Stage, row
from forecast.dashboard.lessons.usual import against_actual, loss_choice
from forecast.lessons.basics import steps


def show(stage: Stage[steps.Outcome]) -> None:
    label, (biases, first) = stage.channel.label, steps.biases(stage.study)
    task = (
        "Start from the lecture's first guess, and move **w** and **b** until the loss is as low as you can "
        "get it."
    )
    with stage.by_hand("choose w and b", task) as draw:
        w = stage.between(
            "w, the weight on yesterday", -0.5, 1.5, 0.05, 1, "How much of yesterday carries over."
        )
        b = stage.slider("b, the bias", biases, first, "A fixed amount that is added to every day.")
        loss = loss_choice(stage)
        working = steps.by_hand(stage.study, w, b, loss)
        draw(working, against_actual(working.lines, label))

    stage.by_machine("the best line")
    left, right = row(3, 2)
    caption = "The latest days, which it never trained on. Look at where each peak and dip falls."
    stage.card(
        left, "Its forecast", caption, lambda result: result.days, lambda days: against_actual(days, label)
    )
    caption = "The best line has the lowest loss on the training days. On later days it may not."
    stage.card(right, "Yours beside it", caption, lambda result: result.losses, pd.DataFrame)
    stage.play(w=w, b=b, loss=loss)

"""The page of “Optimizers”."""

from functools import partial

from forecast.charts.lessons import bars
from forecast.dashboard.lessons.stage import BANDS, Stage, row
from forecast.dashboard.lessons.usual import OPTIMIZERS, training_curves
from forecast.lessons.deep import optimizers
from forecast.phrases import word

_GRADIENTS = (-4.0, -2.0, -1.0, -0.5, -0.1, 0.1, 0.5, 1.0, 2.0, 4.0)


def show(stage: Stage[optimizers.Outcome]) -> None:
    task = (
        f"Hand one weight three gradients, and work through each rule. η is {optimizers.RATE}, and λ and α "
        f"are {optimizers.KEPT}. Then make all three gradients tiny: whose moves stay as long?"
    )
    with stage.by_hand("the update rules", task) as draw:
        key = stage.choice("Rule", optimizers.NAMES, "sgd", "The rule that the formulas work out.", word)
        gradients = [
            stage.slider(f"Gradient at step {step}", _GRADIENTS, first, "A negative one asks for a move up.")
            for step, first in enumerate((-2.0, -2.0, -0.5), 1)
        ]
        working = optimizers.by_hand(key, gradients)
        draw(working, bars.columns(working.lines, "Step", "Move Δw", OPTIMIZERS))

    stage.by_machine("a race from the same start")
    help = "Multiplies the rate that suits each optimizer best. See which ones cope with a poor choice."
    boost = stage.slider(
        "Learning rates", (0.01, 0.1, 0.3, 1.0, 3.0, 10.0, 100.0), 1.0, help, "{:g} × its best".format
    )
    caption = f"Lower and sooner is better. A line that ends early, or is absent, has diverged. {BANDS}"
    race = partial(training_curves, colours=OPTIMIZERS)
    stage.card(row(1)[0], "The optimizers side by side", caption, lambda result: result.curves, race)
    stage.play(boost=boost)

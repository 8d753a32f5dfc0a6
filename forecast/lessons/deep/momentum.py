"""Momentum at the three places where plain descent stalls: a local minimum, a saddle and a plateau."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import torch

from forecast.lessons.basics.line import Line
from forecast.lessons.findings import Finding, Verdict, number, verdict
from forecast.lessons.landscapes import LOSS, RIDGE, descend, resting_place, saddle, valleys
from forecast.lessons.lesson import MOMENT, Lesson, Result, Term
from forecast.lessons.study import Study
from forecast.lessons.working import Working, product, tex

PLAIN, CARRIED = "SGD", "Momentum"
START, RATE, STEPS = -3.2, 0.15, 150
SADDLE_START, SADDLE_RATE = (-1.4, 0.0002), 0.04
PLATEAU_START, PLATEAU_RATE = -6.0, 0.25


@dataclass(frozen=True, eq=False)
class Outcome(Result):
    valley_paths: pd.DataFrame
    saddle_heights: pd.DataFrame
    saddle_paths: pd.DataFrame
    plateau: pd.DataFrame
    plateau_paths: pd.DataFrame


def by_hand(momentum: float, taken: int) -> Working:
    """The step that comes after `taken` steps, with plain descent beside it."""
    plain, carried = (descend(valleys, [START], RATE, taken + 1, each) for each in (0, momentum))
    moves = carried["w"].diff().fillna(0)
    (last, move), (w, after), slope = moves[-2:], carried["w"][-2:], carried["slope"].iloc[-2]
    formulas = [
        rf"v \leftarrow \lambda v - \eta\,\frac{{dL}}{{dw}} = {product(momentum, last)} - "
        rf"{product(RATE, slope)} = " + tex(move),
        rf"w \leftarrow w + v = {tex(w)} + {product(move)} = \mathbf{{{tex(after)}}}",
    ]
    if abs(move) + abs(slope) < 0.02 and (place := resting_place(carried)):
        remark = f"It has come to rest, in {place}."
    elif w > RIDGE:
        remark = "It is over the ridge. Plain descent, from the same start, never gets there."
    elif move * slope > 0:
        remark = "The slope says to turn round, but the kept move is stronger, so w rolls uphill."
    else:
        remark = "It is rolling downhill, and the move follows the slope."
    balls = [
        path.iloc[[-1]].set_index("w")["loss"].to_frame(name)
        for name, path in ((PLAIN, plain), (CARRIED, carried))
    ]
    return Working(formulas, remark, dots=pd.concat(balls))


def experiment(study: Study, momentum: float = 0.9) -> Iterator[Outcome]:
    def race(loss: Callable[..., Any], start: Sequence[float], rate: float) -> pd.DataFrame:
        kept = {PLAIN: 0, CARRIED: momentum}
        paths = (
            descend(loss, start, rate, STEPS, share).assign(optimizer=name) for name, share in kept.items()
        )
        return pd.concat(paths, ignore_index=True)

    over_valleys, over_saddle = race(valleys, [START], RATE), race(saddle, SADDLE_START, SADDLE_RATE)
    w, b = np.linspace(-1.6, 1.6, 120), np.linspace(-1.6, 1.6, 120)
    heights = pd.DataFrame(np.digitize(saddle(w, b[:, None]), np.linspace(0.15, 1.35, 13) ** 2), b, w)
    unit_loss = _one_sigmoid(Line.of(study, "mse"))
    over_plateau = race(unit_loss, [PLATEAU_START], PLATEAU_RATE)
    biases = torch.linspace(PLATEAU_START - 0.5, 4, 106, dtype=torch.float64)
    ground = pd.DataFrame({LOSS: [float(unit_loss(bias)) for bias in biases]}, biases.numpy())
    halfway = (over_plateau["loss"][0] + ground[LOSS].min()) / 2
    findings = (
        _leaving(over_valleys, momentum),
        _sooner(
            "Does it get off a saddle sooner?", "Getting halfway down from it", over_saddle, saddle(0, 0) / 2
        ),
        _sooner("Does it cross a plateau sooner?", "Getting halfway down", over_plateau, halfway),
    )
    method = (
        f"Both take {STEPS} steps at the same learning rate, one with λ = {momentum:g}. The valleys and the "
        "saddle are made up. For the plateau, one sigmoid unit predicts this channel's next day, and only "
        "its bias is learned, starting where the sigmoid is flat."
    )
    yield Outcome(over_valleys, heights, over_saddle, ground, over_plateau, findings=findings, method=method)


def _one_sigmoid(line: Line) -> Callable[[Any], Any]:
    """The mean squared error by the unit's bias. Ranks keep a viral day from flattening the rest."""
    x, y = (torch.tensor(pd.Series(days).rank(pct=True).to_numpy()) for days in (line.x, line.y))
    return lambda bias: (2 * (torch.sigmoid(x - 0.5 + bias) - y)).square().mean()


def _leaving(paths: pd.DataFrame, momentum: float) -> Finding:
    plain, carried = (paths[paths["optimizer"] == name] for name in (PLAIN, CARRIED))
    place = resting_place(carried)
    evidence = (
        f"Plain descent ends in {resting_place(plain)}, at a loss of {number(plain['loss'].iloc[-1])}. With "
        f"λ = {momentum:g} it "
        + (
            f"ends in {place}, at {number(carried['loss'].iloc[-1])}."
            if place
            else "is still rolling to and fro."
        )
    )
    left = place and carried["w"].iloc[-1] > RIDGE
    if place and not left:
        evidence += " Momentum is a hope and no guarantee: it has to keep enough speed for the ridge."
    return Finding("Does momentum leave a local minimum?", Verdict.AGREES if left else Verdict.SEEN, evidence)


def _sooner(question: str, task: str, paths: pd.DataFrame, height: float) -> Finding:
    down = paths[paths["loss"] < height].groupby("optimizer")["step"].min()
    plain, carried = (down.get(name, np.inf) for name in (PLAIN, CARRIED))
    took = [f"{n} steps" if n < np.inf else f"more than {STEPS} steps" for n in (carried, plain)]
    return Finding(
        question,
        Verdict.SEEN if carried == plain else verdict(carried < plain),
        f"{task} takes {took[0]} with momentum, and {took[1]} without.",
    )


LESSON = Lesson(
    "Momentum",
    "What if the ground goes flat before the bottom?",
    "Plain descent crawls on a **plateau**, stalls on a **saddle point** and stops in a local minimum, as "
    "its step is only ever as large as the slope. A ball would roll on. **Momentum** copies the ball: each "
    "move keeps a share λ of the one before.",
    (
        Term("momentum", "動量", "动量"),
        Term("saddle point", "鞍點", "鞍点"),
        Term("plateau", "平坦區", "平坦区"),
    ),
    experiment,
    days=14,
    seconds=MOMENT,
)

"""Each optimizer's update rule, and the five side by side."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import torch

from forecast.learning.config import SETTINGS, Config
from forecast.learning.optimizers import optimizer
from forecast.lessons.findings import Finding, Score, Verdict, lower, standings
from forecast.lessons.lesson import Lesson, Result, Term
from forecast.lessons.repeats import TRAINING_ERROR, Repeats, curve_table, days_used, repeat
from forecast.lessons.study import Study
from forecast.lessons.working import Working, factor, product, tex
from forecast.phrases import word

NAMES = {key: word(key) for key in SETTINGS["optimizer"].choices}
EPOCHS, TRIED_RATES = 30, (0.5, 2, 6)
# For the steps by hand: η, and both λ and α.
RATE, KEPT = 0.1, 0.9
ADAM_DECAY = 0.999
RULES = {
    "sgd": (
        r"\Delta w = -\eta\,g",
        "The move is in proportion to the gradient, so one rate must suit every weight.",
    ),
    "momentum": (
        r"\Delta w = \lambda\,\Delta w_{\text{last}} - \eta\,g",
        "Gradients that agree add up to a long move, and those that disagree cancel.",
    ),
    "adagrad": (
        r"\Delta w = -\eta\,g/\sigma,\; \sigma^2 = \textstyle\sum g^2",
        "The first move is η whatever the gradient's size. σ only ever grows, so the moves dwindle.",
    ),
    "rmsprop": (
        r"\Delta w = -\eta\,g/\sigma,\; \sigma^2 \leftarrow \alpha\,\sigma^2 + (1 - \alpha)\,g^2",
        "σ starts at the first gradient's size, so the first move is η. Unlike Adagrad's, it forgets.",
    ),
    "adam": (
        r"\Delta w = -\eta\,m/\sigma",
        "m is a mean of the gradients, as in momentum, and σ² one of their squares, as in RMSProp. Each "
        f"older gradient counts {KEPT} times as much in m, and {ADAM_DECAY} times in σ².",
    ),
}


@dataclass(frozen=True, eq=False)
class Outcome(Result):
    curves: pd.DataFrame


def by_hand(key: str, gradients: Sequence[float]) -> Working:
    """One weight's moves for these gradients, none of them zero. `lines` has every optimizer's."""
    moves = pd.DataFrame({name: _moves(each, gradients) for each, name in NAMES.items()})
    ours, (rule, remark) = moves[NAMES[key]].to_numpy(), RULES[key]
    formulas = [rule] + [
        rf"\text{{Step {step + 1}: }}\; {_sum(key, np.array(gradients[: step + 1]), ours[:step])} = "
        rf"\mathbf{{{tex(move)}}}"
        for step, move in enumerate(ours)
    ]
    return Working(formulas, remark, moves.set_axis(moves.index + 1))


def _moves(key: str, gradients: Sequence[float]) -> list[float]:
    """As the trainer's own optimizer makes them."""
    weight, gradient = torch.zeros(2, 1, dtype=torch.float64)
    step, moves = optimizer(key, weight, gradient, KEPT, KEPT), []
    for value in gradients:
        weight[0], gradient[0] = 0, value
        step(RATE)
        moves.append(weight.item())
    return moves


def _sum(key: str, g: np.ndarray, earlier: np.ndarray) -> str:
    """The rule for the last of the gradients `g`, with its numbers in it."""
    plain, age = f"-{product(RATE, g[-1])}", np.arange(len(g))[::-1]
    if key == "sgd":
        return plain
    if key == "momentum":
        return product(KEPT, earlier[-1] if len(earlier) else 0) + plain
    if key == "adam":
        m, square = np.average(g, weights=KEPT**age), np.average(g**2, weights=ADAM_DECAY**age)
        return rf"-{product(RATE, m)}/\,{tex(np.sqrt(square))}"
    squares = [f"{factor(each)}^2" for each in g]
    if key == "rmsprop" and len(g) > 1:
        before = pd.Series(g[:-1] ** 2).ewm(alpha=1 - KEPT, adjust=False).mean().iloc[-1]
        squares = [product(KEPT, before), rf"{tex(1 - KEPT)} \times {squares[-1]}"]
    return rf"{plain}\,/\;\sqrt{{{' + '.join(squares)}}}"


def experiment(study: Study, boost: float = 1.0) -> Iterator[Outcome]:
    """`boost` multiplies the learning rate that suits each optimizer best."""
    base = study.config(28, depth=2, width=32, epochs=EPOCHS)
    raced: dict[str, Repeats] = {}
    spoiled = []
    for key, name in NAMES.items():
        tuned = _tuned(study, replace(base, optimizer=key))
        boosted = replace(tuned.config, learning_rate=boost * tuned.config.rate)
        raced[name] = tuned if boost == 1 else repeat(study, boosted)
        if tuned.learned and not raced[name].learned:
            spoiled.append(name)
        yield Outcome(curve_table(raced), done=len(raced) / (len(NAMES) + 1))
    rates = ", ".join(f"{name} {each.config.rate / boost:.3g}" for name, each in raced.items())
    method = (
        f"The network has {base.depth} layers of {base.width} ReLUs and sees {base.window} days. "
        f"{days_used(raced['Adam'])} Each optimizer tried {len(TRIED_RATES)} learning rates, and the best "
        f"were {rates}."
    )
    yield Outcome(curve_table(raced), findings=(*_spoiled(spoiled, boost), *_findings(raced)), method=method)


def _tuned(study: Study, config: Config) -> Repeats:
    """The best of a few learning rates on the training days, so that no optimizer loses by a poor default."""
    tried = [repeat(study, replace(config, learning_rate=times * config.rate)) for times in TRIED_RATES]
    return min(tried, key=lambda each: (each.diverged, each.score("", "train").mean))


def _spoiled(names: list[str], boost: float) -> list[Finding]:
    if not names:
        return []
    who = "no optimizer did" if len(names) == len(NAMES) else f"{', '.join(names)} did no"
    how = "broke training" if boost > 1 else "were too small to train"
    evidence = f"At {boost:g} × their best, the learning rates {how}: {who} better than a constant guess."
    return [Finding("Do these learning rates work?", Verdict.FAILED, evidence)]


def _end(name: str, each: Repeats) -> Score:
    score = each.score(name, "train")
    return score if each.learned else replace(score, failure=score.failure or "learned nothing")


def _findings(raced: dict[str, Repeats]) -> tuple[Finding, ...]:
    ends = {name: _end(name, each) for name, each in raced.items()}
    return (
        lower("Does momentum get further than plain descent?", TRAINING_ERROR, ends["Momentum"], ends["SGD"]),
        lower("Does a step size for each weight get further?", TRAINING_ERROR, ends["RMSProp"], ends["SGD"]),
        lower("Does Adam, which has both, get further?", TRAINING_ERROR, ends["Adam"], ends["SGD"]),
        standings(f"Who has the lowest training error after {EPOCHS} epochs?", ends.values()),
    )


LESSON = Lesson(
    "Optimizers",
    "Which way down is fastest?",
    "An **optimizer** is the rule that turns a weight's gradient *g* into a move. Plain descent (**SGD**) "
    "uses one learning rate for every weight. **Adagrad** and **RMSProp** give each weight its own, shorter "
    "where its gradients have been large. **Adam** is RMSProp with momentum.",
    (
        Term("optimizer", "優化器", "优化器"),
        Term("stochastic gradient descent", "隨機梯度下降", "随机梯度下降"),
        Term("adaptive learning rate", "自適應學習率", "自适应学习率"),
    ),
    experiment,
)

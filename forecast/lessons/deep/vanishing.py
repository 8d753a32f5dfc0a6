"""Gradients vanish in a deep sigmoid network, and three remedies bring them back."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from forecast.learning.config import Config
from forecast.learning.inside import gradient_sizes
from forecast.lessons.findings import Finding, Verdict, lower, verdict
from forecast.lessons.lesson import Lesson, Result, Term
from forecast.lessons.repeats import TRAINING_ERROR, Repeats, curve_table, days_used, repeat, seed_range
from forecast.lessons.study import Study
from forecast.lessons.working import Working, activate, tex

DEEP, RELU, RESIDUAL, RBM = "Deep sigmoid", "ReLU", "Residual", "RBM start"
SHALLOW = "One layer"
CHAINS, CHANGE = ("Sigmoid", RELU, "Sigmoid, residual"), "Change"
REMEDIES = {RELU: "ReLUs", RESIDUAL: "residual connections", RBM: "RBM pre-training"}


@dataclass(frozen=True, eq=False)
class Outcome(Result):
    gradients: pd.DataFrame
    curves: pd.DataFrame | None = None


def by_hand(chain: str, weight: float, nudge: float, layers: int) -> Working:
    """A chain of single units with an input of 1. The first weight is nudged, and each output watched."""
    activation = "relu" if chain == RELU else "sigmoid"
    # As it was, and as it is after the nudge.
    outputs = [activate(activation, np.array([weight, weight + nudge]))]
    while len(outputs) < layers:
        outputs.append(activate(activation, weight * outputs[-1]) + outputs[-1] * (chain == CHAINS[-1]))
    changes = np.r_[nudge, np.diff(outputs)[:, 0]]
    act = r"\mathrm{relu}" if chain == RELU else r"\sigma"
    formulas = [
        rf"a_{{k+1}} = {'a_k + ' * (chain == CHAINS[-1])}{act}({tex(weight)}\,a_k)",
        rf"\Delta w = {tex(nudge)} \to "
        + r" \to ".join(rf"\Delta a_{{{k}}} = {tex(changes[k])}" for k in range(1, layers + 1)),
    ]
    remark = f"The change at the end of the chain is {_beside(nudge / changes[-1])} the nudge."
    if changes[-1] < nudge / 100:
        remark += " A weight that hardly moves the output has hardly any gradient, and so hardly learns."
    return Working(formulas, remark, pd.DataFrame({CHANGE: changes}))


def experiment(study: Study, depth: int = 10) -> Iterator[Outcome]:
    deep = study.config(14, batches=32, depth=depth, width=32, activation="sigmoid", epochs=25)
    configs = {
        DEEP: deep,
        RELU: replace(deep, activation="relu"),
        RESIDUAL: replace(deep, residual=True),
        RBM: replace(deep, pretrain=True),
    }
    steps = 2 * len(configs) + 2
    sizes = []
    for name, config in configs.items():
        sizes.append(_gradients(study, config).assign(model=name))
        so_far = Outcome(pd.concat(sizes, ignore_index=True))
        yield replace(so_far, done=len(sizes) / steps)
    models: dict[str, Repeats] = {}
    for name, config in (configs | {SHALLOW: replace(deep, depth=1)}).items():
        models[name] = repeat(study, config)
        so_far = replace(so_far, curves=curve_table(models))
        yield replace(so_far, done=(len(sizes) + len(models)) / steps)
    method = (
        f"The networks have {depth} layers of {deep.width} units, see {deep.window} days and train with "
        f"Adam. {days_used(models[DEEP])} A layer's gradient is the mean size over its weights, after one "
        "epoch. The residual, pre-trained and one-layer networks keep their sigmoids."
    )
    yield replace(so_far, findings=_findings(so_far.gradients, models, depth), method=method)


def _gradients(study: Study, config: Config) -> pd.DataFrame:
    """By hidden layer. The output weights start at zero and pass nothing back, so one epoch comes first."""
    runs = repeat(study, replace(config, epochs=1)).runs
    sizes = np.array([gradient_sizes(run).to_numpy()[: config.depth] for run in runs])
    return pd.DataFrame({"layer": range(1, config.depth + 1), **seed_range(sizes)})


def _findings(gradients: pd.DataFrame, models: dict[str, Repeats], depth: int) -> tuple[Finding, ...]:
    deep = models[DEEP].score(f"{depth} plain sigmoid layers", "train")
    return (
        _fading(gradients),
        lower(
            "Does the deep network train worse than a shallow one?",
            TRAINING_ERROR,
            models[SHALLOW].score("one layer", "train"),
            deep,
        ),
        *(
            lower(
                f"Does it train better with {words}?",
                TRAINING_ERROR,
                models[name].score(words, "train"),
                deep,
            )
            for name, words in REMEDIES.items()
        ),
    )


def _fading(gradients: pd.DataFrame) -> Finding:
    question = "Does the gradient fade on its way back through sigmoids?"
    sigmoid, relu = (gradients.loc[gradients["model"] == name, "mean"].to_numpy() for name in (DEEP, RELU))
    if not (sigmoid[0] and relu[0]):
        return Finding(question, Verdict.SEEN, "No gradient reaches the first layer at all.")
    fade, relu_fade = sigmoid[-1] / sigmoid[0], relu[-1] / relu[0]
    return Finding(
        question,
        verdict(fade > 2 * max(relu_fade, 1)),
        f"The first layer's gradient is {_beside(fade)} the last one's. With ReLUs it is "
        f"{_beside(relu_fade)} the last one's.",
    )


def _beside(fade: float) -> str:
    times = float(f"{max(fade, 1 / fade):.2g}")
    if times < 1.25:
        return "about the same as"
    return f"{times:,.12g} times {'smaller' if fade > 1 else 'larger'} than"


LESSON = Lesson(
    "Vanishing gradients",
    "Why can a deeper network learn less?",
    "The gradient travels from the output back to the input, and each sigmoid on the way multiplies it by a "
    "slope of at most 0.25. Little reaches the first layers. **ReLUs** pass it on whole, **residual "
    "connections** give it a way around each layer, and **RBM pre-training**, the oldest remedy, gives each "
    "layer useful weights before the descent begins.",
    (
        Term("vanishing gradient", "梯度消失", "梯度消失"),
        Term("residual connection", "殘差連接", "残差连接"),
        Term("pre-training", "預訓練", "预训练"),
        Term("RBM", "受限波茲曼機", "受限玻尔兹曼机"),
    ),
    experiment,
)

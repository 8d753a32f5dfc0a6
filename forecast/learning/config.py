"""The training settings, declared once for validation, widgets, URLs, flags and model files."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from datetime import date
from numbers import Integral, Real
from typing import Any

import numpy as np

from forecast.days import parse_day
from forecast.errors import SettingsError

_GROUPED = re.compile(r"[1-9]\d{0,2}([,.'’\s])\d{3}(\1\d{3})*")
_SWITCH = {
    "on": True,
    "true": True,
    "yes": True,
    "1": True,
    "off": False,
    "false": False,
    "no": False,
    "0": False,
}


@dataclass(frozen=True)
class Setting:
    """`kind` is int, float, bool, str or date. Where None is allowed, `blank` is the word for it.

    `steps` are values worth trying, which a slider or a sweep offers. Any value in range is valid.
    """

    name: str
    label: str
    help: str
    default: Any
    kind: type
    low: float = 0
    high: float = 0
    choices: tuple[str, ...] = ()
    blank: str | None = None
    steps: tuple[Any, ...] = ()

    @property
    def allowed(self) -> str:
        """The valid values, in words."""
        words = {
            int: f"a whole number from {self.low:,.0f} to {self.high:,.0f}",
            float: f"a number from {self.low:g} to {self.high:g}",
            bool: "on or off",
            str: "one of " + ", ".join(self.choices),
            date: "a date such as 2024-12-31",
        }[self.kind]
        return f"{words}, or {self.blank}" if self.blank else words

    def check(self, value: Any) -> Any:
        """`value` as a plain Python object of the setting's kind, or a SettingsError."""
        if value is None and self.blank:
            return None
        if self.kind is date and isinstance(value, date | str | np.datetime64):
            try:
                return parse_day(value)
            except ValueError:
                raise self._refusal(value) from None
        if isinstance(value, bool | np.bool_):
            fits = self.kind is bool
        elif self.kind in (int, float):
            numeric: Any = Integral if self.kind is int else Real
            fits = isinstance(value, numeric) and self.low <= value <= self.high
        else:
            fits = isinstance(value, str) and value in self.choices
        if not fits:
            raise self._refusal(value)
        return self.kind(value)

    def parse(self, text: str) -> Any:
        word = text.strip().lower()
        if self.kind is int and _GROUPED.fullmatch(word):
            word = re.sub(r"\D", "", word)
        if self.blank and word in (self.blank, "none"):
            return None
        try:
            value = _SWITCH[word] if self.kind is bool else text if self.kind is date else self.kind(word)
        except (KeyError, ValueError):
            raise self._refusal(text) from None
        return self.check(value)

    def show(self, value: Any) -> str:
        """The text that `parse` reads back as `value`."""
        if value is None:
            return str(self.blank)
        if self.kind is bool:
            return "on" if value else "off"
        return str(value).removesuffix(".0")

    def _refusal(self, value: Any) -> SettingsError:
        return SettingsError(f"{self.name} must be {self.allowed}, not {repr(value)[:40]}.")


LEARNING_RATES = {"sgd": 0.02, "momentum": 0.003, "adagrad": 0.01, "rmsprop": 0.0005, "adam": 0.001}


def _setting(default: Any, kind: type, label: str, help: str, **limits: Any) -> Any:
    return field(default=default, metadata={"kind": kind, "label": label, "help": help, **limits})


# fmt: off
@dataclass(frozen=True, kw_only=True)
class Config:
    """How to build and train a next-day model. `SETTINGS` has each field's range and meaning."""

    window: int | None = _setting(
        None, int, "Window (past days)",
        "How many past days the model sees. Auto takes up to 56, and fewer for a short file.",
        low=1, high=730, blank="auto", steps=(1, 2, 3, 7, 14, 21, 28, 56, 91, 182, 365),
    )
    depth: int = _setting(
        2, int, "Depth (hidden layers)",
        "0 is the linear model: a weighted sum of the past days. Each hidden layer lets the model bend more.",
        low=0, high=20, steps=(0, 1, 2, 3, 4, 5, 6, 8, 10, 20),
    )
    width: int = _setting(
        100, int, "ReLUs (per layer)",
        "The number of units in each hidden layer. The linear model has none.",
        low=1, high=4096, steps=(1, 2, 5, 10, 20, 50, 100, 200, 500, 1000),
    )
    optimizer: str = _setting(
        "adam", str, "Optimizer",
        "The rule that turns gradients into steps. SGD follows the gradient, momentum adds a share of the "
        "last move, Adagrad and RMSProp size each weight's step, and Adam combines momentum with RMSProp.",
        choices=tuple(LEARNING_RATES),
    )
    loss: str = _setting(
        "mae", str, "Loss",
        "What training minimizes: the mean absolute error, or the mean squared error, which chases spikes.",
        choices=("mae", "mse"),
    )
    learning_rate: float | None = _setting(
        None, float, "Learning rate",
        "The size of each step. Too small is slow, and too large diverges. Auto suits the optimizer.",
        low=1e-8, high=1e6, blank="auto",
        steps=(1e-5, 1e-4, 3e-4, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 10.0),
    )
    batch_size: int = _setting(
        64, int, "Batch size",
        "Training days per update. Smaller batches make more, and noisier, updates in an epoch.",
        low=1, high=100_000, steps=(1, 4, 8, 16, 32, 64, 128, 256, 1024, 100_000),
    )
    epochs: int = _setting(
        100, int, "Epochs",
        "The most passes over the training days.",
        low=1, high=100_000, steps=(1, 5, 10, 20, 50, 100, 200, 500, 1000, 2000),
    )
    patience: int | None = _setting(
        20, int, "Early stopping (patience)",
        "Stop after this many epochs without a lower validation loss, and keep the best epoch. "
        "Off trains to the end and keeps the last.",
        low=1, high=100_000, blank="off", steps=(3, 5, 10, 20, 50, 100),
    )
    seed: int = _setting(
        0, int, "Seed",
        "Fixes the first weights and the order of the batches. The same seed gives the same result.",
        low=0, high=2**32 - 1,
    )
    activation: str = _setting(
        "relu", str, "Activation",
        "The bend in each unit. Sigmoids flatten out, so gradients vanish in a deep network of them.",
        choices=("relu", "leaky", "parametric", "elu", "maxout", "sigmoid", "hard_sigmoid"),
    )
    residual: bool = _setting(
        False, bool, "Residual connections",
        "Each hidden layer after the first adds to its input, which lets gradients through a deep network.",
    )
    pretrain: bool = _setting(
        False, bool, "RBM pre-training",
        "Start each hidden layer as a restricted Boltzmann machine trained on the layer below. "
        "It needs the sigmoid activation.",
    )
    inputs: str = _setting(
        "relative", str, "Inputs",
        "Relative: each day against the last week, with spikes and zeros softened, which suits a channel "
        "that grows or surges. Log: the logarithm of each day against yesterday. Raw: the standardized "
        "views, as in the lecture.",
        choices=("relative", "log", "raw"),
    )
    dropout: float = _setting(
        0.0, float, "Dropout",
        "The share of units and inputs left out of each update. Losses are measured with all of them in.",
        low=0, high=0.9, steps=(0.0, 0.05, 0.1, 0.2, 0.3, 0.5),
    )
    l1: float = _setting(
        0.0, float, "L1 penalty",
        "Adds this times the sum of the absolute weights to the loss, which drives many to zero. "
        "Biases are spared.",
        low=0, high=10, steps=(0.0, 1e-5, 1e-4, 3e-4, 0.001, 0.003, 0.01, 0.1),
    )
    l2: float = _setting(
        0.0, float, "L2 penalty",
        "Weight decay: adds this times half the sum of the squared weights to the loss. Biases are spared.",
        low=0, high=10, steps=(0.0, 1e-4, 0.001, 0.003, 0.01, 0.03, 0.1, 1.0),
    )
    members: int = _setting(
        1, int, "Ensemble (members)",
        "Above 1, each network trains on its own resample of the training days, and they are averaged.",
        low=1, high=50, steps=(1, 2, 3, 5, 10, 20),
    )
    momentum: float = _setting(
        0.9, float, "Momentum λ",
        "The share of the last move that is kept, for momentum and Adam.",
        low=0, high=0.999, steps=(0.0, 0.5, 0.8, 0.9, 0.95, 0.99),
    )
    alpha: float = _setting(
        0.99, float, "RMSProp α",
        "How long RMSProp remembers the size of past gradients. Nearer 1 is longer.",
        low=0, high=0.9999, steps=(0.5, 0.9, 0.99, 0.999),
    )
    share: float = _setting(
        1.0, float, "Training share",
        "Train on only the latest part of the training days, to see what less data does.",
        low=0.01, high=1, steps=(0.05, 0.1, 0.2, 0.5, 1.0),
    )
    validation_start: date | None = _setting(  # noqa: RUF009
        None, date, "Validation from",
        "Validation days choose the epoch to keep. Auto takes the 15% of days before the test.",
        blank="auto",
    )
    test_start: date | None = _setting(  # noqa: RUF009
        None, date, "Test from",
        "Test days only judge the result, and steer nothing. Auto takes the last 15% of days.",
        blank="auto",
    )
    device: str = _setting(
        "auto", str, "Device",
        "Where to train. Auto takes a CUDA GPU if there is one and the job is large enough to gain from it.",
        choices=("auto", "cpu", "cuda", "mps"),
    )
    # fmt: on

    def __post_init__(self) -> None:
        for name, setting in SETTINGS.items():
            object.__setattr__(self, name, setting.check(getattr(self, name)))
        if self.pretrain and self.activation != "sigmoid":
            raise SettingsError("RBM pre-training needs the sigmoid activation.")

    @property
    def rate(self) -> float:
        """The learning rate in force."""
        if self.learning_rate:
            return self.learning_rate
        rate = LEARNING_RATES[self.optimizer]
        if self.optimizer in ("sgd", "momentum") and self.loss == "mse":
            rate /= 4
        if self.depth == 0:
            return rate if self.optimizer in ("sgd", "momentum") else 5 * rate
        # Every unit pulls the output the same way, so a wide layer needs shorter steps.
        return rate * min(1, 100 / self.width) ** (1 if self.optimizer == "sgd" else 0.5)

    def uses(self, name: str) -> bool:
        """Whether a setting has any effect, given the others."""
        return {
            **dict.fromkeys(("width", "activation", "pretrain"), self.depth > 0),
            "residual": self.depth > 1,
            "momentum": self.optimizer in ("momentum", "adam"),
            "alpha": self.optimizer == "rmsprop",
        }.get(name, True)

    def can_vary(self, name: str) -> bool:
        """Whether each value of a setting both runs and has an effect, given the others."""
        runs = {"pretrain": self.activation == "sigmoid", "activation": not self.pretrain}
        return self.uses(name) and runs.get(name, True)

    def seeds(self, count: int) -> list[int]:
        """This seed and the ones after it."""
        return [(self.seed + offset) % 2**32 for offset in range(count)]

    def changes(self, since: "Config | None" = None) -> dict[str, str]:
        """The settings that differ from `since` (or the defaults), as text."""
        since = since or Config()
        return {
            name: setting.show(getattr(self, name))
            for name, setting in SETTINGS.items()
            if getattr(self, name) != getattr(since, name)
        }


def as_config(given: object) -> Config:
    if not isinstance(given, Config):
        raise SettingsError(
            f"The settings must be a forecast.Config, such as Config(depth=3), not {type(given).__name__}."
        )
    return given


SETTINGS = {f.name: Setting(name=f.name, default=f.default, **f.metadata) for f in fields(Config)}


def read_settings(texts: Mapping[str, str]) -> tuple[Config, list[str]]:
    """The settings named in `texts`, and a message for each that had to fall back to its default."""
    config, problems = Config(), []
    for name, setting in SETTINGS.items():
        if name in texts:
            try:
                config = replace(config, **{name: setting.parse(texts[name])})
            except SettingsError as error:
                problems.append(f"{error} The default, {setting.show(setting.default)}, is used instead.")
    return config, problems


def differing(configs: Sequence[Config]) -> list[str]:
    """The names of the settings that are not the same in all of `configs`."""
    return [name for name in SETTINGS if len({getattr(config, name) for config in configs}) > 1]


def _lecture(**settings: Any) -> Config:
    return Config(inputs="raw", patience=None, **settings)


PRESETS = {
    "Recommended": Config(),
    "Lecture: linear, 1 day": _lecture(window=1, depth=0),
    "Lecture: linear, 7 days": _lecture(window=7, depth=0),
    "Lecture: linear, 28 days": _lecture(window=28, depth=0),
    "Lecture: linear, 56 days": _lecture(window=56, depth=0),
    "Lecture: 10 ReLUs": _lecture(window=56, depth=1, width=10),
    "Lecture: 100 ReLUs": _lecture(window=56, depth=1, width=100),
    "Lecture: 1000 ReLUs": _lecture(window=56, depth=1, width=1000),
    "Lecture: 2 layers of 100": _lecture(window=56, depth=2, width=100),
    "Lecture: 3 layers of 100": _lecture(window=56, depth=3, width=100),
    "Lecture: 4 layers of 100": _lecture(window=56, depth=4, width=100),
}

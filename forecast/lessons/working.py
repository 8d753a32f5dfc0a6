"""A calculation by hand: its formulas with the live numbers in them, and what to draw beside it."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch

from forecast.learning.network import ACTIVATIONS
from forecast.lessons.findings import number

ACTUAL, YOURS = "Actual", "Your model"
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


@dataclass(frozen=True, eq=False)
class Working:
    """`formulas` are LaTeX. `lines` and `dots` have x as their index, and a column for each name."""

    formulas: Sequence[str]
    remark: str
    lines: pd.DataFrame = field(default_factory=pd.DataFrame)
    dots: pd.DataFrame = field(default_factory=pd.DataFrame)


class Unit(NamedTuple):
    name: str
    value: str
    on: bool = True


class Sketch(NamedTuple):
    """A small network: its units by layer, and the weights (from, to) between the layers."""

    units: Sequence[Sequence[Unit]]
    weights: Sequence[np.ndarray]


def units(letter: str, values: Iterable[float], on: Iterable[bool] | None = None) -> list[Unit]:
    """A layer of a sketch, numbered if there are several units."""
    values = list(values)
    names = [f"{letter}{index + 1}".translate(_SUBSCRIPTS) for index in range(len(values))]
    return [
        Unit(name if len(values) > 1 else letter, number(round(value, 2)), bool(lit))
        for name, value, lit in zip(names, values, [True] * len(values) if on is None else on, strict=True)
    ]


def activate(name: str, z: np.ndarray | float, slope: float = 0.0) -> np.ndarray:
    """The trainer's own activation function, on plain numbers. Only the parametric ReLU has a `slope`."""
    return ACTIVATIONS[name].apply(torch.tensor(z, dtype=torch.float64), torch.tensor(slope)).numpy()


def steepness(name: str, z: np.ndarray, slope: float = 0.0) -> np.ndarray:
    """The activation's derivative, as the trainer's backward pass has it."""
    a = torch.from_numpy(activate(name, z, slope))
    return ACTIVATIONS[name].derive(torch.ones_like(a), torch.tensor(z), a, torch.tensor(slope)).numpy()


def tex(value: float) -> str:
    if 1e-12 < abs(value) < 1e-4:
        digits, power = f"{value:.2e}".split("e")
        return rf"{digits}\times10^{{{int(power)}}}"
    return number(value).replace("−", "-").replace(",", "{,}")


def factor(value: float) -> str:
    """In brackets if it is negative."""
    return f"({text})" if (text := tex(value)).startswith("-") else text


def product(*values: float) -> str:
    return r"\times".join(f" {factor(value)} " for value in values)


def weighted(weights: Iterable[float], inputs: Iterable[float]) -> str:
    return "+".join(product(*pair) for pair in zip(weights, inputs, strict=True))


def matrix(values: np.ndarray) -> str:
    """A vector stands upright."""
    rows = (" & ".join(tex(round(value, 2)) for value in np.atleast_1d(row)) for row in values)
    return r"\begin{bmatrix}" + r" \\ ".join(rows) + r"\end{bmatrix}"


def round_step(size: float) -> float:
    """The largest of 1, 2, 5, 10, 20 and so on, or their tenths, that is within `size`."""
    power = 10.0 ** math.floor(math.log10(size))
    return max(first * power for first in (1, 2, 5) if first * power <= size * (1 + 1e-9))

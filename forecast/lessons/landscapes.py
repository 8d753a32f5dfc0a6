"""Made-up losses that can be drawn whole, and the trainer's own optimizers walking down them."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import torch

from forecast.learning.optimizers import optimizer

LOSS = "Loss"
VALLEYS_TEX = r"L(w) = (w^2-4)^2/16 - 0.3\,w + 1"
VALLEYS_SPAN = (-3.4, 3.6)
RUNAWAY = 1e3


def valleys(w: Any) -> Any:
    """A local minimum on the left, and the global one on the right."""
    return (w**2 - 4) ** 2 / 16 - 0.3 * w + 1


# Where its slope, w³/4 − w − 0.3, is zero.
LOCAL, RIDGE, GLOBAL = np.sort(np.roots([0.25, 0, -1, -0.3]).real).tolist()


def valleys_curve() -> pd.DataFrame:
    w = np.linspace(*VALLEYS_SPAN, 141)
    return pd.DataFrame({LOSS: valleys(w)}, w)


def saddle(w: Any, b: Any) -> Any:
    """At (0, 0) it is level, and curves up along w but down along b."""
    return w**2 / 2 + (b**2 - 1) ** 2 / 4


def descend(
    loss: Callable[..., Any], start: Sequence[float], rate: float, steps: int, momentum: float = 0.0
) -> pd.DataFrame:
    """By step: w, b if there is one, the loss and its slope along w. It ends early if it runs away."""
    values = torch.tensor(start, dtype=torch.float64)
    gradient = torch.zeros_like(values)
    rows: list[dict[str, float]] = []
    move = optimizer("momentum", values, gradient, momentum)
    while len(rows) <= steps and values.abs().max() < RUNAWAY:
        here = values.clone().requires_grad_()
        height = loss(*here)
        gradient.copy_(torch.autograd.grad(height, here)[0])
        point = dict(zip("wb", values.tolist(), strict=False))
        rows.append({"step": len(rows), **point, "loss": height.item(), "slope": gradient[0].item()})
        move(rate)
    return pd.DataFrame(rows)


def resting_place(path: pd.DataFrame) -> str | None:
    """Which minimum of `valleys` the path has settled in, if any."""
    places = {"the local minimum": LOCAL, "the global minimum": GLOBAL}
    return next((name for name, w in places.items() if (path["w"][-3:] - w).abs().max() < 0.1), None)

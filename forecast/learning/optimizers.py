"""The optimizers, each updating one flat tensor in place.

These call the kernels behind `torch.optim`'s fused optimizers. Its classes import the compiler
stack (a second and 80 MB), and its wrappers cost more per call than a small update itself.
"""

from collections.abc import Callable

import torch
from torch import Tensor

Step = Callable[[float], None]


def optimizer(
    name: str, values: Tensor, gradient: Tensor, momentum: float = 0.9, alpha: float = 0.99
) -> Step:
    """A function that takes a learning rate and moves `values` one step against `gradient`."""
    moves, squares = torch.zeros_like(values), torch.zeros_like(values)
    steps, one = values.new_zeros((), dtype=torch.float32), values.new_ones((), dtype=torch.float32)
    kept = 0.0

    def sgd(rate: float) -> None:
        values.add_(gradient, alpha=-rate)

    def with_momentum(rate: float) -> None:
        torch.add(gradient, moves, alpha=momentum, out=moves)
        values.add_(moves, alpha=-rate)

    def adagrad(rate: float) -> None:
        squares.addcmul_(gradient, gradient)
        values.addcdiv_(gradient, squares.sqrt().add_(1e-10), value=-rate)

    def rmsprop(rate: float) -> None:
        # The average starts at the first gradient, so the first step is the learning rate.
        nonlocal kept
        squares.mul_(kept).addcmul_(gradient, gradient, value=1 - kept)
        kept = alpha
        values.addcdiv_(gradient, squares.sqrt().add_(1e-8), value=-rate)

    def adam(rate: float) -> None:
        steps.add_(one)
        torch._fused_adam_(
            [values], [gradient], [moves], [squares], [], [steps],
            lr=rate, beta1=momentum, beta2=0.999, weight_decay=0.0, eps=1e-8, amsgrad=False, maximize=False,
        )  # fmt: skip

    return {"sgd": sgd, "momentum": with_momentum, "adagrad": adagrad, "rmsprop": rmsprop, "adam": adam}[name]

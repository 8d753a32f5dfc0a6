"""Each activation function beside its derivative."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

aten = torch.ops.aten
LEAK = 0.01


class Activation(NamedTuple):
    """`apply(z, slope)` gives the output `a`; `derive(g, z, a, slope)` takes `g` from `a` back to `z`.

    Only the parametric ReLU has a `slope`. `pieces` is the number of values of `z` per unit, and
    `gain` scales the variance of the first weights.
    """

    apply: Callable[[Tensor, Tensor], Tensor]
    derive: Callable[[Tensor, Tensor, Tensor, Tensor], Tensor]
    gain: float = 2.0
    pieces: int = 1


def _maxout(z: Tensor, _: Tensor) -> Tensor:
    return torch.maximum(*z.chunk(2, -1))


def _maxout_back(g: Tensor, z: Tensor, a: Tensor, _: Tensor) -> Tensor:
    to_first = g * (z.chunk(2, -1)[0] == a)
    return torch.cat([to_first, g - to_first], -1)


ACTIVATIONS = {
    "relu": Activation(
        lambda z, _: z.relu_(),
        lambda g, z, a, _: aten.threshold_backward.default(g, a, 0),
    ),
    "leaky": Activation(
        lambda z, _: functional.leaky_relu(z, LEAK),
        lambda g, z, a, _: aten.leaky_relu_backward.default(g, z, LEAK, False),
    ),
    "parametric": Activation(
        lambda z, slope: torch.where(z > 0, z, slope * z),
        lambda g, z, a, slope: torch.where(z > 0, g, slope * g),
    ),
    "elu": Activation(
        lambda z, _: functional.elu(z),
        lambda g, z, a, _: g * (a + 1).clamp_(max=1),
    ),
    "maxout": Activation(_maxout, _maxout_back, gain=1.0, pieces=2),
    "sigmoid": Activation(
        lambda z, _: z.sigmoid_(),
        lambda g, z, a, _: aten.sigmoid_backward.default(g, a),
        gain=1.0,
    ),
    "hard_sigmoid": Activation(
        lambda z, _: functional.hardsigmoid(z),
        lambda g, z, a, _: aten.hardsigmoid_backward.default(g, z),
        gain=1.0,
    ),
}

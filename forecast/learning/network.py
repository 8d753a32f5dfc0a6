"""The one network: a stack of same-shaped multi-layer networks in one flat buffer.

Networks this small spend their time on per-call overhead. So several run in each matrix product,
the optimizer updates a single tensor, and the backward pass is written out instead of recorded
by autograd. The tests check every gradient against autograd.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

aten = torch.ops.aten
LEAK = 0.01


class Activation(NamedTuple):
    """`apply(z, slope)` gives the output `a`; `derive(g, z, a, slope)` takes `g` from `a` back to `z`.

    Only the parametric ReLU has a `slope`. `pieces` is the number of values of `z` per unit, and
    `gain` scales the variance of the first weights. `rest` is the output at 0, above which a unit fires.
    """

    apply: Callable[[Tensor, Tensor], Tensor]
    derive: Callable[[Tensor, Tensor, Tensor, Tensor], Tensor]
    gain: float = 2.0
    pieces: int = 1
    rest: float = 0.0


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
        rest=0.5,
    ),
    "hard_sigmoid": Activation(
        lambda z, _: functional.hardsigmoid(z),
        lambda g, z, a, _: aten.hardsigmoid_backward.default(g, z),
        gain=1.0,
        rest=0.5,
    ),
}


FIRST_SLOPE = 0.25


@dataclass(frozen=True)
class Shape:
    """`depth` hidden layers of `width` units between the inputs and the outputs."""

    inputs: int
    width: int
    depth: int
    outputs: int = 1
    activation: str = "relu"
    residual: bool = False

    def tensors(self) -> list[list[tuple[int, int]]]:
        """The rows and columns of each layer's weights, then its biases, then its slopes."""
        units = self.width * ACTIVATIONS[self.activation].pieces
        rows = [self.inputs] + [self.width] * self.depth
        columns = [units] * self.depth + [self.outputs]
        slopes = [self.width * (self.activation == "parametric")] * self.depth + [0]
        return [list(zip(rows, columns, strict=True)), [(1, n) for n in columns], [(1, n) for n in slopes]]

    @property
    def parameters(self) -> int:
        return sum(rows * columns for kind in self.tensors() for rows, columns in kind)


class Layer(NamedTuple):
    """Views into a flat buffer. The first axis of each runs over the stacked networks."""

    weight: Tensor
    bias: Tensor
    slope: Tensor


class Record(NamedTuple):
    """What the backward pass needs from one layer's forward pass."""

    seen: Tensor
    kept: Tensor | None
    z: Tensor
    a: Tensor


class Network:
    """`count` independent networks. Inputs are (count, rows, inputs), outputs (count, rows, outputs)."""

    def __init__(
        self,
        shape: Shape,
        count: int = 1,
        device: torch.device | str = "cpu",
        dtype: torch.dtype = torch.float32,
    ) -> None:
        self.shape, self.count = shape, count
        self.values = torch.zeros(count * shape.parameters, device=device, dtype=dtype)
        self.layers = self.split(self.values)
        # The weights come first in the buffer, so a penalty can spare the biases with one slice.
        self.weight_count = sum(layer.weight.numel() for layer in self.layers)
        self._activation = ACTIVATIONS[shape.activation]
        self._transposed = [layer.weight.mT for layer in self.layers]
        # A batched product with one column is several times slower than its transpose, with one row.
        self._one_column = [count > 1 and layer.weight.shape[2] == 1 for layer in self.layers]

    @property
    def nbytes(self) -> int:
        return self.values.nbytes

    def split(self, flat: Tensor) -> list[Layer]:
        """View a buffer like `values`, such as a gradient, layer by layer."""
        sizes = [size for kind in self.shape.tensors() for size in kind]
        parts = flat.split([self.count * rows * columns for rows, columns in sizes])
        views = [part.view(self.count, *size) for part, size in zip(parts, sizes, strict=True)]
        layers = self.shape.depth + 1
        return [Layer(*views[index::layers]) for index in range(layers)]

    def initialize(self, generators: Sequence[torch.Generator]) -> None:
        """Draw each network's hidden weights from its own generator. The output starts at zero."""
        for index, layer in enumerate(self.layers[:-1]):
            variance = self._activation.gain / layer.weight.shape[1]
            if self._skips(index):
                variance /= 2 * self.shape.depth
            bound = math.sqrt(3 * variance)
            for weight, generator in zip(layer.weight, generators, strict=True):
                weight.copy_(torch.empty(weight.shape).uniform_(-bound, bound, generator=generator))
            layer.slope.fill_(FIRST_SLOPE)

    def take(self, members: Sequence[int], device: torch.device | str | None = None) -> "Network":
        """A copy of some of the stacked networks."""
        taken = Network(self.shape, len(members), device or self.values.device, self.values.dtype)
        taken.copy_members(self, list(members), slice(None))
        return taken

    def copy_members(self, source: "Network", members: list[int] | slice, to: slice) -> None:
        for ours, theirs in zip(self.layers, source.layers, strict=True):
            for target, tensor in zip(ours, theirs, strict=True):
                if tensor.numel():
                    target[to] = tensor[members].to(target.device)

    def forward(
        self, x: Tensor, tape: list[Record] | None = None, drop: Callable[[Tensor], Tensor] | None = None
    ) -> Tensor:
        """Run the networks, recording on `tape`. `drop` gives a dropout mask for a layer's inputs."""
        depth = self.shape.depth
        for index, (weight, bias, slope) in enumerate(self.layers):
            kept = drop(x) if drop else None
            seen = x if kept is None else x * kept
            if self._one_column[index]:
                z = torch.baddbmm(bias, weight.view(self.count, 1, -1), seen.mT).view(self.count, -1, 1)
            else:
                z = torch.baddbmm(bias, seen, weight)
            a = self._activation.apply(z, slope) if index < depth else z
            if tape is not None:
                tape.append(Record(seen, kept, z, a))
            x = x + a if self._skips(index) else a
        return x

    def backward(self, tape: list[Record], g: Tensor, into: list[Layer], to_inputs: bool = False) -> Tensor:
        """Write into `into` the gradient of a loss whose gradient at the outputs is `g`.

        With `to_inputs`, the result is the gradient at the inputs.
        """
        depth = self.shape.depth
        for index in range(depth, -1, -1):
            seen, kept, z, a = tape[index]
            weight, bias, slope = into[index]
            at_z = self._activation.derive(g, z, a, self.layers[index].slope) if index < depth else g
            if self._one_column[index]:
                torch.bmm(at_z.mT, seen, out=weight.mT)
            else:
                torch.bmm(seen.mT, at_z, out=weight)
            torch.sum(at_z, 1, keepdim=True, out=bias)
            if slope.numel():
                torch.sum(g * z.clamp(max=0), 1, keepdim=True, out=slope)
            if index or to_inputs:
                product = torch.mul if at_z.shape[2] == 1 else torch.bmm
                below = product(at_z, self._transposed[index])
                if kept is not None:
                    below *= kept
                g = below.add_(g) if self._skips(index) else below
        return g

    def _skips(self, index: int) -> bool:
        return self.shape.residual and 0 < index < self.shape.depth

"""Gradient descent on a stack of networks, an epoch at a time. Nothing here waits for the device."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

from forecast.learning.config import Config
from forecast.learning.network import Network, Record, Shape
from forecast.learning.optimizers import optimizer
from forecast.stopping import pulse

# The most numbers gathered or computed in one call. It keeps a long series' work within the cache.
BLOCK = 1 << 16


def shape_of(config: Config, inputs: int) -> Shape:
    return Shape(inputs, config.width, config.depth, activation=config.activation, residual=config.residual)


def _block(on: Tensor) -> int:
    return BLOCK if on.is_cpu else 256 * BLOCK


def outputs(network: Network, x: Tensor) -> Tensor:
    """Each network's output (count, rows) for the same inputs (rows, inputs), without dropout."""
    units = network.count * network.layers[0].weight.shape[2]
    rows, result = max(128, _block(x) // units), x.new_empty(network.count, len(x), 1)
    # Keeping each block's output until the end would scatter the heap, and cost fresh pages every epoch.
    for block, into in zip(x.split(rows), result.split(rows, 1), strict=True):
        into.copy_(network.forward(block.expand(network.count, -1, -1)))
    return result[..., 0]


def loss_slope(output: Tensor, y: Tensor, loss: str) -> Tensor:
    """The gradient of a batch's mean loss at the outputs, which it overwrites."""
    miss, rows = output.sub_(y), y.shape[1]
    return miss.sign_().div_(rows) if loss == "mae" else miss.div_(rows / 2)


class Descent:
    """`config.members` networks for each seed, learning to map `x` (rows, inputs) to `y` (rows, 1).

    Each network draws from generators of its own, so neither its neighbours in the stack nor
    other threads change its result.
    """

    def __init__(self, config: Config, seeds: Sequence[int], x: Tensor, y: Tensor) -> None:
        self.config, self.x, self.y = config, x, y
        self._shufflers = [np.random.default_rng([seed, m]) for seed in seeds for m in range(config.members)]
        self.network = Network(shape_of(config, x.shape[1]), len(self._shufflers), x.device, x.dtype)
        self.network.initialize(self._generators("cpu"))
        self._noise = self._generators(x.device if x.is_cuda or x.is_mps else "cpu")
        rows = len(x)
        self._rows = [
            rng.choice(rows, rows) if config.members > 1 else np.arange(rows) for rng in self._shufflers
        ]
        self.gradient = torch.zeros_like(self.network.values)
        self._into = self.network.split(self.gradient)
        self._step = optimizer(
            config.optimizer, self.network.values, self.gradient, config.momentum, config.alpha
        )

    def epoch(self) -> None:
        rate = self.config.rate
        for x, y in self.batches():
            self.differentiate(x, y)
            self._step(rate)

    def batches(self) -> Iterator[tuple[Tensor, Tensor]]:
        """One pass over each network's rows, in a fresh order."""
        shuffled = [rng.permutation(rows) for rng, rows in zip(self._shufflers, self._rows, strict=True)]
        order = torch.from_numpy(np.stack(shuffled)).to(self.x.device)
        size, count = self.config.batch_size, self.network.count
        for block in order.split(size * max(1, _block(order) // (count * size * self.x.shape[1])), 1):
            rows = block.flatten()
            x, y = (t.index_select(0, rows).view(*block.shape, -1).split(size, 1) for t in (self.x, self.y))
            for batch in zip(x, y, strict=True):
                pulse()
                yield batch

    def differentiate(self, x: Tensor, y: Tensor) -> None:
        """Set `gradient` to that of the batch's mean loss plus the penalties."""
        config, network = self.config, self.network
        tape: list[Record] = []
        output = network.forward(x, tape, self._mask if config.dropout else None)
        network.backward(tape, loss_slope(output, y, config.loss), self._into)
        if config.l1 or config.l2:
            weights, gradient = network.values[: network.weight_count], self.gradient[: network.weight_count]
            if config.l1:
                gradient.add_(weights.sign(), alpha=config.l1)
            if config.l2:
                gradient.add_(weights, alpha=config.l2)

    def uniform(self, like: Tensor) -> Tensor:
        """Random numbers between 0 and 1, each network's from its own generator."""
        noise = like.new_empty(like.shape)
        for part, generator in zip(noise, self._noise, strict=True):
            part.uniform_(generator=generator)
        return noise

    def _mask(self, x: Tensor) -> Tensor:
        return self.uniform(x).ge_(self.config.dropout).div_(1 - self.config.dropout)

    def _generators(self, device: torch.device | str) -> list[torch.Generator]:
        return [torch.Generator(device).manual_seed(int(rng.integers(2**62))) for rng in self._shufflers]


RBM_EPOCHS = 5
# The first layer's inputs are unbounded, so it needs shorter steps.
FIRST_RBM_RATE, RBM_RATE = 0.01, 0.2


def pretrain(descent: Descent) -> None:
    """Train each hidden layer as a restricted Boltzmann machine, by one-step contrastive divergence."""
    layers = descent.network.layers[:-1]
    for index, (weight, bias, _) in enumerate(layers):
        visible_bias = weight.new_zeros(len(weight), 1, weight.shape[1])
        for _epoch in range(RBM_EPOCHS):
            for visible, _targets in descent.batches():
                for below in layers[:index]:
                    visible = torch.baddbmm(below.bias, visible, below.weight).sigmoid_()
                hidden = torch.baddbmm(bias, visible, weight).sigmoid_()
                rebuilt = torch.baddbmm(visible_bias, descent.uniform(hidden).lt_(hidden), weight.mT)
                if index:
                    rebuilt.sigmoid_()
                echo = torch.baddbmm(bias, rebuilt, weight).sigmoid_()
                rate = (
                    (RBM_RATE if index else FIRST_RBM_RATE) * min(1, 100 / weight.shape[2]) / visible.shape[1]
                )
                weight.add_(visible.mT @ hidden - rebuilt.mT @ echo, alpha=rate)
                bias.add_((hidden - echo).sum(1, keepdim=True), alpha=rate)
                visible_bias.add_((visible - rebuilt).sum(1, keepdim=True), alpha=rate)

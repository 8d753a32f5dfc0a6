"""Examples that a lesson makes for itself, and a training loop for them."""

from collections.abc import Callable, Iterator

import numpy as np
import torch
from torch import Tensor

from forecast.learning.network import Network, Record, Shape
from forecast.learning.optimizers import optimizer
from forecast.stopping import pulse

TRUTH = "The true curve"
WAVE_NOISE = 0.3


def wave(x: np.ndarray) -> np.ndarray:
    """A curve from −1 to 1 that no straight line can follow."""
    return np.sin(np.pi * x)


def noisy_wave(random: np.random.Generator, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Points with one x in each of `count` equal stretches."""
    x = 2 * (np.arange(count) + random.random(count)) / count - 1
    return x, wave(x) + random.normal(0, WAVE_NOISE, count)


def channel(random: np.random.Generator, days: int) -> np.ndarray:
    """Daily views with a week, a drift, jitter, fading bursts and lost days, each of a size of its own."""

    def size(low: float, high: float) -> float:
        return float(np.exp(random.uniform(np.log(low), np.log(high))))

    def fading(pushes: np.ndarray, memory: float) -> np.ndarray:
        return np.convolve(pushes, np.exp(-np.arange(min(days, 40 * memory)) / memory))[:days]

    week = np.resize(random.normal(0, size(0.02, 0.8), 7), days)
    drift = fading(random.standard_t(3, days) * size(0.005, 0.1), 60)
    jitter = fading(random.standard_t(4, days) * size(0.01, 0.3), size(0.3, 4))
    starts = random.random(days) < size(0.005, 0.15)
    bursts = fading(starts * random.lognormal(np.log(size(0.2, 3)), 1, days), size(0.3, 10))
    counted = random.random(days) > size(0.0005, 0.03)
    return random.poisson(size(2, 1e5) * np.exp((week + drift + jitter).clip(-6, 6)) * (1 + bursts) * counted)


def training(
    shape: Shape,
    seeds: int,
    batch: Callable[[], tuple[Tensor, Tensor]],
    slope: Callable[[Tensor, Tensor], Tensor],
    updates: int,
    rate: float,
) -> Iterator[Network]:
    """One stack of networks, after each of Adam's updates. The rate falls to zero over the second half.

    `slope` is the gradient of one example's loss, from the output and the target.
    """
    network = Network(shape, seeds)
    network.initialize([torch.Generator().manual_seed(seed) for seed in range(seeds)])
    gradient = torch.zeros_like(network.values)
    into, step = network.split(gradient), optimizer("adam", network.values, gradient)
    for update in range(updates):
        pulse()
        x, y = batch()
        tape: list[Record] = []
        output = network.forward(x.expand(seeds, -1, -1), tape)
        network.backward(tape, slope(output, y) / len(x), into)
        step(rate * min(1, 2 * (1 - update / updates)))
        yield network

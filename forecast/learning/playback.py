"""A run as frames to draw: its strongest units' weights and values on each day, at some of its epochs."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch

from forecast.learning import cost
from forecast.learning.config import Config
from forecast.learning.descent import BLOCK
from forecast.learning.network import ACTIVATIONS, Network, Record
from forecast.learning.run import Run

MOST_FRAMES, MOST_DAYS, MOST_INPUTS = 24, 1600, 64
MOST_UNITS, MOST_IN_A_LAYER = 40, 8
# The frames of one run, and the copies of its weights that they are made from. Either may cost frames.
MOST_BYTES, MOST_RECORDED_BYTES = 1_500_000, 4_000_000
_HALF_MAX = float(np.finfo(np.float16).max)


class Recording:
    """Copies of a network at a bounded number of epochs. Give it to `fit` as `on_weights`."""

    def __init__(self) -> None:
        self.networks: dict[int, Network] = {}

    def __call__(self, epoch: int, network: Network) -> None:
        kept = _thinned([*self.networks, epoch], _most_copies(network.nbytes))
        self.networks = {number: copy for number, copy in self.networks.items() if number in kept}
        self.networks[epoch] = Network(network.shape, network.count)
        self.networks[epoch].values.copy_(network.values)


class Frame(NamedTuple):
    """The drawn part of the first member at one epoch. Units run through the layers, from the input.

    `weights` has each layer's (from, to) block in turn, the output's last, and so has `biases`. `values` is
    (days, units), and `firing` (days, layers) counts the units that fire, drawn or not. `patterns` is each
    unit's correlation with each input, and `weekdays` the share of Mondays to Sundays on which it fires.
    `output` is the first member's, and `change` how far the whole model's prediction is from the `origin`.
    """

    weights: np.ndarray
    biases: np.ndarray
    values: np.ndarray
    firing: np.ndarray
    patterns: np.ndarray
    weekdays: np.ndarray
    output: np.ndarray
    change: np.ndarray


@dataclass(frozen=True)
class Playback:
    """`rows` are the drawn examples, `inputs` the drawn columns, and `units` each layer's drawn units."""

    rows: slice
    inputs: np.ndarray
    units: list[np.ndarray]
    origin: np.ndarray
    frames: dict[int, Frame]


def memory(config: Config, days: int) -> int:
    """About the most bytes that a run holds while it is trained and recorded, or while it is drawn."""
    size, training = 4 * cost.parameters(config, days), cost.memory(config, days)
    drawing = 2 * size + cost.memory(config, days, seeds=0) // 4 + 5 * MOST_BYTES
    return _most_copies(size) * size + max(training, drawing)


def playback(run: Run, recorded: Mapping[int, Network]) -> Playback:
    """Frames of the `recorded` epochs and the kept one, whose strongest units are those drawn."""
    data, config, kept = run.examples, run.config, run.model.network
    rows = slice(max(0, data.bounds[-1] - MOST_DAYS), data.bounds[-1])
    inputs, *units = _strongest(kept, torch.from_numpy(data.x[rows]))
    origin = (data.base + data.output_scale.origin)[rows]
    x = data.x[rows][:, inputs]
    spreads = np.sqrt(np.sum((x - x.mean(0)) ** 2, 0))
    on_weekday = (data.dates[rows].day_of_week.to_numpy()[:, None] == np.arange(7)).astype(np.float32)

    def frame(network: Network) -> Frame:
        outputs, values, firing = _forward(network, torch.from_numpy(data.x[rows]), units)
        everywhere = np.zeros(len(data.x))
        everywhere[rows] = outputs.mean(0)
        ends = [inputs, *units, np.zeros(1, int)]
        layers = list(zip(network.layers, ends, ends[1:], strict=False))
        centred = values - values.mean(0)
        sizes = np.outer(np.sqrt(np.sum(centred**2, 0)), spreads)
        fires = values > ACTIVATIONS[config.activation].rest
        return Frame(
            weights=np.concatenate([layer.weight[0].numpy()[np.ix_(a, b)].ravel() for layer, a, b in layers]),
            biases=np.concatenate([layer.bias[0, 0].numpy()[b] for layer, _, b in layers]),
            values=_halved(values),
            firing=firing,
            patterns=_halved(centred.T @ x / np.maximum(sizes, 1e-3)),
            weekdays=_halved(fires.T @ on_weekday / np.maximum(on_weekday.sum(0), 1)),
            output=_halved(outputs[0]),
            change=(data.predicted(everywhere)[rows] - origin).astype(np.float32),
        )

    frames = {run.kept_epoch: frame(kept)}
    room = min(MOST_FRAMES, MOST_BYTES // sum(part.nbytes for part in frames[run.kept_epoch]))
    for epoch in _thinned([epoch for epoch in recorded if epoch != run.kept_epoch], room - 1):
        frames[epoch] = frame(recorded[epoch])
    return Playback(rows, inputs, units, origin, dict(sorted(frames.items())))


def _most_copies(size: int) -> int:
    return min(max(MOST_RECORDED_BYTES // size, 2), MOST_FRAMES)


def _thinned(epochs: list[int], most: int) -> list[int]:
    """The first, the last, and between them more of the early epochs, in which most is learned."""
    while len(epochs) > max(most, 2):
        places = np.sqrt(epochs)
        del epochs[1 + int(np.argmin(places[2:] - places[:-2]))]
    return epochs


def _strongest(network: Network, x: torch.Tensor) -> list[np.ndarray]:
    """The inputs, then each layer's units, that vary most and weigh most on the next layer."""
    first, depth = network.take([0]), network.shape.depth
    tape: list[Record] = []
    first.forward(x[None, :: 1 + len(x) * network.shape.width * depth // (4 * BLOCK)], tape)
    varying = [x[None], *(step.a for step in tape[:-1])]
    most = [MOST_INPUTS] + [min(MOST_IN_A_LAYER, MOST_UNITS // max(depth, 1))] * depth
    strengths = [
        (values[0].std(0, correction=0) * layer.weight[0].norm(dim=1)).numpy()
        for values, layer in zip(varying, first.layers, strict=True)
    ]
    return [np.sort(np.argsort(-each, kind="stable")[:n]) for each, n in zip(strengths, most, strict=True)]


def _forward(network: Network, x: torch.Tensor, units: list[np.ndarray]) -> tuple[np.ndarray, ...]:
    """Each member's outputs, and the first's values of `units` and number of firing units by layer."""
    shape, ends = network.shape, np.cumsum([0, *map(len, units)])
    outputs = np.empty((network.count, len(x)), np.float32)
    values, firing = np.empty((len(x), ends[-1]), np.float32), np.empty((len(x), shape.depth), np.uint16)
    size = max(8, 2 * BLOCK // (network.count * shape.width * max(shape.depth, 1)))
    for start in range(0, len(x), size):
        rows = slice(start, start + size)
        tape: list[Record] = []
        outputs[:, rows] = network.forward(x[rows].expand(network.count, -1, -1), tape)[..., 0].numpy()
        for layer, drawn in enumerate(units):
            every = tape[layer].a[0].numpy()
            values[rows, ends[layer] : ends[layer + 1]] = every[:, drawn]
            firing[rows, layer] = (every > ACTIVATIONS[shape.activation].rest).sum(1)
    return outputs, values, firing


def _halved(values: np.ndarray) -> np.ndarray:
    """Three digits are all that is drawn."""
    return values.clip(-_HALF_MAX, _HALF_MAX).astype(np.float16)

"""The latest simulated examples, kept on the device. Each is used a few times, as simulating is dear."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import DataLoader, Dataset

from forecast.outlook.pretrained.network import OUTPUTS
from forecast.outlook.pretraining.examples import Batch

Draw = Callable[[np.random.Generator], Batch]


@dataclass(frozen=True)
class Simulation(Dataset):
    """Batch `index` is the same whichever worker draws it. It comes as one array, a row for each example."""

    draw: Draw
    seed: int

    def batch(self, index: int) -> Batch:
        return self.draw(np.random.default_rng([self.seed, 1, index]))

    def parts(self, index: int) -> list[np.ndarray]:
        inputs, ahead, views, weights = self.batch(index)
        summary, days, start = inputs.arrays()
        # A count stands for all that would round to it.
        targets = inputs.encode(np.log1p(views[..., None] + [-0.5, 0, 0.5]))
        return [summary, days, np.broadcast_to(start, (*ahead.shape, OUTPUTS)), targets, weights, ahead]

    def __getitem__(self, index: int) -> np.ndarray:
        return np.hstack([part.reshape(len(part), -1) for part in self.parts(index)], dtype=np.float16)


class Pool:
    """It has `slots` for as many simulated batches."""

    def __init__(self, simulation: Simulation, slots: int, device: torch.device) -> None:
        parts = simulation.parts(0)
        self.shapes = [part.shape[1:] for part in parts]
        self._widths = [part[0].size for part in parts]
        self._simulation, self._sizes, self._room = simulation, np.zeros(slots, int), 2 * len(parts[0])
        self._rows = torch.empty(slots * self._room, sum(self._widths), dtype=torch.float16, device=device)

    def renewed(self, done: int, steps: int, workers: int) -> Iterator[int]:
        """The steps that remain, with one new batch taken in before each."""
        slots = len(self._sizes)
        head_start = min(slots, steps) // 3
        order = range(max(0, done + head_start + 1 - slots), steps + head_start) if done < steps else range(0)
        loader = DataLoader(self._simulation, None, sampler=order, num_workers=workers)
        for index, rows in zip(order, loader, strict=True):
            self._sizes[index % slots] = count = min(len(rows), self._room)
            self._rows[index % slots * self._room :][:count].copy_(rows[:count])
            if index - head_start >= done:
                yield index - head_start

    def choose(self, random: np.random.Generator, shape: tuple[int, ...]) -> Tensor:
        slots = random.choice(np.flatnonzero(self._sizes), shape)
        return torch.from_numpy(slots * self._room + random.integers(self._sizes[slots]))

    def __getitem__(self, chosen: Tensor) -> list[Tensor]:
        """The parts of these examples."""
        parts = self._rows.index_select(0, chosen).split(self._widths, 1)
        return [part.float().reshape(-1, *shape) for part, shape in zip(parts, self.shapes, strict=True)]

"""Rebuild the pretrained weights from the simulator: `python -m forecast.outlook.pretraining`."""

import argparse
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import DataLoader, Dataset

from forecast.learning.network import Network, Record, Shape
from forecast.learning.optimizers import optimizer
from forecast.outlook.examples import examples, some_days
from forecast.outlook.features import HORIZON, describe
from forecast.outlook.pretrained import DAY_LEVELS, TOTAL_LEVELS, Pretrained, load
from forecast.resources import WEIGHTS

_CHANNELS = 8
_LEVEL_WEIGHTS = (0.5, 1.0, 1.5, 1.0, 0.5)
_CHECKPOINT_STEPS = 1000


@dataclass(frozen=True)
class Recipe:
    seed: int = 0
    members: int = 3
    steps: int = 10_000
    batch: int = 512
    learning_rate: float = 1.5e-3
    weight_decay: float = 0.1
    encoder_width: int = 384
    decoder_width: int = 160
    code: int = 96
    pool: int = 500_000
    total_steps: int = 8000
    total_draws: int = 700
    workers: int = 0


class _Learner:
    """A network under AdamW. It computes in `dtype`, and keeps the weights that it updates in float32."""

    def __init__(self, network: Network, recipe: Recipe, dtype: torch.dtype) -> None:
        self.network, self._recipe = network, recipe
        self.working = Network(network.shape, network.count, network.values.device, dtype)
        self.working.values.copy_(network.values)
        self._found, self._gradient = torch.zeros_like(self.working.values), torch.zeros_like(network.values)
        self._into = self.working.split(self._found)
        self._step = optimizer("adam", network.values, self._gradient)

    def learn(self, tape: list[Record], g: Tensor, pace: float, to_inputs: bool = False) -> Tensor:
        below = self.working.backward(tape, g.to(self._found), self._into, to_inputs)
        self._gradient.copy_(self._found)
        rate = self._recipe.learning_rate * pace
        self._step(rate)
        self.network.values[: self.network.weight_count] *= 1 - rate * self._recipe.weight_decay
        self.working.values.copy_(self.network.values)
        return below


class _Pool:
    """The latest examples. Each is drawn a few times, since simulating one costs more than learning it."""

    def __init__(self, size: int, device: torch.device, seed: int) -> None:
        self._size, self._device, self._added = size, device, 0
        self._random = np.random.default_rng([seed, 0])
        self._parts: list[Tensor] = []

    def add(self, parts: list[Tensor]) -> None:
        self._parts = self._parts or [
            torch.empty(self._size, *part.shape[1:], dtype=torch.float16, device=self._device)
            for part in parts
        ]
        rows = torch.arange(self._added, self._added + len(parts[0]), device=self._device) % self._size
        for kept, part in zip(self._parts, parts, strict=True):
            kept[rows] = part.to(kept)
        self._added += len(rows)

    def draw(self, count: int) -> list[Tensor]:
        rows = torch.from_numpy(self._random.integers(0, min(self._added, self._size), count)).to(
            self._device
        )
        return [part.index_select(0, rows) for part in self._parts]


@dataclass(frozen=True)
class _Lessons(Dataset):
    """Lesson `index` is the same whichever worker makes it."""

    seed: int

    def __getitem__(self, index: int) -> list[np.ndarray]:
        random = np.random.default_rng([self.seed, 1, index])
        histories, last_days, futures = examples(random, _CHANNELS)
        ahead = some_days(random, len(last_days))
        features = describe(histories, last_days, ahead)
        # Tomorrow matters most, and far days are mostly noise.
        weights = (1 + 3 * np.exp(-ahead / 1.2)) * (30 / np.maximum(ahead, 30)) ** 0.7
        # A predictable channel's errors are small in these units, but matter as much to its owner.
        weights = weights * (0.6 / (features.noise + 0.1)).clip(0.4, 3)
        return [
            features.summary,
            features.days,
            features.encode(np.take_along_axis(futures, ahead, 1)),
            weights,
        ]


def pretrain(
    recipe: Recipe, device: torch.device, checkpoint: Path, report: Callable[[str], None]
) -> Pretrained:
    """Train from the start, or on from `checkpoint` with fresh examples."""
    done = int(counter.read_text()) if (counter := checkpoint.with_suffix(".step")).exists() else 0
    model = (load.__wrapped__(checkpoint) if done else _untrained(recipe)).to(device)
    for step, loss in _learn_days(model, recipe, done):
        model.save(checkpoint)
        counter.write_text(str(step))
        report(f"days: step {step} of {recipe.steps}, loss {loss:.4f}")
    report(f"totals: loss {_learn_totals(model, recipe):.4f}")
    return model


def _untrained(recipe: Recipe) -> Pretrained:
    summary, days, *_ = _Lessons(recipe.seed)[0]
    generator = torch.Generator().manual_seed(recipe.seed)
    encoder = Shape(summary.shape[-1], recipe.encoder_width, 3, recipe.code, residual=True)
    decoder = Shape(recipe.code + days.shape[-1], recipe.decoder_width, 3, len(DAY_LEVELS), residual=True)
    totaller = Shape(
        recipe.code + len(DAY_LEVELS) + 5, recipe.decoder_width, 2, len(TOTAL_LEVELS), residual=True
    )
    networks = [Network(encoder, recipe.members), Network(decoder, recipe.members), Network(totaller)]
    for network in networks:
        network.initialize([generator] * network.count)
    # With a zero code, the decoder would have nothing to tell the encoder.
    networks[0].layers[-1].weight.normal_(0, 0.5 / recipe.encoder_width**0.5, generator=generator)
    return Pretrained(*networks)


def _learn_days(model: Pretrained, recipe: Recipe, done: int) -> Iterator[tuple[int, float]]:
    if done >= recipe.steps:
        return
    device = model.encoder.values.device
    dtype = _fastest_type(device)
    encoder, decoder = (_Learner(network, recipe, dtype) for network in (model.encoder, model.decoder))
    working = Pretrained(encoder.working, decoder.working, model.totaller)
    head_start = recipe.steps // 20 + 1
    order = range(done, recipe.steps + head_start)
    lessons = DataLoader(_Lessons(recipe.seed), batch_size=None, sampler=order, num_workers=recipe.workers)
    pool, losses = _Pool(recipe.pool, device, recipe.seed), []
    levels, level_weights = torch.tensor([DAY_LEVELS, _LEVEL_WEIGHTS], device=device)
    for step, lesson in enumerate(lessons, done - head_start):
        pool.add(lesson)
        if step < done:
            continue
        summary, days, targets, weights = pool.draw(recipe.batch)
        tapes: tuple[list[Record], list[Record]] = ([], [])
        _, quantiles = working.outputs(summary.to(dtype), days.to(dtype), tapes)
        loss, g = _pinball(quantiles, targets, levels, weights.float()[..., None] * level_weights)
        pace = _pace(step, recipe.steps) * min(1, (step - done + 1) / 100)
        at_inputs = decoder.learn(tapes[1], g.flatten(1, 2), pace, to_inputs=True)
        encoder.learn(tapes[0], at_inputs.unflatten(1, targets.shape)[..., : recipe.code].sum(2), pace)
        losses.append(loss)
        if (step + 1) % _CHECKPOINT_STEPS == 0 or step + 1 == recipe.steps:
            yield step + 1, float(torch.stack(losses).mean())
            losses = []


def _learn_totals(model: Pretrained, recipe: Recipe) -> float:
    device = model.encoder.values.device
    pool = _Pool(recipe.pool, device, recipe.seed)
    for index in range(recipe.total_draws):
        random = np.random.default_rng([recipe.seed, 2, index])
        histories, last_days, futures = examples(random, _CHANNELS)
        # A whole year costs four times as much to forecast, so most draws stop at 90 days.
        days = HORIZON if index % 4 == 0 else 90
        features = describe(histories, last_days, np.tile(np.arange(days), (len(last_days), 1)))
        sums = model.daily(features)[1]
        lengths = (random.random((len(last_days), 12)) ** 2 * days).astype(int)
        chosen = np.arange(len(lengths))[:, None], lengths
        truth = sums.encode(futures[:, :days].cumsum(1))
        pool.add([torch.from_numpy(part[chosen]) for part in (sums.inputs, truth)])
    learner = _Learner(model.totaller, recipe, _fastest_type(device))
    levels, losses = torch.tensor(TOTAL_LEVELS, device=device), []
    for step in range(recipe.total_steps):
        inputs, targets = (part.flatten(0, 1) for part in pool.draw(recipe.batch // 4))
        tape: list[Record] = []
        quantiles = learner.working.forward(inputs[None].to(learner.working.values), tape)
        loss, g = _pinball(quantiles, targets, levels, torch.ones_like(levels))
        learner.learn(tape, g, _pace(step, recipe.total_steps))
        losses.append(loss)
    return float(torch.stack(losses[-500:]).mean())


def _pinball(quantiles: Tensor, targets: Tensor, levels: Tensor, weights: Tensor) -> tuple[Tensor, Tensor]:
    """The members' mean quantile loss, and each member's gradient."""
    excess = quantiles.float() - targets.float()[..., None]
    g = ((excess > 0).float() - levels) * weights / targets.numel()
    return (g * excess).sum() / len(quantiles), g


def _pace(step: int, steps: int) -> float:
    """The share of the learning rate: a short rise, a plateau, and a long fall to zero."""
    return min((step + 1) / 100, 1, (steps - step) / steps / 0.7)


def _fastest_type(device: torch.device) -> torch.dtype:
    """Bfloat16 is several times as fast where the hardware has it, and far slower where it has not."""
    if device.type == "cuda":
        return torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float32
    return torch.bfloat16 if device.type == "cpu" and torch.cpu._is_avx512_bf16_supported() else torch.float32


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    for field in fields(Recipe):
        parser.add_argument(
            f"--{field.name.replace('_', '-')}", type=type(field.default), default=field.default, help=" "
        )
    parser.add_argument("--device", type=torch.device, default="cuda" if torch.cuda.is_available() else "cpu")
    parser.add_argument("--checkpoint", type=Path, default="checkpoints/pretrained.safetensors")
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    options = vars(parser.parse_args(arguments))
    device, checkpoint, out = (options.pop(name) for name in ("device", "checkpoint", "out"))
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    pretrain(Recipe(**options), device, checkpoint, lambda line: print(line, file=sys.stderr)).save(out)
    checkpoint.with_suffix(".step").unlink()


if __name__ == "__main__":
    main()

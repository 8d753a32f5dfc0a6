"""Train one network on a stream of simulated examples. The run is seeded, and resumes from a checkpoint."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import DataLoader, Dataset

from forecast.outlook.paths import LEVELS, SCORES, correlations
from forecast.outlook.pretrained.network import OUTPUTS, Network, forward
from forecast.outlook.pretraining.examples import Batch

Draw = Callable[[np.random.Generator], Batch]
Weights = dict[str, Tensor]
_CHECKPOINT_STEPS = 1000
# A quantile's loss is in proportion to the density there, so the tails are raised to be learned too.
_LEVEL_WEIGHTS = np.exp(SCORES**2 / 4) * np.where(SCORES == 0, 2, 1) / 8
_COPULA_WEIGHT = 0.1


@dataclass(frozen=True)
class Recipe:
    """Each step simulates new examples, and learns from `batch` of those of the last `pool` steps."""

    steps: int
    members: int
    encoder_width: int
    decoder_width: int
    widening: float
    seed: int = 0
    batch: int = 384
    pool: int = 600
    learning_rate: float = 1.5e-3
    weight_decay: float = 0.1


@dataclass(frozen=True)
class _Simulation(Dataset):
    """Batch `index` is the same whichever worker draws it."""

    draw: Draw
    seed: int

    def batch(self, index: int) -> Batch:
        return self.draw(np.random.default_rng([self.seed, 1, index]))

    def __getitem__(self, index: int) -> list[np.ndarray]:
        inputs, ahead, views, weights = self.batch(index)
        summary, days, start = inputs.arrays()
        # A count stands for all that would round to it.
        targets = inputs.encode(np.log1p(views[..., None] + [-0.5, 0, 0.5]))
        parts = [summary, days, np.broadcast_to(start, (*ahead.shape, OUTPUTS)), targets, weights, ahead]
        return [part.astype(np.float16) for part in parts]


def pretrain(
    draw: Draw,
    recipe: Recipe,
    device: torch.device,
    workers: int,
    checkpoint: Path,
    report: Callable[[str], None],
) -> Network:
    simulation = _Simulation(draw, recipe.seed)
    inputs = simulation.batch(0).inputs
    summary, days, _ = inputs.arrays()
    guesses = sum(guess.shape[-1] for guess in inputs.guesses.values())
    generator = torch.Generator().manual_seed(recipe.seed)
    members = [
        _untrained(summary.shape[-1], days.shape[-1], guesses, recipe, generator, device)
        for _ in range(recipe.members)
    ]
    tensors = [tensor for member in members for tensor in member.values()]
    groups = [
        {"params": [tensor for tensor in tensors if tensor.ndim == ndim], "weight_decay": decay}
        for ndim, decay in ((1, 0.0), (2, recipe.weight_decay))
    ]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True)
    about, done = {"recipe": asdict(recipe), "inputs": inputs.names}, 0
    if checkpoint.exists() and (saved := torch.load(checkpoint, device, weights_only=True))["about"] == about:
        done = saved["step"]
        optimizer.load_state_dict(saved["optimizer"])
        for tensor, values in zip(tensors, saved["tensors"], strict=True):
            tensor.data.copy_(values)

    losses = []
    for step, examples in _batches(simulation, recipe, done, workers):
        for group in optimizer.param_groups:
            group["lr"] = recipe.learning_rate * min((step + 1) / 100, 1, (1 - step / recipe.steps) / 0.7)
        optimizer.zero_grad()
        for member, (*parts, luck) in zip(members, examples, strict=True):
            pinball, copula = _losses(member, luck.to(device), *(part.to(device).float() for part in parts))
            (pinball + _COPULA_WEIGHT * copula).backward()
            torch.nn.utils.clip_grad_norm_(member.values(), 1.0, foreach=True)
            losses.append(pinball.detach())
        optimizer.step()
        if (step + 1) % _CHECKPOINT_STEPS == 0 or step + 1 == recipe.steps:
            state = {
                "about": about,
                "step": step + 1,
                "tensors": tensors,
                "optimizer": optimizer.state_dict(),
            }
            torch.save(state, partial := checkpoint.with_suffix(".partial"))
            partial.replace(checkpoint)
            report(f"step {step + 1:,} of {recipe.steps:,}, loss {torch.stack(losses).mean():.4f}")
            losses = []
    arrays = tuple({name: tensor.numpy(force=True) for name, tensor in member.items()} for member in members)
    return Network(arrays, inputs.names, recipe.widening)


def _untrained(
    summary: int, days: int, guesses: int, recipe: Recipe, generator: torch.Generator, device: torch.device
) -> Weights:
    """The head starts at zero, so that the first forecast is the inputs' own start."""
    shapes = {"code": (recipe.encoder_width, recipe.decoder_width, 0.25)}
    shapes["head"] = (recipe.decoder_width, OUTPUTS + guesses, 0)
    for name, inputs, width in (
        ("encoder", summary, recipe.encoder_width),
        ("decoder", days, recipe.decoder_width),
    ):
        for index, (rows, columns) in enumerate(pairwise([inputs, width, width, width])):
            shapes[f"{name}.{index}"] = (rows, columns, 0.3 if index else 1)
    weights = {}
    for name, (rows, columns, gain) in shapes.items():
        weights[f"{name}.weight"] = torch.randn(rows, columns, generator=generator) * (gain / rows) ** 0.5
        weights[f"{name}.bias"] = torch.zeros(columns)
    return {name: tensor.to(device).requires_grad_() for name, tensor in weights.items()}


def _batches(
    simulation: _Simulation, recipe: Recipe, done: int, workers: int
) -> Iterator[tuple[int, list[list[Tensor]]]]:
    """Each step's examples for each member. One is drawn a few times, as simulating it is the dearer part."""
    head_start = min(recipe.pool, recipe.steps) // 3
    order = range(max(0, done + head_start + 1 - recipe.pool), recipe.steps + head_start)
    pool: list[Tensor] = []
    sizes, room = np.zeros(recipe.pool, int), 0
    loader = DataLoader(simulation, batch_size=None, sampler=order, num_workers=workers)
    for index, parts in zip(order, loader, strict=True) if done < recipe.steps else ():
        slot, count = index % recipe.pool, len(parts[0])
        room = room or 2 * count
        pool = pool or [part.new_empty(recipe.pool * room, *part.shape[1:]) for part in parts]
        sizes[slot] = count = min(count, room)
        for kept, part in zip(pool, parts, strict=True):
            kept[slot * room : slot * room + count] = part[:count]
        if (step := index - head_start) >= done:
            random = np.random.default_rng([recipe.seed, 2, step])
            slots = random.choice(np.flatnonzero(sizes), (recipe.members, recipe.batch))
            chosen = torch.from_numpy(slots * room + random.integers(sizes[slots]))
            luck = torch.from_numpy(random.random((recipe.batch, parts[-1].shape[1]), np.float32))
            yield step, [[*(kept.index_select(0, rows) for kept in pool), luck] for rows in chosen]


def _losses(
    member: Weights,
    luck: Tensor,
    summary: Tensor,
    days: Tensor,
    start: Tensor,
    targets: Tensor,
    weights: Tensor,
    ahead: Tensor,
) -> tuple[Tensor, Tensor]:
    """The quantile loss, and how unlikely the copula finds each pair of days."""
    with torch.autocast(summary.device.type, torch.bfloat16, _has_bfloat16(summary.device)):
        quantiles, logits = forward(member, summary, days, start, torch.relu)
    excess = quantiles - targets[..., 1:2]
    slopes = ((excess > 0).float() - excess.new_tensor(LEVELS)) * excess.new_tensor(_LEVEL_WEIGHTS)
    pinball = ((slopes * excess).sum(-1) * weights).mean()

    # The copula has few parameters, so a part of the batch is enough for it.
    some = slice(max(1, len(days) // 4))
    scores = _normal_scores(quantiles[some].detach(), targets[some], luck[some])
    loadings = (logits[some].log_softmax(-1) / 2).exp().mT
    kinds = logits.new_tensor(correlations(ahead[some].numpy(force=True)))
    rho = 0.99 * (loadings[..., None] * loadings[..., None, :] * kinds).sum(1).triu(1)
    first, second = scores[..., None], scores[..., None, :]
    unlikely = (1 - rho**2).log() + (rho**2 * (first**2 + second**2) - 2 * rho * first * second) / (
        1 - rho**2
    )
    return pinball, unlikely.mean()


def _normal_scores(quantiles: Tensor, targets: Tensor, luck: Tensor) -> Tensor:
    """Where each count fell in its forecast. `luck` places it among all that would round to it."""
    low, gaps = quantiles[..., None, :-1], quantiles.diff()[..., None, :].clamp(min=1e-3)
    passed = ((targets[..., ::2, None] - low) / gaps).clamp(0, 1).sum(-1)
    levels = torch.special.ndtr(float(SCORES[0]) + passed * float(SCORES[1] - SCORES[0]))
    return torch.special.ndtri(torch.lerp(levels[..., 0], levels[..., 1], luck))


def _has_bfloat16(device: torch.device) -> bool:
    """It is several times as fast where the hardware has it, and far slower where it has not."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))

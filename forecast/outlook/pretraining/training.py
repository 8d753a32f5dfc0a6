"""Train one network on a stream of simulated examples. The run is seeded, and resumes from a checkpoint."""

import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from forecast.outlook.pretrained.network import DEPTH, OUTPUTS, Ensemble, forward
from forecast.outlook.pretraining.losses import Losses
from forecast.outlook.pretraining.pool import Draw, Pool, Simulation

Weights = dict[str, Tensor]
_CHECKPOINT_STEPS = 2000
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


def pretrain(
    draw: Draw,
    recipe: Recipe,
    device: torch.device,
    workers: int,
    checkpoint: Path,
    report: Callable[[str], None],
) -> Ensemble:
    simulation = Simulation(draw, recipe.seed)
    inputs, pool = simulation.batch(0).inputs, Pool(simulation, recipe.pool, device)
    (_, summary), (days_ahead, days), *_ = pool.shapes
    guesses = sum(guess.shape[-1] for guess in inputs.guesses.values())
    generator = torch.Generator().manual_seed(recipe.seed)
    members = [_untrained(summary, days, guesses, recipe, generator, device) for _ in range(recipe.members)]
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

    losses, seen, began = Losses(device), [], time.perf_counter()
    for step in pool.renewed(done, recipe.steps, workers):
        random = np.random.default_rng([recipe.seed, 2, step])
        chosen = pool.choose(random, (recipe.members, recipe.batch)).to(device)
        # The copula has few parameters, so a part of the batch is enough for it.
        luck = torch.from_numpy(random.random((-(-recipe.batch // 4), days_ahead), np.float32)).to(device)
        optimizer.zero_grad()
        seen += [
            _differentiate(member, pool[rows], luck, losses)
            for member, rows in zip(members, chosen, strict=True)
        ]
        for group in optimizer.param_groups:
            group["lr"] = recipe.learning_rate * min((step + 1) / 100, 1, (1 - step / recipe.steps) / 0.7)
        optimizer.step()
        if (step + 1) % _CHECKPOINT_STEPS == 0 or step + 1 == recipe.steps:
            state = {"about": about, "step": step + 1, "tensors": tensors}
            torch.save(
                state | {"optimizer": optimizer.state_dict()}, partial := checkpoint.with_suffix(".partial")
            )
            partial.replace(checkpoint)
            mean, seconds = torch.stack(seen).mean(), time.perf_counter() - began
            report(f"step {step + 1:,} of {recipe.steps:,}, loss {mean:.4f}, {seconds:,.0f} s")
            seen = []
    arrays = tuple({name: tensor.numpy(force=True) for name, tensor in member.items()} for member in members)
    return Ensemble(arrays, inputs.names, recipe.widening)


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
        for index, (rows, columns) in enumerate(pairwise([inputs, *[width] * DEPTH])):
            shapes[f"{name}.{index}"] = (rows, columns, 0.3 if index else 1)
    weights = {}
    for name, (rows, columns, gain) in shapes.items():
        weights[f"{name}.weight"] = torch.randn(rows, columns, generator=generator) * (gain / rows) ** 0.5
        weights[f"{name}.bias"] = torch.zeros(columns)
    return {name: tensor.to(device).requires_grad_() for name, tensor in weights.items()}


def _differentiate(member: Weights, examples: list[Tensor], luck: Tensor, losses: Losses) -> Tensor:
    """Set the member's gradients, and give its quantile loss."""
    summary, days, start, targets, weights, ahead = examples
    with torch.autocast(days.device.type, torch.bfloat16, _has_bfloat16(days.device)):
        quantiles, logits = forward(member, summary, days, start, torch.relu)
    pinball = losses.pinball(quantiles, targets, weights)
    some = (part[: len(luck)] for part in (logits, quantiles, targets, ahead))
    (pinball + _COPULA_WEIGHT * losses.copula(luck, *some)).backward()
    torch.nn.utils.clip_grad_norm_(member.values(), 1.0, foreach=True)
    return pinball.detach()


def _has_bfloat16(device: torch.device) -> bool:
    """It is several times as fast where the hardware has it, and far slower where it has not."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    # An older torch cannot tell.
    known = device.type == "cpu" and hasattr(torch.cpu, "get_capabilities")
    return known and bool(torch.cpu.get_capabilities().get("avx512_bf16"))

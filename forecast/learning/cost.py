"""What a job will take, estimated before it starts so that it can be refused, and where it runs."""

import math

import psutil
import torch

from forecast.errors import SettingsError
from forecast.learning.config import Config
from forecast.learning.descent import BLOCK, RBM_EPOCHS, shape_of
from forecast.learning.examples import LAGS
from forecast.learning.splits import auto_window, default_splits

# Seconds on one core of a recent server.
PER_LAYER_UPDATE = 25e-6
PER_MULTIPLY_ADD = 2.5e-11
PER_PARAMETER_UPDATE = 2e-9
PER_RANDOM_NUMBER = 4e-9
PER_EPOCH = 4e-4
# A GPU spends about 0.2 ms launching an update's kernels, in which a core does this many multiply-adds.
WORTH_A_GPU = 10_000_000


def parameters(config: Config, days: int) -> int:
    """The parameters of all the members, with room for holidays and events."""
    return config.members * shape_of(config, _inputs(config, days)).parameters


def work(config: Config, days: int) -> float:
    """About the seconds that training takes on one core, if it never stops early."""
    chosen = config.test_start or config.validation_start
    rows = max(1.0, config.share * (days if chosen else default_splits(days).validation))
    size, layers = parameters(config, days), config.depth + 1
    calls = layers * (1 + config.members * bool(config.dropout) / 2)
    updates = math.ceil(rows / config.batch_size) * (calls * PER_LAYER_UPDATE + size * PER_PARAMETER_UPDATE)
    units = config.members * (_inputs(config, days) + config.depth * config.width)
    epoch = (
        PER_EPOCH
        + updates
        + (3 * rows + days) * (size + 10 * units) * PER_MULTIPLY_ADD
        + bool(config.dropout) * rows * units * PER_RANDOM_NUMBER
    )
    return epoch * (config.epochs + config.pretrain * RBM_EPOCHS * (2 + config.depth / 6))


def memory(config: Config, days: int, seeds: int = 1) -> int:
    """About the most bytes that training holds at once, with this many seeds in a stack."""
    inputs = _inputs(config, days)
    # Values, gradient, two optimizer states, a passing result, and the best and returned copies.
    weights = 7 * 4 * parameters(config, days)
    units = config.members * (inputs + 2 * config.width * config.depth)
    batch = 3 * 4 * min(config.batch_size, days) * units
    each = weights + batch + 64 * days * config.members + 400 * config.epochs
    return seeds * each + 32 * days * inputs + 16 * BLOCK


def _inputs(config: Config, days: int) -> int:
    return (config.window or auto_window(days)) + 2 * len(LAGS)


def devices() -> list[str]:
    """The devices on this machine, fastest first."""
    gpus = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    return [name for name, present in gpus.items() if present] + ["cpu"]


def products(config: Config, days: int, seeds: int = 1) -> int:
    """The multiply-adds in one update."""
    return 3 * seeds * parameters(config, days) * min(config.batch_size, days)


def device_for(name: str, products: float) -> torch.device:
    """The device for a job with this many multiply-adds per update. MPS is untried, so auto passes it by."""
    if name == "auto":
        name = "cuda" if products >= WORTH_A_GPU and "cuda" in devices() else "cpu"
    if name != "cpu" and name not in devices():
        raise SettingsError(f"This machine has no {name} device. Choose auto or {' or '.join(devices())}.")
    return torch.device(name)


def require_memory(need: int, device: torch.device) -> None:
    """Refuse a job of this many bytes if it would exhaust the machine."""
    free = psutil.virtual_memory().available
    if device.type == "cuda":
        free = min(free, torch.cuda.get_device_properties(device).total_memory)
    if need > free:
        raise SettingsError(
            f"This job would need about {need / 1e9:,.1f} GB of memory, and this machine has "
            f"{free / 1e9:,.1f} GB free. Choose a smaller network, or fewer members."
        )

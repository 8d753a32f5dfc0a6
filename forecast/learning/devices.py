"""Where a job runs."""

import torch

from forecast.errors import SettingsError

# A GPU spends about 0.2 ms launching an update's kernels, in which a core does this many multiply-adds.
WORTH_A_GPU = 10_000_000


def available() -> list[str]:
    """The devices on this machine, fastest first."""
    gpus = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    return [name for name, present in gpus.items() if present] + ["cpu"]


def choose(name: str, products: float) -> torch.device:
    """The device for a job with this many multiply-adds per update."""
    if name == "cpu" or (name == "auto" and products < WORTH_A_GPU):
        return torch.device("cpu")
    present = available()
    if name != "auto" and name not in present:
        raise SettingsError(f"This machine has no {name} device. Choose auto or {' or '.join(present)}.")
    return torch.device(present[0] if name == "auto" else name)

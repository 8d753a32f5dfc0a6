"""The pretrained forecaster: three ReLU networks.

The encoder condenses a history. The decoder turns that, and the facts on one day ahead, into the
day's quantiles. The totaller turns the daily quantiles into quantiles of their running sum.
"""

import json
from dataclasses import asdict, dataclass, fields
from functools import cache
from pathlib import Path

import numpy as np
import torch
from safetensors import safe_open
from safetensors.torch import save_file
from torch import Tensor

from forecast.learning.network import Network, Record, Shape
from forecast.outlook.features import Features
from forecast.resources import WEIGHTS

DAY_LEVELS = (0.005, 0.1, 0.5, 0.9, 0.995)
TOTAL_LEVELS = (0.1, 0.5, 0.9)
# Weights of the daily quantiles in a rough mean, from which the totaller starts.
_ROUGH_MEAN = np.array([0, 0.3, 0.4, 0.3, 0], np.float32)


@dataclass(frozen=True)
class Sums:
    """The totaller's inputs (histories, days, n), and the units of its outputs."""

    inputs: np.ndarray
    centre: np.ndarray
    spread: np.ndarray

    def encode(self, totals: np.ndarray) -> np.ndarray:
        return np.arcsinh((np.log1p(totals) - self.centre) / self.spread)

    def decode(self, outputs: np.ndarray) -> np.ndarray:
        return np.expm1((self.centre[..., None] + self.spread[..., None] * np.sinh(outputs)).clip(0, 46))


@dataclass(frozen=True)
class Pretrained:
    encoder: Network
    decoder: Network
    totaller: Network

    def outputs(
        self, summary: Tensor, days: Tensor, tapes: tuple[list[Record], list[Record]] | None = None
    ) -> tuple[Tensor, Tensor]:
        """Each member's code (members, histories, n) and quantiles (members, histories, days, levels)."""
        members, (histories, ahead, _) = self.encoder.count, days.shape
        code = self.encoder.forward(summary.expand(members, -1, -1), tapes and tapes[0])
        both = torch.cat([code[:, :, None].expand(-1, -1, ahead, -1), days.expand(members, -1, -1, -1)], -1)
        quantiles = self.decoder.forward(both.flatten(1, 2), tapes and tapes[1])
        return code, quantiles.unflatten(1, (histories, ahead))

    def daily(self, features: Features) -> tuple[np.ndarray, Sums]:
        """Views at DAY_LEVELS as (histories, days, levels), and what `totals` needs to sum them."""
        summary, days = (
            torch.from_numpy(x).to(self.encoder.values) for x in (features.summary, features.days)
        )
        code, quantiles = self.outputs(summary, days)
        views = features.decode(np.sort(quantiles.float().mean(0).cpu().numpy()))
        return views, _sums(features, views, code[0].float().cpu().numpy())

    def totals(self, sums: Sums) -> np.ndarray:
        """The running sum at TOTAL_LEVELS, as (histories, days, levels)."""
        inputs = torch.from_numpy(sums.inputs).to(self.totaller.values)
        outputs = self.totaller.forward(inputs.flatten(0, 1)[None]).view(*inputs.shape[:2], -1)
        return sums.decode(np.sort(outputs.float().cpu().numpy()))

    def to(self, device: torch.device) -> "Pretrained":
        networks = (self.encoder, self.decoder, self.totaller)
        return Pretrained(*(network.take(range(network.count), device) for network in networks))

    def save(self, path: Path) -> None:
        networks = {field.name: getattr(self, field.name) for field in fields(self)}
        shapes = {name: {"count": net.count, **asdict(net.shape)} for name, net in networks.items()}
        tensors = {name: net.values.cpu().half() for name, net in networks.items()}
        save_file(tensors, path, metadata={"shapes": json.dumps(shapes)})


@cache
def load(path: Path = WEIGHTS) -> Pretrained:
    networks = {}
    with safe_open(path, "pt") as file:
        for name, shape in json.loads(file.metadata()["shapes"]).items():
            count = shape.pop("count")
            networks[name] = Network(Shape(**shape), count)
            networks[name].values.copy_(file.get_tensor(name))
    return Pretrained(**networks)


def _sums(features: Features, views: np.ndarray, code: np.ndarray) -> Sums:
    histories, ahead, _ = views.shape
    logs = np.log1p(views.cumsum(1))
    centre = np.log1p((views @ _ROUGH_MEAN).cumsum(1))
    spread = (logs[..., 3] - logs[..., 1]) / 2 + 0.01
    length = np.log(np.arange(1, ahead + 1, dtype=np.float32)) + np.zeros((histories, 1), np.float32)
    parts = [
        np.arcsinh((logs - centre[..., None]) / spread[..., None]),
        np.stack([length / 2 - 1, np.exp(-length), np.log(spread) + 1, np.minimum(centre, 14) / 4 - 2], -1),
        np.arcsinh((centre - length - features.centre) / spread)[..., None],
        np.broadcast_to(code[:, None], (histories, ahead, code.shape[-1])),
    ]
    return Sums(np.concatenate(parts, -1, dtype=np.float32), centre, spread)

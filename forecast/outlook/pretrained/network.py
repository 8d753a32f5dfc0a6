"""The form that the shipped networks share, its forward pass, and its file.

An encoder condenses the summary of a history. A decoder turns that, and the inputs for one day ahead,
into weights for the day's guesses, its quantiles around their weighted sum, and its kinds of surprise.
"""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save_file

from forecast.outlook.paths import MEDIAN, SCORES, SURPRISES, Distribution
from forecast.outlook.pretrained.inputs import Inputs
from forecast.resources import WEIGHTS

# A NumPy array for a forecast, or a tensor for training.
Array = Any
OUTPUTS = len(SCORES) + SURPRISES
# The layers of the encoder, and of the decoder.
DEPTH = 3


def _relu(x: np.ndarray) -> np.ndarray:
    return np.maximum(x, 0, out=x)


def forward(
    weights: Mapping[str, Array],
    summary: Array,
    days: Array,
    start: Array,
    relu: Callable[[Array], Array] = _relu,
) -> tuple[Array, Array]:
    """Quantiles (series, days, SCORES) in the network's units, and the logits of the kinds of surprise.

    `summary` is (series, 1, inputs). NumPy multiplies each series apart, to the same bits in any company.
    """

    def layer(name: str, x: Array) -> Array:
        y = x @ weights[f"{name}.weight"]
        y += weights[f"{name}.bias"]
        return y

    def body(name: str, x: Array) -> Array:
        x = relu(x)
        for index in range(1, DEPTH):
            x = x + relu(layer(f"{name}.{index}", x))
        return x

    code = layer("code", body("encoder", layer("encoder.0", summary)))
    outputs = layer("head", body("decoder", layer("decoder.0", days) + code))
    beliefs = outputs[..., OUTPUTS:]
    guess = (beliefs * days[..., : beliefs.shape[-1]]).sum(-1)
    outputs = outputs[..., :OUTPUTS] + start
    return outputs[..., : len(SCORES)] + guess[..., None], outputs[..., len(SCORES) :]


@dataclass(frozen=True)
class Ensemble:
    """`widening` stretches its ranges, as real series surprise it more than simulated ones."""

    members: tuple[dict[str, np.ndarray], ...]
    inputs: dict[str, list[str]]
    widening: float = 1.0

    def __call__(self, inputs: Inputs) -> Distribution:
        summary, days, start = inputs.arrays()
        made = [forward(member, summary, days, start) for member in self.members]
        quantiles, logits = (sum(parts) / np.float32(len(made)) for parts in zip(*made, strict=True))
        logs = inputs.decode(np.sort(quantiles))
        logs += (self.widening - 1) * (logs - logs[..., MEDIAN, None])
        shares = np.exp(logits.clip(-30, 30))
        return Distribution(logs, shares / shares.sum(-1, keepdims=True))

    def save(self, path: Path) -> None:
        tensors = {
            f"{index}/{name}": values.astype(np.float16)
            for index, member in enumerate(self.members)
            for name, values in member.items()
        }
        about = {"members": len(self.members), "inputs": self.inputs, "widening": self.widening}
        save_file(tensors, path, metadata={"network": json.dumps(about)})


def weights_file(name: str, folder: Path = WEIGHTS) -> Path:
    return folder / f"{name}.safetensors"


@cache
def load(name: str, folder: Path = WEIGHTS) -> Ensemble:
    """The network for a channel, a plan or a video."""
    with safe_open(weights_file(name, folder), "np") as file:
        about = json.loads(file.metadata()["network"])
        members: tuple[dict[str, np.ndarray], ...] = tuple({} for _ in range(about.pop("members")))
        for key in file.keys():  # noqa: SIM118 (not a dict)
            index, _, tensor = key.partition("/")
            members[int(index)][tensor] = file.get_tensor(key).astype(np.float32)
    return Ensemble(members, **about)

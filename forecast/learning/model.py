"""A trained model, and its file: safetensors with versioned settings. Nothing in one is ever executed."""

import hashlib
import json
import math
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import safetensors.torch
import torch
from safetensors import SafetensorError
from torch import Tensor

from forecast.calendars import place_code
from forecast.covariates import Covariates
from forecast.errors import InputError
from forecast.learning.config import SETTINGS, Config
from forecast.learning.descent import outputs, shape_of
from forecast.learning.examples import ANY_HOLIDAY, Scaling, SpecialDays, windows
from forecast.learning.network import Network
from forecast.phrases import counted

# A model that is fed its own output can run away. It is held to this many times the best day so far.
HEADROOM = 10


@dataclass(frozen=True, eq=False)
class Model:
    """`network` holds the ensemble's members, on the CPU, as they were at `kept_epoch`."""

    config: Config
    scaling: Scaling
    special_days: SpecialDays
    network: Network
    kept_epoch: int

    @property
    def window(self) -> int:
        return self.network.shape.inputs - self.special_days.columns

    @property
    def name(self) -> str:
        """Such as "2 × 100 network on 56 days"."""
        config = self.config
        shape = f"{config.depth} × {config.width:,} network" if config.depth else "linear model"
        return f"{shape} on {counted(self.window, 'day')}"

    @property
    def country(self) -> str | None:
        return self.special_days.country

    @property
    def events(self) -> tuple[pd.Timestamp, ...]:
        return self.special_days.events

    def output(self, x: np.ndarray) -> np.ndarray:
        """The members' mean output for scaled inputs (rows, inputs)."""
        return outputs(self.network, torch.from_numpy(x).float()).mean(0).numpy()

    def roll(
        self,
        views: pd.Series,
        origins: Sequence[int] | np.ndarray,
        days: int,
        *,
        country: str | None = None,
        events: Iterable[Any] | None = None,
    ) -> np.ndarray:
        """Forecast (origins, days), each day from the forecasts before it.

        An origin is the number of days seen. `country` and `events` default to the training run's,
        and have no effect on a model that was trained without them.
        """
        seen = np.asarray(origins, dtype=int)
        if not ((seen >= 1) & (seen <= len(views))).all():
            raise ValueError(f"origins must be from 1 to {len(views)}")
        past = windows(views, seen, self.window)
        marks = self.special_days.inputs(views.index[0], len(views) + days, country, events)
        ceiling = HEADROOM * np.maximum.accumulate(views.fillna(0).to_numpy(float))[seen - 1]
        ahead = np.empty((len(seen), days))
        for day in range(days):
            output = self.output(np.hstack([self.scaling.inputs(past), marks[seen + day]]))
            ahead[:, day] = np.minimum(self.scaling.views(output, past[:, 0]), ceiling)
            past = np.hstack([ahead[:, day, None], past[:, :-1]])
        return ahead


FORMAT, VERSION = "viewcast-model", 1
MOST_BYTES = 200_000_000
MOST_HEADER_BYTES = 1_000_000
FOREIGN = "This is not a Viewcast model file. Download one from the Train page, or use viewcast train --save."
DAMAGED = "This model file is damaged. Download or save it again."
NEWER = "This model file was saved by a newer Viewcast. Upgrade to read it."
# The fields of a Scaling, by their names in a file.
_SCALES = {"centre": "centre", "spread": "scale", "step": "step"}
_MALFORMED = (ArithmeticError, AttributeError, KeyError, RuntimeError, SafetensorError, TypeError, ValueError)


def save(model: Model) -> bytes:
    special = model.special_days
    described = {
        "version": VERSION,
        "settings": {name: setting.show(getattr(model.config, name)) for name, setting in SETTINGS.items()},
        "window": model.window,
        "kept_epoch": model.kept_epoch,
        "scaling": {name: getattr(model.scaling, field) for name, field in _SCALES.items()},
        "country": special.country,
        "events": [str(day.date()) for day in special.events],
        "holiday_effects": special.effects,
    }
    metadata = {FORMAT: json.dumps(described | {"sha256": _digest(described, model.network)})}
    return safetensors.torch.save({name: t.clone() for name, t in _tensors(model.network).items()}, metadata)


def load(source: bytes | str | os.PathLike[str], most_bytes: int = MOST_BYTES) -> Model:
    """The model in a file. One that is damaged, foreign, newer or too large raises InputError."""
    content = source if isinstance(source, bytes) else _read(Path(source), most_bytes + 1)
    if len(content) > most_bytes:
        raise InputError(f"This model file is over the limit of {most_bytes / 1e6:g} MB.")
    header = content[8 : 8 + min(int.from_bytes(content[:8], "little"), MOST_HEADER_BYTES)]
    if f'"{FORMAT}"'.encode() not in header:
        raise InputError(FOREIGN)
    try:
        described = json.loads(json.loads(header)["__metadata__"][FORMAT])
        if described["version"] <= VERSION:
            return _model(described, safetensors.torch.load(content))
    except _MALFORMED:
        raise InputError(DAMAGED) from None
    raise InputError(NEWER)


def _read(path: Path, most: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(min(most, path.stat().st_size))
    except OSError as error:
        raise InputError(f"Cannot read the model file {path}: {error.strerror}.") from None


def _model(described: dict[str, Any], tensors: dict[str, Tensor]) -> Model:
    checksum = described.pop("sha256")
    config = Config(**{name: SETTINGS[name].parse(text) for name, text in described["settings"].items()})
    special = _special_days(described)
    scaling = Scaling(config.inputs == "log", *(_finite(described["scaling"][n]) for n in _SCALES))
    window, kept_epoch = int(SETTINGS["window"].check(described["window"])), int(described["kept_epoch"])
    shape = shape_of(config, window + special.columns)
    # The sizes are compared first, so that a small file cannot claim a huge network.
    _require(sum(tensor.numel() for tensor in tensors.values()) == config.members * shape.parameters)
    _require(scaling.scale > 0 and scaling.step > 0 and 0 <= kept_epoch <= config.epochs)
    network = Network(shape, config.members)
    for name, target in _tensors(network).items():
        _require(tensors[name].shape == target.shape and tensors[name].dtype == target.dtype)
        target.copy_(tensors[name])
    _require(bool(network.values.isfinite().all()) and checksum == _digest(described, network))
    return Model(config, scaling, special, network, kept_epoch)


def _special_days(described: dict[str, Any]) -> SpecialDays:
    country = described["country"]
    effects = {name: _finite(effect) for name, effect in described["holiday_effects"].items()}
    if country is not None:
        _require(country == place_code(country) and ANY_HOLIDAY in effects)
    return SpecialDays(country, tuple(Covariates.of(events=described["events"]).event_days), effects)


def _tensors(network: Network) -> dict[str, Tensor]:
    return {
        f"layers.{index}.{name}": tensor
        for index, layer in enumerate(network.layers)
        for name, tensor in layer._asdict().items()
        if tensor.numel()
    }


def _digest(described: dict[str, Any], network: Network) -> str:
    return hashlib.sha256(json.dumps(described).encode() + network.values.numpy().tobytes()).hexdigest()


def _finite(value: Any) -> float:
    _require(math.isfinite(value))
    return float(value)


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError

"""A trained model, and its file: safetensors with versioned settings. Nothing in one is ever executed."""

import hashlib
import io
import json
import math
import os
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import asdict, dataclass
from numbers import Integral
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import safetensors.torch
import torch
from safetensors import SafetensorError
from torch import Tensor

from forecast.covariates import EVENT, Covariates, Event
from forecast.errors import InputError, SettingsError
from forecast.learning.config import SETTINGS, Config
from forecast.learning.descent import outputs, shape_of
from forecast.learning.examples import ANY_HOLIDAY, EVENT_SIZE, Scaling, SpecialDays, lowest_value, windows
from forecast.learning.network import Network
from forecast.learning.splits import targets, uncounted_days
from forecast.phrases import counted
from forecast.series import Kind, as_days, checked, kind_of

if TYPE_CHECKING:
    from forecast.learning.run import Run

# A model that is fed its own output can run away. It is held to this many times the best day so far.
HEADROOM = 10
FORMAT, VERSION = "viewcast-model", 2
MOST_BYTES = 200_000_000
MOST_HEADER_BYTES = 10_000_000
FOREIGN = "This is not a Viewcast model file. Download one from the Train page, or use viewcast train --save."
DAMAGED = "This model file is damaged. Download or save it again."
NEWER = "This model file was saved by a newer Viewcast. Upgrade to read it."
_MALFORMED = (ArithmeticError, AttributeError, KeyError, RuntimeError, SafetensorError, TypeError, ValueError)


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """`network` holds the ensemble's members, on the CPU, as they were at `kept_epoch`."""

    config: Config
    scaling: Scaling
    special_days: SpecialDays
    network: Network
    kept_epoch: int

    def __repr__(self) -> str:
        return f"<Model: {self.name}>"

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
    def covariates(self) -> Covariates:
        """The country and the events that it was trained with."""
        return self.special_days.covariates

    @property
    def country(self) -> str | None:
        return self.covariates.country

    @property
    def events(self) -> tuple[Event, ...]:
        return self.covariates.events

    def output(self, x: np.ndarray) -> np.ndarray:
        """The members' mean output for scaled inputs (rows, inputs)."""
        return outputs(self.network, torch.from_numpy(x).float()).mean(0).numpy()

    def roll(
        self,
        views: Any,
        origins: Sequence[int] | np.ndarray,
        days: int,
        *,
        country: str | None = None,
        events: Any = None,
    ) -> np.ndarray:
        """Forecast (origins, days), each day from the forecasts before it.

        An origin is the number of rows seen, in date order. Last days that are missing or not counted yet
        are forecast too, on the way. `country` and `events` default to the training run's, and have no
        effect on a model that was trained without them.
        """
        daily = checked(views)
        if not isinstance(days, Integral) or days < 1:
            raise SettingsError("The days ahead must be a whole number from 1 up.")
        seen = _days_seen(views, daily, origins)
        known = np.minimum(seen, len(daily) - uncounted_days(daily))
        steps = int(days + (seen - known).max())
        told = Covariates.of(country or self.country, self.events if events is None else events)
        marks = self.special_days.inputs(daily.index[0], len(daily) + steps, told)
        history, lowest, level = targets(daily), lowest_value(daily), kind_of(daily) == Kind.LEVEL
        past = windows(history, known, self.window)
        ceiling = HEADROOM * np.maximum.accumulate(history.abs().fillna(0).to_numpy(float))[known - 1]
        floor = -ceiling if level or lowest else 0
        ahead = np.empty((len(seen), steps))
        for day in range(steps):
            inputs, scale = self.scaling.apply(past)
            output = self.output(np.hstack([inputs, marks[known + day]]))
            ahead[:, day] = np.fmin(np.fmax(scale.values(output), floor), ceiling)
            past = np.hstack([ahead[:, day, None], past[:, :-1]])
        if level:
            ahead = np.maximum(windows(daily, known, 1) + ahead.cumsum(1), lowest)
        return np.take_along_axis(ahead, (seen - known)[:, None] + np.arange(days), 1)


def _days_seen(views: Any, daily: pd.Series, origins: Sequence[int] | np.ndarray) -> np.ndarray:
    """From origins, which count the rows as given, to positions in the checked series."""
    rows = np.sort(as_days((views if isinstance(views, pd.Series) else daily).index))
    seen = rows - as_days(daily.index[:1]) + 1
    first, wanted = int(np.argmax(seen > 0)) + 1, np.ravel(origins)
    if wanted.dtype.kind not in "iu" or not ((wanted >= first) & (wanted <= len(rows))).all():
        raise SettingsError(f"The origins must be whole numbers from {first} to {len(rows)}.")
    return seen[wanted - 1]


def save(model: "Model | Run") -> bytes:
    """The file of a model, or of a run's model."""
    if getattr(model, "diverged", False):
        raise SettingsError("This run diverged, so it has no model to save. Lower its learning rate.")
    kept = getattr(model, "model", model)
    if not isinstance(kept, Model):
        raise SettingsError(f"Only a run or its model can be saved, not {type(model).__name__}.")
    described = {
        "version": VERSION,
        "settings": {name: setting.show(getattr(kept.config, name)) for name, setting in SETTINGS.items()},
        "window": kept.window,
        "kept_epoch": kept.kept_epoch,
        "scaling": asdict(kept.scaling),
        "country": kept.country,
        "events": [[str(event.day), event.kind, event.size] for event in kept.events],
        "event_scales": kept.special_days.event_scales,
        "holiday_effects": kept.special_days.effects,
    }
    metadata = {FORMAT: json.dumps(described | {"sha256": _digest(described, kept.network)})}
    return safetensors.torch.save({name: t.clone() for name, t in _tensors(kept.network).items()}, metadata)


def load(source: bytes | str | os.PathLike[str] | IO[bytes], most_bytes: int = MOST_BYTES) -> Model:
    """The model in a file. One that is damaged, foreign, newer or too large raises InputError."""
    content = _read(source, most_bytes + 1)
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


def _read(source: Any, most: int) -> bytes:
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source)
    if isinstance(source, io.TextIOBase):
        raise InputError('A model file must be opened as bytes, with open(path, "rb").')
    if not (isinstance(source, str | os.PathLike) or hasattr(source, "read")):
        raise InputError(
            f"A model is loaded from a path, bytes or an open file, not {type(source).__name__}."
        )
    try:
        with nullcontext(source) if hasattr(source, "read") else Path(source).open("rb") as file:
            return file.read(most)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read the model file: {error}.") from None


def _model(described: dict[str, Any], tensors: dict[str, Tensor]) -> Model:
    checksum = described.pop("sha256")
    config = Config(**{name: SETTINGS[name].parse(text) for name, text in described["settings"].items()})
    current = _upgraded(described) if described["version"] == 1 else described
    special, sizes = _special_days(current), dict(current["scaling"])
    form, span = SETTINGS["inputs"].check(sizes.pop("form")), sizes.pop("origin_days", 1)
    scaling = Scaling(form, **_finite(sizes), origin_days=SETTINGS["window"].check(span) or 1)
    window, kept_epoch = int(SETTINGS["window"].check(described["window"])), int(described["kept_epoch"])
    shape = shape_of(config, window + special.columns)
    # The sizes are compared first, so that a small file cannot claim a huge network.
    _require(sum(tensor.numel() for tensor in tensors.values()) == config.members * shape.parameters)
    _require(min(scaling.scale, scaling.step, scaling.grain) > 0 and 0 <= kept_epoch <= config.epochs)
    network = Network(shape, config.members)
    for name, target in _tensors(network).items():
        _require(tensors[name].shape == target.shape and tensors[name].dtype == target.dtype)
        target.copy_(tensors[name])
    _require(bool(network.values.isfinite().all()) and checksum == _digest(described, network))
    return Model(config, scaling, special, network, kept_epoch)


def _upgraded(described: dict[str, Any]) -> dict[str, Any]:
    """Version 1 had no relative inputs, and its events had no kinds or sizes."""
    centre, scale, step = (described["scaling"][name] for name in ("centre", "spread", "step"))
    return described | {
        "scaling": {"form": described["settings"]["inputs"], "centre": centre, "scale": scale, "step": step},
        "events": [[day, EVENT, 1.0] for day in described["events"]],
        "event_scales": {EVENT: EVENT_SIZE} if described["events"] else {},
    }


def _special_days(described: dict[str, Any]) -> SpecialDays:
    covariates = Covariates.of(described["country"], [Event(*event) for event in described["events"]])
    effects = _finite(described["holiday_effects"])
    _require(ANY_HOLIDAY in effects if covariates.country else not effects)
    return SpecialDays(covariates, effects, _finite(described["event_scales"]))


def _tensors(network: Network) -> dict[str, Tensor]:
    return {
        f"layers.{index}.{name}": tensor
        for index, layer in enumerate(network.layers)
        for name, tensor in layer._asdict().items()
        if tensor.numel()
    }


def _digest(described: dict[str, Any], network: Network) -> str:
    return hashlib.sha256(json.dumps(described).encode() + network.values.numpy().tobytes()).hexdigest()


def _finite(values: dict[str, Any]) -> dict[str, float]:
    _require(all(map(math.isfinite, values.values())))
    return {name: float(value) for name, value in values.items()}


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError

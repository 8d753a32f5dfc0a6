"""The one trainer. It runs several seeds of a configuration side by side, and keeps each one's best epoch."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
import torch

from forecast.covariates import Covariates
from forecast.errors import SettingsError
from forecast.learning import cost
from forecast.learning.config import Config, as_config
from forecast.learning.descent import Descent, outputs, pretrain
from forecast.learning.examples import Examples, examples
from forecast.learning.model import Model
from forecast.learning.network import Network
from forecast.learning.run import Epoch, Run
from forecast.learning.splits import Splits, fits, split
from forecast.series import checked

OnEpoch = Callable[[Epoch], object]
# The targets are scaled so that an untrained model's loss is about 1.
BLOWN_UP = {"mae": 100.0, "mse": 100.0**2}


def train(
    views: Any,
    config: Config = Config(),  # noqa: B008 (frozen)
    *,
    country: str | None = None,
    events: Any = None,
    on_epoch: OnEpoch | None = None,
) -> Run:
    """Train a next-day model. `on_epoch` is given each `Epoch`, and cancels the run by raising."""
    views, config = checked(views), as_config(config)
    data = examples(views, config, split(views, config), Covariates.of(country, events))
    return fit(data, config, [config.seed], as_callback(on_epoch, "on_epoch"))[0]


def as_callback(given: Any, name: str) -> Any:
    if given is not None and not callable(given):
        raise SettingsError(f"{name} must be a function, such as print.")
    return given


def refit(model: Model, views: pd.Series, *, country: str | None = None, events: Any = None) -> Model:
    """The same network trained afresh on all of `views`, for as many epochs as `model` kept."""
    views = checked(views)
    config = replace(
        model.config,
        window=model.window,
        epochs=max(1, model.kept_epoch),
        patience=None,
        share=1.0,
        device="auto",
    )
    data = examples(views, config, Splits(len(views), len(views)), Covariates.of(country, events))
    return fit(data, config, [config.seed])[0].model


def evaluate(model: Model, views: pd.Series) -> Run:
    """A trained model's next-day predictions on `views`, as a run with no epochs."""
    views = checked(views)
    config = replace(model.config, window=model.window)
    if not fits(views, config):
        # The dates that the model was split by may lie outside this series.
        config = replace(config, validation_start=None, test_start=None)
    data = examples(views, config, split(views, config), given=(model.scaling, model.special_days))
    return Run(replace(model, config=config), data, (), diverged=False, device="cpu")


@dataclass
class _Progress:
    """One seed's epochs so far."""

    best_epoch: int = 0
    lowest: float = math.inf
    epochs: list[Epoch] = field(default_factory=list)
    diverged: bool = False
    stopped: bool = False


def fit(
    data: Examples,
    config: Config,
    seeds: Sequence[int],
    on_epoch: OnEpoch | None = None,
    *,
    device: torch.device | None = None,
    on_weights: Callable[[int, Network], object] = lambda *_: None,
) -> list[Run]:
    """Train `config` once per seed, in one stack. `on_epoch` hears from each seed that is still going.

    `on_weights` is shown the live networks before the first epoch, which it calls 0, and after each.
    """
    rows, members, days = data.training_rows, config.members, len(data.views)
    device = device or cost.device_for(config.device, cost.products(config, days, len(seeds)))
    cost.require_memory(cost.memory(config, days, len(seeds)), device)
    x, y = torch.from_numpy(data.x).to(device), torch.from_numpy(data.y[:rows, None]).to(device)
    descent = Descent(config, seeds, x[:rows], y)
    network = descent.network
    progress = [_Progress() for _ in seeds]
    # Each seed's members as they were at its best epoch.
    best = Network(network.shape, network.count, device)
    best.values.copy_(network.values)
    if config.pretrain:
        pretrain(descent)
    on_weights(0, network)

    for number in range(1, config.epochs + 1):
        with torch.inference_mode(), np.errstate(all="ignore"):
            descent.epoch()
            output = outputs(network, x).view(len(seeds), members, -1).mean(1).cpu().numpy()
            errors = data.errors(output, data.predicted(output), config.loss).tolist()
        on_weights(number, network)
        for index, (seed, row) in enumerate(zip(progress, errors, strict=True)):
            if not seed.stopped:
                _record(seed, Epoch(number, *row), config)
                if seed.best_epoch == number:
                    own = slice(index * members, (index + 1) * members)
                    best.copy_members(network, own, own)
                if on_epoch and not seed.diverged:
                    on_epoch(seed.epochs[-1])
        if all(seed.stopped for seed in progress):
            break

    runs = []
    for index, seed in enumerate(progress):
        keeps_best = config.patience or seed.diverged
        kept = (best if keeps_best else network).take(range(index * members, (index + 1) * members), "cpu")
        kept_epoch = seed.best_epoch if keeps_best else len(seed.epochs)
        model = Model(replace(config, seed=seeds[index]), data.scaling, data.special_days, kept, kept_epoch)
        runs.append(Run(model, data, tuple(seed.epochs), seed.diverged, device.type))
    return runs


def _record(seed: _Progress, epoch: Epoch, config: Config) -> None:
    if not (epoch.train < BLOWN_UP[config.loss] and math.isfinite(epoch.validation)):
        seed.diverged = seed.stopped = True
        return
    seed.epochs.append(epoch)
    if epoch.validation < seed.lowest:
        seed.best_epoch, seed.lowest = epoch.epoch, epoch.validation
    elif config.patience and epoch.epoch - seed.best_epoch >= config.patience:
        seed.stopped = True

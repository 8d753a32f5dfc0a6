"""Many runs on one series: a sweep of listed settings, or a search. Seeds are trained in one stack."""

import math
import random
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from forecast.covariates import Covariates
from forecast.errors import SettingsError
from forecast.learning import cost
from forecast.learning.config import SETTINGS, Config
from forecast.learning.examples import Examples, examples
from forecast.learning.run import Epoch, Run
from forecast.learning.splits import SPLITS, fits, split
from forecast.learning.trainer import fit
from forecast.series import checked

OnProgress = Callable[[float], object]
# The parameters and the bytes in one stack. A CPU gains nothing past its cache, while a GPU needs filling.
CPU_STACK, GPU_STACK = (115_000, 16_000_000), (5_000_000, 1_000_000_000)


def sweep(
    views: pd.Series,
    config: Config = Config(),  # noqa: B008 (frozen)
    *,
    country: str | None = None,
    events: Iterable[Any] = (),
    on_progress: OnProgress | None = None,
    **lists: Iterable[Any],
) -> pd.DataFrame:
    """Train every combination of the listed settings, and give a row per run.

    `on_progress` is given the share done after each epoch, and cancels the sweep by raising.
    """
    configs = grid(config, **lists)
    runs = train_each(views, configs, Covariates.of(country, events), on_progress=on_progress)
    rows = {run.config: summary(run, lists) for run in runs}
    return pd.DataFrame([rows[each] for each in configs])


def grid(config: Config, **lists: Iterable[Any]) -> list[Config]:
    """`config` with every combination of the listed values."""
    values: dict[str, list[Any]] = {}
    for name, listed in lists.items():
        if name not in SETTINGS:
            raise SettingsError(f"There is no setting named {name}. The settings are {', '.join(SETTINGS)}.")
        values[name] = (
            list(listed) if isinstance(listed, Iterable) and not isinstance(listed, str) else [listed]
        )
        if not values[name]:
            raise SettingsError(f"Give at least one value of {name} to try.")
    return [replace(config, **dict(zip(values, each, strict=True))) for each in product(*values.values())]


def summary(run: Run, names: Iterable[str] = ()) -> dict[str, Any]:
    """A run's row in a sweep: the named settings, then its errors in views at the kept epoch."""
    return {
        **{name: getattr(run.config, name) for name in names},
        **{f"{part}_mae": error for part, error in zip(SPLITS, run.errors["model"], strict=True)},
        **{f"{part}_naive": error for part, error in zip(SPLITS, run.errors["naive"], strict=True)},
        "kept_epoch": run.kept_epoch,
        "parameters": run.parameters,
        "diverged": run.diverged,
    }


def train_each(
    views: pd.Series,
    configs: Sequence[Config],
    covariates: Covariates = Covariates(),  # noqa: B008 (frozen)
    *,
    country: str | None = None,
    events: Iterable[Any] = (),
    on_progress: OnProgress | None = None,
) -> Iterator[Run]:
    """A run for each distinct config, as it finishes. Those that differ only in seed come together."""
    views, covariates = checked(views), Covariates.of(country, events) if country or events else covariates
    groups = _by_config(configs)
    # A setting that cannot fit is refused before any time is spent.
    splits = {config: split(views, config) for config in groups}
    total = sum(cost.work(config, len(views)) * len(seeds) for config, seeds in groups.items())
    done = 0.0
    data: dict[tuple[Any, ...], Examples] = {}

    for config, seeds in groups.items():
        key = (config.window, config.inputs, config.share, splits[config])
        if key not in data:
            data = {key: examples(views, config, splits[config], covariates)}
        size = _stack_size(config, len(views))
        for start in range(0, len(seeds), size):
            stack = seeds[start : start + size]
            share = cost.work(config, len(views)) * len(stack) / total

            def report(epoch: Epoch, done: float = done, step: float = share / config.epochs) -> None:
                if on_progress:
                    on_progress(min(1.0, done + step * epoch.epoch))

            yield from fit(data[key], config, stack, report)
            done += share
    if on_progress:
        on_progress(1.0)


def memory(configs: Iterable[Config], days: int) -> int:
    """About the most bytes that `train_each` holds at once."""
    return max(
        cost.memory(config, days, min(len(seeds), _stack_size(config, days)))
        for config, seeds in _by_config(configs).items()
    )


def _by_config(configs: Iterable[Config]) -> dict[Config, list[int]]:
    """The seeds of each configuration."""
    groups: dict[Config, list[int]] = {}
    for config in dict.fromkeys(configs):
        groups.setdefault(replace(config, seed=0), []).append(config.seed)
    return groups


def _stack_size(config: Config, days: int) -> int:
    on_cpu = config.device == "cpu" or cost.devices() == ["cpu"]
    parameters, most_bytes = CPU_STACK if on_cpu else GPU_STACK
    per_seed = cost.memory(config, days, 1) - cost.memory(config, days, 0)
    return max(1, min(parameters // cost.parameters(config, days), most_bytes // per_seed))


SEEDS = 2
# A new winner has to be this much better, or the search would chase noise.
MARGIN = 0.005
MOST_TRIALS = 500
SPACE: dict[str, tuple[Any, ...]] = {
    "window": (3, 7, 14, 28, 56, 91),
    "depth": (0, 1, 2, 3),
    "width": (20, 50, 100, 200),
    "inputs": ("log", "raw"),
    "activation": ("relu", "leaky", "elu", "maxout"),
    "learning_rate": (None, 3e-4, 0.003),
    "batch_size": (16, 32, 64, 128),
    "l1": (0.0, 3e-4, 0.001),
    "l2": (0.0, 0.003, 0.01, 0.03),
    "dropout": (0.0, 0.05, 0.1),
    "members": (1, 3),
}


class Trial(NamedTuple):
    """`validation_mae` is the mean over the seeds, and infinite if one diverged."""

    config: Config
    validation_mae: float


class _OutOfTime(Exception):
    pass


def winner(trials: Sequence[Trial]) -> Trial:
    best = trials[0]
    for trial in trials:
        if trial.validation_mae < (1 - MARGIN) * best.validation_mae:
            best = trial
    return best


def search(
    views: pd.Series,
    config: Config,
    seconds: float,
    covariates: Covariates = Covariates(),  # noqa: B008 (frozen)
    *,
    most_bytes: float = math.inf,
    on_progress: OnProgress | None = None,
    clock: Callable[[], float] = time.monotonic,
) -> Iterator[Trial]:
    """Try `config`, the defaults, and then changes to the winner so far, until the time is up."""
    start, rng = clock(), random.Random(config.seed)

    def watch(_: float) -> None:
        spent = (clock() - start) / seconds
        if spent >= 1:
            raise _OutOfTime
        if on_progress:
            on_progress(spent)

    def seeded(candidate: Config) -> list[Config]:
        return [replace(candidate, seed=seed) for seed in candidate.seeds(SEEDS)]

    def affordable(candidate: Config) -> bool:
        in_time = candidate == usual or SEEDS * cost.work(candidate, len(views)) < seconds
        return in_time and memory(seeded(candidate), len(views)) <= most_bytes and fits(views, candidate)

    def score(candidate: Config) -> float:
        runs = train_each(views, seeded(candidate), covariates, on_progress=watch)
        errors = [math.inf if run.diverged else run.epochs[run.kept_epoch - 1].validation_mae for run in runs]
        return float(np.mean(errors))

    usual = Config(
        **{name: getattr(config, name) for name in ("seed", "device", "validation_start", "test_start")}
    )
    trials: list[Trial] = []
    tried: set[Config] = set()
    try:
        for attempt in range(20 * MOST_TRIALS):
            watch(0)
            if attempt < 2:
                candidate = (config, usual)[attempt]
            else:
                candidate = _neighbour(winner(trials).config if trials else usual, rng)
            if candidate not in tried and len(trials) < MOST_TRIALS and affordable(candidate):
                tried.add(candidate)
                trials.append(Trial(candidate, score(candidate)))
                yield trials[-1]
    except _OutOfTime:
        return


def _neighbour(config: Config, rng: random.Random) -> Config:
    names = [name for name in SPACE if config.uses(name)]
    changes = {name: rng.choice(SPACE[name]) for name in rng.sample(names, rng.choice((1, 2, 2, 3)))}
    return replace(config, **changes, pretrain=False)

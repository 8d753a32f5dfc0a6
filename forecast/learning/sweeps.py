"""Many runs on one series: a sweep of listed settings, or a search. Seeds are trained in one stack."""

import math
import random
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, reduce
from itertools import product
from typing import Any, NamedTuple

import pandas as pd
import torch

from forecast.covariates import Covariates
from forecast.errors import SettingsError
from forecast.learning import cost
from forecast.learning.config import SETTINGS, Config, as_config
from forecast.learning.examples import Examples, examples
from forecast.learning.noise import error_unit
from forecast.learning.run import Epoch, Run
from forecast.learning.splits import SPLITS, fits, split
from forecast.learning.trainer import as_callback, fit
from forecast.series import checked

OnProgress = Callable[[float], object]
# The parameters and the bytes in one stack. A CPU gains nothing past its cache, while a GPU needs filling.
CPU_STACK, GPU_STACK = (115_000, 16_000_000), (5_000_000, 1_000_000_000)
# A search's new winner has to be this much better, or the search would chase noise.
MARGIN = 0.005
MOST_TRIALS = 500
SPACE: dict[str, tuple[Any, ...]] = {
    "window": (3, 7, 14, 28, 56, 91),
    "depth": (0, 1, 2, 3),
    "width": (20, 50, 100, 200),
    "inputs": ("relative", "log", "raw"),
    "activation": ("relu", "leaky", "elu", "maxout"),
    "learning_rate": (None, 3e-4, 0.003),
    "batch_size": (16, 32, 64, 128),
    "l1": (0.0, 3e-4, 0.001),
    "l2": (0.0, 0.003, 0.01, 0.03),
    "dropout": (0.0, 0.05, 0.1),
    "members": (1, 3),
}


def sweep(
    views: Any,
    config: Config = Config(),  # noqa: B008 (frozen)
    *,
    country: str | None = None,
    events: Any = None,
    on_progress: OnProgress | None = None,
    **lists: Iterable[Any],
) -> pd.DataFrame:
    """Train every combination of the listed settings, and give a row per run.

    `on_progress` is given the share done after each epoch, and cancels the sweep by raising.
    """
    views, configs = checked(views), grid(as_config(config), **lists)
    report = as_callback(on_progress, "on_progress")
    runs = train_each(views, configs, Covariates.of(country, events), on_progress=report)
    rows = {run.config: summary(run, lists) for run in runs}
    return sweep_table([rows[each] for each in configs], views)


def sweep_table(rows: list[dict[str, Any]], views: pd.Series) -> pd.DataFrame:
    table = pd.DataFrame(rows)
    table.attrs["unit"] = error_unit(views)
    return table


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
    """A run's row in a sweep: the named settings, then its errors at the kept epoch, unless it diverged."""
    errors = run.errors["model"] * (math.nan if run.diverged else 1)
    return {
        **{name: getattr(run.config, name) for name in names},
        **{f"{part}_mae": error for part, error in zip(SPLITS, errors, strict=True)},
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
    on_progress: OnProgress | None = None,
    device: torch.device | None = None,
) -> Iterator[Run]:
    """A run for each distinct config, as it finishes. Those that differ only in seed come together."""
    views = checked(views)
    groups = _by_config(configs)
    # A setting that cannot fit is refused before any time is spent.
    splits = {config: split(views, config) for config in groups}
    devices = dict.fromkeys(groups, device) if device else _devices(groups, len(views))
    for config in groups:
        cost.require_memory(cost.memory(config, len(views)), devices[config])
    total = sum(cost.work(config, len(views)) * len(seeds) for config, seeds in groups.items())
    done = 0.0
    data: dict[tuple[Any, ...], Examples] = {}

    for config, seeds in groups.items():
        key = (config.window, config.inputs, config.share, splits[config])
        if key not in data:
            data = {key: examples(views, config, splits[config], covariates)}
        size = _stack_size(config, len(views), devices[config])
        for start in range(0, len(seeds), size):
            stack = seeds[start : start + size]
            share = cost.work(config, len(views)) * len(stack) / total

            def report(epoch: Epoch, done: float = done, step: float = share / config.epochs) -> None:
                if on_progress:
                    on_progress(min(1.0, done + step * epoch.epoch))

            yield from fit(data[key], config, stack, report, device=devices[config])
            done += share
    if on_progress:
        on_progress(1.0)


def memory(configs: Iterable[Config], days: int) -> int:
    """About the most bytes that `train_each` holds at once."""
    groups = _by_config(configs)
    devices = _devices(groups, days)
    return max(
        cost.memory(config, days, min(len(seeds), _stack_size(config, days, devices[config])))
        for config, seeds in groups.items()
    )


def _by_config(configs: Iterable[Config]) -> dict[Config, list[int]]:
    """The seeds of each configuration."""
    groups: dict[Config, list[int]] = {}
    for config in dict.fromkeys(configs):
        groups.setdefault(replace(config, seed=0), []).append(config.seed)
    return groups


def _devices(groups: dict[Config, list[int]], days: int) -> dict[Config, torch.device]:
    """The largest stack chooses for all, as runs on two devices would differ by more than their settings."""
    largest = max(cost.products(each, days, len(seeds)) for each, seeds in groups.items())
    return {config: cost.device_for(config.device, largest) for config in groups}


def _stack_size(config: Config, days: int, device: torch.device) -> int:
    parameters, most_bytes = CPU_STACK if device.type == "cpu" else GPU_STACK
    per_seed = cost.memory(config, days, 1) - cost.memory(config, days, 0)
    return max(1, min(parameters // cost.parameters(config, days), most_bytes // per_seed))


class Trial(NamedTuple):
    """`validation_mae` is what `train` gives for `config`, and infinite if it diverged.

    A trial that would win is trained again from another seed, and is `lucky` if it then loses.
    """

    config: Config
    validation_mae: float
    lucky: bool = False

    def beats(self, other: "Trial") -> bool:
        return not self.lucky and self.validation_mae < (1 - MARGIN) * other.validation_mae


class _OutOfTime(Exception):
    pass


def winner(trials: Sequence[Trial]) -> Trial:
    return reduce(lambda best, trial: trial if trial.beats(best) else best, trials)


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
    """Try `config`, however long it takes. Then, for `seconds`, the defaults and changes to the best so far.

    Only the validation days rank them.
    """
    rng, days = random.Random(config.seed), len(views)
    device = cost.device_for(config.device, cost.products(config, days))
    start: float | None = None

    def watch(_: float) -> None:
        spent = 0 if start is None else (clock() - start) / seconds
        if spent >= 1:
            raise _OutOfTime
        if on_progress:
            on_progress(spent)

    @cache
    def error(candidate: Config) -> float:
        (run,) = train_each(views, [candidate], covariates, on_progress=watch, device=device)
        return math.inf if run.diverged else float(run.errors.loc["validation", "model"])

    def over_two_seeds(candidate: Config) -> float:
        return sum(error(replace(candidate, seed=seed)) for seed in candidate.seeds(2))

    def affordable(candidate: Config) -> bool:
        in_time = candidate == usual or 2 * cost.work(candidate, days) < seconds
        return in_time and cost.memory(candidate, days) <= most_bytes and fits(views, candidate)

    usual = Config(
        **{name: getattr(config, name) for name in ("seed", "device", "validation_start", "test_start")}
    )
    yield (best := Trial(config, error(config)))
    start, tried = clock(), {config}
    with suppress(_OutOfTime):
        for attempt in range(20 * MOST_TRIALS):
            watch(0)
            candidate = _neighbour(best.config, rng) if attempt else usual
            if candidate in tried or len(tried) >= MOST_TRIALS or not affordable(candidate):
                continue
            tried.add(candidate)
            trial = Trial(candidate, error(candidate))
            # Settings too slow to train again in the time are judged on their one run.
            if trial.beats(best) and affordable(best.config):
                trial = trial._replace(lucky=over_two_seeds(candidate) >= over_two_seeds(best.config))
            yield trial
            best = winner([best, trial])


def _neighbour(config: Config, rng: random.Random) -> Config:
    names = [name for name in SPACE if config.uses(name)]
    changes = {name: rng.choice(SPACE[name]) for name in rng.sample(names, rng.choice((1, 2, 2, 3)))}
    return replace(config, **changes, pretrain=False)

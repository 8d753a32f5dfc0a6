"""Find good settings within a time budget. Only the validation days rank them."""

import math
import random
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from forecast.covariates import Covariates
from forecast.learning import cost
from forecast.learning.config import Config
from forecast.learning.splits import fits
from forecast.learning.sweeps import OnProgress, memory, train_each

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

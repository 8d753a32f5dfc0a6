"""Time training beside scikit-learn's MLP and a usual torch loop: `python -m benchmarks.training`.

All three get the same examples, network, batches, epochs and threads, minimize the squared error
with Adam, and measure the three losses after every epoch. Only Viewcast's time includes making the
examples from the series.
"""

import argparse
import statistics
import time
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
import sklearn
import torch
from sklearn.neural_network import MLPRegressor
from threadpoolctl import threadpool_limits
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

import forecast
from forecast.learning.config import PRESETS, Config
from forecast.learning.examples import Examples, examples
from forecast.learning.splits import split
from forecast.learning.sweeps import train_each
from forecast.resources import SAMPLE

TUNED = [(0, 100), (1, 100), (3, 100), (1, 1000)]
UNTUNED: list[dict[str, Any]] = [
    {"window": 14, "depth": 5, "width": 37, "batch_size": 20},
    {"window": 91, "width": 300, "batch_size": 256},
]
SEEDS = (0, 1, 2)


def scikit_learn(data: Examples, config: Config) -> list[float]:
    """The three final losses. `partial_fit` checks its inputs on every call, so checks are kept light."""
    rows = data.training_rows
    model = MLPRegressor(
        hidden_layer_sizes=(config.width,) * config.depth,
        alpha=0,
        batch_size=min(config.batch_size, rows),
        learning_rate_init=config.rate,
        random_state=np.random.RandomState(config.seed),
    )
    with warnings.catch_warnings(action="ignore"), sklearn.config_context(assume_finite=True):
        for _ in range(config.epochs):
            model.partial_fit(data.x[:rows], data.y[:rows])
            squares = (model.predict(data.x) - data.y) ** 2
            losses = [float(squares[start:end].mean()) for start, end in pairwise(data.bounds)]
    return losses


def usual_torch(data: Examples, config: Config) -> list[float]:
    torch.manual_seed(config.seed)
    x, y, rows = torch.from_numpy(data.x), torch.from_numpy(data.y)[:, None], data.training_rows
    sizes = [x.shape[1]] + [config.width] * config.depth
    hidden = [part for pair in pairwise(sizes) for part in (nn.Linear(*pair), nn.ReLU())]
    model = nn.Sequential(*hidden, nn.Linear(sizes[-1], 1))
    optimizer = torch.optim.Adam(model.parameters(), config.rate)
    loader = DataLoader(TensorDataset(x[:rows], y[:rows]), config.batch_size, shuffle=True)
    for _ in range(config.epochs):
        for inputs, targets in loader:
            optimizer.zero_grad()
            nn.functional.mse_loss(model(inputs), targets).backward()
            optimizer.step()
        with torch.no_grad():
            squares = (model(x) - y) ** 2
            losses = [squares[start:end].mean().item() for start, end in pairwise(data.bounds)]
    return losses


def race(
    views: pd.Series, configs: Sequence[Config], repeats: int, clock: Callable[[], float]
) -> dict[str, tuple[float, list[float]]]:
    """Each trainer's best time for all of `configs`, and its mean final losses."""
    given = [(examples(views, config, split(views, config)), config) for config in configs]
    trainers: dict[str, Callable[[], list[list[float]]]] = {
        "Viewcast": lambda: [list(run.epochs[-1][1:4]) for run in train_each(views, configs)],
        "scikit-learn": lambda: [scikit_learn(*each) for each in given],
        "Usual torch": lambda: [usual_torch(*each) for each in given],
    }
    best: dict[str, tuple[float, list[float]]] = {name: (np.inf, []) for name in trainers}
    # The trainers take turns, so that a busy moment does not fall on one of them alone.
    for _ in range(repeats):
        for name, trainer in trainers.items():
            start = clock()
            losses = trainer()
            best[name] = min(best[name], (clock() - start, np.mean(losses, 0).tolist()))
    return best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, default=50)
    parser.add_argument("--repeats", type=int, default=3, help="the best time of this many is reported")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument(
        "--cpu-time", action="store_true", help="for a busy machine: time the process, not the wall"
    )
    parser.add_argument("--all", action="store_true", help="also 90 days, 40 years and other shapes")
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    threadpool_limits(options.threads)
    clock = time.process_time if options.cpu_time else time.perf_counter

    def row(label: str, views: pd.Series, configs: Sequence[Config]) -> float:
        same = [replace(c, epochs=options.epochs, loss="mse", patience=None, device="cpu") for c in configs]
        times, losses = zip(*race(views, same, options.repeats, clock).values(), strict=True)
        gain = min(times[1:]) / times[0]
        cells = [label, *(f"{t:.3f}" for t in times), f"{gain:.1f} ×"]
        cells += [" / ".join(f"{each[part]:.3f}" for each in losses) for part in (0, 2)]
        print("|", " | ".join(cells), "|", flush=True)
        return gain

    def fits(title: str, views: pd.Series, window: int) -> None:
        gains = [
            row(
                f"{title}, {f'{depth} × {width}' if depth else 'linear'}", views, [base(window, depth, width)]
            )
            for depth, width in TUNED
        ]
        print(f"| **{title}, geometric mean** | | | | **{statistics.geometric_mean(gains):.1f} ×** | | |")

    sample = forecast.read(SAMPLE).views
    versions = f"torch {torch.__version__}, scikit-learn {sklearn.__version__}"
    print(f"{options.epochs} epochs, {options.threads} thread(s), {versions}\n")
    print("| Work | Viewcast (s) | scikit-learn (s) | Usual torch (s) | Gain | Training loss | Test loss |")
    print("| --- " * 7 + "|")
    fits("4 years", sample, 56)
    table = [config for name, config in PRESETS.items() if name.startswith("Lecture")]
    row("The lecture's table, 3 seeds", sample, [replace(c, seed=seed) for c in table for seed in SEEDS])
    if options.all:
        fits("90 days", sample.iloc[-90:], 28)
        fits("40 years", pd.Series(np.resize(sample, 14_610), pd.date_range("1985", periods=14_610)), 56)
        for shape in UNTUNED:
            config = Config(inputs="raw", **shape)
            label = f"Window {config.window}, {config.depth} × {config.width}, batch {config.batch_size}"
            row(label, sample, [config])


def base(window: int, depth: int, width: int) -> Config:
    return Config(window=window, depth=depth, width=width, inputs="raw")


if __name__ == "__main__":
    main()

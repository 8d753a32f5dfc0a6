"""Time training on one core and on a GPU, to show from what size the GPU gains."""

import argparse
import timeit
from dataclasses import replace

import pandas as pd
import torch

import forecast
from benchmarks import corpus
from forecast.learning import cost
from forecast.learning.config import Config
from forecast.resources import SAMPLE

# Depth, width, batch size and seeds.
JOBS = [
    (1, 100, 64, 1), (2, 100, 64, 1), (3, 100, 64, 1), (1, 1000, 64, 1), (2, 100, 64, 5), (2, 200, 64, 1),
    (3, 200, 64, 1), (8, 100, 64, 1), (2, 300, 256, 1), (2, 100, 64, 20), (2, 1000, 64, 1),
    (2, 100, 64, 200), (4, 1000, 256, 10),
]  # fmt: skip


def seconds(views: pd.Series, config: Config, seeds: int) -> float:
    def once() -> float:
        return timeit.timeit(lambda: forecast.sweep(views, config, seed=range(seeds)), number=1)

    first = once()
    return first if first > 3 else min(once(), once())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, default=30)
    epochs = parser.parse_args().epochs
    if "cuda" not in cost.devices():
        parser.error("This needs a CUDA GPU.")
    torch.set_num_threads(1)
    views, rows = forecast.read(SAMPLE).views, []
    for depth, width, batch, seeds in JOBS:
        config = Config(window=56, depth=depth, width=width, batch_size=batch, epochs=epochs, patience=None)
        cpu, gpu = (seconds(views, replace(config, device=name), seeds) for name in ("cpu", "cuda"))
        products = cost.products(config, len(views), seeds)
        rows.append(
            {
                "Job": f"{depth} × {width}, batch {batch}, {seeds} seed{'s' * (seeds > 1)}",
                "Million multiply-adds per update": f"{products / 1e6:,.0f}",
                "One core": f"{cpu:.2f} s",
                "GPU": f"{gpu:.2f} s",
                "Gain": f"{cpu / gpu:.1f} ×",
                "Auto takes": cost.device_for("auto", products).type,
            }
        )
    print(f"{torch.cuda.get_device_name()}, torch {torch.__version__}, {epochs} epochs\n")
    print(corpus.markdown(rows))


if __name__ == "__main__":
    main()

"""Tables that show what is inside a trained model."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from forecast.covariates import Covariates
from forecast.learning.descent import loss_slope
from forecast.learning.network import Layer, Record
from forecast.learning.run import Run

MOST_ROWS, BATCH = 2048, 64


def day_weights(run: Run) -> pd.Series:
    """By days back, how far the prediction moves with that day, on average over the training days.

    For a linear model these are its weights, whatever the scaling. Unless the inputs are raw, they apply to
    logarithms.
    """
    network, data, window = run.model.network, run.examples, run.model.window
    steps, by_row = np.broadcast_to(data.output_scale.step, len(data.x)), []
    for rows, tape, output, into in _passes(run):
        slopes = network.backward(tape, torch.ones_like(output), into, to_inputs=True).mean(0).numpy()
        by_row.append(data.scaling.day_weights(slopes[:, :window], data.x[rows, :window], steps[rows]))
    weights = np.vstack(by_row).mean(0, dtype=float)
    return pd.Series(weights, pd.RangeIndex(1, len(weights) + 1, name="days_back"), name="weight")


def gradient_sizes(run: Run) -> pd.Series:
    """By layer, from the input to the output, the mean size of a weight's gradient on a training batch."""
    sizes = []
    for rows, tape, output, into in _passes(run):
        targets = torch.from_numpy(run.examples.y[None, rows, None])
        run.model.network.backward(tape, loss_slope(output, targets, run.config.loss), into)
        sizes.append([float(layer.weight.abs().mean()) for layer in into])
    names = [*(str(layer + 1) for layer in range(run.config.depth)), "Output"]
    return pd.Series(np.mean(sizes, 0), pd.Index(names, name="layer"), name="gradient")


def weight_histogram(run: Run, bins: int = 41) -> pd.DataFrame:
    """The count of weights between each `low` and `high`. Zero is mid-bin. Biases are left out."""
    network = run.model.network
    weights = network.values[: network.weight_count].numpy()
    reach = max(float(np.abs(weights).max()), 1e-6)
    counts, edges = np.histogram(weights, bins, (-reach, reach))
    return pd.DataFrame({"low": edges[:-1], "high": edges[1:], "count": counts})


def worst_days(run: Run, count: int = 10, country: str | None = None) -> pd.DataFrame:
    """The days missed by most, with their holidays in `country` (the run's own by default)."""
    days = run.predictions.dropna().assign(miss=lambda table: table["predicted"] - table["actual"])
    worst = days.loc[days["miss"].abs().nlargest(count).index]
    return worst.assign(
        occasion=Covariates.of(country or run.model.country, run.model.events).occasions(worst.index)
    )


def _passes(run: Run) -> Iterator[tuple[np.ndarray, list[Record], Tensor, list[Layer]]]:
    """For each batch of training days: their rows, the tape, the outputs and room for a gradient."""
    network, data = run.model.network, run.examples
    into = network.split(torch.empty_like(network.values))
    order = np.random.default_rng(0).permutation(data.training_rows)[:MOST_ROWS]
    for rows in np.split(order, range(BATCH, len(order), BATCH)):
        tape: list[Record] = []
        output = network.forward(torch.from_numpy(data.x[rows]).expand(network.count, -1, -1), tape)
        yield rows, tape, output, into

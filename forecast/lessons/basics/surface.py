"""The error surface of y = b + w·x, each optimizer's path across it, and a plateau."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch
from scipy.optimize import linprog

from forecast.learning.config import SETTINGS, Config
from forecast.learning.descent import Descent
from forecast.learning.optimizers import optimizer
from forecast.lessons.deep.optimizers import NAMES
from forecast.lessons.findings import Finding, Verdict, number, verdict
from forecast.lessons.lesson import Lesson, Result
from forecast.lessons.study import Study
from forecast.phrases import counted

LECTURE_W = 0.97
# As (w, b), with b in units of a typical day's views.
START = np.array([-0.5, 0.3])
RUNAWAY = 1e3
# A path has arrived once it stays this near to the lowest point.
ARRIVED = 0.05
CONTOUR_HEIGHTS = np.array([0.004, 0.015, 0.04, 0.09, 0.18, 0.32, 0.52, 0.8, 1.15])
PLATEAU_START, PLATEAU_STEPS, PLATEAU_RATE = -6.0, 150, 0.25


@dataclass(frozen=True, eq=False)
class _Surface:
    """Yesterday's views `x` and today's `y`, in multiples of `unit`."""

    x: np.ndarray
    y: np.ndarray
    unit: float
    power: int

    def error(self, points: np.ndarray) -> np.ndarray:
        """The mean absolute error, or the root of the mean squared one, in views, at each (w, b)."""
        misses = np.abs(points[..., :1] * self.x + points[..., 1:] - self.y)
        return self.unit * np.mean(misses**self.power, -1) ** (1 / self.power)

    def lowest(self) -> np.ndarray:
        inputs = np.column_stack([self.x, np.ones_like(self.x)])
        if self.power == 2:
            return np.linalg.lstsq(inputs, self.y)[0]
        # Least absolute deviations, as the dual of its linear programme.
        return -linprog(-self.y, A_eq=inputs.T, b_eq=[0, 0], bounds=(-1, 1)).eqlin.marginals

    def table(self, points: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame({"w": points[:, 0], "b": points[:, 1] * self.unit, "error": self.error(points)})


@dataclass(frozen=True, eq=False)
class Outcome(Result):
    contours: pd.DataFrame
    lowest: pd.DataFrame
    paths: pd.DataFrame
    ends: pd.DataFrame
    plateau: pd.DataFrame
    rolls: pd.DataFrame


def experiment(
    study: Study, rate: float = 0.1, steps: int = 100, loss: str = "mse", momentum: float = 0.9
) -> Iterator[Outcome]:
    data = study.examples(Config(window=1))
    x, y = data.baselines["yesterday"][: data.training_rows], data.actual[: data.training_rows]
    unit = float(np.sqrt(np.mean(x**2)))
    surface = _Surface(x / unit, y / unit, unit, 1 if loss == "mae" else 2)
    best = surface.lowest()
    paths, ends = {}, []
    for key in SETTINGS["optimizer"].choices:
        config = Config(depth=0, optimizer=key, learning_rate=rate, loss=loss, batch_size=len(x), alpha=0.9)
        points = _path(surface, config, steps)
        paths[NAMES[key]] = surface.table(points).rename_axis("step").reset_index()
        ends.append({"optimizer": NAMES[key], **_ending(surface, points, best)})
    lowest = surface.table(best[None])
    plateau, rolls = _plateau(x, y, momentum)
    findings = (
        _best_line(lowest.iloc[0]),
        _pace(pd.DataFrame(ends), rate, steps),
        _crossing(plateau, rolls, momentum),
    )
    method = (
        f"Every step uses all {len(x):,} training days. The views are divided by {number(unit)} while "
        f"training, so that one learning rate suits any channel. RMSProp's α is {config.alpha}. For the "
        "plateau, one sigmoid unit predicts today from yesterday and only its bias is learned, starting "
        "where the sigmoid is flat."
    )
    every = pd.concat([path.assign(optimizer=name) for name, path in paths.items()], ignore_index=True)
    yield Outcome(
        _contours(surface, best),
        lowest.assign(unit=unit),
        every,
        pd.DataFrame(ends),
        plateau,
        rolls,
        findings=findings,
        method=method,
    )


def _column(values: np.ndarray) -> torch.Tensor:
    return torch.from_numpy(values[:, None])


def _path(surface: _Surface, config: Config, steps: int) -> np.ndarray:
    descent = Descent(config, [0], _column(surface.x), _column(surface.y))
    descent.network.values.copy_(torch.from_numpy(START))
    points = [START]
    while len(points) <= steps and np.abs(points[-1]).max() < RUNAWAY:
        descent.epoch()
        points.append(descent.network.values.numpy().copy())
    return np.array(points)


def _ending(surface: _Surface, points: np.ndarray, best: np.ndarray) -> dict[str, object]:
    """How a path ends, and the step from which it stays at the lowest point."""
    away, errors = np.linalg.norm(points - best, axis=1) > ARRIVED, surface.error(points)
    late = errors[-max(3, len(errors) // 5) :]
    if errors[-1] > 10 * errors[0]:
        outcome = "Diverged"
    elif not away[-3:].any():
        outcome = "Arrived"
    else:
        outcome = "Still on the way" if (np.diff(late) <= 0).all() else "Still swinging"
    return {"outcome": outcome, "steps": int(np.flatnonzero(away)[-1]) + 1, "error": errors[-1]}


def _contours(surface: _Surface, best: np.ndarray) -> pd.DataFrame:
    """The loss is convex, so each ray from its lowest point crosses each contour once."""
    angles = np.linspace(0, 2 * np.pi, 72, endpoint=False)
    # Rays that are evenly spaced across a round bowl, stretched to the valley's shape.
    along = np.sin(angles) / max(surface.x.std(), 1e-3)
    rays = np.column_stack([along, np.cos(angles) - along * surface.x.mean()])
    radii = np.concatenate([[0], np.geomspace(1e-3, 50, 32)])
    errors = np.array([surface.error(best + radii[:, None] * ray) for ray in rays])
    floor = surface.error(best)
    rings = []
    for level in floor + CONTOUR_HEIGHTS * (surface.error(START) - floor):
        reach = np.array([np.interp(level, np.maximum.accumulate(row), radii) for row in errors])
        ring = surface.table(best + reach[:, None] * rays).assign(level=level)
        rings.append(ring.rename_axis("order").reset_index())
    return pd.concat(rings, ignore_index=True)


def _plateau(x: np.ndarray, y: np.ndarray, momentum: float) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The error along one sigmoid unit's bias, and two descents along it."""
    # Ranks keep a viral day from lifting the sigmoid off its flat part.
    inputs = _column(pd.Series(x).rank(pct=True).to_numpy() - 0.5)
    top = 2 * y.mean()
    config = Config(depth=1, width=1, activation="sigmoid", loss="mse")
    descent = Descent(config, [0], inputs, _column(2 * y / top))
    hidden, output = descent.network.layers
    hidden.weight.fill_(1)
    output.weight.fill_(2)
    slope = descent.network.split(descent.gradient)[0].bias

    def here() -> dict[str, float]:
        misses = descent.network.forward(inputs[None])[0] - descent.y
        return {"bias": float(hidden.bias), "error": float(misses.square().mean().sqrt()) * top / 2}

    ground = []
    for bias in np.linspace(PLATEAU_START - 0.5, 4, 106):
        hidden.bias.fill_(bias)
        ground.append(here())
    rolls = []
    for key in ("sgd", "momentum"):
        hidden.bias.fill_(PLATEAU_START)
        move = optimizer(key, hidden.bias, slope, momentum)
        for step in range(PLATEAU_STEPS + 1):
            rolls.append({"optimizer": NAMES[key], "step": step, **here()})
            descent.differentiate(inputs[None], descent.y[None])
            move(PLATEAU_RATE)
    return pd.DataFrame(ground), pd.DataFrame(rolls)


def _best_line(lowest: pd.Series) -> Finding:
    return Finding(
        "Does the best line mostly repeat yesterday?",
        verdict(0.7 <= lowest["w"] <= 1.3),
        f"The lowest point is at w = {lowest['w']:.2f} and b = {number(lowest['b'])}. "
        f"The lecture's w is {LECTURE_W}.",
    )


def _pace(ends: pd.DataFrame, rate: float, steps: int) -> Finding:
    ranked = ends.sort_values("steps", kind="stable")
    when = " at step " + ranked["steps"].astype(str)
    names = ranked["optimizer"] + when.where(ranked["outcome"] == "Arrived", "")
    evidence = " ".join(f"{how}: {', '.join(group)}." for how, group in names.groupby(ranked["outcome"]))
    return Finding(
        f"Who reaches the bottom in {counted(steps, 'step')} at a rate of {rate:g}?", Verdict.SEEN, evidence
    )


def _crossing(plateau: pd.DataFrame, rolls: pd.DataFrame, momentum: float) -> Finding:
    question = "Does momentum carry the descent across a plateau?"
    if not momentum:
        return Finding(
            question, Verdict.SEEN, "With λ = 0 nothing of the last move is kept, so it is plain SGD."
        )
    halfway = (rolls["error"][0] + plateau["error"].min()) / 2
    down = rolls[rolls["error"] < halfway].groupby("optimizer")["step"].min()
    plain, carried = (down.get(NAMES[key], np.inf) for key in ("sgd", "momentum"))
    took = [f"{n} steps" if n < np.inf else f"more than {PLATEAU_STEPS} steps" for n in (carried, plain)]
    return Finding(
        question,
        Verdict.UNCLEAR if carried == plain else verdict(carried < plain),
        f"Getting halfway down takes {took[0]} with λ = {momentum:g}, and {took[1]} without momentum.",
    )


LESSON = Lesson(
    "Error surface",
    "How does a model find its parameters?",
    "The smallest model says that today's views are **b + w × yesterday's**. Every pair of w and b has an "
    "error, so the errors form a landscape, and training is a walk downhill in fog: the optimizer feels only "
    "the slope underfoot. The learning rate is its stride. Try 0.003, then 0.6.",
    experiment,
    days=14,
)

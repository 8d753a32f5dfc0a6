"""Named configurations trained over a few seeds, and the tables that sum them up."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from forecast.covariates import Covariates
from forecast.learning.config import Config
from forecast.learning.run import SMALLEST_GAIN, Run
from forecast.learning.splits import SPLITS
from forecast.learning.sweeps import train_each
from forecast.lessons.findings import DIVERGED, Finding, Score, Verdict
from forecast.lessons.study import Study

SEEDS = (0, 1, 2)
TRAINING_ERROR, TEST_ERROR = "The training error", "The test error"


@dataclass(frozen=True, eq=False)
class Repeats:
    """One configuration's runs, a seed each."""

    runs: tuple[Run, ...]

    @property
    def config(self) -> Config:
        return self.runs[0].config

    @property
    def days(self) -> pd.DataFrame:
        """By date: actual, split, and the seeds' mean prediction."""
        return self.runs[0].predictions.assign(predicted=self._predicted.mean(0))

    @property
    def diverged(self) -> bool:
        return any(run.diverged for run in self.runs)

    @property
    def learned(self) -> bool:
        """Whether it fits the training days better than the best constant does."""
        data = self.runs[0].examples
        actual = (data.actual - data.base)[: data.training_rows]
        constant = np.abs(actual - np.median(actual)).mean()
        return not self.diverged and self.score("", "train").mean < (1 - SMALLEST_GAIN) * constant

    @property
    def updates_per_epoch(self) -> int:
        return -(-self.runs[0].examples.training_rows // self.config.batch_size)

    def score(self, name: str, split: str) -> Score:
        return self.score_on(name, (self.runs[0].predictions["split"] == split).to_numpy(), split != "train")

    def score_on(self, name: str, chosen: np.ndarray, held_out: bool = True) -> Score:
        misses = np.abs(self._predicted - self.runs[0].examples.actual)
        return Score(name, misses[:, chosen], held_out, DIVERGED if self.diverged else None)

    @cached_property
    def curves(self) -> pd.DataFrame:
        """By split and epoch, the error in views. It ends where the first seed stopped."""
        epochs = np.arange(1, 1 + min(len(run.epochs) for run in self.runs))
        parts = []
        for split in SPLITS:
            by_seed = np.stack([run.history[f"{split}_mae"].to_numpy()[: len(epochs)] for run in self.runs])
            steps = {"epoch": epochs, "updates": epochs * self.updates_per_epoch}
            parts.append(pd.DataFrame({"split": split, **steps, **seed_range(by_seed)}))
        return pd.concat(parts, ignore_index=True)

    @cached_property
    def _predicted(self) -> np.ndarray:
        return np.stack([run.predictions["predicted"].to_numpy() for run in self.runs])


def repeat(study: Study, config: Config, special_days: bool = False) -> Repeats:
    """The model is told of the study's holidays and events only with `special_days`."""
    runs = train_each(
        study.views,
        [replace(config, seed=seed) for seed in SEEDS],
        study.covariates if special_days else Covariates(),
    )
    return Repeats(tuple(runs))


def seed_range(by_seed: np.ndarray) -> dict[str, np.ndarray]:
    """The mean, lowest and highest along the first axis."""
    return {"mean": by_seed.mean(0), "low": by_seed.min(0), "high": by_seed.max(0)}


def error_table(models: Mapping[str, Repeats], splits: Iterable[str] = ("train", "test")) -> pd.DataFrame:
    """A row per model and split, with the error in views."""
    return pd.DataFrame(
        {"model": name, "split": split, **seed_range(each.score(name, split).by_seed)}
        for split in splits
        for name, each in models.items()
    )


def curve_table(models: Mapping[str, Repeats]) -> pd.DataFrame:
    return pd.concat([each.curves.assign(model=name) for name, each in models.items()], ignore_index=True)


def too_little_data(deeper: Finding, deep: Repeats) -> list[Finding]:
    """Where depth did not win on one channel, the reason not to conclude that it never does."""
    if deeper.verdict is Verdict.AGREES:
        return []
    run = deep.runs[0]
    evidence = (
        f"No. One channel is little data: {run.examples.training_rows:,} examples, for {run.parameters:,} "
        "parameters. The lesson “Depth needs data” pools up to 100,000 examples, and there depth wins."
    )
    return [Finding("So is depth useless?", Verdict.SEEN, evidence)]


def days_used(each: Repeats) -> str:
    """The seeds and the splits, as a sentence."""
    counts = each.days["split"].value_counts()
    return (
        f"Each model is trained from {len(SEEDS)} seeds on {counts['train']:,} days, "
        f"and tested on the last {counts['test']:,}."
    )

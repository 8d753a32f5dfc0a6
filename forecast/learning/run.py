"""The result of training: the model, its loss curves, its predictions and how they compare."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from html import escape
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from forecast.errors import SettingsError
from forecast.learning.config import Config
from forecast.learning.examples import Examples
from forecast.learning.model import Model
from forecast.learning.noise import error_unit, number_text, significant
from forecast.learning.splits import SPLITS
from forecast.phrases import counted
from forecast.series import Kind, kind_of

SMALLEST_GAIN = 0.03


class Epoch(NamedTuple):
    """The losses after an epoch, and the mean absolute errors in views, all without dropout or penalties."""

    epoch: int
    train: float
    validation: float
    test: float
    train_mae: float
    validation_mae: float
    test_mae: float


def history_table(epochs: Sequence[Epoch]) -> pd.DataFrame:
    values = np.array(epochs, dtype=float).reshape(-1, len(Epoch._fields))
    return pd.DataFrame(values[:, 1:], pd.Index(values[:, 0].astype(int), name="epoch"), Epoch._fields[1:])


def _guess(baseline: str, views: pd.Series) -> str:
    if baseline == "yesterday":
        return "repeating yesterday"
    return f"repeating {'the change of ' * (kind_of(views) == Kind.LEVEL)}the same day last week"


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """A run that diverged has the epochs before that, and the best model among them."""

    model: Model
    examples: Examples
    epochs: tuple[Epoch, ...]
    diverged: bool
    device: str

    def __repr__(self) -> str:
        return "\n".join([*self._sentences(), *([] if self.diverged else [self._table().to_string()])])

    def _repr_html_(self) -> str:
        sentences = "".join(f"<p>{escape(sentence)}</p>" for sentence in self._sentences())
        return sentences + ("" if self.diverged else self._table().to_html())

    def plot(self) -> Any:
        """An Altair chart: predicted against actual, on the test days at first, and the loss curves."""
        from forecast.charts import theme, training

        label = str(self.examples.views.attrs.get("label") or self.examples.views.name or "Views")
        figures = [] if self.diverged else [training.predictions(self.predictions, label)]
        if self.epochs:
            kept = None if self.diverged else self.kept_epoch
            figures.append(training.losses(self.history, None, self.errors["naive"], kept))
        if not figures:
            raise SettingsError(f"There is nothing to plot. {self.verdict}")
        return theme.stacked(figures)

    @property
    def notes(self) -> list[str]:
        return self.examples.notes

    @property
    def config(self) -> Config:
        return self.model.config

    @property
    def kept_epoch(self) -> int:
        return self.model.kept_epoch

    @property
    def trained(self) -> bool:
        """False for a model that was loaded and only evaluated."""
        return bool(self.epochs) or self.diverged

    @cached_property
    def untrained(self) -> Epoch:
        """Epoch 0. A network's output starts at zero."""
        data, output = self.examples, np.zeros((1, len(self.examples.x)))
        return Epoch(0, *data.errors(output, data.predicted(output), self.config.loss)[0].tolist())

    @property
    def stalled(self) -> bool:
        """Whether training ended, yet left the training loss about as high as before its first step."""
        least = (1 - SMALLEST_GAIN) * self.untrained.train
        return self.trained and not self.diverged and float(self.losses.loc["train", "model"]) > least > 0

    @property
    def parameters(self) -> int:
        return self.model.network.values.numel()

    @cached_property
    def history(self) -> pd.DataFrame:
        """By epoch: train, validation, test (the minimized loss), then each as `_mae`, in views."""
        return history_table(self.epochs)

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """By date: actual, predicted, split."""
        data = self.examples
        splits = np.repeat(SPLITS, np.diff([*data.bounds[:-1], len(data.dates)]))
        return pd.DataFrame(
            {"actual": data.actual, "predicted": data.predicted(self._output), "split": splits}, data.dates
        )

    @cached_property
    def errors(self) -> pd.DataFrame:
        """By split, the MAE in views of: model, yesterday, last_week, and naive (the better of those two)."""
        return self._by_split(self._scores[len(SPLITS) :])

    @cached_property
    def losses(self) -> pd.DataFrame:
        """Like `errors`, in the units of the minimized loss."""
        return self._by_split(self._scores[: len(SPLITS)])

    @cached_property
    def verdict(self) -> str:
        """Whether the model beats the better baseline on the test days, in a plain sentence."""
        if self.diverged:
            return (
                f"Training diverged in epoch {len(self.epochs) + 1}: the steps were too large, "
                f"and the loss blew up. Lower the learning rate from {self.config.rate:,.7g}."
            )
        data, errors = self.examples, self.errors.loc["test"]
        name = min(data.baselines, key=errors.__getitem__)
        guesses = np.stack([data.baselines[name], data.predicted(self._output)])
        theirs, ours = np.abs(guesses - data.actual)[:, slice(*data.bounds[2:])]
        gains, baseline = theirs - ours, f"{_guess(name, data.views)} ({number_text(errors[name])})"
        opening = (
            f"On the test days the model is off by {number_text(errors['model'])} {error_unit(data.views)}"
        )
        if gains.mean() <= SMALLEST_GAIN * errors[name] or not errors[name]:
            against = "far worse" if errors["model"] > 2 * errors[name] > 0 else "no better"
            return f"{opening}: {against} than {baseline}." + " It learned next to nothing." * self.stalled
        lead = f"{opening}, {gains.mean() / errors[name]:.0%} less than {baseline}"
        if len(gains) < 14 or not significant(gains):
            return f"{lead}, but over only {counted(len(gains), 'day')} that could be luck."
        return f"{lead}: it beats both simple guesses."

    def _sentences(self) -> list[str]:
        kept = f", kept at epoch {self.kept_epoch:,} of {len(self.epochs):,}" * bool(self.epochs)
        about = f"Run of a {self.model.name}, with {counted(self.parameters, 'parameter')}"
        return [f"{about}{'' if self.diverged else kept}.", self.verdict, *self.notes]

    def _table(self) -> pd.DataFrame:
        return self.errors.drop(columns="naive").map(number_text).rename_axis(index=None, columns="MAE")

    @cached_property
    def _output(self) -> np.ndarray:
        return self.model.output(self.examples.x)

    @cached_property
    def _scores(self) -> np.ndarray:
        data = self.examples
        guesses = np.stack(list(data.baselines.values()))
        scaled = data.output_scale.output(guesses - data.base).astype(data.y.dtype)
        outputs, views = np.vstack([self._output, scaled]), np.vstack([data.predicted(self._output), guesses])
        scores = data.errors(outputs, views, self.config.loss)
        return np.vstack([scores, scores[1:].min(0)]).T

    def _by_split(self, scores: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame(
            scores, pd.Index(SPLITS, name="split"), ["model", *self.examples.baselines, "naive"]
        )

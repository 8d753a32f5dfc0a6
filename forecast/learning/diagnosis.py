"""Why a run did as it did: read the training loss first, and blame overfitting last.

Every loss is taken as a share of the naive guess's loss on the same days, so that a channel which
merely grew does not look overfitted. No remedy depends on the test days.
"""

from dataclasses import dataclass, replace
from typing import Any

import pandas as pd
import torch

from forecast.errors import SettingsError
from forecast.learning.config import Config
from forecast.learning.run import Run
from forecast.learning.splits import auto_window
from forecast.learning.sweeps import train_each
from forecast.learning.trainer import fit

TITLES = {
    "diverged": "Diverged",
    "optimization_failed": "Optimization failed",
    "too_simple": "Too simple",
    "overfitting": "Overfitting",
    "unlike": "The later days are unlike the training days",
    "fine": "Fine",
}
# One loss is taken to be above another from these ratios on.
SLIGHTLY, CLEARLY, FAR, TWICE = 1.04, 1.1, 1.3, 2.0
FEWEST_DAYS_TO_JUDGE = 14
_USUAL = Config()
_UNREGULARIZED: dict[str, Any] = {"dropout": 0.0, "l1": 0.0, "l2": 0.0}
_USUAL_TRAINING: dict[str, Any] = {
    name: getattr(_USUAL, name)
    for name in ("optimizer", "learning_rate", "momentum", "batch_size", "epochs", "patience", "members")
}


@dataclass(frozen=True, eq=False)
class Diagnosis:
    """`verdict` is a key of `TITLES`. `evidence` has each model's loss by split, over the naive guess's."""

    verdict: str
    reason: str
    evidence: pd.DataFrame
    remedy: Config | None = None

    @property
    def title(self) -> str:
        return TITLES[self.verdict]


def references(run: Run) -> tuple[Config, Config | None]:
    """A linear model, which is easy to optimize, and a richer network if the usual one is richer."""
    config, window = run.config, run.model.window
    training_days = window + run.examples.training_rows
    plain = replace(config, **_USUAL_TRAINING | _UNREGULARIZED, activation="relu", pretrain=False)
    richer: dict[str, Any] = {
        "window": config.window if window >= auto_window(training_days) else None,
        "depth": config.depth or _USUAL.depth,
        "width": max(config.width, _USUAL.width) if config.depth else _USUAL.width,
    }
    same = replace(config, **richer | _UNREGULARIZED) == config
    return replace(plain, depth=0), None if same else replace(plain, **richer)


def diagnose(run: Run, views: Any) -> Diagnosis:
    """Judge `run`, which was trained on `views`. It trains one or two reference models to do so."""
    if not (isinstance(run, Run) and run.trained):
        raise SettingsError("A diagnosis needs a run from forecast.train, with its loss curves.")
    config, model = run.config, run.model
    runs = {"This model": run}

    def found(verdict: str, reason: str, remedy: Config | None = None) -> Diagnosis:
        evidence = pd.DataFrame({name: _shares(each) for name, each in runs.items()}).T
        return Diagnosis(verdict, reason, evidence, remedy)

    if run.diverged:
        runs.clear()
        reason = "Each step overshot by more than the last, until the loss blew up."
        return found("diverged", reason, _shorter_steps(config))
    if not run.losses.loc["train", "naive"]:
        return found(
            "fine", "A simple guess is exactly right on the training days, so there is nothing to learn."
        )

    simpler, richer = references(run)
    device = torch.device(run.device)
    if len(run.epochs) < config.epochs:
        # Early stopping cut this run short, so the reference gets no longer.
        simpler = replace(simpler, epochs=min(len(run.epochs), simpler.epochs))
    linear = runs["Linear reference"] = fit(run.examples, simpler, [config.seed], device=device)[0]
    ours = _shares(run)
    regularized = replace(config, **_UNREGULARIZED) != config
    trails = _trails(run, linear)
    against_linear = (
        f"The training loss is {ours['train']:.0%} of the naive guess's, where a plain linear model's is "
        f"{_shares(linear)['train']:.0%}. This model could fit as well, but training did not get there."
    )
    if trails and not regularized:
        return found("optimization_failed", against_linear, _easier_descent(config))

    if richer:
        rich = runs["Richer reference"] = next(train_each(views, [richer], model.covariates, device=device))
        theirs = _shares(rich)
        if _trails(run, rich) and ours["validation"] > SLIGHTLY * theirs["validation"]:
            if regularized and _hampered(config) and trails:
                return found("optimization_failed", against_linear, _hampered(config))
            reason = (
                f"The training loss is {ours['train']:.0%} of the naive guess's. A richer network "
                f"got down to {theirs['train']:.0%}, and did better on the validation days too."
            )
            return found("too_simple", reason, richer)

    return found(*_held_out(run, linear))


def _held_out(run: Run, linear: Run) -> tuple[str, str, Config | None]:
    """The verdict on a run whose training loss is in order."""
    config, ours = run.config, _shares(run)
    if pd.isna(ours["validation"]):
        return (
            "unlike",
            "A simple guess is exactly right on the validation days, so they cannot judge a model.",
            None,
        )
    actual = run.predictions.groupby("split")["actual"]
    levels = (
        f"{ours['train']:.0%} of the naive guess's in training and {ours['validation']:.0%} in validation"
    )
    enough = actual.size() >= FEWEST_DAYS_TO_JUDGE
    gap = enough["validation"] and ours["validation"] > FAR * ours["train"]
    seen, later = actual.get_group("train"), actual.median()["validation"]
    if gap and config.inputs == "raw" and not seen.quantile(0.02) <= later <= seen.quantile(0.98):
        reason = f"The loss is {levels}, where the days are at a level that training hardly saw."
        return "unlike", reason, replace(config, inputs=_USUAL.inputs)

    best = min(run.epochs, key=lambda epoch: epoch.validation)
    kept = run.epochs[run.kept_epoch - 1]
    if kept.train < best.train and _root(kept.validation, config) > CLEARLY * _root(best.validation, config):
        reason = (
            f"The loss is {levels}. The validation loss was lowest in epoch {best.epoch}, and rose after it."
        )
        return "overfitting", reason, replace(config, patience=_USUAL.patience)
    theirs = _shares(linear)
    # A linear model has too few weights to learn days by heart, so its gap is that of the days themselves.
    by_heart = ours["validation"] * theirs["train"] > TWICE * ours["train"] * theirs["validation"]
    if gap and (by_heart or ours["validation"] > CLEARLY * theirs["validation"]):
        reason = (
            f"The loss is {levels}, where a linear model's is {theirs['train']:.0%} and "
            f"{theirs['validation']:.0%}. It has learned the noise of the training days by heart."
        )
        if not config.patience and best.epoch < kept.epoch / 2:
            return "overfitting", reason, replace(config, patience=_USUAL.patience)
        l2 = min(max(3 * config.l2, 0.01), 10)
        return "overfitting", reason, replace(config, l2=l2, patience=config.patience or _USUAL.patience)

    if enough["test"] and ours["test"] > max(FAR * ours["train"], FAR * ours["validation"], 0.9):
        reason = (
            f"The loss is {levels}, but {ours['test']:.0%} on the test days. Something changed that the "
            "earlier days did not show. Tuning the settings to the test days would only hide that."
        )
        return "unlike", reason, None
    if not enough.all():
        return "fine", "Training went as it should, but there are too few days to check the model on.", None
    if ours["validation"] > 1 / SLIGHTLY:
        found = (
            "a simple guess does better"
            if ours["validation"] > CLEARLY
            else "found little beyond a simple guess"
        )
        return "fine", f"The loss is {levels}. Training is sound, but {found}.", None
    return "fine", f"The loss is {levels}, so what was learned holds on days that it never saw.", None


def _root(loss: Any, config: Config) -> Any:
    """Squared errors are compared by their root, so that one set of ratios serves both losses."""
    return loss**0.5 if config.loss == "mse" else loss


def _shares(run: Run) -> pd.Series:
    naive = run.losses["naive"]
    return _root(run.losses["model"] / naive.where(naive > 0), run.config)


def _trails(run: Run, reference: Run) -> bool:
    """Whether training got clearly less far than the reference's, and the kept model shows it."""
    clearly = _lowest_training(run) > CLEARLY * _lowest_training(reference)
    return clearly and _shares(run)["train"] > _shares(reference)["train"] + 0.01


def _lowest_training(run: Run) -> float:
    """How far training got, which with early stopping is past the kept epoch."""
    reached = run.epochs if run.config.patience else run.epochs[-1:]
    lowest = min((epoch.train for epoch in reached), default=run.losses.loc["train", "model"])
    return _root(lowest / max(run.losses.loc["train", "naive"], 1e-9), run.config)


def _shorter_steps(config: Config) -> Config:
    usual = replace(config, learning_rate=None)
    return usual if usual.rate < config.rate else replace(config, learning_rate=max(config.rate / 10, 1e-8))


def _hampered(config: Config) -> Config | None:
    """`config` without the first of the usual obstacles to training, if it has one."""
    usual_rate = replace(config, learning_rate=None).rate
    remedies: list[tuple[bool, dict[str, Any]]] = [
        (not 1 / 3 < config.rate / usual_rate < 3, {"learning_rate": None}),
        ("sigmoid" in config.activation and config.depth > 1, {"activation": "relu", "pretrain": False}),
        (config.epochs < _USUAL.epochs / 2, {"epochs": _USUAL.epochs}),
        (config.batch_size > 2 * _USUAL.batch_size, {"batch_size": _USUAL.batch_size}),
        (config.depth > 4 and not config.residual, {"residual": True}),
    ]
    return next((replace(config, **change) for applies, change in remedies if applies), None)


def _easier_descent(config: Config) -> Config:
    if remedy := _hampered(config):
        return remedy
    if config.depth and config.width < _USUAL.width:
        return replace(config, width=_USUAL.width)
    usual = replace(config, **_USUAL_TRAINING, activation="relu", pretrain=False)
    return usual if usual != config else replace(config, epochs=3 * config.epochs, patience=100)

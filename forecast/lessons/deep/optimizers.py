"""The optimizers side by side, and how batch size, updates and epochs relate."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import pandas as pd

from forecast.learning.config import SETTINGS, Config
from forecast.lessons.findings import Finding, Score, Verdict, lower, number
from forecast.lessons.lesson import Lesson, Result
from forecast.lessons.repeats import TRAINING_ERROR, Repeats, curve_table, days_used, repeat
from forecast.lessons.study import Study
from forecast.phrases import word

NAMES = {key: word(key) for key in SETTINGS["optimizer"].choices}
BATCH_SIZES, WHOLE = (4, 16, 64, 256), "All days"
EPOCHS, BATCH_EPOCHS = 30, 15
TRIED_RATES = (0.5, 2, 6)


@dataclass(frozen=True, eq=False)
class Outcome(Result):
    optimizers: pd.DataFrame
    batches: pd.DataFrame | None = None
    updates: pd.DataFrame | None = None


def experiment(study: Study, boost: float = 1.0) -> Iterator[Outcome]:
    """`boost` multiplies the learning rate that suits each optimizer best."""
    base = study.config(28, depth=2, width=32, epochs=EPOCHS)
    rows = study.examples(base).training_rows
    sizes = {str(size): size for size in BATCH_SIZES if size < rows} | {WHOLE: rows}
    steps = len(NAMES) + len(sizes) + 1
    raced: dict[str, Repeats] = {}
    spoiled = []
    for key, name in NAMES.items():
        tuned = _tuned(study, replace(base, optimizer=key))
        boosted = replace(tuned.config, learning_rate=boost * tuned.config.rate)
        raced[name] = tuned if boost == 1 else repeat(study, boosted)
        if tuned.learned and not raced[name].learned:
            spoiled.append(name)
        so_far = Outcome(curve_table(raced))
        yield replace(so_far, done=len(raced) / steps)
    batched: dict[str, Repeats] = {}
    for name, size in sizes.items():
        batched[name] = repeat(study, replace(base, batch_size=size, epochs=BATCH_EPOCHS))
        so_far = replace(so_far, batches=curve_table(batched), updates=_updates(batched))
        yield replace(so_far, done=(len(raced) + len(batched)) / steps)
    rates = ", ".join(f"{name} {each.config.rate / boost:.3g}" for name, each in raced.items())
    method = (
        f"The network has {base.depth} layers of {base.width} ReLUs and sees {base.window} days. "
        f"{days_used(raced['Adam'])} Each optimizer tried {len(TRIED_RATES)} learning rates, and the best "
        f"were {rates}. The batch sizes all use Adam at {base.rate:g}."
    )
    yield replace(so_far, findings=(*_spoiled(spoiled, boost), *_findings(raced, batched)), method=method)


def _tuned(study: Study, config: Config) -> Repeats:
    """The best of a few learning rates on the training days, so that no optimizer loses by a poor default."""
    tried = [repeat(study, replace(config, learning_rate=times * config.rate)) for times in TRIED_RATES]
    return min(tried, key=lambda each: (each.diverged, each.score("", "train").mean))


def _updates(batched: dict[str, Repeats]) -> pd.DataFrame:
    rows = {
        name: {
            "Updates per epoch": each.updates_per_epoch,
            f"Updates in {BATCH_EPOCHS} epochs": each.updates_per_epoch * BATCH_EPOCHS,
            "Training error": each.score(name, "train").mean,
        }
        for name, each in batched.items()
    }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("Batch size")


def _spoiled(names: list[str], boost: float) -> list[Finding]:
    if not names:
        return []
    who = "no optimizer did" if len(names) == len(NAMES) else f"{', '.join(names)} did no"
    how = "broke training" if boost > 1 else "were too small to train"
    evidence = f"At {boost:g} × their best, the learning rates {how}: {who} better than a constant guess."
    return [Finding("Do these learning rates work?", Verdict.FAILED, evidence)]


def _end(name: str, each: Repeats) -> Score:
    score = each.score(name, "train")
    return score if each.learned else replace(score, failure=score.failure or "learned nothing")


def _findings(raced: dict[str, Repeats], batched: dict[str, Repeats]) -> tuple[Finding, ...]:
    ends = {name: _end(name, each) for name, each in raced.items()}
    small, whole = batched[str(BATCH_SIZES[0])], batched[WHOLE]
    return (
        lower("Does momentum get further than plain descent?", TRAINING_ERROR, ends["Momentum"], ends["SGD"]),
        lower("Does a step size for each weight get further?", TRAINING_ERROR, ends["RMSProp"], ends["SGD"]),
        lower("Does Adam, which has both, get further?", TRAINING_ERROR, ends["Adam"], ends["SGD"]),
        _standings(list(ends.values())),
        lower(
            "Do small batches learn more in an epoch?",
            f"After {BATCH_EPOCHS} epochs, the training error",
            small.score(f"{small.updates_per_epoch:,} updates an epoch", "train"),
            whole.score("one", "train"),
        ),
    )


def _standings(ends: list[Score]) -> Finding:
    listed = [
        f"{end.name} {'diverged' if end.failure == 'diverged' else number(end.mean)}"
        for end in sorted(ends, key=lambda end: (end.failure == "diverged", end.mean))
    ]
    caution = "Where two are close, other seeds or rates can change the order."
    return Finding(
        f"Who has the lowest training error after {EPOCHS} epochs?",
        Verdict.SEEN,
        f"{', '.join(listed)}. {caution}",
    )


LESSON = Lesson(
    "Optimizers",
    "Which way down is fastest?",
    "Five optimizers start from the same weights and see the same batches. **Momentum** keeps some of its "
    "last move, **Adagrad** and **RMSProp** shorten the steps of weights with large gradients, and "
    "**Adam** does both. Each batch makes one *update*, and one pass through all the batches is an *epoch*.",
    experiment,
)

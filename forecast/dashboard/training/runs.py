"""Training for a visitor: admitted, queued, watched, and remembered for the Compare page."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import pandas as pd
import streamlit as st

from forecast.charts.training import thinned
from forecast.dashboard import settings
from forecast.dashboard.hosting.jobs import job, throttled
from forecast.dashboard.hosting.limits import admit
from forecast.dashboard.training import model_files
from forecast.dashboard.visitor import Channel, remember, visitor
from forecast.learning import cost
from forecast.learning.config import Config
from forecast.learning.diagnosis import Diagnosis, diagnose, references
from forecast.learning.run import Epoch, Run
from forecast.learning.splits import split
from forecast.learning.sweeps import memory, summary
from forecast.learning.trainer import evaluate, train

T = TypeVar("T")
OnEpochs = Callable[[list[Epoch]], object]
KEPT_RUNS = 20


@dataclass(frozen=True, eq=False)
class KeptRun:
    """What the Compare page needs of a run, which is not its weights."""

    number: int
    config: Config
    history: pd.DataFrame
    summary: dict[str, Any]


def kept_runs(channel: Channel) -> list[KeptRun]:
    """The visitor's latest runs on this channel, oldest first."""
    return remember("kept runs", channel.key, list)


def admit_all(channel: Channel, configs: Iterable[Config]) -> int:
    """The memory that training these takes. Refuses any that do not fit the channel, or too many."""
    days, wanted = len(channel.views), list(configs)
    for config in {replace(config, seed=0) for config in wanted}:
        split(channel.views, config)
        cost.device_for(config.device, 0)
    admit(sum(cost.work(config, days) for config in wanted), need := memory(wanted, days))
    return need


def admit_current(channel: Channel) -> int:
    """Raise what `current_run` would refuse, before a page lays itself out for a result."""
    config = settings.current()
    if model_files.loaded():
        config = replace(config, epochs=1, validation_start=None, test_start=None)
    return admit_all(channel, [config])


def train_and_keep(channel: Channel, config: Config, show: OnEpochs = lambda _: None) -> Run:
    """Train, giving `show` the epochs so far now and then, and add the run to the visitor's list."""
    epochs: list[Epoch] = []
    with job(admit_all(channel, [config])):
        report = throttled(show)

        def on_epoch(epoch: Epoch) -> None:
            epochs.append(epoch)
            report(epochs)

        run = train(channel.views, config, **channel.covariates.keywords, on_epoch=on_epoch)
    kept = kept_runs(channel)
    if all(other.config != config for other in kept):
        kept.append(KeptRun(kept[-1].number + 1 if kept else 1, config, thinned(run.history), summary(run)))
        del kept[:-KEPT_RUNS]
    return run


def with_run(channel: Channel, slot: str, compute: Callable[[], T], *options: Hashable) -> T:
    """A result that is kept for as long as the run on show, and these options, stay the same."""
    key = (channel.key, settings.current(), st.session_state.get("loaded_model"), options)
    return remember(slot, key, compute)


def current_run(channel: Channel, show: OnEpochs) -> Run:
    """The loaded model on this channel, or else the run with the visitor's settings."""

    def compute() -> Run:
        if (model := model_files.loaded()) is None:
            return train_and_keep(channel, settings.current(), show)
        with job(admit_current(channel)):
            return evaluate(model, channel.views)

    run = with_run(channel, "run", compute)
    if not run.diverged and visitor().model is not run.model:
        visitor().store.put("model", run.model)
    return run


def diagnosis(channel: Channel, run: Run) -> Diagnosis:
    def compute() -> Diagnosis:
        with job(admit_all(channel, filter(None, references(run)))):
            return diagnose(run, channel.views)

    return with_run(channel, "diagnosis", compute)

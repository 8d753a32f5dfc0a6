"""Training for a visitor: admitted, queued, watched, and remembered for the Compare page."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd
import streamlit as st

from forecast.charts.training import thinned
from forecast.covariates import Covariates
from forecast.dashboard import settings
from forecast.dashboard.hosting.jobs import job, throttled
from forecast.dashboard.hosting.limits import admit
from forecast.dashboard.training import model_files, player
from forecast.dashboard.visitor import Channel, remember, visitor
from forecast.learning import cost, playback
from forecast.learning.config import Config
from forecast.learning.diagnosis import Diagnosis, diagnose, references
from forecast.learning.examples import examples
from forecast.learning.run import Epoch, Run
from forecast.learning.splits import split
from forecast.learning.sweeps import memory, summary
from forecast.learning.trainer import evaluate, fit
from forecast.series import checked

OnEpochs = Callable[[list[Epoch]], object]
KEPT_RUNS = 20


@dataclass(frozen=True, eq=False)
class KeptRun:
    """What the Compare page needs of a run, which is not its weights."""

    number: int
    config: Config
    covariates: Covariates
    history: pd.DataFrame
    summary: dict[str, Any]
    stalled: bool


@dataclass(frozen=True, eq=False)
class Shown:
    """The run on show, and its player's message, which a diverged run has not."""

    run: Run
    message: bytes | None


def kept_runs(channel: Channel) -> list[KeptRun]:
    """The visitor's latest runs on this file, oldest first, whatever their holidays and events."""
    return remember("kept runs", channel.file_key, list)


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
    admit_all(channel, [config])
    admit(0, need := playback.memory(config, len(channel.views)))
    return need


def train_and_keep(
    channel: Channel,
    config: Config,
    show: OnEpochs = lambda _: None,
    recording: Callable[..., object] = lambda *_: None,
) -> Run:
    """Within a job: train, giving `show` the epochs so far now and then, and add the run to the list."""
    epochs: list[Epoch] = []
    report, views = throttled(show), checked(channel.views)

    def on_epoch(epoch: Epoch) -> None:
        epochs.append(epoch)
        report(epochs)

    data = examples(views, config, split(views, config), channel.covariates)
    (run,) = fit(data, config, [config.seed], on_epoch, on_weights=recording)
    kept = kept_runs(channel)
    if not is_kept(channel, config):
        number = kept[-1].number + 1 if kept else 1
        kept.append(
            KeptRun(number, config, channel.covariates, thinned(run.history), summary(run), run.stalled)
        )
        del kept[:-KEPT_RUNS]
    return run


def is_kept(channel: Channel, config: Config) -> bool:
    return any((run.config, run.covariates) == (config, channel.covariates) for run in kept_runs(channel))


def run_key(channel: Channel) -> Hashable:
    """Changes whenever the run on show does."""
    return channel.key, settings.current(), st.session_state.get("loaded_model")


def current_run(channel: Channel, show: OnEpochs = lambda _: None, doing: str = "") -> Shown:
    """The loaded model on this channel, or else the run with the visitor's settings."""
    model = model_files.loaded()

    def compute() -> Shown:
        recording = playback.Recording()
        with job(admit_current(channel), doing):
            if model:
                run = evaluate(model, channel.views)
            else:
                run = train_and_keep(channel, settings.current(), show, recording)
            if run.diverged:
                return Shown(run, None)
            return Shown(run, player.packed(run, playback.playback(run, recording.networks), channel.label))

    shown = remember("run", run_key(channel), compute)
    own = None if model or shown.run.diverged else shown.run.model
    if visitor().store.get("model") is not own:
        visitor().store.put("model", own)
    return shown


def diagnosis(channel: Channel, run: Run) -> Diagnosis:
    def compute() -> Diagnosis:
        with job(admit_all(channel, filter(None, references(run))), "Training the reference models…"):
            return diagnose(run, channel.views)

    return remember("diagnosis", run_key(channel), compute)

"""Training for a visitor: admitted, queued, watched, and remembered for the Compare page."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd
import streamlit as st

from forecast.charts.training import thinned
from forecast.dashboard import settings
from forecast.dashboard.jobs import admit, job, pulse
from forecast.dashboard.visitor import Channel, visitor
from forecast.errors import ViewcastError
from forecast.learning import cost, devices
from forecast.learning.config import Config
from forecast.learning.diagnosis import Diagnosis, diagnose, references
from forecast.learning.run import Epoch, Run
from forecast.learning.saving import load
from forecast.learning.splits import split
from forecast.learning.sweeps import summary
from forecast.learning.trainer import evaluate, train

KEPT_RUNS = 20
REDRAW_SECONDS = 0.3
# A job that ends sooner than this is shown once, finished.
QUIET_SECONDS = 0.5


@dataclass(frozen=True, eq=False)
class KeptRun:
    """What the Compare page needs of a run, which is not its weights."""

    number: int
    config: Config
    history: pd.DataFrame
    summary: dict[str, Any]


def kept_runs(channel: Channel) -> list[KeptRun]:
    """The visitor's latest runs on this channel, oldest first."""
    return visitor().remember("kept runs", channel.key, list)


def admit_all(channel: Channel, configs: Iterable[Config]) -> None:
    """Refuse settings that do not fit the channel, or that together are more than the host allows."""
    days, wanted = len(channel.views), list(configs)
    for config in {replace(config, seed=0) for config in wanted}:
        split(channel.views, config)
        devices.choose(config.device, 0)
    admit(
        sum(cost.work(config, days) for config in wanted), max(cost.memory(config, days) for config in wanted)
    )


def admit_current(channel: Channel) -> None:
    """Raise what `current_run` would refuse, before a page lays itself out for a result."""
    config = settings.current()
    if "loaded_model" in st.session_state:
        config = replace(config, epochs=1, validation_start=None, test_start=None)
    admit_all(channel, [config])


def throttled(show: Callable[[Any], object]) -> Callable[[Any], None]:
    """A progress callback that stops when the visitor moves on, and calls `show` a few times a second."""
    due = time.monotonic() + QUIET_SECONDS

    def report(progress: Any) -> None:
        nonlocal due
        pulse()
        if time.monotonic() >= due:
            show(progress)
            due = time.monotonic() + REDRAW_SECONDS

    return report


def train_and_keep(channel: Channel, config: Config, show: Callable[[list[Epoch]], object] = pulse) -> Run:
    """Train, giving `show` the epochs so far now and then, and add the run to the visitor's list."""
    admit_all(channel, [config])
    epochs: list[Epoch] = []
    with job():
        report = throttled(show)

        def on_epoch(epoch: Epoch) -> None:
            epochs.append(epoch)
            report(epochs)

        run = train(channel.views, config, country=channel.country, events=channel.events, on_epoch=on_epoch)
    kept = kept_runs(channel)
    if all(other.config != config for other in kept):
        kept.append(KeptRun(kept[-1].number + 1 if kept else 1, config, thinned(run.history), summary(run)))
        del kept[:-KEPT_RUNS]
    return run


def run_key(channel: Channel) -> tuple[Any, ...]:
    """It changes whenever the run on show does."""
    return channel.key, settings.current(), st.session_state.get("loaded_model", (None,))[0]


def current_run(channel: Channel, show: Callable[[list[Epoch]], object] = pulse) -> Run:
    """The loaded model on this channel, or else the run with the visitor's settings."""

    def compute() -> Run:
        if "loaded_model" not in st.session_state:
            return train_and_keep(channel, settings.current(), show)
        admit_current(channel)
        with job():
            return evaluate(st.session_state["loaded_model"][1], channel.views)

    run = visitor().remember("run", run_key(channel), compute)
    if not run.diverged:
        visitor().model = run.model
    return run


def diagnosis(channel: Channel, run: Run) -> Diagnosis:
    def compute() -> Diagnosis:
        admit_all(channel, filter(None, references(run)))
        with job():
            return diagnose(run, channel.views, pulse)

    return visitor().remember("diagnosis", run_key(channel), compute)


def model_uploader() -> None:
    """Once its file is read, the uploader gives way to an empty one, so that the bytes are let go."""
    key = f"model_file_{st.session_state.setdefault('model_files', 0)}"

    def take() -> None:
        if (file := st.session_state[key]) is None:
            return
        st.session_state["model_files"] += 1
        try:
            model = load(file.getvalue())
            config = replace(model.config, window=model.window, device="auto")
            admit(0, cost.memory(config, model.window))
        except ViewcastError as error:
            st.session_state["setting_problems"] = [str(error)]
            st.toast(
                "That model could not be loaded. The reason is at the top of the page.",
                icon=":material/error:",
            )
            return
        settings.use(config)
        st.session_state["loaded_model"] = (file.file_id, model)

    st.file_uploader(
        "Load a saved model",
        key=key,
        on_change=take,
        help="A file from this page or from viewcast train --save. It is applied to the data on show.",
    )

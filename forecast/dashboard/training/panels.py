"""The panels of the Train page."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from forecast.charts import training as charts
from forecast.charts.theme import SPLIT_NAMES, Figure
from forecast.dashboard import settings
from forecast.dashboard.drawing import draw, small_table
from forecast.dashboard.text import literal
from forecast.dashboard.training import model_files, runs
from forecast.dashboard.visitor import Channel, remember
from forecast.errors import SettingsError
from forecast.learning import playback
from forecast.learning.noise import number_text
from forecast.learning.run import Epoch, Run, history_table
from forecast.phrases import counted, word
from forecast.series import Kind, kind_of

_MODELS = {"model": "This model", "yesterday": "Yesterday", "last_week": "Same day last week"}
_LOOKS = {
    "fine": (st.success, "check_circle"),
    "diverged": (st.error, "error"),
    "unlike": (st.info, "info"),
}


def progress(status: Any, chart: Any) -> runs.OnEpochs:
    """Draws the curves in `chart` while they grow."""
    config = settings.current()

    def show(epochs: list[Epoch]) -> None:
        most = f"{'at most ' * bool(config.patience)}{config.epochs:,}"
        status.progress(len(epochs) / config.epochs, f"Training: epoch {len(epochs):,} of {most}")
        with chart:
            draw(charts.losses(history_table(epochs), None))

    return show


def headline(run: Run) -> None:
    if run.diverged:
        st.error(run.verdict, icon=":material/error:")
    elif run.stalled and run.errors.loc["train", "model"] > run.errors.loc["train", "naive"]:
        st.warning(run.verdict, icon=":material/warning:")
    else:
        st.markdown(f":small[**{'Your loaded model. ' * (not run.trained)}{run.verdict}**]")


def failure(run: Run) -> None:
    """In place of the player, what there is to see of a run that diverged."""
    if len(run.epochs) > 1:
        draw(charts.losses(run.history, None, run.errors["naive"]))
    st.caption("A run that diverged has no model, and so no predictions or errors.")


def notes(run: Run) -> None:
    facts = [run.model.name.capitalize(), counted(run.parameters, "parameter")]
    if run.trained:
        facts += [f"learning rate {run.config.rate:.3g}", f"kept epoch {run.kept_epoch:,}"]
        facts += [f"on the {word(run.device)}"]
    else:
        facts.insert(0, "Loaded from your file (change a setting to train afresh)")
    st.caption(" · ".join(filter(None, [*facts, settings.special_days(run.model.covariates)])))
    for note in run.notes:
        st.caption(note)
    if run.examples.bounds[-1] > playback.MOST_DAYS:
        st.caption(f"These are the last {playback.MOST_DAYS:,} days. “Charts to save”, below, has them all.")


def saved_charts(channel: Channel, run: Run) -> None:
    def compute() -> list[Figure]:
        curves = [charts.losses(run.history, None, run.errors["naive"], run.kept_epoch)] if run.epochs else []
        return [charts.predictions(run.predictions, channel.label), *curves]

    st.caption("The kept model, on all days. Drag along the strip to move. A chart's menu saves it.")
    for figure in remember("run charts", runs.run_key(channel), compute):
        draw(figure)


def _by_split(table: pd.DataFrame, text: Callable[[float], str]) -> None:
    small_table(table.map(text).rename(columns=SPLIT_NAMES))


def errors(run: Run) -> None:
    _by_split(run.errors[list(_MODELS)].T.rename(_MODELS), number_text)
    train, validation, test = np.diff(run.examples.bounds)
    changes = " Last week's guess repeats that day's change." * (kind_of(run.examples.views) == Kind.LEVEL)
    st.caption(
        f"Mean absolute error over {train:,} training, {validation:,} validation and {test:,} test days, "
        f"each predicted from the days before it.{changes}"
    )


def diagnosis(channel: Channel, run: Run) -> None:
    if not run.trained:
        st.caption("A diagnosis needs the loss curves.")
        help = "Train a new model on this data, with the loaded model's settings, holidays and events."
        st.button(
            "Train with these settings",
            on_click=model_files.adopt,
            args=[run.config, run.model.covariates],
            help=help,
        )
        return
    try:
        found = runs.diagnosis(channel, run)
    except SettingsError as error:
        st.caption(f"The reference models were not trained. {literal(error)}")
        return
    box, icon = _LOOKS.get(found.verdict, (st.warning, "warning"))
    if found.verdict == "fine" and not found.evidence.iloc[0].lt(1).all():
        box, icon = _LOOKS["unlike"]
    box(f"**{found.title}.** {found.reason}", icon=f":material/{icon}:")
    if found.remedy:
        st.button(
            f"Try {settings.described(found.remedy.changes(run.config))}",
            key="remedy",
            type="primary",
            icon=":material/build:",
            on_click=settings.use,
            args=[found.remedy],
            help="Apply the remedy and train again. It rests on the training and validation days only.",
        )
    if found.evidence.empty:
        return
    _by_split(found.evidence, lambda share: "n/a" if pd.isna(share) else f"{share:,.0%}")
    st.caption("Each loss as a share of the better naive guess's on the same days. Under 100% beats it.")

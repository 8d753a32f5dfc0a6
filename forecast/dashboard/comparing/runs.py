"""The Compare page's list of the visitor's runs."""

from contextlib import nullcontext, suppress
from dataclasses import replace

import pandas as pd
import streamlit as st

from forecast.charts import comparing as charts
from forecast.charts.theme import SPLIT_NAMES
from forecast.dashboard import settings
from forecast.dashboard.comparing.controls import MOST_CURVES
from forecast.dashboard.drawing import draw, tabulate
from forecast.dashboard.hosting.jobs import job
from forecast.dashboard.training import model_files
from forecast.dashboard.training.runs import (
    KeptRun,
    admit_all,
    current_run,
    is_kept,
    kept_runs,
    train_and_keep,
)
from forecast.dashboard.visitor import Channel
from forecast.errors import SettingsError
from forecast.learning.config import SETTINGS, Config, differing
from forecast.phrases import word


def your_runs(channel: Channel) -> None:
    kept = kept_runs(channel)
    config = settings.current()
    # The page opens on a comparison: the visitor's settings beside the linear model, or a network.
    if not model_files.loaded():
        # A refusal is no reason to hide the runs that there are.
        with suppress(SettingsError) if kept else nullcontext():
            current_run(channel, doing="Training…")
    for each in (config, replace(config, depth=0 if config.depth else Config().depth)):
        if len(kept) < 2 and not is_kept(channel, each):
            with job(admit_all(channel, [each]), "Training…"):
                train_and_keep(channel, each)
    names = differing([run.config for run in kept])
    told = len({run.covariates for run in kept}) > 1
    rows = [
        {"Run": run.number, "Result": _result(run)}
        | {f"{label} error": run.summary[f"{part}_mae"] for part, label in SPLIT_NAMES.items()}
        | ({"Told of": settings.special_days(run.covariates) or "no special days"} if told else {})
        | {settings.short_label(name): word(SETTINGS[name].show(getattr(run.config, name))) for name in names}
        for run in reversed(kept)
    ]
    table = tabulate(pd.DataFrame(rows), hide_index=True, on_select="rerun", key=f"runs_{kept[-1].number}")
    picked = table["selection"]["rows"]
    chosen = [kept[-1 - row] for row in picked if row < len(kept)]
    st.caption(
        "Each model from the Train page, with its mean errors and the settings that differ. "
        f"Choose by the validation error. Tick rows to pick which curves are drawn, {MOST_CURVES} at most."
    )
    drawn = [run for run in kept if run in (chosen or kept) and not run.summary["diverged"]]
    if histories := {f"Run {run.number}": run.history for run in drawn[-MOST_CURVES:]}:
        for column, (part, label) in zip(st.columns(3), SPLIT_NAMES.items(), strict=True):
            with column:
                st.markdown(f"**{label} days**")
                draw(charts.curves(histories, part))
    with st.container(horizontal=True):
        st.button(
            "Use the ticked run's settings",
            disabled=len(chosen) != 1,
            on_click=lambda: settings.use(chosen[0].config),
            help="Tick one row to make its settings yours. Your holidays and events stay as they are.",
        )
        st.button(
            "Clear the list", on_click=kept.clear, help="Forget these runs, and start from your settings."
        )


def _result(run: KeptRun) -> str:
    if run.summary["diverged"]:
        return "Failed: diverged"
    return "Learned next to nothing" if run.stalled else f"Kept epoch {run.summary['kept_epoch']:,}"

"""The Compare page's list of the visitor's runs."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from forecast.charts import comparing as charts
from forecast.charts.theme import SPLIT_NAMES
from forecast.dashboard import settings
from forecast.dashboard.comparing.controls import MOST_CURVES
from forecast.dashboard.drawing import draw, tabulate
from forecast.dashboard.training.runs import kept_runs, train_and_keep
from forecast.dashboard.visitor import Channel
from forecast.learning.config import SETTINGS, Config, differing
from forecast.phrases import word


def your_runs(channel: Channel) -> None:
    kept = kept_runs(channel)
    if len(kept) < 2:
        # The page opens on a comparison: the visitor's settings beside the linear model, or a network.
        config = settings.current()
        for each in (config, replace(config, depth=0 if config.depth else Config().depth)):
            if all(run.config != each for run in kept):
                with st.spinner("Training"):
                    train_and_keep(channel, each)
    names = differing([run.config for run in kept])
    rows = [
        {"Run": run.number}
        | {settings.short_label(name): word(SETTINGS[name].show(getattr(run.config, name))) for name in names}
        | {f"{label} error": run.summary[f"{part}_mae"] for part, label in SPLIT_NAMES.items()}
        | {"Kept epoch": "diverged" if run.summary["diverged"] else str(run.summary["kept_epoch"])}
        for run in reversed(kept)
    ]
    table = tabulate(pd.DataFrame(rows), hide_index=True, on_select="rerun", key=f"runs_{kept[-1].number}")
    picked = table["selection"]["rows"]
    chosen = [kept[-1 - row] for row in picked if row < len(kept)]
    st.caption(
        "Each model from the Train page, with the settings that differ and its errors in views a day. "
        f"Choose by the validation error. Tick rows to pick which curves are drawn, {MOST_CURVES} at most."
    )
    shown = sorted(chosen or kept, key=lambda run: run.number)[-MOST_CURVES:]
    histories = {f"Run {run.number}": run.history for run in shown}
    for column, (part, label) in zip(st.columns(3), SPLIT_NAMES.items(), strict=True):
        with column:
            st.markdown(f"**{label} days**")
            draw(charts.curves(histories, part))
    with st.container(horizontal=True):
        st.button(
            "Use the ticked run's settings",
            disabled=len(chosen) != 1,
            on_click=lambda: settings.use(chosen[0].config),
            help="Tick one row, and the Train page and the sweeps below take its settings.",
        )
        st.button(
            "Clear the list", on_click=kept.clear, help="Forget these runs, and start from your settings."
        )

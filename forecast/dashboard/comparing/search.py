"""The Compare page's search, which keeps what it finished when it is stopped."""

import math

import pandas as pd
import streamlit as st

from forecast.dashboard import settings
from forecast.dashboard.comparing.controls import start_button, stoppable, use_button
from forecast.dashboard.drawing import small_table
from forecast.dashboard.hosting.limits import admit, job_bytes
from forecast.dashboard.training.runs import admit_all
from forecast.dashboard.visitor import Channel, remember
from forecast.learning.noise import error_unit, number_text
from forecast.learning.sweeps import Trial, search, winner
from forecast.phrases import counted

_MOST_LISTED = 8


def find_settings(channel: Channel) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        seconds = st.selectbox(
            "Time budget", (5, 10, 30, 60, 120), 1, "{} seconds".format, key="search_seconds", width=140,
            persist_state="session", help="How long to search, once your own settings have been trained.",
        )  # fmt: skip
        help = "Try variations of your settings, and apply the one with the lowest validation error."
        start = start_button("Find good settings", "search", help)
    trials: list[Trial] = remember("search", channel.key, list)
    slot = st.empty()
    if start:
        config = settings.current()
        need = max(admit_all(channel, [config]), job_bytes() // 2)
        admit(seconds)
        trials.clear()
        with stoppable(slot, "Searching", need) as report:
            for trial in search(
                channel.views, config, seconds, channel.covariates, most_bytes=need, on_progress=report
            ):
                trials.append(trial)
        if winner(trials).config != config:
            settings.use(winner(trials).config)
            st.rerun()
    if trials:
        _search_result(trials, error_unit(channel.views))


def _search_result(trials: list[Trial], unit: str) -> None:
    first, best = trials[0], winner(trials)
    tried = f"Of {counted(len(trials), 'setting')} tried"
    if len(trials) == 1:
        st.markdown("**There was no time to try other settings. Allow more.**")
    elif best is first:
        st.markdown(f"**{tried}, none was clearly better than those that you started from.**")
    else:
        gain = f"brings the validation error from {number_text(first.validation_mae)} to"
        if math.isinf(first.validation_mae):
            gain = "does not diverge as yours did, and has a validation error of"
        changes = settings.described(best.config.changes(first.config))
        st.markdown(f"**{tried}, the best {gain} {number_text(best.validation_mae)} {unit}.** {changes}.")
    if settings.current() != best.config:
        use_button(best.config, "use_search")
    elif best is not first:
        st.success("These are your settings now. The Train page shows how they do on the test days.")
    ranked = sorted(trials, key=lambda trial: trial.validation_mae)[:_MOST_LISTED]
    rows = [
        {
            "Changes": settings.described(trial.config.changes(first.config)) or "None: the starting point",
            "Validation error": _outcome(trial, best),
        }
        for trial in dict.fromkeys([*ranked, best, first])
    ]
    small_table(pd.DataFrame(rows), index=False)
    st.caption(
        "The best of many tries flatters itself on the validation days. The test days had no say in it."
    )


def _outcome(trial: Trial, best: Trial) -> str:
    if math.isinf(trial.validation_mae):
        return "diverged"
    if trial.validation_mae >= best.validation_mae:
        return number_text(trial.validation_mae) + " (best)" * (trial is best)
    return f"{number_text(trial.validation_mae)} ({'a lucky seed' if trial.lucky else 'too close to tell'})"

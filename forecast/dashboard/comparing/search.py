"""The Compare page's search, which keeps what it finished when it is stopped."""

import pandas as pd
import streamlit as st

from forecast.dashboard import settings
from forecast.dashboard.comparing.controls import start_button, stoppable, use_button
from forecast.dashboard.drawing import tabulate
from forecast.dashboard.hosting.limits import admit, job_bytes
from forecast.dashboard.training.runs import admit_all
from forecast.dashboard.visitor import Channel, remember
from forecast.learning.sweeps import Trial, search, winner
from forecast.phrases import counted, views_text


def find_settings(channel: Channel) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        seconds = st.selectbox(
            "Time budget", (5, 10, 30, 60, 120), 1, "{} seconds".format, key="search_seconds", width=140,
            persist_state="session", help="The search stops after this long. More time tries more settings.",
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
        if trials:
            settings.use(winner(trials).config)
            st.rerun()
        slot.info("No run finished in that time. Allow more.", icon=":material/timer:")
    if trials:
        _search_result(trials)


def _search_result(trials: list[Trial]) -> None:
    first, best = trials[0], winner(trials)
    tried = f"Of {counted(len(trials), 'setting')} tried"
    if best is first:
        st.markdown(f"**{tried}, none was clearly better than the first.**")
    else:
        st.markdown(
            f"**{tried}, the best brings the validation error from {views_text(first.validation_mae)} to "
            f"{views_text(best.validation_mae)} views a day.** "
            f"{settings.described(best.config.changes(first.config))}."
        )
    if settings.current() == best.config:
        st.success("These are your settings now. The Train page shows how they do on the test days.")
    else:
        use_button("Use these settings", best.config, "use_search")
    rows = [
        {
            "Validation error": trial.validation_mae,
            "Changes": settings.described(trial.config.changes(first.config)) or "None: the starting point",
        }
        for trial in sorted(trials, key=lambda trial: trial.validation_mae)[:8]
    ]
    tabulate(pd.DataFrame(rows), hide_index=True, width="content")
    st.caption(
        "The best of many tries flatters itself on the validation days. The test days had no say in it."
    )

"""What do these settings learn? The network as it trains, its predictions, its loss curves, a diagnosis."""

import streamlit as st

from forecast.dashboard import settings
from forecast.dashboard.page import begin
from forecast.dashboard.text import literal
from forecast.dashboard.training import model_files, panels, player, runs
from forecast.dashboard.training.insides import insides
from forecast.errors import SettingsError
from forecast.learning.config import Config

channel = begin()
controls, results = st.columns([1, 3.1])
with results:
    settings.share(stayed=settings.controls_were_shown())
with controls:
    settings.controls()
    with st.expander("Load a saved model"):
        model_files.load_button()

with results:
    status, stage = st.empty(), st.empty()
    try:
        runs.admit_current(channel)
    except SettingsError as error:
        status.error(literal(error), icon=":material/error:")
        if settings.current() != Config():
            help = "Go back to the defaults, which fit themselves to the file."
            st.button("Use the recommended settings", on_click=settings.use, args=[Config()], help=help)
        st.stop()

    with status:
        shown = runs.current_run(channel, panels.progress(status, stage))
    run = shown.run
    with status:
        panels.headline(run)
    if not shown.message:
        with stage.container():
            panels.failure(run)
            panels.diagnosis(channel, run)
        st.stop()
    with stage:
        player.show(shown.message)
    panels.notes(run)

scores, verdict = st.columns([4, 5], border=True)
with scores:
    st.subheader("Errors", anchor=False)
    panels.errors(run)
    with st.container(horizontal=True):
        model_files.downloads(runs.run_key(channel))
with verdict:
    st.subheader("Diagnosis", anchor=False)
    panels.diagnosis(channel, run)
for title, key, panel in (
    ("Inside the model", "inside", insides),
    ("Charts to save", "charts", panels.saved_charts),
):
    with (folded := st.expander(title, key=key, on_change="rerun")):
        if folded.open:
            panel(channel, run)

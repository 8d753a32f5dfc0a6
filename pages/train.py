"""What do these settings learn? Predicted against actual, the loss curves and a diagnosis."""

import streamlit as st

from forecast.dashboard import settings
from forecast.dashboard.page import begin
from forecast.dashboard.text import literal
from forecast.dashboard.training import model_files, panels, runs
from forecast.dashboard.training.insides import insides
from forecast.errors import SettingsError
from forecast.learning.config import Config

channel = begin()
controls, results = st.columns([1, 2.5])
with controls:
    settings.controls()
    files = st.expander("Save or load a model")
    download = files.container()
    with files:
        model_files.load_button()

with results:
    settings.share()
    status, charts = st.empty(), st.container()
    try:
        runs.admit_current(channel)
    except SettingsError as error:
        status.error(literal(error), icon=":material/error:")
        if settings.current() != Config():
            help = "Go back to the defaults, which fit themselves to the file."
            st.button("Use the recommended settings", on_click=settings.use, args=[Config()], help=help)
        st.stop()

    days, epochs = charts.container(border=True), charts.container(border=True)
    with days.container(horizontal=True, vertical_alignment="bottom", horizontal_alignment="distribute"):
        st.subheader("Predicted against actual", anchor=False, width="content")
        held_out = panels.days_switch()
    with epochs.container(horizontal=True, vertical_alignment="bottom", horizontal_alignment="distribute"):
        st.subheader("Training against test loss", anchor=False, width="content")
        as_loss = panels.measure_switch()
    curves = epochs.empty()

    run = runs.current_run(channel, panels.progress(status, curves, as_loss))
    with status.container(gap="xsmall"):
        panels.headline(run)
    with days:
        panels.predictions(channel, run, held_out)
        st.caption("Each day is predicted from the days before it. Scroll to zoom, and drag to move.")
    with curves:
        panels.curves(channel, run, as_loss)
    if run.epochs:
        epochs.caption(
            "Dashed lines are the better naive guess on the same days. Judge each curve against its own."
        )
    with download:
        model_files.download_button(run)


scores, verdict = st.columns([4, 5], border=True)
with scores:
    st.subheader("Errors in views", anchor=False)
    panels.errors(run)
with verdict:
    st.subheader("Diagnosis", anchor=False)
    panels.diagnosis(channel, run)
with (inside := st.expander("Inside the model", key="inside", on_change="rerun")):
    if inside.open:
        insides(channel, run)

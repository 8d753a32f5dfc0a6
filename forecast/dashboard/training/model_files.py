"""Download the model on show, or load a saved one in its place."""

from dataclasses import replace

import streamlit as st

from forecast.dashboard import settings
from forecast.dashboard.hosting.files import File, uploader
from forecast.dashboard.hosting.limits import admit
from forecast.dashboard.visitor import visitor
from forecast.errors import ViewcastError
from forecast.learning import cost
from forecast.learning.model import Model, load, save
from forecast.learning.run import Run


def loaded() -> Model | None:
    """The model from a file, until the visitor changes a setting."""
    if "loaded_model" not in st.session_state:
        return None
    if (model := visitor().store.get("loaded model")) is None:
        del st.session_state["loaded_model"]
        st.warning("The server no longer holds your loaded model, so this is a new one. Load it again.")
    return model


def load_button() -> None:
    help = "A file from this page or from viewcast train --save. It is applied to the data on show."
    uploader("model_file", "Load a saved model", _take, help=help)


def download_button(run: Run) -> None:
    # Streamlit keeps the callable, so it holds only the store, whose size is bounded.
    store = visitor().store
    st.download_button(
        "Download this model",
        lambda: save(store.get("model")),
        "viewcast-model.safetensors",
        "application/octet-stream",
        icon=":material/download:",
        on_click="ignore",
        disabled=run.diverged,
        help="The weights, settings and scaling, with your event dates but none of your daily views.",
    )


def _take(file: File) -> None:
    try:
        model = load(file.data)
        config = replace(model.config, window=model.window, device="auto")
        admit(0, cost.memory(config, model.window))
    except ViewcastError as error:
        st.session_state["setting_problems"] = [str(error)]
        st.toast(
            "That model could not be loaded. The reason is at the top of the page.", icon=":material/error:"
        )
        return
    settings.use(config)
    visitor().store.put("loaded model", model)
    st.session_state["loaded_model"] = file.id

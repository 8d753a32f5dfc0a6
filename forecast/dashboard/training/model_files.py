"""Download the run on show, or load a saved model in its place."""

from collections.abc import Hashable
from dataclasses import replace

import streamlit as st

from forecast.covariates import Covariates
from forecast.dashboard import settings
from forecast.dashboard.download import download
from forecast.dashboard.hosting.files import File, uploader
from forecast.dashboard.hosting.limits import admit
from forecast.dashboard.visitor import visitor
from forecast.errors import ViewcastError
from forecast.learning import cost
from forecast.learning.config import Config
from forecast.learning.model import Model, load, save
from forecast.tables import to_csv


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


def downloads(key: Hashable) -> None:
    # Streamlit keeps the callables, so they hold only the store, whose size is bounded.
    store = visitor().store
    download(
        "Download the predictions",
        lambda: to_csv(store.get("run", key).run.predictions),
        "predictions.csv",
        "text/csv",
        help="A CSV with each day's actual and predicted value, and whether it was for training or the test.",
    )
    download(
        "Download this model",
        lambda: save(store.get("run", key).run),
        "viewcast-model.safetensors",
        "application/octet-stream",
        help="The weights, settings and scaling, with your event dates but none of your daily views.",
    )


def adopt(config: Config, covariates: Covariates) -> None:
    """Take a model's settings, and add its holidays and events to the visitor's."""
    settings.use(replace(config, device="auto"))
    guest = visitor()
    both = Covariates.of(
        covariates.country or guest.covariates.country, covariates.events + guest.covariates.events
    )
    if both != guest.covariates:
        guest.use_special_days(both)


def _take(file: File) -> None:
    try:
        model = load(file.data)
        config = replace(model.config, window=model.window)
        admit(0, cost.memory(config, model.window))
    except ViewcastError as error:
        st.session_state["setting_problems"] = [str(error)]
        st.toast(
            "That model could not be loaded. The reason is at the top of the page.", icon=":material/error:"
        )
        return
    adopt(config, model.covariates)
    visitor().store.put("loaded model", model)
    st.session_state["loaded_model"] = file.id

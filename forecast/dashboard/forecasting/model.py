"""The switch between Viewcast's model and the visitor's."""

from typing import TYPE_CHECKING

import streamlit as st

from forecast.dashboard.text import literal
from forecast.dashboard.visitor import showing, visitor
from forecast.outlook.backtesting import OWN, PRETRAINED

if TYPE_CHECKING:
    from forecast.learning.model import Model


def chosen_model() -> "Model | None":
    """There is a switch only while the visitor has a model. Without one, the choice goes back to Viewcast."""
    if (own := visitor().model) is None:
        st.session_state.pop("chosen_model", None)
        return None
    choice = st.segmented_control(
        "Model",
        [PRETRAINED, OWN],
        required=True,
        label_visibility="collapsed",
        **showing(
            "forecast_model",
            st.session_state.get("chosen_model", PRETRAINED),
            lambda name: st.session_state.update(chosen_model=name),
        ),
    )
    return own if choice == OWN else None


def name_model(model: "Model | None") -> None:
    if model:
        st.info(
            f"These numbers come from your model ({literal(model.name)}), refitted on all your days. "
            "The other pages use Viewcast's.",
            icon=":material/model_training:",
        )

"""The forecasts behind the pages, each computed once."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import pandas as pd
import streamlit as st

from forecast.dashboard.hosting.jobs import job
from forecast.dashboard.hosting.limits import admit
from forecast.dashboard.visitor import Channel, remember, visitor
from forecast.learning import cost
from forecast.learning.model import Model
from forecast.outlook.backtesting import MOST_ORIGINS, OWN, PRETRAINED, Replay, replay
from forecast.outlook.bands import Outlook
from forecast.outlook.prediction import horizon, predict
from forecast.outlook.unusual import unusual

T = TypeVar("T")


@dataclass(frozen=True)
class Results:
    """Results for one channel and one model (None for the pretrained), each computed once."""

    channel: Channel
    model: Model | None

    def outlook(self) -> Outlook:
        days = horizon(self.channel.views.to_numpy()) or 1
        return self._result("outlook", predict, 1, days=days, model=self.model)

    def unusual(self) -> pd.DataFrame:
        return Results(self.channel, None)._result("unusual", unusual, 0)

    def replay(self) -> Replay:
        return self._result("replay", replay, 2 * MOST_ORIGINS, model=self.model)

    def remember(self, slot: str, compute: Callable[[], T], *key: Any) -> T:
        return remember(f"{slot} {self.model is None}", (self.channel.key, self.model, *key), compute)

    def _result(self, slot: str, function: Callable[..., T], fits: int, **options: Any) -> T:
        views = self.channel.views

        def compute() -> T:
            need = None
            if self.model:
                need = cost.memory(self.model.config, len(views))
                admit(fits * cost.work(self.model.config, len(views)), need)
            with job(need):
                return function(views, **self.channel.covariates.keywords, **options)

        return self.remember(slot, compute)


def chosen_model() -> Model | None:
    own = visitor().model
    choice = st.segmented_control(
        "Model",
        [PRETRAINED, OWN],
        default=PRETRAINED,
        required=True,
        key="forecast_model",
        persist_state="session",
        disabled=own is None,
        help="Viewcast's own model learned from many simulated channels. Once you have trained one on the "
        "Train page, you can switch to it here: it is refitted on all your days, and its ranges come from "
        "its past errors.",
    )
    return own if choice == OWN else None

"""The panels of the Forecast page."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import pandas as pd
import streamlit as st

from forecast.channel import summary
from forecast.charts import outlook as charts
from forecast.dashboard.drawing import draw
from forecast.dashboard.hosting.jobs import job
from forecast.dashboard.hosting.limits import admit
from forecast.dashboard.text import literal
from forecast.dashboard.visitor import Channel, remember, visitor
from forecast.errors import ViewcastError
from forecast.learning import cost
from forecast.learning.model import Model
from forecast.outlook.backtesting import MOST_ORIGINS, OWN, PRETRAINED, Replay, replay
from forecast.outlook.bands import Outlook
from forecast.outlook.prediction import horizon, predict
from forecast.outlook.unusual import unusual
from forecast.phrases import day_text, rough, views_text

T = TypeVar("T")
_LARGEST = 10**15


@dataclass(frozen=True)
class Forecaster:
    """Results for one channel and one model (None for the pretrained), each computed once."""

    channel: Channel
    model: Model | None

    def outlook(self) -> Outlook:
        days = horizon(self.channel.views.to_numpy()) or 1
        return self._result("outlook", predict, 1, days=days, model=self.model)

    def unusual(self) -> pd.DataFrame:
        return Forecaster(self.channel, None)._result("unusual", unusual, 0)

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


def totals(channel: Channel, outlook: Outlook) -> None:
    periods = summary.periods(channel.views, outlook)
    for column, (days, total, before, change) in zip(
        st.columns(len(periods), border=True), periods, strict=True
    ):
        column.metric(
            f"Next {days} days",
            rough(total.median),
            None if change is None else f"{change:+.0%}".replace("-0%", "+0%"),
            delta_color="off",
            delta_description=None if change is None else f"on the {rough(before or 0)} before",
            help=f"As likely to be above this as below. The change is from your last {days} days.",
        )
        column.caption(f"Likely {rough(total.low)} to {rough(total.high)}")


def goal(channel: Channel, outlook: Outlook) -> None:
    st.subheader("When will I reach my goal?", anchor=False)
    in_file, last = min(int(channel.views.sum()), _LARGEST // 4), day_text(channel.views.index[-1])
    left, right = st.columns(2)
    bounds: dict[str, Any] = {"min_value": 0, "max_value": _LARGEST, "step": 1000, "persist_state": "session"}
    file = hash((visitor().upload, in_file))
    so_far = left.number_input(
        "Lifetime total so far",
        value=in_file,
        key=f"so_far_{file}",
        help=f"As of {last}. An export covers only its own dates, so enter your channel's real total.",
        **bounds,
    )
    target = right.number_input(
        "Goal",
        value=min(summary.next_milestone(in_file, outlook), _LARGEST),
        key=f"goal_{file}",
        help="The lifetime total that you want to reach.",
        **bounds,
    )
    headline, detail = summary.goal(outlook, target - so_far)
    st.metric(f"From {so_far:,} to {target:,}", headline)
    st.caption(detail)


def unusual_days(days: pd.DataFrame, judged: bool) -> None:
    st.subheader("Was any recent day unusual?", anchor=False)
    lines = [
        f"- **{when:%a} {day_text(when)}**: {actual:,.10g}, "
        f"far {'above' if actual > expected else 'below'} "
        f"the expected {rough(expected)}{f' ({literal(holiday)})' if holiday else ''}"
        for when, actual, expected, holiday in days.iloc[::-1].itertuples()
    ]
    calm = (
        "No. The latest days were all within what was expected."
        if judged
        else "There are too few days to tell."
    )
    st.markdown("\n".join(lines) or calm)
    st.caption("Each of the last 28 days is judged against a forecast made the day before.")


def trust(forecaster: Forecaster) -> None:
    st.subheader("How far can I trust this?", anchor=False)
    method, label = OWN if forecaster.model else PRETRAINED, forecaster.channel.label
    try:
        with st.spinner("Replaying past forecasts…"):
            past = forecaster.replay()
    except ViewcastError as error:
        st.markdown(literal(error))
        return
    verdict, figure, scores = forecaster.remember(
        "trust", lambda: (past.verdict(method), charts.past(past.forecasts(method), label), past.scores())
    )
    st.markdown(f"**{verdict}**")
    draw(figure)
    days = past.actual.shape[1]
    columns: dict[str, tuple[str, Callable[[float], str]]] = {
        "mae": ("Off per day", views_text),
        "relative_error": ("As a share", "{:.1%}".format),
        "total_mae": (f"Off per {days}-day total", views_text),
        "coverage": ("Days in range", "{:.0%}".format),
        "total_coverage": ("Totals in range", "{:.0%}".format),
    }
    shown = {
        title: ["n/a" if pd.isna(value) else form(value) for value in scores[name]]
        for name, (title, form) in columns.items()
    }
    aligned = dict.fromkeys(shown, st.column_config.TextColumn(alignment="right"))
    st.dataframe(pd.DataFrame(shown, scores.index.rename("Method")), column_config=aligned)
    st.caption("Each past forecast knew only the days before it. A range should hold about 80% of the time.")

"""How right past forecasts were: one sentence, and the evidence folded away."""

from functools import partial

import pandas as pd
import streamlit as st

from forecast.channel import forecasts
from forecast.charts import outlook as charts
from forecast.dashboard.drawing import draw
from forecast.dashboard.results import Results
from forecast.dashboard.text import literal
from forecast.errors import ViewcastError
from forecast.outlook.backtesting import MOST_ORIGINS, OWN, PRETRAINED, Replay
from forecast.phrases import views_text


def verdict(results: Results) -> str:
    """Shows the sentence, and returns it."""
    given = results.channel.reading, results.covariates, results.model
    try:
        sentence = results.computed("trust", lambda: forecasts.trust(*given), fits=2 * MOST_ORIGINS)
    except ViewcastError as error:
        sentence = f"Past forecasts could not be checked. {error}"
    st.markdown(f":material/fact_check: {literal(sentence)}")
    return sentence


def evidence(results: Results) -> None:
    fold = st.expander(
        "How far can I trust this?", icon=":material/fact_check:", key="trust", on_change="rerun"
    )
    if not fold.open:
        return
    method, channel = OWN if results.model else PRETRAINED, results.channel
    with fold:
        try:
            replay = partial(
                forecasts.replayed, channel.reading, results.covariates, results.model, baselines=True
            )
            past = results.computed("replay", replay, fits=2 * MOST_ORIGINS)
        except ViewcastError as error:
            st.markdown(literal(error))
            return
        st.markdown(past.verdict(method))
        draw(charts.past(past.forecasts(method), channel.label, channel.reading.kind))
        st.table(_scores(past), border="horizontal")
        st.caption(
            "These are averages over forecasts made again from past dates, each knowing only the days before "
            "it. A likely range should hold about 80% of the time."
        )


def _scores(past: Replay) -> pd.DataFrame:
    """Two columns of figures, which is what a phone has room for."""
    scores = past.scores()

    def column(error: str, held: str) -> list[str]:
        return [
            "n/a"
            if pd.isna(off)
            else f"off by {views_text(off)}" + ("" if pd.isna(share) else f"  \n{share:.0%} in range")
            for off, share in zip(scores[error], scores[held], strict=True)
        ]

    table = {"Single days": column("mae", "coverage")}
    if scores["total_mae"].notna().any():
        table = {f"Over {past.days} days": column("total_mae", "total_coverage")} | table
    return pd.DataFrame(table, scores.index.rename("Method"))

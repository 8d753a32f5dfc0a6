"""The panels of the Train page."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from forecast.calendars import countries
from forecast.charts import training as charts
from forecast.charts.theme import SPLIT_NAMES
from forecast.dashboard import settings
from forecast.dashboard.drawing import draw
from forecast.dashboard.text import literal
from forecast.dashboard.training import runs
from forecast.dashboard.visitor import Channel
from forecast.errors import SettingsError
from forecast.learning.run import Epoch, Run, history_table
from forecast.phrases import views_text, word

_MODELS = {"model": "This model", "yesterday": "Yesterday", "last_week": "Same day last week"}
_LOOKS = {
    "fine": (st.success, "check_circle"),
    "diverged": (st.error, "error"),
    "unlike": (st.info, "info"),
}


def _switch(label: str, options: tuple[str, str], key: str, help: str) -> bool:
    """Whether the second of two views is chosen."""
    chosen = st.segmented_control(
        label, options, default=options[0], required=True, key=key, help=help, persist_state="session"
    )
    return chosen == options[1]


def _by_split(table: pd.DataFrame, text: Callable[[float], str]) -> None:
    rows = [["", *SPLIT_NAMES.values()], ["---", *["--:"] * len(table.columns)]]
    rows += [[name, *map(text, values)] for name, *values in table.itertuples()]
    st.markdown("\n".join(f"| {' | '.join(row)} |" for row in rows))


def days_switch() -> bool:
    options = ("All days", "Held-out days")
    return _switch("Days shown", options, "days_shown", "Held-out days are for validation and the test.")


def measure_switch() -> bool:
    help = "The mean absolute error in views, or the loss that training minimizes, on its scaled targets."
    return _switch("Measure", ("In views", "As the loss"), "measure", help)


def progress(status: Any, chart: Any, as_loss: bool) -> runs.OnEpochs:
    """Draws the curves in `chart` while they grow."""
    config = settings.current()

    def show(epochs: list[Epoch]) -> None:
        most = f"{'at most ' * bool(config.patience)}{config.epochs:,}"
        status.progress(len(epochs) / config.epochs, f"Training: epoch {len(epochs):,} of {most}")
        with chart:
            draw(charts.losses(history_table(epochs), config.loss if as_loss else None))

    return show


def headline(run: Run) -> None:
    config = run.config
    facts = [
        f"{config.depth} × {config.width:,} network" if config.depth else "Linear model",
        f"{run.model.window}-day window",
        f"{run.parameters:,} parameters",
        f"learning rate {config.rate:.3g}",
    ]
    if not run.trained:
        facts = ["Loaded from your file (change a setting to train afresh)", *facts]
        facts += [f"holidays of {countries()[run.model.country]}"] if run.model.country else []
    else:
        facts += [
            f"kept epoch {run.kept_epoch:,} of {len(run.epochs):,}",
            f"on the {word(run.device)} device",
        ]
    if run.diverged:
        st.error(run.verdict, icon=":material/error:")
    else:
        st.markdown(f"**{run.verdict}**")
    st.caption(" · ".join(facts))


def predictions(channel: Channel, run: Run, held_out: bool) -> None:
    draw(
        runs.with_run(
            channel,
            "predictions",
            lambda: charts.predictions(run.predictions, channel.label),
            held_out,
        )
    )


def curves(channel: Channel, run: Run, as_loss: bool) -> None:
    if not run.epochs:
        st.caption(
            "No epoch finished, so there is no curve." if run.diverged else "A loaded model has no curves."
        )
        return
    loss, naive = (run.config.loss, run.losses) if as_loss else (None, run.errors)
    draw(
        runs.with_run(
            channel,
            "curves",
            lambda: charts.losses(run.history, loss, naive["naive"], run.kept_epoch),
            as_loss,
        )
    )


def errors(run: Run) -> None:
    _by_split(run.errors[list(_MODELS)].T.rename(_MODELS), views_text)
    days = run.predictions["split"].value_counts()
    st.caption(
        f"Mean absolute error over {days['train']:,} training, {days['validation']:,} validation and "
        f"{days['test']:,} test days."
    )


def diagnosis(channel: Channel, run: Run) -> None:
    if not run.trained:
        st.caption("A diagnosis needs the loss curves.")
        help = "Train a new model on this data, with the loaded model's settings."
        st.button("Train with these settings", on_click=settings.use, args=[run.config], help=help)
        return
    try:
        found = runs.diagnosis(channel, run)
    except SettingsError as error:
        st.caption(f"The reference models were not trained. {literal(error)}")
        return
    box, icon = _LOOKS.get(found.verdict, (st.warning, "warning"))
    if found.verdict == "fine" and not found.evidence.iloc[0].lt(1).all():
        box, icon = _LOOKS["unlike"]
    box(f"**{found.title}.** {found.reason}", icon=f":material/{icon}:")
    if found.remedy:
        st.button(
            f"Try {settings.described(found.remedy.changes(run.config))}",
            key="remedy",
            type="primary",
            icon=":material/build:",
            on_click=settings.use,
            args=[found.remedy],
            help="Apply the remedy and train again. It rests on the training and validation days only.",
        )
    _by_split(found.evidence, lambda share: "n/a" if pd.isna(share) else f"{share:,.0%}")
    st.caption("Each loss as a share of the better naive guess's on the same days. Under 100% beats it.")

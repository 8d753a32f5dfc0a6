"""The panels of the Compare page. A sweep or a search keeps what it finished when it is stopped."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd
import streamlit as st

from forecast.charts import comparing as charts
from forecast.charts.training import SPLIT_NAMES
from forecast.dashboard import settings, training
from forecast.dashboard.jobs import admit, job
from forecast.dashboard.page import draw
from forecast.dashboard.visitor import Channel, visitor
from forecast.learning import noise, sweeps
from forecast.learning.config import SETTINGS, Config, differing
from forecast.learning.run import views_text
from forecast.learning.search import Trial, search, winner
from forecast.learning.splits import fits
from forecast.tables import to_csv

MOST_CURVES = 8
SWEEPABLE = [
    name for name, s in SETTINGS.items() if (s.steps or s.choices or s.kind is bool) and name != "device"
]
_FIRST_TRIED = {
    "window": ["1", "7", "28", "56"],
    "depth": ["0", "1", "2", "3", "4"],
    "width": ["10", "100", "500"],
    "learning_rate": ["0.0001", "0.001", "0.01", "0.1"],
    "batch_size": ["16", "64", "256"],
    "epochs": ["5", "20", "100"],
    "members": ["1", "3", "5"],
}


@dataclass
class _Sweep:
    config: Config = field(default_factory=Config)
    names: tuple[str, ...] = ()
    planned: int = 0
    rows: list[dict[str, Any]] = field(default_factory=list)


def your_runs(channel: Channel) -> None:
    kept = training.kept_runs(channel)
    if len(kept) < 2:
        # The page opens on a comparison: the visitor's settings beside the linear model, or a network.
        config = settings.current()
        for each in (config, replace(config, depth=0 if config.depth else Config().depth)):
            if all(run.config != each for run in kept):
                with st.spinner("Training"):
                    training.train_and_keep(channel, each)
    names = differing([run.config for run in kept])
    rows = [
        {"Run": run.number}
        | {
            settings.short_label(name): settings.word(SETTINGS[name].show(getattr(run.config, name)))
            for name in names
        }
        | {f"{label} error": run.summary[f"{part}_mae"] for part, label in SPLIT_NAMES.items()}
        | {"Kept epoch": "diverged" if run.summary["diverged"] else str(run.summary["kept_epoch"])}
        for run in reversed(kept)
    ]
    errors = {
        f"{label} error": st.column_config.NumberColumn(format="%,.1f") for label in SPLIT_NAMES.values()
    }
    picked = st.dataframe(
        pd.DataFrame(rows),
        hide_index=True,
        column_config=errors,
        on_select="rerun",
        key=f"runs_{kept[-1].number}",
    )["selection"]["rows"]
    chosen = [kept[-1 - row] for row in picked if row < len(kept)]
    st.caption(
        "Each model from the Train page, with the settings that differ and its errors in views a day. "
        f"Choose by the validation error. Tick rows to pick which curves are drawn, {MOST_CURVES} at most."
    )
    shown = sorted(chosen or kept, key=lambda run: run.number)[-MOST_CURVES:]
    histories = {f"Run {run.number}": run.history for run in shown}
    for column, (part, label) in zip(st.columns(3), SPLIT_NAMES.items(), strict=True):
        with column:
            st.markdown(f"**{label} days**")
            draw(charts.curves(histories, part))
    with st.container(horizontal=True):
        st.button(
            "Use the ticked run's settings",
            disabled=len(chosen) != 1,
            on_click=lambda: settings.use(chosen[0].config),
            help="Tick one row, and the Train page and the sweeps below take its settings.",
        )
        st.button(
            "Clear the list", on_click=kept.clear, help="Forget these runs, and start from your settings."
        )


def sweep(channel: Channel) -> None:
    config, lists = settings.current(), {}
    first, second = st.columns(2)
    with first:
        across = _setting_picker("Setting to sweep", SWEEPABLE, "sweep_first", SWEEPABLE.index("depth"))
        lists[across] = _values(channel, across, 12)
    with second:
        if by := _setting_picker(
            "Second setting", [name for name in SWEEPABLE if name != across], "sweep_second", None
        ):
            lists[by] = _values(channel, by, MOST_CURVES)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        seeds = st.number_input(
            "Seeds", 1, 20, 3, key="sweep_seeds", width=140, persist_state="session",
            help="How many times each combination is trained. Three or more tell a difference from noise.",
        )  # fmt: skip
        start = _start("Run the sweep", "play_arrow", "Train every combination.")
    result, slot = visitor().remember("sweep", channel.key, _Sweep), st.empty()
    if start:
        values: dict[str, Any] = {
            name: [SETTINGS[name].parse(text) for text in lists[name]] for name in lists
        }
        configs = list(dict.fromkeys(sweeps.grid(config, **values, seed=config.seeds(seeds))))
        training.admit_all(channel, configs)
        result.config, result.names, result.planned, result.rows = config, tuple(lists), len(configs), []
        with _stoppable(slot, f"Training {len(configs)} models") as report:
            special: dict[str, Any] = {"country": channel.country, "events": channel.events}
            for run in sweeps.train_each(channel.views, configs, **special, on_progress=report):
                result.rows.append(sweeps.summary(run, [*lists, "seed"]))
    if len(result.rows) < result.planned:
        slot.info(
            f"Stopped after {len(result.rows)} of {result.planned} runs.", icon=":material/stop_circle:"
        )
    if result.rows:
        _sweep_result(result)


def _setting_picker(label: str, names: list[str], key: str, index: int | None) -> Any:
    return st.selectbox(
        label, names, index, settings.short_label, key=key, placeholder="None", persist_state="session",
        help="All other settings stay as they are on the Train page.",
    )  # fmt: skip


def _values(channel: Channel, name: str, most: int) -> list[str]:
    setting = SETTINGS[name]
    offered = settings.offered(setting)
    usual = _FIRST_TRIED.get(name, offered[:most])
    if name == "window":
        usual = [text for text in usual if fits(channel.views, Config(window=int(text)))]
    return st.multiselect(
        f"{settings.short_label(name)}: values to try",
        offered,
        usual,
        settings.word,
        key=f"sweep_values_{name}_{len(usual)}",
        max_selections=most,
        accept_new_options=bool(setting.steps),
        persist_state="session",
        help=f"{setting.help} Each value is {setting.allowed}.",
    )


def _sweep_result(result: _Sweep) -> None:
    def compute() -> tuple[pd.DataFrame, str, dict[str, str], list[Any]]:
        table = pd.DataFrame(result.rows)
        spread = noise.spread(table, names)
        spread[list(names)] = spread[list(names)].map(settings.word)
        title = SETTINGS[names[0]].label
        if len(names) == 1:
            figures = [charts.spread(spread, names[0], title)]
        else:
            parts = (spread[spread["split"] == part] for part in SPLIT_NAMES)
            figures = [
                charts.spread(part, names[0], title, names[1], settings.short_label(names[1]))
                for part in parts
            ]
        return table, noise.noise_verdict(table, names), noise.best(table, names), figures

    names = result.names
    table, verdict, best, figures = visitor().remember("sweep result", repr(result), compute)
    st.markdown(f"**{verdict}**")
    if not best:
        return
    for column, figure, label in zip(st.columns(len(figures)), figures, SPLIT_NAMES.values(), strict=False):
        with column:
            if len(figures) > 1:
                st.markdown(f"**{label} days**")
            draw(figure)
    naive = ", ".join(
        f"{views_text(table[f'{part}_naive'].iloc[0])} ({name.lower()})" for part, name in SPLIT_NAMES.items()
    )
    st.caption(
        f"Points are means, and bars run from the best seed to the worst. The naive guess is off by {naive}."
    )
    chosen = replace(result.config, **{name: SETTINGS[name].parse(text) for name, text in best.items()})
    with st.container(horizontal=True):
        _use_button(f"Use {settings.described(best)}", chosen, "use_sweep")
        st.download_button(
            "Download the runs", lambda: to_csv(table.set_index(list(names))), "sweep.csv", "text/csv",
            icon=":material/download:", on_click="ignore", help="A row per run, with its errors in views.",
        )  # fmt: skip


def find_settings(channel: Channel) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        seconds = st.selectbox(
            "Time budget", (5, 10, 30, 60, 120), 1, "{} seconds".format, key="search_seconds", width=140,
            persist_state="session", help="The search stops after this long. More time tries more settings.",
        )  # fmt: skip
        help = "Try variations of your settings, and apply the one with the lowest validation error."
        start = _start("Find good settings", "search", help)
    trials: list[Trial] = visitor().remember("search", channel.key, list)
    slot = st.empty()
    if start:
        config = settings.current()
        training.admit_all(channel, [config])
        admit(seconds)
        trials.clear()
        with _stoppable(slot, "Searching") as report:
            special: dict[str, Any] = {"country": channel.country, "events": channel.events}
            for trial in search(channel.views, config, seconds, **special, on_progress=report):
                trials.append(trial)
        if trials:
            settings.use(winner(trials).config)
            st.rerun()
        slot.info("No run finished in that time. Allow more.", icon=":material/timer:")
    if trials:
        _search_result(trials)


def _search_result(trials: list[Trial]) -> None:
    first, best = trials[0], winner(trials)
    tried = f"Of {len(trials)} setting{'s' * (len(trials) > 1)} tried"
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
        _use_button("Use these settings", best.config, "use_search")
    rows = [
        {
            "Validation error": trial.validation_mae,
            "Changes": settings.described(trial.config.changes(first.config)) or "None: the starting point",
        }
        for trial in sorted(trials, key=lambda trial: trial.validation_mae)[:8]
    ]
    error = st.column_config.NumberColumn(format="%,.1f")
    st.dataframe(
        pd.DataFrame(rows), hide_index=True, column_config={"Validation error": error}, width="content"
    )
    st.caption(
        "The best of many tries flatters itself on the validation days. The test days had no say in it."
    )


def _start(label: str, icon: str, help: str) -> bool:
    """Whether the button was pressed. Unlike its value, this note outlasts a restart of the page."""
    note = {label: True}
    st.button(
        label,
        type="primary",
        icon=f":material/{icon}:",
        help=help,
        on_click=st.session_state.update,
        args=[note],
    )
    return st.session_state.pop(label, False)


def _use_button(label: str, config: Config, key: str) -> None:
    help = "Make these your settings, here and on the Train page."
    st.button(
        label, key=key, on_click=settings.use, args=[config], disabled=config == settings.current(), help=help
    )


@contextmanager
def _stoppable(slot: Any, text: str) -> Iterator[sweeps.OnProgress]:
    """Queue a job under a progress bar. Stop needs no handler, since any click ends this run of the page."""
    with slot.container(horizontal=True, vertical_alignment="center"):
        bar = st.progress(0.0, text)
        st.button("Stop", icon=":material/stop:", help="Stop now, and keep what has finished.")
    with job():
        yield training.throttled(lambda share: bar.progress(share, text))
    slot.empty()

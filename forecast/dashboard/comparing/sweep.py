"""The Compare page's sweep, which keeps what it finished when it is stopped."""

from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd
import streamlit as st

from forecast.charts import comparing as charts
from forecast.charts.theme import SPLIT_NAMES
from forecast.covariates import Covariates
from forecast.dashboard import settings
from forecast.dashboard.comparing.controls import MOST_CURVES, start_button, stoppable, use_button
from forecast.dashboard.download import download
from forecast.dashboard.drawing import draw
from forecast.dashboard.training.runs import admit_all
from forecast.dashboard.visitor import Channel, remember
from forecast.learning import noise, sweeps
from forecast.learning.config import SETTINGS, Config
from forecast.learning.splits import fits
from forecast.phrases import word
from forecast.tables import to_csv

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
    covariates: Covariates = field(default_factory=Covariates)
    names: tuple[str, ...] = ()
    planned: int = 0
    rows: list[dict[str, Any]] = field(default_factory=list)


def sweep(channel: Channel) -> None:
    config, lists = settings.current(), {}
    names = [name for name in SWEEPABLE if config.can_vary(name)]
    first, second = st.columns(2)
    with first:
        across = _setting_picker("Setting to sweep", names, "sweep_first", names.index("depth"))
        lists[across] = _values(channel, across, 12)
    with second:
        apart = {across, *({"pretrain", "activation"} if across in ("pretrain", "activation") else ())}
        if by := _setting_picker(
            "Second setting", [n for n in names if n not in apart], "sweep_second", None
        ):
            lists[by] = _values(channel, by, MOST_CURVES)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        seeds = st.number_input(
            "Seeds", 1, 20, 3, key="sweep_seeds", width=140, persist_state="session",
            help="How many times each combination is trained. Three or more tell a difference from noise.",
        )  # fmt: skip
        start = start_button("Run the sweep", "play_arrow", "Train every combination.")
    result, slot = remember("sweep", channel.file_key, _Sweep), st.empty()
    if start:
        values: dict[str, Any] = {
            name: [settings.parsed(SETTINGS[name], text) for text in lists[name]] for name in lists
        }
        configs = list(dict.fromkeys(sweeps.grid(config, **values, seed=config.seeds(seeds))))
        need = admit_all(channel, configs)
        result.config, result.covariates = config, channel.covariates
        result.names, result.planned, result.rows = tuple(lists), len(configs), []
        with stoppable(slot, f"Training {len(configs)} models", need) as report:
            for run in sweeps.train_each(channel.views, configs, channel.covariates, on_progress=report):
                result.rows.append(sweeps.summary(run, [*lists, "seed"]))
    if len(result.rows) < result.planned:
        slot.info(
            f"Stopped after {len(result.rows)} of {result.planned} runs.", icon=":material/stop_circle:"
        )
    if result.rows:
        _sweep_result(channel, result)


def _setting_picker(label: str, names: list[str], key: str, index: int | None) -> Any:
    return st.selectbox(
        label, names, index, settings.short_label, key=key, placeholder="None", persist_state="session",
        help="All other settings stay as on the Train page. Those that could have no effect are not offered.",
    )  # fmt: skip


def _values(channel: Channel, name: str, most: int) -> list[str]:
    setting = SETTINGS[name]
    offered = settings.offered(setting)
    usual = _FIRST_TRIED.get(name, offered[:most])
    if name == "window":
        offered = [
            t for t in offered if fits(channel.views, replace(settings.current(), window=setting.parse(t)))
        ]
        usual = [text for text in usual if text in offered]
    return st.multiselect(
        f"{settings.short_label(name)}: values to try",
        offered,
        usual,
        word,
        key=f"sweep_values_{name}_{len(usual)}",
        max_selections=most,
        accept_new_options=bool(setting.steps),
        persist_state="session",
        help=f"{setting.help} Each value is {setting.allowed}.",
    )


def _sweep_result(channel: Channel, result: _Sweep) -> None:
    def compute() -> tuple[pd.DataFrame, str, dict[str, str], list[Any]]:
        table = sweeps.sweep_table(result.rows, channel.views)
        ranges = noise.seed_ranges(table, names)
        ranges[list(names)] = ranges[list(names)].map(word)
        title = SETTINGS[names[0]].label
        if len(names) == 1:
            figures = [charts.seed_ranges(ranges, names[0], title)]
        else:
            parts = (ranges[ranges["split"] == part] for part in SPLIT_NAMES)
            figures = [
                charts.seed_ranges(part, names[0], title, names[1], settings.short_label(names[1]))
                for part in parts
            ]
        return table, noise.noise_verdict(table, names), noise.best(table, names), figures

    names = result.names
    table, verdict, best, figures = remember("sweep result", repr(result), compute)
    st.markdown(f"**{verdict}**")
    others = {name: text for name, text in result.config.changes().items() if name not in names}
    st.caption(
        f"These runs had {settings.described(others) + ', and otherwise ' if others else ''}the recommended "
        f"settings, with {settings.special_days(result.covariates) or 'no holidays or events'}."
    )
    if not best:
        return
    for column, figure, label in zip(st.columns(len(figures)), figures, SPLIT_NAMES.values(), strict=False):
        with column:
            if len(figures) > 1:
                st.markdown(f"**{label} days**")
            draw(figure)
    naive = ", ".join(
        f"{noise.number_text(table[f'{part}_naive'].iloc[0])} ({name.lower()})"
        for part, name in SPLIT_NAMES.items()
    )
    st.caption(
        f"Points are means, and bars run from the best seed to the worst. The naive guess is off by {naive}."
    )
    winning = {name: SETTINGS[name].parse(text) for name, text in best.items()}
    with st.container(horizontal=True):
        use_button(settings.changed(settings.current(), winning), "use_sweep")
        download(
            "Download the runs", lambda: to_csv(table.set_index(list(names))), "sweep.csv", "text/csv",
            help="A row per run, with its errors.",
        )  # fmt: skip

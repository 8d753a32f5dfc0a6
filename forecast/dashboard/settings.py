"""The visitor's training settings: in their session, in the URL, and as widgets."""

from dataclasses import replace
from datetime import date
from typing import Any

import streamlit as st

from forecast.calendars import place_name
from forecast.covariates import Covariates
from forecast.dashboard.text import literal
from forecast.dashboard.visitor import visitor
from forecast.errors import SettingsError
from forecast.learning.config import PRESETS, SETTINGS, Config, Setting, read_settings
from forecast.phrases import counted, quoted, word

MAIN = ("window", "depth", "width", "optimizer")
FOLDED = {
    "Training": ("loss", "learning_rate", "batch_size", "epochs", "patience", "seed", "momentum", "alpha"),
    "Network": ("inputs", "activation", "residual", "pretrain"),
    "Against overfitting": ("dropout", "members", "l1", "l2"),
    "Days and device": ("validation_start", "test_start", "share", "device"),
}


def current() -> Config:
    """The visitor's settings. A visit starts from those in its URL."""
    if "config" not in st.session_state:
        st.session_state["config"], st.session_state["setting_problems"] = read_settings(
            st.query_params.to_dict()
        )
    return st.session_state["config"]


def use(config: Config) -> None:
    """Make these the visitor's settings. The model that they loaded or trained is no longer theirs."""
    st.session_state["config"] = config
    st.session_state.pop("loaded_model", None)
    for slot in ("model", "loaded model"):
        visitor().store.put(slot, None)


def share(stayed: bool = False) -> None:
    """Keep the settings and the URL alike, and say which values were refused since the last run.

    A page switch empties the URL, so an empty one counts only if the visitor has `stayed` on the page.
    """
    state = st.session_state
    given, shown = st.query_params.to_dict(), current().changes()
    arrived = not stayed and not given
    if not arrived and given != shown == state.get("in_url"):
        # The URL has changed and the settings have not: that is Back or Forward.
        config, state["setting_problems"] = read_settings(given or state.get("in_bare_url", {}))
        if config != current():
            use(config)
    state["in_url"] = wanted = current().changes()
    if arrived or not wanted:
        state["in_bare_url"] = wanted
    if given != wanted:
        st.query_params.from_dict(wanted)
    # The slot is always there, so that a message does not shift and redraw all that follows it.
    with st.container():
        for problem in state.pop("setting_problems", ()):
            st.warning(literal(problem), icon=":material/warning:")


def controls_were_shown() -> bool:
    """Whether the last run drew them, since Streamlit forgets a widget that a run leaves out."""
    return "preset" in st.session_state


def parsed(setting: Setting, text: str) -> Any:
    """What the visitor typed, or an error that calls the setting what the page does."""
    try:
        return setting.parse(text)
    except SettingsError:
        label = short_label(setting.name)
        raise SettingsError(f"{label} must be {setting.allowed}, not {quoted(text)}.") from None


def changed(config: Config, changes: dict[str, Any]) -> Config:
    """Pre-training and the sigmoid go together, so a change to one carries the other along."""
    along: dict[str, Any] = {}
    if changes.get("pretrain"):
        along["activation"] = "sigmoid"
    elif changes.get("activation", "sigmoid") != "sigmoid":
        along["pretrain"] = False
    return replace(config, **changes | along)


def special_days(covariates: Covariates) -> str:
    """Such as "holidays of Taiwan and 3 events", or "" for neither."""
    parts = [f"holidays of {place_name(covariates.country)}"] if covariates.country else []
    parts += [counted(len(covariates.events), "event")] if covariates.events else []
    return " and ".join(parts)


def described(changes: dict[str, str]) -> str:
    """Settings in a line, as in "Depth: 3, Optimizer: SGD"."""
    return ", ".join(f"{short_label(name)}: {word(text)}" for name, text in changes.items())


def short_label(name: str) -> str:
    return SETTINGS[name].label.split(" (")[0]


def offered(setting: Setting, *also: Any) -> list[str]:
    """The values that a list offers, as text."""
    if setting.kind is bool:
        return ["off", "on"]
    values = setting.choices or sorted({*setting.steps, *also} - {None})
    return [setting.show(value) for value in [*[None] * bool(setting.blank), *values]]


def controls() -> None:
    """The main settings in front, and the rest folded away."""
    config = current()
    with st.container(border=True):
        st.session_state["preset"] = next(
            (name for name, preset in PRESETS.items() if preset == config), None
        )
        st.selectbox(
            "Preset",
            PRESETS,
            index=None,
            key="preset",
            placeholder="Your own settings",
            on_change=lambda: use(PRESETS.get(st.session_state["preset"], Config())),
            help="The lecture's models take raw views and train without early stopping.",
        )
        _grid(MAIN, config)
    for title, names in FOLDED.items():
        with st.expander(title):
            _grid(names, config)


def _grid(names: tuple[str, ...], config: Config) -> None:
    paired = [name for name in names if SETTINGS[name].kind not in (bool, date)]
    for first in range(0, len(paired), 2):
        with st.container(horizontal=True, wrap=False, vertical_alignment="bottom"):
            for name in paired[first : first + 2]:
                _widget(SETTINGS[name], config)
    for name in names:
        if name not in paired:
            _widget(SETTINGS[name], config)


def _widget(setting: Setting, config: Config) -> None:
    key, value = f"setting_{setting.name}", getattr(config, setting.name)
    common: dict[str, Any] = {
        "label": short_label(setting.name),
        "help": setting.help,
        "key": key,
        "on_change": lambda: _change(setting, st.session_state[key]),
        "disabled": not config.uses(setting.name),
    }
    listed = bool(setting.choices or setting.steps)
    st.session_state[key] = setting.show(value) if listed else value
    if listed:
        typed = not setting.choices
        common["help"] += f" Pick a value or type {setting.allowed}." * typed
        st.selectbox(options=offered(setting, value), format_func=word, accept_new_options=typed, **common)
    elif setting.kind is bool:
        st.toggle(**common)
    elif setting.kind is date:
        st.date_input(value=None, min_value=date.min, max_value=date.max, format="YYYY-MM-DD", **common)
    else:
        st.number_input(min_value=int(setting.low), max_value=int(setting.high), **common)


def _change(setting: Setting, given: Any) -> None:
    try:
        use(changed(current(), {setting.name: parsed(setting, given) if isinstance(given, str) else given}))
    except SettingsError as error:
        st.session_state["setting_problems"] = [f"{error} It stays as it was."]

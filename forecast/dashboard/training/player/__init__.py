"""The Train page's player: the network, its predictions and its loss curves, moving together in the browser.

The browser only draws. Every number comes from `learning.playback`, in one message that `packed` writes
and `recording.js` reads.
"""

from pathlib import Path
from typing import Any
from uuid import uuid4

import msgspec
import numpy as np
import streamlit as st

from forecast.charts import theme
from forecast.charts.axes import needs_log
from forecast.charts.training import first_day, thinned
from forecast.learning.examples import LAGS, Examples
from forecast.learning.network import ACTIVATIONS
from forecast.learning.playback import Frame, Playback
from forecast.learning.run import Run, history_table
from forecast.series import Kind, as_days, kind_of

_HERE = Path(__file__).parent
_SCRIPTS = ("recording", "canvas", "network", "charts", "story", "player")
_SOURCE: dict[str, Any] = {
    "html": (_HERE / "player.html").read_text("utf-8"),
    "css": (_HERE / "player.css").read_text("utf-8"),
    "js": "\n".join((_HERE / f"{name}.js").read_text("utf-8") for name in _SCRIPTS),
}
_COLOURS = {
    "actual": theme.ACTUAL,
    "predicted": theme.PREDICTED,
    "positive": theme.PREDICTED,
    "negative": theme.ALERT,
    "unit": theme.CONTENDERS[0],
    "splits": list(theme.SPLIT_COLOURS.values()),
}


def show(message: bytes) -> None:
    st.components.v2.component("player", isolate_styles=False, **_SOURCE)(data=message, key="player")


def packed(run: Run, played: Playback, label: str) -> bytes:
    """The length of a JSON header, the header, and then the arrays that it lists."""
    data, config, rows = run.examples, run.config, played.rows
    history = (
        thinned(history_table([run.untrained, *run.epochs]), list(played.frames)) if run.epochs else None
    )
    arrays = {
        name: np.stack([getattr(frame, name) for frame in played.frames.values()]) for name in Frame._fields
    } | {
        "days": as_days(data.dates[rows]).astype(np.int32),
        "actual": data.actual[rows],
        "origin": played.origin,
        "x": data.x[rows][:, played.inputs],
    }
    marks = [(name, lag) for name in data.special_days.names for lag in LAGS]
    inputs = [*((None, back + 1) for back in range(data.window)), *marks]
    header = {
        "id": uuid4().hex,
        "arrays": [[name, array.dtype.name, array.shape] for name, array in arrays.items()],
        "label": label,
        "colours": _COLOURS,
        "splitNames": list(theme.SPLIT_NAMES.values()),
        "bounds": [max(0, bound - rows.start) for bound in data.bounds],
        "opensOn": max(0, int(data.dates[rows].searchsorted(first_day(run.predictions)))),
        "logScale": needs_log(run.predictions["actual"]),
        "epochs": list(played.frames),
        "kept": run.kept_epoch,
        "history": None if history is None else history.reset_index().to_dict("list"),
        "naive": {"loss": run.losses["naive"].tolist(), "error": run.errors["naive"].tolist()},
        "errors": run.errors["model"].tolist(),
        "inputs": [inputs[column] for column in played.inputs],
        "inputCount": len(inputs),
        "window": data.window,
        "units": [units.tolist() for units in played.units],
        "originName": _origin_name(data),
        "rest": ACTIVATIONS[config.activation].rest,
        **{name: getattr(config, name) for name in ("width", "activation", "residual", "members", "loss")},
    }
    text = msgspec.json.encode(header)
    return b"".join([len(text).to_bytes(4, "little"), text, *(array.tobytes() for array in arrays.values())])


def _origin_name(data: Examples) -> str:
    """What an output of zero predicts."""
    if kind_of(data.views) == Kind.LEVEL:
        return "Yesterday, plus a usual change"
    if data.scaling.form == "raw":
        return "Training days' mean"
    return "Yesterday" if data.scaling.origin_days == 1 else "The last days' median"

"""One colour for one meaning, and the frame that all charts share.

Colours that meet in a chart stay apart for colour-blind people, in light and in dark. The first six
follow Okabe and Ito.
"""

from collections.abc import Iterable
from typing import Any

import altair as alt
import pandas as pd
from altair.utils.schemapi import disable_debug_mode

# Checking each object against the schema costs more than drawing it. The tests check whole charts.
disable_debug_mode()

# What happened, or is given.
ACTUAL = "#858C96"
# What a model made of it.
PREDICTED = "#0F7FC4"
# Something is wrong: an unusual day, a gap, or the model that a lesson sets out to cure.
ALERT = "#D55E00"
TRAIN, VALIDATION, TEST = "#009E73", "#E69F00", "#CC79A7"
# A part of a model, such as one unit.
PART = "#8CC3E8"
# The things that a chart compares: runs, optimizers or remedies.
CONTENDERS = ("#7B5CF0", "#22C7D6", "#B0126B", "#A5C800", "#96782D")

SPLIT_NAMES = {"train": "Training", "validation": "Validation", "test": "Test"}
SPLIT_COLOURS = dict(zip(SPLIT_NAMES.values(), (TRAIN, VALIDATION, TEST), strict=True))

Figure = dict[str, Any]
NOTEBOOK_WIDTH = 680
_ROOM = f"(containerSize()[0] || {NOTEBOOK_WIDTH})"
_LEGEND: dict[str, Any] = {"orient": "top", "labelLimit": 260, "symbolOpacity": 1}


def contenders(names: Iterable[str]) -> dict[str, str]:
    return dict(zip(names, CONTENDERS, strict=False))


def colours(field: str, by_name: dict[str, str], title: str | None = None) -> alt.Color:
    """Its legend wraps into as many columns as fit, down to a phone's width."""
    # The plot's own width changes while it is laid out, and a legend that followed it would lose rows.
    columns = {"expr": f"max(1, floor(({_ROOM} - 80) / {36 + 6 * max(map(len, by_name))}))"}
    return alt.Color(
        f"{field}:N",
        scale=alt.Scale(domain=list(by_name), range=list(by_name.values())),
        legend=alt.Legend(
            title=title, columns=columns, symbolSize=90, columnPadding=10, rowPadding=2, **_LEGEND
        ),
    )


def table(name: str = "rows") -> alt.Chart:
    """A chart of the table that `figure` is given under `name`. Its columns need explicit types."""
    return alt.Chart(alt.NamedData(name))


def figure(chart: Any, height: int | None = 320, **tables: pd.DataFrame) -> Figure:
    """The finished specification. Dates must be naive datetimes to show the same day in every time zone."""
    sized = chart.properties(height=height) if height else chart
    spec = sized.to_dict(validate=False, context={"pre_transform": False})
    return spec | {
        "config": {"legend": {"title": None, **_LEGEND}},
        "datasets": tables,
    }


def as_chart(figure: Figure) -> Any:
    """An Altair chart that holds its data, to show in a notebook, save, or combine with others."""

    def fill(part: Any) -> None:
        if isinstance(getattr(part, "data", None), alt.NamedData):
            # A frame would be refused from 5,000 rows on.
            part.data = alt.InlineData(alt.to_values(figure["datasets"][part.data.name])["values"])
        if isinstance(getattr(part, "height", None), int):
            part.width = NOTEBOOK_WIDTH
        for kind in ("layer", "vconcat", "hconcat"):
            for each in getattr(part, kind, ()):
                fill(each)

    # Altair combines only charts without these.
    outermost = ("$schema", "autosize", "config", "datasets")
    spec = {name: part for name, part in figure.items() if name not in outermost}
    chart = alt.Chart.from_dict(spec)
    fill(chart)
    return chart


def stacked(figures: Iterable[Figure]) -> Any:
    """One Altair chart of these, each under the last."""
    return alt.vconcat(*map(as_chart, figures)).resolve_scale(color="independent")

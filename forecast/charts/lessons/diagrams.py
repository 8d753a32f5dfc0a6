"""Small networks, drawn as the lectures draw them."""

from collections.abc import Sequence

import altair as alt
import numpy as np
import pandas as pd

from forecast.charts import theme

# By layer, each unit's name, its value and whether it is on. Then the weights (from, to) between the layers.
Units = Sequence[Sequence[tuple[str, str, bool]]]
Sketch = tuple[Units, Sequence[np.ndarray]]
_SIGNS = {"Positive weight": theme.PREDICTED, "Negative weight": theme.VALIDATION}


def networks(*sketches: Sketch) -> theme.Figure:
    """One network, or several in rows of two. A link's width is the size of its weight."""
    across = min(2, len(sketches))
    down = -(-len(sketches) // across)
    nodes, links = [], []
    for number, (units, weights) in enumerate(sketches):
        places = [
            [
                (
                    number % across + (depth + 0.5) / len(units),
                    number // across + (row + 0.6) / (len(layer) + 0.1),
                )
                for row in range(len(layer))
            ]
            for depth, layer in enumerate(units)
        ]
        for layer, spots in zip(units, places, strict=True):
            nodes += [(*spot, *unit) for spot, unit in zip(spots, layer, strict=True)]
        for depth, matrix in enumerate(weights):
            links += [
                (
                    *places[depth][a],
                    *places[depth + 1][b],
                    weight,
                    units[depth][a][2] and units[depth + 1][b][2],
                )
                for (a, b), weight in np.ndenumerate(matrix)
            ]
    wires = pd.DataFrame(links, columns=["x", "y", "x2", "y2", "weight", "on"])
    wires["sign"] = np.array(list(_SIGNS))[(wires["weight"] < 0).astype(int)]
    wires["width"] = 0.4 + 5 * wires["weight"].abs() / max(2, wires["weight"].abs().max())
    place = (
        alt.X("x:Q").scale(domain=[0, across], nice=False).axis(None),
        alt.Y("y:Q").scale(domain=[down, 0], nice=False).axis(None),
    )
    lit = alt.when(alt.datum.on).then(alt.value(1)).otherwise(alt.value(0.15))
    fill = alt.when(alt.datum.on).then(alt.value(theme.PART)).otherwise(alt.value(theme.ACTUAL))
    unit = theme.table("units").encode(*place)
    chart = alt.layer(
        theme.table("wires")
        .mark_rule()
        .encode(
            *place,
            theme.colours("sign", _SIGNS),
            alt.StrokeWidth("width:Q", scale=None),
            x2="x2:Q",
            y2="y2:Q",
            opacity=lit,
            tooltip=alt.Tooltip("weight:Q", title="Weight", format=".2f"),
        ),
        unit.mark_circle(size=1900, opacity=1).encode(fill=fill),
        unit.mark_text(fontSize=12, color="black").encode(text="value:N"),
        unit.mark_text(fontSize=13, dy=-31, color=theme.ACTUAL).encode(text="label:N"),
    )
    tallest = max(len(layer) for units, _ in sketches for layer in units)
    table = pd.DataFrame(nodes, columns=["x", "y", "label", "value", "on"])
    return theme.figure(chart, 70 + 80 * down * max(tallest, 2), units=table, wires=wires)

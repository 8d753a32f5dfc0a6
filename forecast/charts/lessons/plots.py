"""Lines, dots, bands and paths on one pair of axes.

A wide table has x as its index and a column for each named line. Each kind of mark turns its table into
rows of x, y and name, and `plot` lays the marks over each other.
"""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import altair as alt
import numpy as np
import pandas as pd

from forecast.charts import theme
from forecast.charts.axes import counts, date_axis, date_tip, number_tip


class Axis(NamedTuple):
    """`title` may come from a file: it is only ever a title. What lies outside `span` is cut off."""

    title: str
    span: tuple[float, float] | None = None
    form: Literal["number", "whole", "date", "log"] = "number"


class Marks(NamedTuple):
    """`draw` is given a chart that has the axes, and one that also has the colours and the tooltip."""

    rows: pd.DataFrame
    draw: Callable[[Any, Any], list[Any]]


DATE, EPOCH, STEP = Axis("Date", form="date"), Axis("Epoch", form="whole"), Axis("Step", form="whole")
_DAY_TIP = alt.Tooltip("x:T", title="Date", format=date_tip()["format"])
_LINE: dict[str, Any] = {"clip": True, "strokeJoin": "round"}


def plot(x: Axis, y: Axis, colours: dict[str, str], *marks: Marks, height: int = 360) -> theme.Figure:
    """Where there are `trails`, a slider moves through their steps in the browser."""
    tables = {f"rows{index}": each.rows for index, each in enumerate(marks)}
    place = (_channel(alt.X, "x", x, marks), _channel(alt.Y, "y", y, marks))
    tips = [alt.Tooltip("name:N", title="Line"), number_tip("y", y.title)]
    tips.insert(1, _DAY_TIP if x.form == "date" else number_tip("x", x.title))
    layers = []
    for (name, rows), each in zip(tables.items(), marks, strict=True):
        if len(rows):
            plain = theme.table(name).encode(*place)
            layers += each.draw(
                plain, plain.encode(theme.colours("name", colours or {"": theme.ACTUAL}), tooltip=tips)
            )
    chart = alt.layer(*layers)
    if steps := [int(rows["step"].max()) for rows in tables.values() if "step" in rows and len(rows)]:
        slider = alt.binding_range(min=0, max=max(steps), step=1, name="Replay ")
        chart = chart.add_params(alt.param(name="upto", value=max(steps), bind=slider))
    return theme.figure(chart, height, **{name: rows for name, rows in tables.items() if len(rows)})


def lines(wide: pd.DataFrame, width: float = 2.2, dashed: bool = False) -> Marks:
    dash = [5, 4] if dashed else [1, 0]
    return Marks(_long(wide), lambda _, named: [named.mark_line(strokeWidth=width, strokeDash=dash, **_LINE)])


def dots(wide: pd.DataFrame, size: int = 60) -> Marks:
    return Marks(_long(wide), lambda _, named: [named.mark_circle(size=size, opacity=1, clip=True)])


def strands(wide: pd.DataFrame, name: str) -> Marks:
    """Many faint lines under one name."""
    rows = _long(wide).rename(columns={"name": "line"}).assign(name=name)
    faint = {"strokeWidth": 1.1, "opacity": 0.6, **_LINE}
    return Marks(rows, lambda _, named: [named.mark_line(**faint).encode(detail="line:N")])


def bands(table: pd.DataFrame, x: str, by: str = "model") -> Marks:
    """A line of `mean` for each `by`, in a band from `low` to `high`."""
    rows = table[[x, "mean", by, "low", "high"]].set_axis(["x", "y", "name", "low", "high"], axis=1)
    return Marks(
        rows,
        lambda _, named: [
            named.mark_line(strokeWidth=2, **_LINE),
            named.mark_area(opacity=0.15, clip=True).encode(y="low:Q", y2="high:Q", tooltip=alt.value(None)),
            named.mark_point(opacity=0, size=120, clip=True),
        ],
    )


def path(table: pd.DataFrame, x: str, y: str, name: str) -> Marks:
    """Dots that are joined in the table's order."""
    rows = pd.DataFrame({"x": table[x], "y": table[y], "name": name, "order": range(len(table))})
    return Marks(
        rows,
        lambda _, named: [
            named.mark_line(strokeWidth=1.6, **_LINE).encode(order="order:Q"),
            named.mark_circle(size=45, opacity=1, clip=True),
        ],
    )


def trails(table: pd.DataFrame, x: str, y: str, by: str, joined: bool = True) -> Marks:
    """For each `by`, a small dot at each `step` so far, and a large one at the latest."""
    rows = pd.DataFrame({"x": table[x], "y": table[y], "name": table[by], "step": table["step"]})

    def draw(_: Any, named: Any) -> list[Any]:
        past, now = (named.transform_filter(f"datum.step {test} upto") for test in ("<=", "=="))
        line = past.mark_line(strokeWidth=1.6, opacity=0.85, **_LINE).encode(order="step:Q")
        return [line] * joined + [
            past.mark_circle(size=18 if joined else 36, opacity=0.7, clip=True),
            now.mark_circle(size=170, opacity=1, clip=True, stroke="white"),
        ]

    return Marks(rows, draw)


def rings(table: pd.DataFrame, x: str, y: str) -> Marks:
    """A closed contour for each `level`."""
    grey = {"fill": theme.ACTUAL, "fillOpacity": 0.07, "stroke": theme.ACTUAL, "strokeOpacity": 0.45}
    return Marks(
        table[[x, y, "level", "order"]].rename(columns={x: "x", y: "y"}),
        lambda plain, _: [
            plain.mark_line(interpolate="linear-closed", strokeWidth=0.8, clip=True, **grey).encode(
                detail="level:N", order="order:Q"
            )
        ],
    )


def regions(grid: pd.DataFrame, names: list[str] | None = None) -> Marks:
    """A grid of whole numbers, with y as its index and x as its columns.

    Each number is a position in `names`. Without names it is a shade of grey.
    """
    values, (across, up) = grid.to_numpy(), (_edges(axis.to_numpy()) for axis in (grid.columns, grid.index))
    # Equal neighbours in a row are drawn as one shape, as a browser is slow over thousands.
    row, first = np.nonzero(np.diff(values, prepend=-1))
    after = np.where(np.append(first[1:], 0) == 0, values.shape[1], np.append(first[1:], 0))
    rows = pd.DataFrame({"x": across[first], "x2": across[after], "y": up[row], "y2": up[row + 1]})
    corner: dict[str, Any] = {"x2": "x2:Q", "y2": "y2:Q", "tooltip": alt.value(None)}
    if names:
        rows["name"] = np.array(names)[values[row, first]]
        # Rows that only touch would show a seam.
        rows["y2"] += (up[1] - up[0]) / 2
        return Marks(rows, lambda _, named: [named.mark_rect(clip=True).encode(**corner)])
    rows["shade"] = 0.55 * values[row, first] / values.max()
    shade = alt.Opacity("shade:Q", scale=None)
    return Marks(rows, lambda plain, _: [plain.mark_rect(color=theme.ACTUAL).encode(shade, **corner)])


def flags(points: dict[str, tuple[float, float]]) -> Marks:
    """Places with a word beneath."""
    rows = pd.DataFrame([(*point, text) for text, point in points.items()], columns=["x", "y", "text"])
    ink: dict[str, Any] = {"color": theme.PREDICTED, "clip": True}
    return Marks(
        rows,
        lambda plain, _: [
            plain.mark_point(shape="diamond", size=260, strokeWidth=2, opacity=1, **ink),
            plain.mark_text(dy=22, fontSize=13, fontWeight="bold", **ink).encode(text="text:N"),
        ],
    )


def uprights(xs: Any, colour: str = theme.ACTUAL, width: float = 1.5, opacity: float = 1) -> Marks:
    """Dashed lines from the bottom to the top. A wide one is a shade."""
    pen = {"color": colour, "strokeWidth": width, "opacity": opacity, "strokeDash": [4, 4 * (width < 4)]}
    ends = {"y": alt.value(0), "y2": alt.value("height")}
    return Marks(pd.DataFrame({"x": xs}), lambda plain, _: [plain.mark_rule(**pen).encode(**ends)])


def spanning(title: str, values: Any, room: float = 0.1) -> Axis:
    """An axis for these values, whatever else is drawn on it."""
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    return Axis(title, (low - room * (high - low), high + room * (high - low)) if high > low else None)


def band_axis(title: str, table: pd.DataFrame) -> Axis:
    """For `bands`. It is logarithmic where a few large errors would flatten the rest."""
    if table["high"].max() > 8 * table["mean"].median() and table["low"].min() > 0:
        return Axis(title, (table["low"].min(), table["high"].max()), "log")
    return spanning(title, table[["low", "high"]], 0.03)


def _long(wide: pd.DataFrame) -> pd.DataFrame:
    table = wide.rename_axis(index="x", columns=None).rename(columns=str)
    return table.melt(ignore_index=False, var_name="name", value_name="y").dropna().reset_index()


def _edges(centres: np.ndarray) -> np.ndarray:
    half = (centres[1] - centres[0]) / 2
    return np.append(centres - half, centres[-1] + half)


def _channel(kind: Any, field: str, axis: Axis, marks: tuple[Marks, ...]) -> Any:
    if axis.form == "date":
        days = pd.concat([each.rows["x"] for each in marks if len(each.rows)])
        dates = alt.X("x:T", title="Date", axis=date_axis()["axis"])
        return dates.axis(format="%e %b", tickCount=5) if (days.max() - days.min()).days < 90 else dates
    scale: dict[str, Any] = {"nice": False, "padding": 8}
    if axis.span:
        scale |= {"domain": [float(end) for end in axis.span], "padding": 0}
    if axis.form == "log":
        ticks = alt.Axis(labelExpr=_LOG_LABEL, tickCount=5, grid=False)
        return kind(
            f"{field}:Q", title=f"{axis.title} (log scale)", scale=scale | {"type": "log"}, axis=ticks
        )
    ticks = counts(tickCount=6, tickMinStep=1) if axis.form == "whole" else counts(tickCount=5)
    return kind(f"{field}:Q", title=axis.title, scale=scale | {"zero": False}, axis=ticks)


_LOG_LABEL = "datum.label && format(datum.value, datum.value < 0.001 ? '.0e' : ',~f')"

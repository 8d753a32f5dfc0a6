"""A page for a sponsor: one HTML file that needs no network and no script, and prints on one sheet."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from jinja2 import Environment

from forecast.channel import forecasts, record
from forecast.channel.notebook import Notebook
from forecast.channel.periods import Period, calendar, project
from forecast.covariates import Covariates
from forecast.intake import Reading
from forecast.outlook.bands import Outlook
from forecast.phrases import day_text, rough
from forecast.series import Kind, stretches

if TYPE_CHECKING:
    from forecast.learning.model import Model

_MOST_OUTCOMES = 5
_WIDTH, _HEIGHT, _LEFT, _TOP, _BOTTOM = 680, 205, 84, 10, 181
_DAYS_BEFORE, _DAYS_AHEAD = 90, 30
_MEANINGS = {Kind.LEVEL: "at its end", Kind.RATE: "on a typical day"}


def channel_report(
    reading: Reading,
    covariates: Covariates,
    notebook: Notebook,
    period: Period | None = None,
    model: "Model | None" = None,
) -> str:
    """The report that the Forecast page gives for this channel."""
    covariates = forecasts.with_uploads(covariates, reading, notebook)
    outlook = forecasts.outlook_of(reading, covariates, model)
    return report(
        outlook,
        forecasts.heading(reading),
        forecasts.trust(reading, covariates, model),
        name=notebook.name,
        period=period,
        outcomes=record.outcomes(notebook, outlook, reading.label, forecasts.group_of(reading)),
        model=model,
    )


def report(
    outlook: Outlook,
    heading: str,
    verdict: str,
    *,
    name: str = "",
    period: Period | None = None,
    outcomes: Sequence[record.Outcome] = (),
    model: "Model | None" = None,
    simulated: bool = False,
) -> str:
    """The report on `period`, by default the current month. `verdict` and `outcomes` are its track record."""
    periods = calendar(outlook)
    lead = project(outlook, period or periods[0])
    meaning = _MEANINGS.get(lead.kind, "total")
    facts = [None if lead.finished else f"Likely {lead.likely}", lead.known, " ".join(lead.change or ())]
    template = Path(__file__).with_suffix(".html").read_text(encoding="utf-8")
    return (
        Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
        .from_string(template)
        .render(
            name=name,
            heading=heading,
            last=day_text(outlook.history.index[-1]),
            simulated=simulated,
            lead=lead,
            meaning=meaning if lead.finished else f"expected {meaning}",
            facts=list(filter(None, facts)),
            chart=_chart(outlook, lead.period),
            periods=[project(outlook, each) for each in periods],
            verdict=verdict,
            outcomes=outcomes[:_MOST_OUTCOMES],
            model=f"the channel's own model ({model.name})" if model else "Viewcast",
        )
    )


def is_report(data: bytes) -> bool:
    return b'<meta name="generator" content="Viewcast">' in data[:200]


def _chart(outlook: Outlook, period: Period) -> dict[str, Any]:
    """The coordinates of an SVG chart. The dashboard's own charts need a script to be drawn."""
    start, end, last = pd.Timestamp(period.start), pd.Timestamp(period.end), outlook.history.index[-1]
    past = outlook.history.loc[min(start, last - pd.Timedelta(days=_DAYS_BEFORE)) :]
    ahead = outlook.daily.loc[: max(end, last + pd.Timedelta(days=_DAYS_AHEAD))]
    first, final = past.index[0], ahead.index[-1]
    values = np.concatenate([past.dropna(), ahead.to_numpy().ravel(), [0] * (outlook.kind != Kind.LEVEL)])
    ticks = _round_ticks(values.min(), values.max())

    def x(days: Any) -> Any:
        return np.round(_LEFT + (days - first) / (final - first) * (_WIDTH - _LEFT), 1)

    def y(amounts: Any) -> Any:
        return np.interp(amounts, ticks[[0, -1]], [_BOTTOM, _TOP]).round(1)

    def line(series: pd.Series) -> str:
        return "M" + " ".join(f"{a},{b}" for a, b in zip(x(series.index), y(series), strict=True))

    months = pd.date_range(first, final - (final - first) / 15, freq="MS")
    return {
        "width": _WIDTH,
        "height": _HEIGHT,
        "left": _LEFT,
        "top": _TOP,
        "bottom": _BOTTOM,
        "period": (x(max(start, first)), x(min(end + pd.Timedelta(days=1), final))),
        "y_ticks": [(y(tick), rough(tick, 9)) for tick in ticks],
        "x_ticks": [(x(day), f"{day:%b %Y}") for day in months[:: len(months) // 6 + 1]],
        "actual": "".join(line(past.iloc[a:b]) for a, b in stretches(past.notna().to_numpy())),
        "median": line(ahead["median"]),
        "band": line(pd.concat([ahead["low"], ahead["high"][::-1]])) + "Z",
    }


def _round_ticks(low: float, high: float) -> np.ndarray:
    """About five round numbers that span these."""
    span = high - low or 1.0
    power = 10 ** math.floor(math.log10(span / 5))
    step = next(size * power for size in (1, 2, 5, 10) if size * power >= span / 5)
    return step * np.arange(math.floor(low / step), math.ceil((low + span) / step) + 1)

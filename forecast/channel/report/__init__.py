"""A page for a sponsor: one HTML file that needs no network and no script, and prints on one sheet."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from jinja2 import Environment

from forecast.channel import forecasts, record
from forecast.channel.notebook import Notebook
from forecast.channel.periods import Period, calendar, project
from forecast.channel.report.chart import chart
from forecast.covariates import Covariates
from forecast.intake import Reading
from forecast.outlook.bands import Outlook
from forecast.phrases import day_text
from forecast.series import Kind

if TYPE_CHECKING:
    from forecast.learning.model import Model

_MOST_OUTCOMES = 5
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
    outcomes: Sequence[record.Review] = (),
    model: "Model | None" = None,
    simulated: bool = False,
) -> str:
    """The report on `period`, by default the current month. `verdict` and `outcomes` are its track record."""
    periods = calendar(outlook)
    lead = project(outlook, period or periods[0])
    meaning = _MEANINGS.get(lead.kind, "total")
    facts = [None if lead.finished else f"Likely {lead.likely}", lead.known, " ".join(lead.change or ())]
    template = Path(__file__).with_name("page.html").read_text(encoding="utf-8")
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
            chart=chart(outlook, lead.period),
            periods=[project(outlook, each) for each in periods],
            verdict=verdict,
            outcomes=outcomes[:_MOST_OUTCOMES],
            model=f"the channel's own model ({model.name})" if model else "Viewcast",
        )
    )


def is_report(data: bytes) -> bool:
    return b'<meta name="generator" content="Viewcast">' in data[:200]

"""What the commands take from their arguments: the channel, its covariates, a model and settings."""

import sys
from argparse import Namespace
from dataclasses import fields, replace
from typing import TYPE_CHECKING, Any

import forecast
from forecast.channel.file import ChannelFile, open_channel
from forecast.channel.file_format import is_channel_file
from forecast.commands.terminal import say
from forecast.covariates import Covariates
from forecast.intake import Corrections, Limits, Reading, contents, read
from forecast.learning.config import SETTINGS

if TYPE_CHECKING:
    from forecast.learning.model import Model


def channel(options: Namespace) -> ChannelFile:
    """The files as one history, whose notes are said. The flags add to what a channel file holds."""
    found = open_channel(list(map(source, options.files)), **corrections(options))
    say(*found.reading.notes)
    name = getattr(options, "name", None) or found.notebook.name
    known = _joined(found.covariates, covariates(options))
    return replace(found, covariates=known, notebook=replace(found.notebook, name=name))


def opened(file: str, corrections: dict[str, Any], given: Covariates) -> tuple[Reading, Covariates]:
    """One file alone. An export skips the work of joining it to others."""
    if not is_channel_file(data := contents(source(file), Limits())):
        return read(data, **corrections), given
    found = open_channel(data, **corrections)
    return found.reading, _joined(found.covariates, given)


def source(file: str) -> str | bytes:
    return sys.stdin.buffer.read() if file == "-" else file


def corrections(options: Namespace) -> dict[str, Any]:
    return {field.name: getattr(options, field.name) for field in fields(Corrections)}


def covariates(options: Namespace) -> Covariates:
    return Covariates.of(*(getattr(options, field.name, None) for field in fields(Covariates)))


def with_plan(found: ChannelFile) -> Covariates:
    """As the Forecast page has them, with the export's publish dates, and then any uploads given as flags."""
    from forecast.channel.forecasts import with_uploads

    given = found.covariates
    listed = with_uploads(replace(given, uploads=(), planned_until=None), found.reading, found.notebook)
    more = [day for day in given.uploads if day not in listed.uploads]
    return replace(
        listed, uploads=(*listed.uploads, *more), planned_until=given.planned_until or listed.planned_until
    )


def model(options: Namespace) -> "Model | None":
    return options.model and forecast.load(options.model)


def settings(options: Namespace) -> dict[str, str]:
    """The settings that were given, as typed."""
    return {name: text for name in SETTINGS if (text := getattr(options, name)) is not None}


def _joined(saved: Covariates, given: Covariates) -> Covariates:
    events = tuple(sorted({*saved.events, *given.events}))
    return replace(given, country=given.country or saved.country, events=events)

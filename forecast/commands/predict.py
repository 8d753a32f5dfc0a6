import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
import pandas as pd
import torch

import forecast
from forecast.commands import terminal
from forecast.commands.channels import Channel, channels
from forecast.covariates import Covariates
from forecast.errors import ViewcastError
from forecast.learning.model import Model
from forecast.outlook import general
from forecast.outlook.bands import TABLE_COLUMNS
from forecast.outlook.prediction import check_days, check_horizon
from forecast.tables import to_csv

_BATCH = 64


def run(options: Namespace) -> int:
    check_days(options.days)
    model = options.model and forecast.load(options.model)
    several = options.each or len(options.files) > 1
    if several:
        # The other cores are reading files.
        torch.set_num_threads(1)
    failed: list[str] = []
    usable = _usable(
        channels(options.files, options.each, terminal.corrections(options)), options.days, failed
    )
    header = True
    while batch := list(islice(usable, _BATCH)):
        made = _own(batch, model, options, failed) if model else _pretrained(batch, options)
        if not made:
            continue
        table = pd.DataFrame(np.concatenate([numbers for _, numbers in made]), columns=TABLE_COLUMNS)
        last_days = np.array([channel.last_day for channel, _ in made])
        table.insert(0, "date", (last_days[:, None] + np.arange(1, options.days + 1)).ravel())
        if several:
            table.insert(0, "series", np.repeat([channel.name for channel, _ in made], options.days))
        if sys.stdout.isatty():
            terminal.show(table, index=False)
        else:
            terminal.write(to_csv(table, index=False, header=header))
        header = False
    if failed and several:
        terminal.say(f"viewcast: {len(failed):,} could not be forecast.")
    return int(bool(failed))


def _usable(found: Iterator[Channel], days: int, failed: list[str]) -> Iterator[Channel]:
    for channel in found:
        notes, usable = channel.notes, channel.values is not None
        try:
            if channel.values is not None:
                check_horizon(channel.values, days)
        except ViewcastError as error:
            notes, usable = [*notes, str(error)], False
        for note in notes:
            terminal.say(f"{channel.name}: {note}")
        if usable:
            yield channel
        else:
            failed.append(channel.name)


def _pretrained(batch: Sequence[Channel], options: Namespace) -> list[tuple[Channel, np.ndarray]]:
    histories = [general.History(np.asarray(c.values), int(c.last_day.astype(int))) for c in batch]
    made = general.quantiles(
        histories, options.days, options.country, Covariates.of(events=options.events).event_days
    )
    return [(channel, np.hstack(general.central(bands))) for channel, bands in zip(batch, made, strict=True)]


def _own(
    batch: Sequence[Channel], model: Model, options: Namespace, failed: list[str]
) -> list[tuple[Channel, np.ndarray]]:
    made = []
    for channel in batch:
        values = np.asarray(channel.values)
        views = pd.Series(values, pd.date_range(end=channel.last_day, periods=len(values)))
        try:
            outlook = forecast.predict(
                views, options.days, country=options.country, events=options.events, model=model
            )
            made.append((channel, outlook.table().to_numpy()))
        except ViewcastError as error:
            terminal.say(f"{channel.name}: {error}")
            failed.append(channel.name)
    return made

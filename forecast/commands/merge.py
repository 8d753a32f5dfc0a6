from argparse import Namespace
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from forecast.channel import forecasts, record
from forecast.channel.file_format import is_channel_file
from forecast.commands import inputs, terminal
from forecast.errors import InputError


def run(options: Namespace) -> None:
    terminal.check_replaceable(options.save, "a channel file", is_channel_file)
    if options.save and options.save.is_file() and options.save.stat().st_size:
        # What the channel file holds is added to, and never replaced.
        others = [
            file for file in options.files if file == "-" or Path(file).resolve() != options.save.resolve()
        ]
        options.files = [str(options.save), *others]
    channel = inputs.channel(options)
    reading = channel.reading
    if options.save:
        # Today's forecast goes on file, as on the Forecast page, if the history is long enough for one.
        with suppress(InputError):
            outlook = forecasts.outlook_of(reading, inputs.with_plan(channel))
            filed = record.filed(channel.notebook, outlook, reading.label, forecasts.group_of(reading))
            channel = replace(channel, notebook=filed)
        terminal.save(options.save, channel.to_bytes())
    terminal.show(reading.metrics)

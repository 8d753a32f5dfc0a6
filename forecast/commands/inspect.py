from argparse import Namespace

from forecast.channel.forecasts import heading
from forecast.commands import inputs, terminal
from forecast.commands.flags import flag
from forecast.phrases import counted, listed
from forecast.series import Kind


def run(options: Namespace) -> None:
    reading = inputs.channel(options).reading
    views = reading.views
    figure = {Kind.LEVEL: f"{views.iloc[-1]:,.0f} at the end", Kind.RATE: f"typically {views.median():,.4g}"}
    terminal.say(
        f"{heading(reading)}: {counted(len(views), 'day')}, {views.index[0]:%Y-%m-%d} to "
        f"{views.index[-1]:%Y-%m-%d}, {figure.get(reading.kind, f'{views.sum():,.0f} in all')}."
    )
    for option, choices in reading.choices.items():
        if len(choices) > 1 and option not in ("counts", "kind", "gaps"):
            terminal.say(f"{flag(option)} can be {listed(choices, 20)}.")
    terminal.show(views.to_frame())

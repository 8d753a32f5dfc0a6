from argparse import Namespace

from forecast.commands import terminal
from forecast.commands.flags import flag
from forecast.phrases import counted, listed


def run(options: Namespace) -> None:
    reading = terminal.reading(options)
    views = reading.views
    terminal.say(
        f"{reading.label}: {counted(len(views), 'day')}, "
        f"{views.index[0]:%Y-%m-%d} to {views.index[-1]:%Y-%m-%d}, {views.sum():,.0f} in all."
    )
    for option, choices in reading.choices.items():
        if len(choices) > 1 and option != "counts":
            terminal.say(f"{flag(option)} can be {listed(choices, 20)}.")
    terminal.show(views.to_frame())

"""The `viewcast` command's arguments. Each command's work is imported only when it runs."""

import argparse
import glob
import os
import sys
from dataclasses import fields
from importlib import import_module
from pathlib import Path
from typing import Any

from forecast.commands.flags import explained, flag
from forecast.days import parse_day
from forecast.errors import ViewcastError
from forecast.importing import lasting_imports
from forecast.intake import Corrections
from forecast.learning.config import SETTINGS

_OPTIONS: dict[str, dict[str, Any]] = {
    "country": {"help": "Use the holidays of this place: US, Taiwan or GB-ENG."},
    "events": {"action": "append", "metavar": "DATES", "help": "Past and planned, with commas or spaces."},
    "uploads": {"action": "append", "metavar": "DATES", "help": "Publish dates, past and planned."},
    "planned_until": {"metavar": "DATE", "help": "The uploads are complete up to this day."},
    "days": {"type": int, "help": "Days ahead (28)."},
    "model": {"type": Path, "help": "A model from train --save, for the pretrained one."},
    "quantiles": {"type": lambda text: text.split(","), "help": "More columns, such as 0.05,0.95."},
    "each": {"action": "store_true", "help": "Forecast every series of a file, not their sum."},
    "period": {"nargs": 2, "type": parse_day, "metavar": ("FIRST", "LAST"), "help": "The days to sum."},
    "reach": {"metavar": "AMOUNT", "help": "Also give the chance of reaching this."},
    "name": {"help": "The channel's name."},
    "save": {"type": Path, "metavar": "FILE", "help": "Write it to this file."},
    "history": {"action": "store_true", "help": "Print the losses by epoch instead."},
}
_PLAN = "country events uploads planned_until model"
# What each command does, and its options beside the corrections to the reading.
_COMMANDS = {
    "app": ("Open the dashboard, on this computer only. Other options go to Streamlit.", ""),
    "inspect": ("Print the daily series that the files hold, with notes on how it was read.", ""),
    "merge": (
        "Join a channel's exports into one history, and save a channel file.",
        "country events name save",
    ),
    "periods": (
        "Say where this month, the next, the quarter and the year will end.",
        f"{_PLAN} period reach",
    ),
    "videos": ("Set each video against the channel's usual, with its totals at day 30 and 90.", ""),
    "report": ("Write a one-page report in HTML.", "country events model period name save"),
    "predict": ("Forecast the coming days of each file.", f"{_PLAN} days quantiles each"),
    "backtest": ("Score past forecasts beside simple methods.", "country events uploads model days"),
    "train": ("Train a next-day model, and print its predictions.", "country events save history"),
    "sweep": (
        "Train every combination of the settings given as lists, such as --depth 1,2,3.",
        "country events",
    ),
}


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser("viewcast", description="Forecast a channel's daily views.")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, (about, options) in _COMMANDS.items():
        command = commands.add_parser(name, help=about, description=about, allow_abbrev=False)
        if name == "app":
            continue
        command.add_argument(
            "files", metavar="FILE", nargs="+", help="An export or a channel file; - is standard input."
        )
        for option in options.split():
            command.add_argument(flag(option), **_OPTIONS[option])
        if name in ("train", "sweep"):
            group = command.add_argument_group("settings")
            for key, setting in SETTINGS.items():
                text = f"{setting.help} ({setting.allowed}; default {setting.show(setting.default)})"
                group.add_argument(flag(key), metavar="X", help=text.replace("%", "%%"))
        group = command.add_argument_group("corrections to the reading")
        for field in fields(Corrections):
            values = f" ({', '.join(field.metadata['names'])})" * bool(field.metadata["names"])
            group.add_argument(
                flag(field.name),
                metavar="X",
                type=field.metadata["kind"],
                help=field.metadata["help"] + values,
            )
    return top


def _expanded(pattern: str) -> list[str]:
    """The files that `*.csv` stands for, since the shells of Windows pass it on as it is."""
    return [pattern] if Path(pattern).exists() else sorted(glob.glob(pattern)) or [pattern]  # noqa: PTH207


def main(arguments: list[str] | None = None) -> int:
    options, extra = parser().parse_known_args(arguments)
    if extra and options.command != "app":
        parser().error(f"unrecognized arguments: {' '.join(extra)}")
    options.extra = extra
    if options.command != "app":
        options.files = [file for pattern in options.files for file in _expanded(pattern)]
    try:
        with lasting_imports():
            command = import_module(f"forecast.commands.{options.command}")
        return command.run(options) or 0
    except BrokenPipeError:
        # The reader has gone, as after `| head`. Python would complain again as it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (ViewcastError, OSError) as error:
        import_module("forecast.commands.terminal").say(f"viewcast: {explained(error)}")
        return 1
    except KeyboardInterrupt:
        return 130

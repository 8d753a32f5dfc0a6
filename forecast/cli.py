"""The `viewcast` command's arguments. Each command's work is imported only when it runs."""

import argparse
import glob
import os
import sys
from dataclasses import fields
from importlib import import_module
from pathlib import Path

from forecast.commands.flags import explained, flag
from forecast.errors import ViewcastError
from forecast.importing import lasting_imports
from forecast.intake import Corrections
from forecast.learning.config import SETTINGS

_COMMANDS = {
    "app": "Open the dashboard, on this computer only. Other options go to Streamlit.",
    "inspect": "Print the daily series that a file holds, with notes on how it was read.",
    "train": "Train a next-day model, and print its predictions.",
    "sweep": "Train every combination of the settings given as lists, such as --depth 1,2,3 --seed 0,1.",
    "predict": "Forecast the coming days of each file.",
    "backtest": "Score past forecasts beside simple methods.",
}


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser("viewcast", description="Forecast a channel's daily views.")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, about in _COMMANDS.items():
        command = commands.add_parser(name, help=about, description=about, allow_abbrev=False)
        if name == "app":
            continue
        command.add_argument(
            "files", metavar="FILE", nargs="+" if name == "predict" else 1, help="- is standard input"
        )
        if name != "inspect":
            command.add_argument("--country", help="Use this country's holidays: a code such as US or TW.")
            command.add_argument("--events", action="append", help="Dates, with commas or spaces.")
        if name in ("predict", "backtest"):
            command.add_argument("--uploads", action="append", help="Publish dates, past and planned.")
            command.add_argument(
                "--days", type=int, default=28 if name == "predict" else None, help="Days ahead (28)."
            )
            command.add_argument(
                "--model", type=Path, help="A model from train --save, for the pretrained one."
            )
        if name == "predict":
            command.add_argument(
                "--planned-until", metavar="DATE", help="The uploads are complete up to this day."
            )
            command.add_argument(
                "--quantiles", type=lambda text: text.split(","), help="More, such as 0.05,0.95."
            )
            command.add_argument(
                "--each", action="store_true", help="Forecast every series of a file, not their sum."
            )
        if name == "train":
            command.add_argument("--save", type=Path, help="Write the model to this file.")
            command.add_argument("--history", action="store_true", help="Print the losses by epoch instead.")
        if name in ("train", "sweep"):
            group = command.add_argument_group("settings")
            for key, setting in SETTINGS.items():
                text = f"{setting.help} ({setting.allowed}; default {setting.show(setting.default)})"
                group.add_argument(flag(key), metavar="X", help=text.replace("%", "%%"))
        group = command.add_argument_group("corrections to the reading")
        for field in fields(Corrections):
            group.add_argument(
                flag(field.name), metavar="X", type=field.metadata["kind"], help=field.metadata["help"]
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
    if options.command == "predict":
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

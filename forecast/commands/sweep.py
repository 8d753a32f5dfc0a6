import sys
from argparse import Namespace
from typing import Any

from forecast.commands import inputs, terminal
from forecast.learning.config import SETTINGS
from forecast.learning.sweeps import sweep


def run(options: Namespace) -> None:
    lists: dict[str, Any] = {
        name: [SETTINGS[name].parse(value) for value in text.split(",")]
        for name, text in inputs.settings(options).items()
    }
    channel = inputs.channel(options)
    table = sweep(channel.reading.views, on_progress=_progress, **channel.covariates.keywords, **lists)
    terminal.show(table, index=False)


def _progress(share: float) -> None:
    if sys.stderr.isatty():
        print(f"{share:4.0%}" if share < 1 else "    ", end="\r", file=sys.stderr)

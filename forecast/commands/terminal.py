"""What the commands share: the file to read, notes to standard error, tables to standard output."""

import re
import sys
from argparse import Namespace
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

import forecast
from forecast.covariates import Covariates
from forecast.errors import InputError, SettingsError
from forecast.intake import Corrections, Reading, read
from forecast.learning.config import SETTINGS
from forecast.tables import to_csv

if TYPE_CHECKING:
    from forecast.learning.model import Model


def corrections(options: Namespace) -> dict[str, Any]:
    return {field.name: getattr(options, field.name) for field in fields(Corrections)}


def covariates(options: Namespace) -> Covariates:
    return Covariates.of(*(getattr(options, field.name, None) for field in fields(Covariates)))


def model(options: Namespace) -> "Model | None":
    return options.model and forecast.load(options.model)


def source(file: str) -> str | bytes:
    return sys.stdin.buffer.read() if file == "-" else file


def reading(options: Namespace) -> Reading:
    result = read(source(options.files[0]), **corrections(options))
    for note in result.notes:
        say(note)
    return result


def settings(options: Namespace) -> dict[str, str]:
    """The settings that were given, as typed."""
    return {name: text for name in SETTINGS if (text := getattr(options, name)) is not None}


def check_replaceable(path: Path | None, what: str, opens: Callable[[bytes], object]) -> None:
    """Only a file of the kind that is about to be written may be overwritten. `opens` refuses any other."""
    try:
        if not (path and path.is_file() and path.stat().st_size) or opens(path.read_bytes()):
            return
    except InputError:
        pass
    raise SettingsError(f"{path} is not {what}, so it will not be overwritten. Choose another name.")


def say(text: str) -> None:
    print(_printable(text), file=sys.stderr)


def show(table: pd.DataFrame, index: bool = True) -> None:
    if sys.stdout.isatty():
        print(_printable(table.round(3).to_string(index=index, na_rep="n/a", float_format="{:,.12g}".format)))
    else:
        write(to_csv(table, index))


def write(csv: str) -> None:
    """As UTF-8, whatever the console's own encoding."""
    sys.stdout.buffer.write((_printable(csv) if sys.stdout.isatty() else csv).encode(errors="replace"))
    sys.stdout.buffer.flush()


def _printable(text: str) -> str:
    """A file's text must not steer the terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)

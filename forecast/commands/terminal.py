"""Where the commands' results go: notes to standard error, tables to standard output, and files."""

import re
import sys
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from forecast.errors import InputError, SettingsError
from forecast.tables import to_csv


def check_replaceable(path: Path | None, what: str, opens: Callable[[bytes], object]) -> None:
    """Only a file of the kind that is about to be written may be overwritten. `opens` refuses any other."""
    try:
        if not (path and path.is_file() and path.stat().st_size) or opens(path.read_bytes()):
            return
    except InputError:
        pass
    raise SettingsError(f"{path} is not {what}, so it will not be overwritten. Choose another name.")


def save(path: Path, data: bytes) -> None:
    """The old file stays whole until the new one is."""
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(data)
    partial.replace(path)


def say(*lines: str) -> None:
    for line in lines:
        print(_printable(line), file=sys.stderr)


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

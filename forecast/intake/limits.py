"""How much a file may hold."""

from dataclasses import dataclass

from forecast.errors import InputError

MB = 1_000_000
_UNITS = {"bytes": "bytes", "unzipped": "bytes once unpacked", "cells": "cells", "span": "days"}


@dataclass(frozen=True)
class Limits:
    bytes: int = 200 * MB
    unzipped: int = 400 * MB
    cells: int = 40_000_000
    span: int = 36_525

    def check(self, name: str, amount: int) -> None:
        limit = getattr(self, name)
        if amount > limit:
            raise InputError(
                f"The file is past the limit of {limit:,} {_UNITS[name]}. "
                + ("Check it for a mistyped year." if name == "span" else "Export the daily totals alone.")
            )

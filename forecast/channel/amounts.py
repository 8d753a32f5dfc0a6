"""Amounts as creators type them, and a forecast's figures as they read them."""

import math
import re
from contextlib import suppress
from typing import NamedTuple

from babel.numbers import NumberFormatError, parse_decimal

from forecast.errors import SettingsError
from forecast.phrases import quoted, rough
from forecast.series import MOST_VIEWS

_SCALES = {"": 1, "k": 10**3, "thousand": 10**3, "m": 10**6, "million": 10**6, "b": 10**9, "billion": 10**9}
_TYPED = re.compile(rf"[$€£¥]?([-+]?[\d.,]+)({'|'.join(_SCALES)})[$€£¥]?")
# Between them: a decimal point, a decimal comma, and digits grouped in twos.
_CONVENTIONS = ("en", "de", "en_IN")


def parse_amount(text: str, whole: bool = True) -> float:
    """110,000,000, 110.000.000, 110 000 000 or 110M. If the amount is usually `whole`, 4.000 is 4000."""
    readings = set()
    if found := _TYPED.fullmatch(re.sub(r"[\s'’]", "", text).replace("−", "-").lower()):
        for locale in _CONVENTIONS:
            with suppress(NumberFormatError):
                digits = re.sub(r"^\+?(?=[.,])", "0", found[1]).removeprefix("+")
                readings.add(float(parse_decimal(digits, locale, strict=True) * _SCALES[found[2]]))
    if not found or not readings:
        raise SettingsError(f"{quoted(text)} is not a number such as 4,000 or 1.5 million.")
    if len(readings) > 1 and (found[2] or not whole):
        raise SettingsError(
            f"{quoted(text)} could be {' or '.join(map(exact, sorted(readings)))}. Retype it."
        )
    if abs(amount := max(readings, key=abs)) > MOST_VIEWS:
        raise SettingsError(f"{quoted(text)} is too large.")
    return amount


def exact(amount: float, places: int = 2) -> str:
    """In full: whole, or to the cent, or to more `places` if it has more. `parse_amount` reads it back."""
    rounded = round(amount, places) + 0
    places = 0 if rounded == round(rounded) else 2 if rounded == round(rounded, 2) else places
    return f"{rounded:,.{places}f}".replace("-", "−")


class Estimate(NamedTuple):
    """A median with its 80% range. Every page and the report write one in the same way."""

    low: float
    median: float
    high: float

    @property
    def digits(self) -> int:
        """Three, or as many more as it takes to tell the range's ends apart."""
        width, size = self.high - self.low, max(abs(self.low), abs(self.high))
        needed = math.floor(math.log10(size)) - math.floor(math.log10(width / 3)) + 1 if width > 0 else 12
        return min(max(needed, 3), 12)

    def rounded(self, amount: float | None = None) -> float:
        """The median, or another amount, to this estimate's digits."""
        amount = self.median if amount is None else amount
        return round(float(f"{amount:.{self.digits}g}"), 0 if abs(amount) >= 100 else 2)

    def written(self, amount: float, signed: bool = False) -> str:
        amount = self.rounded(amount)
        text = rough(amount, self.digits) if self.digits <= 6 else exact(amount)
        return "+" * (signed and amount > 0) + text

    def text(self, signed: bool = False) -> str:
        return self.written(self.median, signed)

    def likely(self, signed: bool = False) -> str:
        low, high = self.written(self.low, signed), self.written(self.high, signed)
        if signed or self.low < 0:
            return f"{low} to {high}"
        number, _, unit = low.partition(" ")
        return f"{number if high.endswith(unit) else low}–{high}"

    def with_range(self, signed: bool = False) -> str:
        return self.text(signed) + (f" ({self.likely(signed)})" if self.low < self.high else "")

    def scaled(self, factor: float) -> "Estimate":
        return Estimate(*(factor * end for end in self))

"""Numbers as people write them, each read with a decimal point and with a decimal comma."""

import re
from typing import NamedTuple

import numpy as np

from forecast.intake.cells.patterns import Pattern

# What shortens a number, by power of ten. B is also Turkish for a thousand, which `Numbers.billions` marks.
_SUFFIXES = {
    3: "k t t. tn tsd tsd. mil tys. tis. tuh. tūkst. rb n e bin тыс тыс. тис. хил. χιλ. ألف 千 천",
    4: "万 萬 만",
    5: "lakh लाख",
    6: "m mn mi mio mio. mil. mill. milj. mln mln. jt tr млн млн. εκ. مليون",
    7: "cr",
    8: "億 亿 억",
    9: "b bn bi md mr mrd mrd. mld mld. млрд млрд. مليار",
}
_POWERS = {suffix: power for power, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_CURRENCY = r"[A-Z]{0,3}\$|[€£¥￥₹₩₺₽₫฿₴]|usd|eur|gbp|chf|zł|kč|kr\.?"
_EXACT_DIGITS = 18


def _syntax(decimal: str, thousands: str) -> re.Pattern[str]:
    return re.compile(
        rf"""(?:'|=")?(?P<sign>[-+]|\((?=.*\)$))?(?:(?P<before>%|{_CURRENCY})\ ?(?P<late_sign>-)?)?
        (?P<mantissa>
            (?:
                (?P<grouped>9{{1,3}}(?:[{thousands} ']999)+|99?(?:[{thousands}]99)+[{thousands}]999)
                |9+|(?=[{decimal}]9)
            )
            (?:[{decimal}](?P<decimals>9*))?
        )
        (?:e(?P<exponent>[-+]?99?))?
        \ ?(?P<scale>{"|".join(map(re.escape, _POWERS))})?(?:\ views?)?\ ?(?P<after>%|{_CURRENCY})?
        (?P<end>(?(sign)\)|-))?"?""",
        re.VERBOSE | re.IGNORECASE,
    )


_CONVENTIONS = (_syntax(".", ","), _syntax(",", "."))


class Numbers(NamedTuple):
    """Per code. `values` is (2, codes), under a decimal point and a decimal comma, NaN where unfit."""

    values: np.ndarray
    valid: np.ndarray
    percent: np.ndarray
    money: np.ndarray
    shortened: np.ndarray
    billions: np.ndarray


def numbers(patterns: list[Pattern], code_count: int) -> Numbers:
    values = np.full((2, code_count), np.nan)
    marks = np.zeros((4, code_count), bool)
    for pattern in patterns:
        if not pattern.text.strip("9") and len(pattern.text) <= _EXACT_DIGITS:
            values[:, pattern.codes] = pattern.number(0, len(pattern.text))
            continue
        for row, syntax in zip(values, _CONVENTIONS, strict=True):
            if match := syntax.fullmatch(pattern.text):
                row[pattern.codes] = _values(pattern, match)
                unit, suffix = match["before"] or match["after"], (match["scale"] or "").casefold()
                marks[:, pattern.codes] = [
                    [unit == "%"],
                    [unit not in (None, "%")],
                    [bool(suffix)],
                    [suffix == "b"],
                ]
    return Numbers(values, np.isfinite(values).any(0), *marks)


def columns(numbers: Numbers, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each column's values under its likelier convention, and whether the other fits as well."""
    point, comma = numbers.values[0][codes], numbers.values[1][codes]
    lead = np.isnan(comma).sum(0) - np.isnan(point).sum(0)
    doubtful = (lead == 0) & ((point < comma) | (point > comma)).any(0)
    if doubtful.any():
        # 1,234 or 1.234: counts are whole. Where both are whole, 12.000 is 12 with needless decimals.
        wholer = (comma > np.floor(comma)).sum(0) - (point > np.floor(point)).sum(0)
        lead = np.where(doubtful, np.where(wholer, wholer, np.nansum(comma - point, 0)), lead)
    return np.where(lead < 0, comma, point), doubtful


def _values(pattern: Pattern, match: re.Match[str]) -> np.ndarray:
    places = [place for place in range(*match.span("mantissa")) if pattern.text[place] == "9"]
    kept = places[:_EXACT_DIGITS]
    mantissa = pattern.number(0, kept[-1] + 1) * (
        -1 if match["sign"] == "-" or match["late_sign"] or match["end"] else 1
    )
    scale = _POWERS.get((match["scale"] or "").casefold(), 0)
    power = np.array(scale + len(places) - len(kept) - len(match["decimals"] or ""))
    if match["exponent"]:
        power = power + pattern.number(*match.span("exponent")) * (-1 if "-" in match["exponent"] else 1)
    # Dividing by a power of ten is exact where multiplying by its inverse is not.
    values = mantissa * 10.0 ** np.maximum(power, 0) / 10.0 ** np.maximum(-power, 0)
    return np.where(pattern.digits[0] == 0, np.nan, values) if match["grouped"] else values

"""Numbers as people write them, each read with a decimal point and with a decimal comma."""

import re
from typing import NamedTuple

import numpy as np

_SCALES = {"k": 1e3, "m": 1e6, "b": 1e9}


def _syntax(decimal: str, thousands: str) -> re.Pattern[str]:
    return re.compile(
        rf"""(?:'|=")?[-+]?[$€£¥]?
        (?:(?P<grouped>9{{1,3}}(?:[{thousands} ']999)+|99?(?:,99)+,999)|9+|(?=[{decimal}]9))
        (?:[{decimal}]9*)?(?:e[-+]?99?)?
        \ ?(?P<scale>[kmb])?(?:\ views?)?(?P<unit>[%$€£])?"?""",
        re.VERBOSE | re.IGNORECASE,
    )


_CONVENTIONS = ((".", _syntax(".", ",")), (",", _syntax(",", ".")))


class Numbers(NamedTuple):
    """Per code. `values` is (2, codes), under a decimal point and a decimal comma, NaN where unfit."""

    values: np.ndarray
    valid: np.ndarray
    has_unit: np.ndarray
    shortened: np.ndarray


def numbers(texts: list[str], patterns: dict[str, list[int]]) -> Numbers:
    values = np.full((2, len(texts)), np.nan)
    has_unit, shortened = np.zeros((2, len(texts)), bool)
    for pattern, codes in patterns.items():
        if not pattern.strip("9"):
            values[:, codes] = [float(texts[code]) for code in codes]
            continue
        for row, (mark, syntax) in zip(values, _CONVENTIONS, strict=True):
            if not (match := syntax.fullmatch(pattern)):
                continue
            grouped_end = max(match.end("grouped"), 0)
            joined = "\n".join(texts[code][:grouped_end].replace(mark, "") + texts[code][grouped_end:] for code in codes)
            plain = re.sub(rf"[^-\d\n{mark}eE]|[eE](?![-+\d])", "", joined).replace(mark, ".").split("\n")
            row[codes] = np.array(plain, float) * _SCALES.get((match["scale"] or "").lower(), 1)
            if match["grouped"]:
                row[[code for code, text in zip(codes, plain, strict=True) if text.lstrip("-")[0] == "0"]] = np.nan
            has_unit[codes], shortened[codes] = bool(match["unit"]), bool(match["scale"])
    return Numbers(values, np.isfinite(values).any(0), has_unit, shortened)


def column(numbers: Numbers, codes: np.ndarray) -> tuple[np.ndarray, bool]:
    """A column's values under one convention, and whether the other would have fitted as well."""
    point, comma = numbers.values[:, codes]
    fits = np.isfinite(point).sum() - np.isfinite(comma).sum()
    if fits or np.array_equal(point, comma, equal_nan=True):
        return (comma if fits < 0 else point), False
    # 1,234 or 1.234: counts are whole. Where both are whole, 12.000 is 12 with needless decimals.
    return min(point, comma, key=lambda values: ((values % 1 > 0).sum(), np.nansum(values))), True

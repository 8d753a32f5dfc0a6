"""How names, days and numbers are written in a sentence."""

from collections.abc import Sequence
from datetime import date

_LONGEST_QUOTE = 60
_LARGE = ((1e12, " trillion"), (1e9, " billion"), (1e6, " million"))
_WORDS = {
    "sgd": "SGD", "rmsprop": "RMSProp", "mae": "MAE", "mse": "MSE", "relu": "ReLU", "leaky": "Leaky ReLU",
    "parametric": "Parametric ReLU", "elu": "ELU", "cpu": "CPU", "cuda": "CUDA", "mps": "MPS",
}  # fmt: skip


def quoted(text: object) -> str:
    shown = str(text)
    return f"“{shown[: _LONGEST_QUOTE - 1]}…”" if len(shown) > _LONGEST_QUOTE else f"“{shown}”"


def listed(names: Sequence[str], most: int = 5) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return (", ".join(map(quoted, names[:most])) or "none") + more


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def word(text: str) -> str:
    """A setting's value as it is shown."""
    return _WORDS.get(text, text.replace("_", " ").capitalize())


def day_text(day: date) -> str:
    return f"{day.day} {day:%b %Y}"


def decimals(size: float) -> int:
    """How many matter in a number of views of this size."""
    return 0 if size >= 100 else 1 if size >= 10 else 2


def views_text(views: float) -> str:
    places = decimals(abs(views)) if views % 1 else 0
    return f"{views:,.{places}f}".replace("-", "−") if round(views, places) else "0"


def rough(value: float, digits: int = 3) -> str:
    """Three digits, as more would claim a precision that a forecast has not."""
    size = float(f"{abs(value):.{digits}g}")
    size = round(size, 4) if size < 1 else size
    scale, unit = next((large for large in _LARGE if size >= large[0]), (1, ""))
    return f"{'−' if value < 0 and size else ''}{size / scale:,.12g}{unit}"

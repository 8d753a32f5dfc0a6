"""What a pretrained network is shown, and the units that it is shown it in."""

from dataclasses import dataclass

import numpy as np

from forecast.outlook.pretrained.nanstats import zeroed

_SOFTNESS = 3.0
Named = dict[str, np.ndarray]


@dataclass(frozen=True)
class Inputs:
    """Parts of `summary` are (series, n), and those of `guesses` and `days` (series, days ahead, n).

    A guess is a simple forecast, or a part of one, in the network's units: log views less `centre`, over
    `scale`, squashed. The network decides how much of each to believe. `start` is added to its outputs.
    """

    summary: Named
    guesses: Named
    days: Named
    centre: np.ndarray
    scale: np.ndarray
    start: np.ndarray

    @property
    def names(self) -> dict[str, list[str]]:
        """The inputs' names and widths in order, as the weights' file records them."""
        parts = {"summary": self.summary, "guesses": self.guesses, "days": self.days}
        return {
            part: [f"{name}: {x.shape[-1]}" for name, x in named.items()] for part, named in parts.items()
        }

    def arrays(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The summary, each day's guesses followed by its other inputs, and the start."""
        days = join(*self.guesses.values(), *self.days.values())
        return join(*self.summary.values())[:, None], days, self.start

    def encode(self, logs: np.ndarray) -> np.ndarray:
        """Log views, as (series, days, n), in the network's units."""
        return squash((logs - self.centre[..., None]) / self.scale[..., None])

    def decode(self, outputs: np.ndarray) -> np.ndarray:
        unsquashed = _SOFTNESS * np.sinh(outputs.clip(-40, 40) / _SOFTNESS)
        return self.centre[..., None] + self.scale[..., None] * unsquashed


def join(*parts: np.ndarray | list[float]) -> np.ndarray:
    return np.concatenate(parts, -1, dtype=np.float32)


def columns(*parts: np.ndarray) -> np.ndarray:
    table = np.empty((*np.broadcast(*parts).shape, len(parts)), np.float32)
    for index, part in enumerate(parts):
        table[..., index] = part
    return table


def squash(values: np.ndarray) -> np.ndarray:
    """Nearly linear for usual values and logarithmic for a viral day."""
    return _SOFTNESS * np.arcsinh(values / _SOFTNESS)


def shown(values: np.ndarray, masked: bool = False) -> np.ndarray:
    """Squashed and halved, with zero for an unknown value, and with flags for those if `masked`."""
    known = zeroed(np.arcsinh(values / _SOFTNESS) * (_SOFTNESS / 2))
    return join(known, np.isnan(values) * np.float32(0.5)) if masked else known

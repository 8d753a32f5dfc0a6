"""What the video network is shown: a video's days so far, and how the channel's earlier videos went on."""

import numpy as np

from forecast.outlook.paths import MOST_DAYS
from forecast.outlook.pretrained import nanstats
from forecast.outlook.pretrained.channel import START
from forecast.outlook.pretrained.inputs import Inputs, columns, join, shown
from forecast.outlook.pretrained.nanstats import zeroed

# From this age on, a video has history enough for the channel network.
OLDEST = 120
LIFETIME = OLDEST + MOST_DAYS
MOST_EARLIER = 16
_SCALE = np.float32(0.5)
# The earlier videos are averaged over spans of the days ahead, between these edges.
_EDGES = np.array([0, 1, 2, 4, 8, 14, 24, 40, 64, 100, 170, MOST_DAYS])
_PAST = np.array([1, 0.8, 0.6, 0.4, 0.2, 0])
_QUARTILES = np.array([0.25, 0.5, 0.75], np.float32)


def describe(views: np.ndarray, earlier: np.ndarray, ahead: np.ndarray) -> Inputs:
    """`views` (series, OLDEST) and `earlier` (series, MOST_EARLIER, LIFETIME) start on a first day.

    They have no gaps, and are NaN from where they end. The earlier videos come newest first.
    """
    rows, age = np.arange(len(views))[:, None], np.isfinite(views).sum(1)[:, None]
    sums, earlier_sums = (np.insert(v, 0, 0, -1).cumsum(-1, dtype=float) for v in (views[:, None], earlier))

    def level(sums: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """Each video's log views a day over these spans of its life: (series, videos, spans)."""
        first, last = (np.take_along_axis(sums, edge[:, None], -1) for edge in (starts, ends))
        return np.log1p((last - first).clip(0) / (ends - starts)[:, None]).astype(np.float32)

    # The life so far in fifths, the latest first.
    ends = np.ceil(age * _PAST[:-1]).astype(int)
    starts = np.minimum(np.ceil(age * _PAST[1:]).astype(int), ends - 1)
    ours, theirs = level(sums, starts, ends), level(earlier_sums, starts, ends)
    centre, logs = ours[..., 0], np.log1p(views)
    shape, their_shape = ours - ours[..., :1], theirs - theirs[..., :1]
    log_ages = np.log((starts + ends + 1) / 2)
    slopes = shape[:, 0, 1:4] / np.minimum(log_ages[:, 1:4] - log_ages[:, :1], -0.2)

    coming = level(earlier_sums, age + _EDGES[:-1], age + _EDGES[1:])
    change = (coming - theirs[..., :1]).mT
    distance = np.abs(their_shape - shape).mean(-1) + 0.3 * np.abs(theirs[..., 0] - centre)
    likeness = np.isfinite(change) * zeroed(np.exp(-np.minimum(3 * distance, 30)))[:, None]
    low, middle, high = np.moveaxis(nanstats.quantiles(change, _QUARTILES), -1, 0)
    known = np.isfinite(change).sum(-1)
    alike = np.vecdot(likeness, zeroed(change)) / (likeness.sum(-1) + 1e-20)
    by_span = shown(columns(middle, alike, nanstats.median(coming.mT) - centre) / _SCALE)
    trust = columns(
        np.log1p(known), np.minimum(known, 1), np.log1p(10 * likeness.sum(-1)), zeroed(high - low)
    )

    summary = {
        "first days": shown((logs[:, :7] - centre) / _SCALE, masked=True),
        "last days": shown(
            np.where(age > np.arange(14), logs[rows, (age - 1 - np.arange(14)).clip(0)] - centre, np.nan)
            / _SCALE
        ),
        "shape": shown(join(shape[:, 0, 1:], slopes) / _SCALE),
        "peak": join(shown(np.nanmax(logs, 1)[:, None] - centre), np.log1p(np.nanargmax(logs, 1))[:, None]),
        "size": join(centre / 4 - 1, np.exp(-centre / 2), np.log1p(sums[rows, 0, age]) / 4 - 2),
        "age": join(np.log(age) - 2, 3 / age),
        "earlier, so far": shown(
            join(
                nanstats.median(their_shape.mT)[:, 1:],
                nanstats.quantiles(theirs[..., 0], _QUARTILES) - centre,
            ),
            masked=True,
        ),
        "earlier, later": join(by_span[:, ::2], trust[:, ::2]).reshape(len(views), -1),
    }
    place = np.interp(np.log1p(ahead), np.log((_EDGES[:-1] + _EDGES[1:] + 1) / 2), np.arange(len(_EDGES) - 1))
    before = np.minimum(place.astype(int), len(_EDGES) - 3)
    share = (place - before)[..., None]

    def by_day(table: np.ndarray) -> np.ndarray:
        return table[rows, before] * (1 - share) + table[rows, before + 1] * share

    ageing = (np.log(age + ahead + 1) - log_ages[:, :1])[..., None]
    guesses = {
        "last day": np.broadcast_to(shown((logs[rows, age - 1] - centre) / _SCALE)[:, None], ageing.shape),
        "power laws": shown(ageing * join(np.ones_like(centre), slopes.clip(-4, 2))[:, None] / _SCALE),
        "earlier videos": by_day(by_span),
    }
    facts = {"horizon": columns(np.log1p(ahead) / 2 - 1, 2 / (1 + ahead)), "earlier videos": by_day(trust)}
    return Inputs(summary, guesses, facts, centre, np.full_like(centre, _SCALE), START)

"""What the plan network is shown. It corrects the channel network's forecast for uploads and events."""

from collections.abc import Sequence

import numpy as np

from forecast.outlook.paths import HIGH, LOW, MEDIAN, Distribution
from forecast.outlook.pretrained import channel
from forecast.outlook.pretrained.drivers import Lifts
from forecast.outlook.pretrained.inputs import Inputs, columns, join, shown, squash
from forecast.outlook.pretrained.network import Ensemble

_TAILS = [1, LOW, HIGH, -2]


def describe(
    channel_network: Ensemble,
    blind: Distribution,
    last_days: np.ndarray,
    ahead: np.ndarray,
    fits: Sequence[Lifts],
) -> Inputs:
    """`blind` is the channel network's forecast for the days `ahead`, and each series has one of `fits`."""
    floor = channel_network(channel.describe(channel.padded([fit.without for fit in fits]), last_days, ahead))
    planned, habitual, activity = (
        np.stack([getattr(fit, name)[days] for fit, days in zip(fits, ahead, strict=True)])
        for name in ("planned", "habitual", "activity")
    )
    centre = blind.logs[..., MEDIAN]

    def raised(logs: np.ndarray, lift: np.ndarray) -> np.ndarray:
        base = np.expm1(logs.clip(0, 40))
        return np.log1p(np.maximum(base + lift, 0.05 * base)) - centre[..., None]

    on_floor = raised(floor.logs[..., MEDIAN, None], planned)
    reach = (blind.logs[..., HIGH] - blind.logs[..., LOW]) / 2.56
    scale = (reach + np.abs(on_floor[..., 1]) / 3 + 0.03).astype(np.float32)
    levels = np.log1p([[fit.floor, *fit.quiet_and_busy] for fit in fits])[:, None]
    logs = {
        "forecast floor and lifts": on_floor,
        "forecast floor": raised(floor.logs[..., MEDIAN, None], np.zeros(1)),
        "recent floor and lifts": raised(levels[..., :1], planned),
        "quiet days and lifts": raised(levels[..., 1:2], planned),
        "quiet and busy days": raised(levels[..., 1:], np.zeros(1)),
        "change from the habit": raised(centre[..., None], planned[..., 1:2] - habitual[..., None]),
    }
    guesses = {name: shown(values / scale[..., None]) for name, values in logs.items()}
    quantiles, floor_quantiles = (
        squash((each.logs - each.logs[..., MEDIAN, None]) / scale[..., None]) for each in (blind, floor)
    )
    facts = {
        "activity": activity,
        "ranges": join(quantiles[..., _TAILS], floor_quantiles[..., _TAILS]),
        "surprises": join(blind.shares, floor.shares),
        "scale": columns(np.log(scale) + 1, np.exp(-centre.clip(0) / 2), np.arcsinh(on_floor[..., 1])),
        "horizon": columns(np.log1p(ahead) / 2 - 1, 2 / (1 + ahead)),
    }
    summary = {"evidence": np.stack([fit.evidence for fit in fits])}
    return Inputs(summary, guesses, facts, centre, scale, join(quantiles, np.log(blind.shares + 1e-4)))

"""Simulated channels to time things on."""

import numpy as np
import pandas as pd

from forecast.outlook.pretrained.dates import dates_of
from forecast.outlook.pretraining.simulator.channel import channel

SIZES = {"90 days": 90, "4 years": 1461, "40 years": 14_610}
_END = np.datetime64("2025-12-31").astype(int)


def simulated(days: int, seed: int) -> pd.Series:
    numbers = np.arange(_END - days, _END) + 1
    views, _ = channel(np.random.default_rng([77, seed]), dates_of(numbers))
    index = pd.DatetimeIndex(numbers.astype("datetime64[D]"), name="Date")
    return pd.Series(views.clip(max=1e7).astype(int) + 1, index, name="Views")


def per_video(views: pd.Series, videos: int) -> bytes:
    """A long export whose rows sum to `views`."""
    shares = (views.to_numpy()[None] + np.arange(videos)[:, None]) // videos
    titles = [f"A video about something, part {number}" for number in range(videos)]
    table = pd.DataFrame(shares, pd.Index(titles, name="Video title"), views.index).stack()
    return table.rename("Views").swaplevel().to_csv().encode()


def wide(seed: int) -> bytes:
    """Ten MB of a table with nearly as many different values as a shared app reads."""
    counts = np.random.default_rng(seed).integers(10**8, 10**8 + 180_000, (16_500, 59))
    days = pd.date_range(end=np.datetime64(int(_END), "D"), periods=len(counts), name="Date")
    return pd.DataFrame(counts, days).add_prefix("Views of video ").to_csv().encode()

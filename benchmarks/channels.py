"""Simulated channels to time things on."""

import io
import zipfile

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


def by_group(views: pd.Series, groups: int) -> bytes:
    """A long export by country whose rows sum to `views`."""
    shares = np.random.default_rng(groups).multinomial(views.to_numpy(), _zipf(groups))
    table = pd.DataFrame(shares, views.index, pd.Index([f"G{n}" for n in range(groups)], name="Geography"))
    return table.stack().rename("Views").to_csv().encode()


def by_content(views: pd.Series, videos: int, listed_days: int | None = None) -> bytes:
    """Studio's zip for videos that fade. Each is listed for `listed_days`, or to the end."""
    starts = np.linspace(0, len(views) - 4, videos).astype(int)
    ages = np.arange(len(views))[:, None] - starts
    weights = np.where(ages < 0, 0, np.random.default_rng(videos).lognormal(0, 1, videos) / (1 + abs(ages)))
    counts = (views.to_numpy()[:, None] * weights / weights.sum(axis=1, keepdims=True)).astype(int)
    listing = pd.DataFrame(
        {
            "Content": [f"video{number:06}" for number in range(videos)],
            "Video title": [f"Part {number}" for number in range(videos)],
            "Video publish time": views.index[starts].strftime("%b %d, %Y"),
        }
    )
    day, video = np.nonzero((ages >= 0) & (ages < (listed_days or len(views))))
    chart = listing.iloc[video].set_axis(views.index[day]).assign(Views=counts[day, video])
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("Totals.csv", views.to_csv())
        archive.writestr("Chart data.csv", chart.to_csv())
        archive.writestr("Table data.csv", listing.assign(Views=counts.sum(axis=0)).to_csv(index=False))
    return packed.getvalue()


def _zipf(count: int) -> np.ndarray:
    return (shares := 1 / np.arange(1, count + 1)) / shares.sum()


def wide(seed: int) -> bytes:
    """Ten MB of a table with nearly as many different values as a shared app reads."""
    counts = np.random.default_rng(seed).integers(10**8, 10**8 + 180_000, (16_500, 59))
    days = pd.date_range(end=np.datetime64(int(_END), "D"), periods=len(counts), name="Date")
    return (
        pd.DataFrame(counts, days)
        .add_prefix("Measure ")
        .rename(columns={"Measure 0": "Views"})
        .to_csv()
        .encode()
    )

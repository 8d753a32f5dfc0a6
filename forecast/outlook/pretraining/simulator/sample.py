"""The sample channel, modelled on the lecture's. Running this module writes its files."""

import zipfile
from itertools import cycle

import numpy as np
import pandas as pd

from forecast.calendars import LUNAR_EVE, holiday_names
from forecast.outlook.pretraining.simulator.draws import Draws, smooth
from forecast.resources import SAMPLE, SAMPLE_COUNTRY

_DAYS = pd.date_range("2017-01-01", "2021-02-14", name="date")
_WEEK = np.array([0.06, 0.08, 0.07, 0.04, -0.13, -0.2, -0.02])
_HOLIDAY_DROPS = {"": 0.0, LUNAR_EVE: 0.6, "Lunar New Year": 0.45, "Lunar New Year holiday": 0.25}
_FADE = (1 + np.arange(240) / 2) ** -1.5
_TOPICS = (
    "Regression", "Gradient descent", "Bias and variance", "Classification", "Backpropagation",
    "Activation functions", "Optimizers", "Dropout", "Why deep?", "Convolutions", "Attention",
)  # fmt: skip
# Each source's weight in the back catalogue's views, and in a new video's.
_SOURCES = {
    "YouTube search": (34, 4),
    "Suggested videos": (22, 16),
    "Playlists": (18, 2),
    "External": (11, 8),
    "Browse features": (9, 48),
    "Notifications": (0.3, 20),
    "Direct or unknown": (5, 2),
}
# As in YouTube Studio, only the videos that were ticked have their days in the export.
_TICKED = 12


def sample(seed: int = 0) -> pd.Series:
    return _channel(seed)[0]


def exports(seed: int = 0) -> dict[str, dict[str, pd.DataFrame]]:
    """The tables of an export by Content and of one by Traffic source. Both split `sample`'s views."""
    views, lectures = _channel(seed)
    draw = Draws(np.random.default_rng(seed + 1), len(views))
    days = np.flatnonzero(lectures)
    fresh = np.array([_faded(lectures * (np.arange(len(views)) == day)) for day in days]).T
    hours = views * 0.11 * np.exp(0.04 * draw.wander(30) + 0.03 * draw.noise())
    totals = pd.DataFrame(
        {
            "Views": views,
            "Watch time (hours)": hours.round(1),
            "Subscribers gained": draw.random.poisson(views * 0.003),
            "Subscribers lost": draw.random.poisson(2.5, len(views)),
        }
    )
    # Each video also joins the back catalogue, where it takes a small share for good.
    lasting = (np.arange(len(views))[:, None] >= days) * 0.004 * np.exp(0.4 * draw.noise()[days])
    by_video = _split(draw, views, np.column_stack([fresh + lasting, 1 - lasting.sum(1)])).iloc[:, :-1]
    table = pd.DataFrame(
        {
            "Content": [f"simulated{place + 1:02}" for place in by_video],
            "Video title": [f"Lecture {n + 1}: {topic}" for n, topic in zip(by_video, cycle(_TOPICS))],
            "Video publish time": _DAYS[days],
        }
    )
    chart = table.tail(_TICKED).join(by_video.unstack().rename("Views").reset_index(1)).set_index("date")
    old, new = (np.array(weights) / sum(weights) for weights in zip(*_SOURCES.values(), strict=True))
    drift = np.exp(0.12 * np.array([draw.wander(90) for _ in _SOURCES]).T)
    by_source = _split(draw, views, old * drift + np.outer(fresh.sum(1), new)).set_axis(
        list(_SOURCES), axis=1
    )
    return {
        "content": {
            "Totals": totals,
            "Table data": table.assign(Views=by_video.sum()).set_index("Content"),
            "Chart data": chart[chart.index >= chart["Video publish time"]],
        },
        "sources": {
            "Totals": totals[["Views"]],
            "Chart data": by_source.melt(None, None, "Traffic source", "Views", ignore_index=False),
        },
    }


def write() -> None:
    heading = "# Simulated by Viewcast. This is not a real channel.\n"
    SAMPLE.write_text(heading + sample().to_csv(index_label="Date", lineterminator="\n"))
    for name, tables in exports().items():
        with zipfile.ZipFile(SAMPLE.with_name(f"simulated_{name}.zip"), "w") as archive:
            for member, table in tables.items():
                text = table.to_csv(index_label=table.index.name.capitalize(), lineterminator="\n")
                archive.writestr(zipfile.ZipInfo(f"{member}.csv"), text, zipfile.ZIP_DEFLATED)


def _channel(seed: int) -> tuple[pd.Series, np.ndarray]:
    """The daily views, and the size of each day's new video as a share of the back catalogue's views."""
    draw = Draws(np.random.default_rng(seed), len(_DAYS))
    date = _DAYS.day_of_year.to_numpy()
    in_term = ((date > 52) & (date < 172)) | (date > 255) | (date < 12)
    lectures = in_term * (_DAYS.day_of_week == 0) * (draw.random.random(len(_DAYS)) < 0.3)
    lectures = lectures * 0.3 * np.exp(0.5 * draw.noise())
    holidays = np.array([_HOLIDAY_DROPS.get(name, 0.1) for name in holiday_names(SAMPLE_COUNTRY, _DAYS)])
    lift = (
        _WEEK[_DAYS.day_of_week] * (0.6 + 0.6 * in_term) + 0.2 * smooth(in_term.astype(float), 8) - holidays
    )
    lift += np.log1p(_faded(lectures)) + np.linspace(-0.1, 0.1, len(_DAYS))
    lift += 0.05 * draw.wander(60) + 0.04 * draw.wander(3) + 0.02 * draw.noise()
    return pd.Series(draw.random.poisson(3900 * np.exp(lift)), _DAYS, name="Views"), lectures


def _faded(sizes: np.ndarray) -> np.ndarray:
    return np.convolve(sizes, _FADE)[: len(sizes)]


def _split(draw: Draws, views: pd.Series, weights: np.ndarray) -> pd.DataFrame:
    shares = weights / weights.sum(1, keepdims=True)
    return pd.DataFrame(draw.random.multinomial(views, shares), views.index)


if __name__ == "__main__":
    write()

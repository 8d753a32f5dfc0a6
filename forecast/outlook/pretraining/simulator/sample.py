"""The sample channel, modelled on the lecture's. Running this module writes it."""

import numpy as np
import pandas as pd

from forecast.calendars import LUNAR_EVE, holiday_names
from forecast.outlook.pretraining.simulator.bursts import AGES
from forecast.outlook.pretraining.simulator.draws import Draws, smooth
from forecast.resources import SAMPLE, SAMPLE_COUNTRY

_WEEK = np.array([0.06, 0.08, 0.07, 0.04, -0.13, -0.2, -0.02])
_HOLIDAY_DROPS = {"": 0.0, LUNAR_EVE: 0.6, "Lunar New Year": 0.45, "Lunar New Year holiday": 0.25}


def sample(seed: int = 0) -> pd.Series:
    days = pd.date_range("2017-01-01", "2021-02-14", name="date")
    draw = Draws(np.random.default_rng(seed), len(days))
    date = days.day_of_year.to_numpy()
    in_term = ((date > 52) & (date < 172)) | (date > 255) | (date < 12)
    lectures = in_term * (days.day_of_week == 0) * (draw.random.random(len(days)) < 0.3)
    uploads = np.convolve(lectures * 0.3 * np.exp(0.5 * draw.noise()), (1 + AGES / 2) ** -1.5)[: len(days)]
    holidays = np.array([_HOLIDAY_DROPS.get(name, 0.1) for name in holiday_names(SAMPLE_COUNTRY, days)])
    lift = _WEEK[days.day_of_week] * (0.6 + 0.6 * in_term) + 0.2 * smooth(in_term.astype(float), 8) - holidays
    lift += np.log1p(uploads) + np.linspace(-0.1, 0.1, len(days))
    lift += 0.05 * draw.wander(60) + 0.04 * draw.wander(3) + 0.02 * draw.noise()
    return pd.Series(draw.random.poisson(3900 * np.exp(lift)), days, name="Views")


if __name__ == "__main__":
    heading = "# Simulated by Viewcast. This is not a real channel.\n"
    SAMPLE.write_text(heading + sample().to_csv(index_label="Date", lineterminator="\n"))

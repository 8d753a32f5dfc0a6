from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from forecast.charts import theme
from forecast.charts.axes import fitted

# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
VISION = {
    "usual": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_CONES = [[0.412, 0.536, 0.051], [0.212, 0.681, 0.107], [0.088, 0.282, 0.630]]
TO_OKLAB = [[0.210, 0.794, -0.004], [1.978, -2.429, 0.451], [0.026, 0.783, -0.809]]
BACKGROUNDS = ["#FFFFFF", "#171614"]


def closest(colours, vision="usual"):
    """The smallest distance between two of them. At 2, colours can just be told apart."""
    light = ((np.array([list(bytes.fromhex(colour[1:])) for colour in colours]) / 255 + 0.055) / 1.055) ** 2.4
    seen = np.cbrt(TO_CONES @ (VISION[vision] @ light.T).clip(0, 1))
    return min(100 * np.linalg.norm(a - b) for a, b in combinations((TO_OKLAB @ seen).T, 2))


def test_each_meaning_has_a_colour_of_its_own():
    meanings = [theme.ACTUAL, theme.PREDICTED, theme.ALERT, *theme.SPLIT_COLOURS.values(), *theme.CONTENDERS]
    assert closest(meanings + BACKGROUNDS) > 10


@pytest.mark.parametrize("vision", VISION)
@pytest.mark.parametrize(
    "together",
    [
        [theme.ACTUAL, theme.PREDICTED, theme.ALERT],
        [theme.PART, theme.PREDICTED, theme.CONTENDERS[2]],
        [theme.ALERT, *theme.CONTENDERS[:4]],
        [theme.PREDICTED, *theme.CONTENDERS[2:4]],
        list(theme.SPLIT_COLOURS.values()),
        list(theme.CONTENDERS),
    ],
)
def test_colours_in_one_chart_stay_apart(together, vision):
    assert closest(together + BACKGROUNDS, vision) > 7


def test_a_spike_gets_a_log_scale_that_starts_near_the_data():
    assert fitted("Views", pd.Series([1000.0] * 20 + [2000]))["scale"]["domain"] == [0, 2100]
    viral = fitted("Views", pd.Series([1000.0] * 20 + [np.nan, 1e6]))
    low, high = viral["scale"]["domain"]
    assert viral["title"] == "Views (log scale)" and 500 < low < 1000 and 1e6 < high < 2e6


def test_a_figure_becomes_a_chart_that_holds_its_data_and_combines():
    rows = pd.DataFrame({"date": pd.date_range("2000-01-01", periods=6000), "views": [np.nan, 2.0] * 3000})
    line = theme.table().mark_line().encode(x="date:T", y="views:Q")
    rule = theme.table("marks").mark_rule().encode(x="date:T")
    layered = theme.as_chart(theme.figure(line + rule, rows=rows, marks=rows[:1]))
    alone = theme.as_chart(theme.figure(line, rows=rows[:2]))
    both = (layered | alone).to_dict()
    tables = [*(layer["data"]["values"] for layer in both["hconcat"][0]["layer"]), *both["datasets"].values()]
    assert list(map(len, tables)) == [6000, 1, 2]
    assert all(table[0] == {"date": "2000-01-01T00:00:00", "views": None} for table in tables)

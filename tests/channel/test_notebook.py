import json
from datetime import date

import pytest

from forecast import InputError
from forecast.channel.notebook import Goal, Lifetime, Notebook, PastForecast, PastPeriod, Plan

DAY = date(2024, 1, 14)


def test_it_survives_json():
    notebook = Notebook(
        "Bob's <b>kitchen</b>",
        (DAY,),
        Plan("break", 2.5, (DAY, DAY), DAY, DAY),
        (Goal("Views", 1e6), Goal("Watch time (hours)", 4000, 365, "US")),
        (Lifetime("Views", 5e5, DAY),),
        3.5,
        (PastForecast("Views", DAY, ((1, 2, 3), (2, 4, 6)), (PastPeriod(DAY, DAY, (-1, 0, 1)),)),),
    )
    again = Notebook.from_json(json.loads(json.dumps(notebook.to_json())))
    assert again == notebook
    assert hash(again) == hash(notebook)
    assert Notebook.from_json({}) == Notebook()


@pytest.mark.parametrize(
    "values",
    [
        [],
        {"name": 7},
        {"name": "x" * 1000},
        {"rate_per_thousand": float("nan")},
        {"uploads": ["0001-01-01"]},
        {"plan": {"kind": "hourly"}},
        {"plan": {"per_week": 1e9}},
        {"goals": [{"metric": "Views", "target": -1}]},
        {"goals": [{"metric": "Views", "target": 1, "window": 0}]},
        {"forecasts": [{"metric": "Views", "day": "2024-01-01", "totals": [[1, 2]]}]},
        {"forecasts": [{"metric": "Views", "day": "soon", "totals": [[1, 2, 3]]}]},
    ],
)
def test_damage_is_refused(values):
    with pytest.raises(InputError, match="damaged"):
        Notebook.from_json(values)

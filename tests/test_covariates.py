from datetime import date

import numpy as np
import pandas as pd
import pytest

from forecast.covariates import Covariates, Event
from forecast.errors import SettingsError

DAYS = [date(2025, 6, 3), date(2025, 6, 10)]


@pytest.mark.parametrize(
    "given",
    [
        "2025-06-03 2025-06-10",
        "2025-6-10;\n2025/06/03,",
        ["2025-06-03 2025-06-10"],
        ["2025-06-03 09:30:00", "2025-06-10T23:00:00+08:00"],
        np.array(DAYS, "datetime64[ns]"),
        pd.Series(pd.DatetimeIndex(DAYS, tz="Asia/Taipei")),
        pd.PeriodIndex(DAYS, freq="D"),
        pd.DataFrame({"ds": DAYS}),
    ],
)
def test_every_listed_date_is_kept(given):
    assert list(Covariates.of(events=given).event_days.date) == DAYS


@pytest.mark.parametrize("given", ["2025-06-03x2025-06-10", "03/06/2025", "2025-02-30", 7, [None]])
def test_what_is_no_date_is_refused(given):
    with pytest.raises(SettingsError, match="not a date"):
        Covariates.of(events=given)


def test_one_date_needs_no_list_and_uploads_may_repeat():
    known = Covariates.of(events=np.datetime64("2025-06-03"), uploads=DAYS[::-1] * 2)
    assert known.events == (Event(DAYS[0]),)
    assert known.uploads == (DAYS[0], DAYS[0], DAYS[1], DAYS[1])
    assert Covariates.of(**known.keywords) == known


@pytest.mark.parametrize(
    "given",
    [
        {"sale": DAYS[0], "ads": pd.Series([0, 250], DAYS)},
        pd.DataFrame({"date": DAYS, "kind": ["sale", "ads"], "size": [np.nan, 250]}),
        pd.DataFrame({"sale": [True, False], "ads": [0, 250]}, DAYS),
    ],
)
def test_events_have_kinds_and_sizes(given):
    assert Covariates.of(events=given).events == (Event(DAYS[0], "sale", 1), Event(DAYS[1], "ads", 250))


def test_a_note_names_the_years_without_holidays():
    assert Covariates.of("TW").notes(date(1997, 1, 1)) == [
        "No holidays of Taiwan are on record for 1996, 1997."
    ]
    assert Covariates.of("TW").notes(DAYS[0]) == []

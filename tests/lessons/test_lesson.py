"""What holds for every lesson."""

import numpy as np
import pytest

from forecast import InputError
from forecast.lessons.catalog import LESSONS
from forecast.lessons.study import MOST_DAYS, Study
from forecast.stopping import watched


@pytest.mark.parametrize("number", LESSONS)
def test_the_pulse_cancels(sample, number):
    def leave(*_):
        raise InterruptedError

    with pytest.raises(InterruptedError), watched(leave):
        list(LESSONS[number].run(Study.of(sample, "TW")))


def test_four_weeks_suit_only_the_first_two(sample):
    study = Study.of(sample[:28], "TW")
    assert [number for number, lesson in LESSONS.items() if not lesson.obstacle(study)] == [1, 2]
    with pytest.raises(InputError, match="at least 84 days of data, and this file has 28"):
        LESSONS[3].run(study)


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ([5] * 200, "stay the same"),
        ([1] + [np.nan] * 400 + [1, 2] * 50, "too many are missing"),
        ([1, 2] * 50 + [np.nan] * 400 + [1], "too many are missing"),
    ],
)
def test_unusable_days_are_explained(daily, values, words):
    assert all(words in lesson.obstacle(Study.of(daily(values))) for lesson in LESSONS.values())


def test_forty_years_are_cut_to_the_latest(daily):
    views = daily(np.arange(14_610), "1985-01-01")
    study = Study.of(views)
    assert study.left_out == 14_610 - MOST_DAYS
    assert study.views.equals(views[-MOST_DAYS:])


@pytest.mark.parametrize(("days", "window"), [(90, 28), (365, 56), (1506, 56)])
def test_settings_fit_the_length(sample, days, window):
    study = Study.of(sample[:days])
    config = study.config(56)
    assert config.window == window
    assert 11 <= study.examples(config).training_rows / config.batch_size <= 16

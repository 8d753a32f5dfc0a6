"""What holds for every lesson."""

import re

import numpy as np
import pytest

from forecast import InputError
from forecast.lessons.catalog import LESSONS, ORDER
from forecast.lessons.study import MOST_DAYS, Study
from forecast.stopping import watched


@pytest.mark.parametrize("number", [number for number, lesson in LESSONS.items() if not lesson.quick])
def test_the_pulse_cancels(sample, number):
    def leave(*_):
        raise InterruptedError

    with pytest.raises(InterruptedError), watched(leave):
        list(LESSONS[number].run(Study.of(sample, "TW")))


def test_four_weeks_suit_only_the_smallest_models(sample):
    study = Study.of(sample[:28], "TW")
    assert [n for n, each in LESSONS.items() if each.days and not each.obstacle(study)] == [1, 2, 9, 11, 16]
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
    assert all(
        words in lesson.obstacle(Study.of(daily(values))) for lesson in LESSONS.values() if lesson.days
    )


def test_released_numbers_keep_their_lessons():
    assert [LESSONS[number].title for number in range(1, 9)] == [
        "Error surface", "Building curves", "The lecture's table", "Holiday miss",
        "Optimizers", "Vanishing gradients", "Overfitting", "Why deep",
    ]  # fmt: skip
    assert sorted(ORDER) == list(range(1, len(ORDER) + 1))


def test_each_key_term_is_given_once_in_both_scripts():
    terms = [term for lesson in LESSONS.values() for term in lesson.terms]
    assert all(lesson.terms for lesson in LESSONS.values())
    assert len({term.english for term in terms}) == len(terms)
    for term in terms:
        # Each of these encodings lacks most of the other script's characters.
        assert term.traditional.encode("big5") and term.simplified.encode("gb2312")


@pytest.mark.parametrize("kind", ["net", "level", "rate"])
def test_other_kinds_of_series_are_learned(daily, kind):
    week = np.resize([3, 2, 1, 0, -4, -5, 3], 120) + np.random.default_rng(0).normal(0, 0.3, 120)
    views = daily({"net": week, "level": 5000 + (week + 1).cumsum(), "rate": 0.04 + week / 1000}[kind])
    views.attrs["kind"] = kind
    for number in (9, 1, 4, 18):
        *_, result = LESSONS[number].run(Study.of(views, events=views.index[::10]))
        assert not re.search(r"\b(nan|inf|views)\b", " ".join(each.evidence for each in result.findings))
    assert result.together.min(axis=None) < 0 or kind != "net"
    *_, result = LESSONS[12].run(Study.of(views))
    assert 0 < result.updates["Training error"].min() < 0.2 * views.diff().abs().mean()


def test_days_that_are_not_counted_yet_are_left_out(daily):
    assert len(Study.of(daily([*np.resize([900, 1000, 1100], 100), 0, 0])).views) == 100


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

import numpy as np
import pytest

from forecast.lessons.findings import Finding, Score, Verdict, conclusion, lower, no_lower, number


def score(name, seeds, days=(0,) * 30, **more):
    return Score(name, np.add.outer(np.array(seeds, float), days), **{"held_out": True} | more)


LOW, HIGH = score("low", [99, 100, 101]), score("high", [149, 150, 151])


def test_a_clear_gap_agrees_or_disagrees():
    agreed = lower("Is it lower?", "The error", LOW, HIGH)
    assert agreed == Finding("Is it lower?", Verdict.AGREES, "The error is 100 with low and 150 with high.")
    assert lower("Is it lower?", "The error", HIGH, LOW).verdict is Verdict.DISAGREES


@pytest.mark.parametrize(
    ("other", "reason"),
    [
        (score("other", [101.9, 102, 102.1]), "nearly the same"),
        (score("other", [90, 130, 170]), "other seeds"),
        (score("other", [109, 110, 111], [-80, 80] * 15), "other days"),
    ],
)
def test_noise_is_no_finding(other, reason):
    for pair in ((LOW, other), (other, LOW)):
        found = lower("?", "The error", *pair)
        assert found.verdict is Verdict.UNCLEAR
        assert reason in found.evidence


def test_days_that_are_hard_for_both_models_do_not_hide_a_gap():
    first, second = (score("model", seeds, [-80, 80] * 15) for seeds in ([99, 100, 101], [109, 110, 111]))
    assert lower("?", "The error", first, second).verdict is Verdict.AGREES
    assert lower("?", "The error", first, second, same_days=False).verdict is Verdict.UNCLEAR


@pytest.mark.parametrize(
    ("larger", "expected"),
    [
        ([99, 100, 102], Verdict.AGREES),
        ([149, 150, 151], Verdict.AGREES),
        ([49, 50, 51], Verdict.DISAGREES),
        ([40, 80, 120], Verdict.UNCLEAR),
    ],
)
def test_no_further_gain(larger, expected):
    assert no_lower("?", "The error", score("larger", larger), LOW).verdict is expected


@pytest.mark.parametrize("judge", [lower, no_lower])
def test_a_diverged_model_settles_nothing(judge):
    found = judge("?", "The error", score("SGD", [1, 2, 3], failure="diverged"), LOW)
    assert (found.verdict, found.evidence) == (Verdict.FAILED, "Training diverged with SGD.")


@pytest.mark.parametrize(
    ("verdicts", "words"),
    [
        (["AGREES", "SEEN"], "agrees with the lecture on 1 point."),
        (["AGREES", "DISAGREES", "DISAGREES"], "disagrees with the lecture on 2 points, and agrees on 1."),
        (["DISAGREES", "UNCLEAR"], "on 1 point. On 1 more it is too close to call."),
        (["AGREES", "TOO_FEW"], "On 1 more there are too few days to tell."),
        (["UNCLEAR", "SEEN"], "no clear answer"),
    ],
)
def test_the_conclusion_counts_the_verdicts(verdicts, words):
    assert words in conclusion(Finding("?", Verdict[name], "") for name in verdicts)


def test_a_wide_gap_on_few_days_is_not_called_close():
    holidays = score("holidays", [299, 300, 301], [-280, -280, 560])
    found = lower("?", "The error", LOW, holidays, same_days=False)
    assert found.verdict is Verdict.TOO_FEW
    assert "with only 3 such days" in found.evidence


def test_amounts_keep_their_sign_and_their_digits():
    values = (-1234.5, np.float64(12.34), 0.003456, 100, 20.0, -1e-9)
    assert [number(value) for value in values] == ["−1,234", "12.3", "0.00346", "100", "20", "0"]

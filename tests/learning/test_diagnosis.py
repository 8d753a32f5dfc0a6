import re

import numpy as np
import pytest

from forecast import Config, train
from forecast.learning import inside
from forecast.learning.diagnosis import diagnose
from forecast.learning.splits import default_splits

CASES = [
    ("diverged", {"optimizer": "sgd", "loss": "mse", "learning_rate": 10}, {"learning_rate": "auto"}),
    ("optimization_failed", {"learning_rate": 1e-6, "epochs": 50}, {"learning_rate": "auto"}),
    (
        "optimization_failed",
        {"depth": 4, "activation": "sigmoid", "optimizer": "sgd"},
        {"activation": "relu"},
    ),
    ("optimization_failed", {"learning_rate": 1e-6, "l2": 1e-4, "epochs": 50}, {"learning_rate": "auto"}),
    ("optimization_failed", {"epochs": 1}, {"epochs": "100"}),
    ("too_simple", {"window": 1, "depth": 0}, {"window": "auto", "depth": "2"}),
    ("too_simple", {"l2": 1}, {"l2": "0"}),
    ("overfitting", {"depth": 3, "inputs": "raw", "patience": None}, {"patience": "20"}),
]


def judged(views, **settings):
    run = train(views, Config(**settings))
    return run, diagnose(run, views)


@pytest.mark.parametrize(("verdict", "settings", "remedy"), CASES, ids=str)
def test_each_fault_is_named_and_its_remedy_helps(sample, verdict, settings, remedy):
    run, found = judged(sample, **settings)
    assert (found.verdict, found.remedy.changes(run.config)) == (verdict, remedy)
    cured = train(sample, found.remedy)
    assert cured.errors.loc["validation", "model"] < 0.95 * run.errors.loc["validation", "model"]


def test_days_learned_by_heart_are_overfitting_though_the_validation_loss_hardly_rose(daily):
    rng = np.random.default_rng(1)
    views = daily(np.exp(8 + rng.normal(0, 0.1, 400).cumsum()) * np.resize([1, 1, 1, 1, 1, 0.6, 0.6], 400))
    for settings in ({}, {"depth": 3}):
        found = judged(views, patience=None, epochs=300, **settings)[1]
        assert found.verdict == "overfitting" and found.remedy.patience


@pytest.mark.parametrize("settings", [{"learning_rate": 1}, {"learning_rate": 0.3}, {"window": 1}, {"l2": 1}])
def test_each_share_in_the_reason_is_in_the_evidence(sample, settings):
    found = judged(sample, **settings)[1]
    quoted = set(re.findall(r"\d+%", found.reason))
    assert quoted and quoted <= {f"{share:.0%}" for share in found.evidence.to_numpy().flat}


def test_a_diverged_run_has_no_evidence(sample):
    assert judged(sample, optimizer="sgd", learning_rate=1e6)[1].evidence.empty


def test_the_defaults_are_fine_with_evidence(sample):
    run, found = judged(sample)
    assert (found.title, found.remedy) == ("Fine", None)
    assert list(found.evidence.index) == ["This model", "Linear reference"]
    np.testing.assert_allclose(found.evidence.iloc[0], run.losses["model"] / run.losses["naive"])


def test_growth_alone_is_not_overfitting(sample):
    run, found = judged(sample * np.geomspace(1, 30, len(sample)))
    assert run.errors.loc["test", "model"] > 4 * run.errors.loc["train", "model"]
    assert found.verdict == "fine"


def test_raw_inputs_on_a_grown_channel_are_sent_to_relative_ones(sample):
    grown = sample.copy()
    grown.iloc[default_splits(len(sample)).validation :] *= 5
    run, found = judged(grown, inputs="raw", window=56)
    assert (found.verdict, found.remedy.changes(run.config)) == ("unlike", {"inputs": "relative"})


def test_changed_test_days_are_named_and_steer_no_remedy(sample):
    changed, start = sample.copy(), default_splits(len(sample)).test
    changed.iloc[start:] = 4500 + np.random.default_rng(0).normal(0, 60, len(sample) - start).cumsum()
    found = judged(changed)[1]
    assert (found.verdict, found.remedy) == ("unlike", None)
    assert judged(changed, window=1, depth=0)[1].remedy == judged(sample, window=1, depth=0)[1].remedy


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ([0] * 60, "nothing to learn"),
        ([5, 9, 9, 8, 7, 2, 1] * 9, "nothing to learn"),
        (np.random.default_rng(0).poisson(100, 28), "too few days"),
        (5000 + np.random.default_rng(0).normal(0, 40, 900).cumsum(), "little beyond a simple guess"),
    ],
)
def test_a_series_with_little_to_learn_blames_no_setting(daily, values, words):
    found = judged(daily(values))[1]
    assert found.verdict == "fine" and words in found.reason


def test_a_channel_that_went_silent_cannot_be_judged(daily):
    found = judged(daily([*np.random.default_rng(0).poisson(100, 120), *[0] * 80]), depth=0, window=7)[1]
    assert (found.verdict, found.remedy) == ("unlike", None) and "cannot judge" in found.reason


@pytest.mark.parametrize(("inputs", "within"), [("log", 0.002), ("relative", 0.03)])
def test_a_networks_day_weights_are_its_mean_slopes(sample, inputs, within):
    run = train(sample, Config(inputs=inputs, window=10, width=8, activation="elu", members=2, epochs=10))
    scaling, days = run.model.scaling, run.predictions.query("split == 'train'").index
    past = np.log1p(np.column_stack([sample.shift(lag)[days] for lag in range(1, 11)]))

    def predicted(logs):
        x, scale = scaling.apply(np.expm1(logs))
        return np.log1p(scale.values(run.model.output(x))).mean()

    slopes = [(predicted(past + nudge) - predicted(past - nudge)) / 0.002 for nudge in 0.001 * np.eye(10)]
    np.testing.assert_allclose(inside.day_weights(run), slopes, atol=within)


def test_gradients_vanish_in_sigmoids_and_not_in_relus(sample):
    sigmoid, relu = (
        inside.gradient_sizes(train(sample, Config(depth=8, width=30, activation=name, epochs=1)))
        for name in ("sigmoid", "relu")
    )
    assert list(relu.index) == [*"12345678", "Output"]
    assert sigmoid["1"] < sigmoid["8"] / 1000 and relu["1"] > relu["8"] / 10


def test_the_histogram_counts_weights_and_the_worst_days_are_named(sample):
    views = sample.copy()
    views["2020-10-10"], views["2020-12-02"] = 90_000, 60_000
    run = train(views, Config(window=7, width=5, depth=1, epochs=3), events=["2020-12-02"])
    assert inside.weight_histogram(run)["count"].sum() == (7 + 4) * 5 + 5
    worst = inside.worst_days(run, 4, "TW")
    assert worst["miss"].abs().is_monotonic_decreasing
    assert worst["occasion"][["2020-10-10", "2020-12-02"]].tolist() == ["National Day", "Your event"]

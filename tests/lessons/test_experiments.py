"""Each lesson shows its effect on data that has it, and says so on data that does not."""

import numpy as np
import pandas as pd
import pytest

from forecast.learning.network import Shape
from forecast.lessons.basics import batches, curves, hidden, holiday, ladder, steps, surface, tangent
from forecast.lessons.deep import (
    activations,
    backpropagation,
    depth,
    dropout,
    momentum,
    optimizers,
    overfitting,
    pattern,
    pooling,
    recipe,
    vanishing,
    variance,
)
from forecast.lessons.findings import Verdict, conclusion
from forecast.lessons.repeats import repeat
from forecast.lessons.study import Study


@pytest.fixture(scope="module")
def year(sample):
    return Study.of(sample[-365:], "TW")


@pytest.fixture(scope="module")
def noise(daily):
    return Study.of(daily(np.random.default_rng(1).poisson(500, 400)), "US")


def finished(module, study, **controls):
    *partial, last = module.LESSON.run(study, **controls)
    shares = [result.done for result in [*partial, last]]
    assert shares == sorted(set(shares))
    assert last.done == 1
    assert not any(result.findings for result in partial)
    return last


def answer(result, words):
    (found,) = (finding for finding in result.findings if words in finding.question)
    return found.verdict


def verdicts(result):
    return {finding.verdict for finding in result.findings}


def test_the_best_line_beats_a_guess_and_is_a_day_late(year):
    result = finished(steps, year, w=1, b=500)
    days = year.training
    assert result.losses[steps.YOURS]["Training loss"] == pytest.approx((days.diff() - 500).abs().mean())
    assert result.losses.loc["Training loss"].idxmin() == steps.BEST
    assert answer(result, "a day late") is Verdict.AGREES


@pytest.mark.parametrize(
    ("rate", "words"), [(0.2, "local minimum"), (0.02, "not settled"), (1.5, "diverges")]
)
def test_where_a_descent_ends(year, rate, words):
    (found,) = finished(tangent, year, rate=rate).findings
    assert words in found.evidence
    assert (found.verdict is Verdict.AGREES) == (rate == 0.2)


def test_a_chosen_start_is_where_the_paths_begin(year):
    paths = finished(surface, year, start=(1.2, 0), optimizers=["adam"]).paths
    assert list(paths.iloc[0][["w", "b", "optimizer"]]) == [1.2, 0, "Adam"]


def test_the_drawn_network_is_the_trained_one(year):
    run = repeat(year, year.config(7, depth=1, width=3, activation="sigmoid", epochs=3)).runs[0]
    x = run.examples.x[-1]
    by_hand = hidden.forward(hidden.weights_of(run), x.astype(float), "sigmoid")[-1]
    assert by_hand == pytest.approx(run.model.output(x[None])[0], abs=1e-5)
    assert "16 with 3 units" in finished(hidden, year).findings[-1].evidence


def test_each_trouble_shows_in_the_training_loss(year):
    result = finished(recipe, year)
    assert answer(result, "too simple") is answer(result, "fail to optimize") is Verdict.AGREES
    assert result.errors.query("split == 'train'").set_index("model")["mean"].idxmin() == recipe.LARGE


def test_nudging_finds_the_gradients_of_the_backward_pass(year):
    table = finished(backpropagation, year, nudge=1e-6).gradients
    assert np.allclose(table["nudged"], table["backward"], atol=1e-4)
    assert answer(finished(backpropagation, year, nudge=1), "same gradients") is Verdict.SEEN


def test_relus_train_where_sigmoids_do_not(year):
    assert answer(finished(activations, year), "ReLU train better") is Verdict.AGREES


def test_an_ensemble_helps_only_a_model_that_varies(noise):
    assert verdicts(finished(variance, noise)) == {Verdict.AGREES}


def test_dropout_is_an_ensemble_and_exactly_so_for_a_line(year):
    result = finished(dropout, year, p=0.2)
    assert verdicts(result) == {Verdict.AGREES}
    assert "all 128 thinned forms" in result.findings[-1].evidence


def test_depth_wins_on_many_channels_and_not_on_few(year):
    result = finished(pooling, year, seed=1)
    assert answer(result, "deep beat wide") is answer(result, "beat the line") is Verdict.AGREES
    few = result.errors.query("examples == 1000").set_index("model")["mean"]
    assert few["3 layers of 47"] > 0.97 * few["1 layer of 200"]


def test_depth_wins_on_the_folded_pattern(year):
    result = finished(pattern, year)
    assert answer(result, "deep beat wide") is answer(result, "a fifth") is Verdict.AGREES
    wrong = (result.maps[100_000, pattern.DEEP] == pattern.REGIONS.index("Wrong")).to_numpy().mean()
    assert wrong < 0.02


def test_the_surface_is_centred_on_least_squares(year):
    tables = finished(surface, year).tables
    x, y = year.training.to_numpy()[:-1], year.training.to_numpy()[1:]
    lowest, paths = tables["lowest"].iloc[0], tables["paths"]
    assert [lowest["w"], lowest["b"]] == pytest.approx(np.polyfit(x, y, 1))
    assert paths["optimizer"].nunique() == 5
    last = paths[paths["optimizer"] == "Momentum"].iloc[-1]
    assert last["error"] == pytest.approx(np.sqrt(np.mean((last["b"] + last["w"] * x - y) ** 2)))
    assert last["error"] == pytest.approx(lowest["error"], rel=0.02)


@pytest.mark.parametrize("loss", ["mae", "mse"])
def test_contours_join_equal_errors_above_the_lowest(year, loss):
    tables = finished(surface, year, loss=loss).tables
    assert np.allclose(tables["contours"]["error"], tables["contours"]["level"], rtol=0.03)
    assert tables["lowest"]["error"][0] <= tables["paths"]["error"].min() * (1 + 1e-6)


@pytest.mark.parametrize(("rate", "outcome"), [(0.003, "Still on the way"), (0.6, "Diverged")])
def test_the_learning_rate_decides_how_descent_ends(year, rate, outcome):
    ends = finished(surface, year, rate=rate).tables["ends"].set_index("optimizer")
    assert ends["outcome"]["SGD"] == outcome


def test_only_momentum_leaves_the_plateau_the_saddle_and_the_local_minimum(year):
    result = finished(momentum, year)
    errors = result.plateau_paths.groupby("optimizer")["loss"]
    assert errors.last()["SGD"] > 0.95 * errors.first()["SGD"]
    assert errors.last()["Momentum"] < 1.1 * result.plateau["Loss"].min()
    assert verdicts(result) == {Verdict.AGREES}
    assert verdicts(finished(momentum, year, momentum=0)) == {Verdict.SEEN}


def test_yesterday_says_nothing_about_noise(noise):
    assert answer(finished(surface, noise), "repeat yesterday") is Verdict.DISAGREES
    assert answer(finished(steps, noise), "a day late") is Verdict.DISAGREES


def test_units_add_up_to_the_curve_and_each_one_helps(year):
    tables = finished(curves, year).tables
    for kind, errors in tables["errors"].groupby("kind")["error"]:
        assert errors.is_monotonic_decreasing
        total = tables["sums"].query("kind == @kind and units == 6").set_index("date")["sum"]
        parts = curves.parts(tables["parts"], kind, 6)
        assert parts.shape[1] == 6
        assert np.ptp(total - parts.sum(axis=1)) < 0.1
    pair = tables["pair"]["Their sum"]
    assert np.allclose(pair, np.clip(pair.index / 6 + 0.5, 0, 1))


def test_one_relu_draws_one_corner(daily):
    result = finished(curves, Study.of(daily(100 + 10 * np.maximum(np.arange(28) - 12, 0))))
    assert result.tables["errors"].set_index(["kind", "units"])["error"]["ReLU", 1] < 0.01
    assert answer(result, "what a line cannot") is Verdict.AGREES


def test_the_table_stands_beside_the_lectures(sample):
    result = finished(ladder, Study.of(sample[-730:]))
    table = result.tables["side_by_side"]
    assert table.shape == (10, 4)
    assert table.notna().all(axis=None)
    assert list(table.loc["3 layers of 100"][2:]) == [140, 380]
    assert answer(result, "seeing a week") is answer(result, "fit the training days") is Verdict.AGREES
    weights = result.tables["weights"]
    assert weights.corr().iloc[0, 1] > 0.8
    assert "One channel is little data" in result.findings[-1].evidence


def test_a_short_table_leaves_out_the_long_window_and_can_disagree(noise):
    result = finished(ladder, Study.of(noise.views[:150]))
    assert list(result.tables["side_by_side"].query("Test.isna()").index) == ["Linear, 56 days"]
    assert "the networks see 28" in result.method
    assert answer(result, "seeing a week") is not Verdict.AGREES


def test_the_calendar_fixes_lunar_new_years_eve(sample):
    study = Study.of(sample, "TW")
    assert holiday.unseen_days(study).index[0] == pd.Timestamp("2021-02-11")
    result = finished(holiday, study)
    eve = result.tables["days"].loc["2021-02-11"]
    assert eve[holiday.BLIND] > 1.5 * eve["Actual"]
    assert eve[holiday.TOLD] == pytest.approx(eve["Actual"], rel=0.15)
    assert answer(result, "a day late") is answer(result, "missing input") is Verdict.AGREES


def test_holidays_that_do_nothing_disagree_with_the_lecture(noise):
    result = finished(holiday, noise)
    assert answer(result, "missing input") is not Verdict.AGREES
    assert "disagrees" in conclusion(result.findings)


def test_the_holiday_lesson_needs_special_days(sample):
    assert "which days are special" in holiday.LESSON.obstacle(Study.of(sample))
    early = tuple(sample.index[:5].date)
    assert "has 5 and 0" in holiday.LESSON.obstacle(Study.of(sample, events=early))
    assert "ordinary days" in holiday.LESSON.obstacle(Study.of(sample, events=tuple(sample.index.date)))


def test_optimizers_learn_and_batches_count_updates(year):
    errors = finished(optimizers, year).curves.query("split == 'train'").groupby("model")["mean"]
    assert (errors.last() < errors.first()).sum() == 5
    result = finished(batches, year)
    # 255 training days, less a window of 28.
    assert result.tables["updates"]["Updates per epoch"].to_dict() == {
        "4 days": 57,
        "16 days": 15,
        "64 days": 4,
        "All days": 1,
    }
    assert answer(result, "small batches") is Verdict.AGREES


def test_a_diverged_optimizer_is_named(sample):
    result = finished(optimizers, Study.of(sample[:90]), boost=1e4)
    assert any("SGD diverged" in finding.evidence for finding in result.findings)


def test_rates_that_break_training_agree_with_nothing(year):
    result = finished(optimizers, year, boost=100)
    assert "the learning rates broke training" in conclusion(result.findings)
    assert answer(result, "Adam, which has both") is Verdict.FAILED


def test_the_holiday_findings_follow_the_chosen_day(daily):
    views = daily(np.round(1000 * np.exp(np.random.default_rng(0).normal(0, 0.03, 500).cumsum())))
    events = views.index[[50, 100, 150, 400, 440]]
    views[events[3]], views[events[4]] = 3 * views[events[3]], views[events[4] - pd.Timedelta(days=1)]
    study = Study.of(views, events=events)
    spike, plain = (finished(holiday, study, day=day) for day in events[3:])
    assert answer(spike, "miss the day") is answer(spike, "a day late") is Verdict.AGREES
    assert answer(spike, "harder to predict") is Verdict.TOO_FEW
    assert "19 Mar 2023" in plain.findings[0].evidence
    assert answer(plain, "miss the day") is Verdict.DISAGREES
    assert answer(plain, "a day late") is Verdict.SEEN


def test_gradients_vanish_and_each_remedy_helps(year):
    result = finished(vanishing, year)
    sizes = result.tables["gradients"].pivot(index="layer", columns="model", values="mean")
    reaching = sizes.loc[1] / sizes.loc[10]
    assert reaching.pop(vanishing.DEEP) < 1e-3
    assert (reaching > 0.01).all()
    assert [finding.verdict for finding in result.findings] == [Verdict.AGREES] * 5


def test_noise_is_memorized_and_the_remedies_limit_it(noise):
    result = finished(overfitting, noise)
    errors = result.tables["errors"].pivot(index="model", columns="split", values="mean")
    assert errors["train"].idxmin() == overfitting.PLAIN
    assert errors["test"][overfitting.STOPPED] < errors["test"][overfitting.PLAIN]
    for words in ("never saw", "near zero", "raise the training error"):
        assert answer(result, words) is Verdict.AGREES
    assert np.allclose(result.weights.sum(), 1)


def test_shapes_are_compared_at_equal_parameters(year):
    result = finished(depth, year)
    errors = result.tables["errors"]
    assert errors.groupby("data").size().to_dict() == {depth.ALL: 4, depth.FIFTH: 4}
    assert np.allclose(errors["parameters"], Shape(28, depth.FAT_WIDTH, 1).parameters, rtol=0.05)
    assert "The fifth is 46 days" in result.method
    assert list(result.pieces[depth.FOLDED]) == [2, 4, 8, 16, 32, 64]


def test_each_layer_folds_the_one_below():
    x = np.linspace(0, 1, 101)
    assert np.allclose(depth.folded(1, x), 1 - np.abs(2 * x - 1))
    assert np.allclose(depth.folded(4, x), depth.folded(1, depth.folded(3, x)))

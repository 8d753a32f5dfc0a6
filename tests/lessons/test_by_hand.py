"""The formulas show the right numbers."""

import math
import re

import numpy as np
import pandas as pd
import pytest

from forecast.lessons.basics import batches, curves, hidden, holiday, ladder, steps, surface, tangent
from forecast.lessons.basics.line import Line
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
from forecast.lessons.study import Study
from forecast.lessons.working import round_step, tex


@pytest.fixture(scope="module")
def year(sample):
    return Study.of(sample[-365:], "TW")


def plain(latex):
    """LaTeX arithmetic, as Python."""
    for old, new in (
        (r"\times10^", "*10**"),
        (r"\times", "*"),
        ("{,}", ""),
        (r"\,", ""),
        (r"\;", ""),
        (r"\sqrt", "sqrt"),
        (r"\mathbf", ""),
        ("^", "**"),
        ("{", "("),
        ("}", ")"),
    ):
        latex = latex.replace(old, new)
    return eval(latex.strip(), {"sqrt": math.sqrt})


def bold(working):
    return [
        plain(each)
        for formula in working.formulas
        for each in re.findall(r"\\mathbf\{((?:[^{}]|\{.*?\})*)\}", formula)
    ]


def adds_up(formula):
    """Whether the sum before the last equals sign gives the number after it."""
    *_, arithmetic, result = formula.split("=")
    return plain(arithmetic.split(r"}\;")[-1]) == pytest.approx(plain(result), rel=0.02, abs=1e-9)


def test_numbers_are_written_for_latex():
    assert [tex(value) for value in (-1234.4, 0.25, 3.2e-7, 1e-16)] == [
        "-1{,}234",
        "0.25",
        r"3.20\times10^{-7}",
        "0",
    ]
    assert [round_step(size) for size in (115, 0.03, 5, 9.9)] == pytest.approx([100, 0.02, 5, 5])


def test_the_first_guess_is_the_lectures(sample):
    study = Study.of(sample)
    assert steps.biases(study)[1] == 500
    working = steps.by_hand(study, 1, 500, "mse")
    assert bold(working) == [round(((study.training.diff() - 500) ** 2).mean())]
    assert adds_up(working.formulas[0]) and adds_up(working.formulas[1])


def test_a_step_goes_against_the_tangent():
    working = tangent.by_hand(-3, 0.2, 0)
    assert bold(working) == [-2.19]
    assert "local minimum" in tangent.by_hand(-3, 0.2, 20).remark
    assert "global minimum" in tangent.by_hand(3, 0.2, 20).remark
    assert "diverged" in tangent.by_hand(-3.2, 1.5, 20).remark


@pytest.mark.parametrize("loss", ["mae", "mse"])
def test_a_step_on_the_surface_follows_its_slope(year, loss):
    line, start = Line.of(year, loss), np.array([0.2, 0.1])
    working, path = surface.by_hand(line, tuple(start), 0.1, 0)
    before, *nudged = (line.error(start + np.array([[0, 0], [1e-7, 0], [0, 1e-7]])) / line.unit) ** line.power
    assert bold(working) == pytest.approx(start - 0.1 * (nudged - before) / 1e-7, rel=0.01)
    assert len(path) == 2 and all(map(adds_up, working.formulas))


def test_a_sigmoid_and_a_curve_from_pieces():
    assert bold(curves.one_sigmoid(3, -2, 2)) == [1.5]
    assert bold(curves.from_pieces(1, (2, -1.5, 1), "hard_sigmoid")[0]) == [0]
    assert bold(curves.from_pieces(0.5, (2, -1.5, 1), "hard_sigmoid")[0]) == [0.5]


def test_arithmetic_and_matrices_agree(year):
    sums, matrices = (hidden.by_hand(year, hidden.GIVEN, "relu", form)[0] for form in (False, True))
    assert bold(sums) == bold(matrices)
    assert adds_up(sums.formulas[-1])


def test_batches_cover_the_days_once(year):
    working = batches.by_hand(year, 100)
    assert bold(working) == [3]
    slopes = working.dots[batches.ONE_BATCH]
    assert np.average(slopes, weights=[100, 100, 54]) == pytest.approx(working.lines.iloc[0, 0])


def test_a_week_back_beats_yesterday_on_a_weekly_channel(daily):
    study = Study.of(daily(np.resize([10, 20, 30, 40, 50, 60, 70], 140)))
    assert bold(ladder.by_hand(study, {1: 0, 7: 1})) == [0, 0]
    assert min(bold(ladder.by_hand(study, {1: 1, 7: 0}))) > 10


def test_a_weight_on_the_holiday_catches_it(daily):
    study, day = Study.of(daily([100] * 90 + [40] + [100] * 9)), pd.Timestamp("2022-04-03")
    assert -60 in holiday.weights_to_try(study, day)
    assert bold(holiday.by_hand(study, day, 0)) == [100]
    assert bold(holiday.by_hand(study, day, -60)) == [40]


def test_each_case_has_one_right_diagnosis():
    for case in recipe.CASES.values():
        right = [answer for answer in recipe.REASONS if "Right" in recipe.by_hand(case, answer)[0].remark]
        (ours, _), (theirs, _) = case.losses.values()
        assert right == [case.answer] and (ours < theirs) == (case.answer == recipe.OVERFITS)


def test_the_chain_rule_agrees_with_a_small_nudge():
    working = backpropagation.by_hand((0.5, -2, 3), 0.001)[0]
    by_rule, by_nudge = bold(working)
    assert by_rule == pytest.approx(by_nudge, rel=0.01)
    assert all(map(adds_up, working.formulas[2:4]))
    assert "differ" in backpropagation.by_hand((0.5, -2, 3), 1)[0].remark


def test_a_nudge_shrinks_at_each_sigmoid_only():
    sigmoid, relu, residual = (vanishing.by_hand(chain, 1, 0.1, 6) for chain in vanishing.CHAINS)
    assert (sigmoid.lines / sigmoid.lines.shift()).max(axis=None) <= 0.25
    assert "about the same as the nudge" in relu.remark
    assert residual.lines.iloc[1:, 0].is_monotonic_increasing


@pytest.mark.parametrize("name", activations.FORMS)
def test_an_activations_slope_is_that_of_its_shape(name):
    table = activations.one_unit(name, 1, -0.5, 0.5)[0].lines
    measured = np.gradient(table[activations.OUTPUT], table.index)
    assert np.isclose(measured, table[activations.SLOPE], atol=0.01).mean() > 0.98


def test_another_input_picks_another_thin_network():
    first, second = (activations.thin_network(inputs) for inputs in ((1, -0.5), (-1, 1.5)))
    assert adds_up(first[0].formulas[0]) and adds_up(second[0].formulas[0])
    assert [unit.on for unit in first[1].units[1]] != [unit.on for unit in second[1].units[1]]


@pytest.mark.parametrize("key", optimizers.NAMES)
def test_each_rule_gives_the_trainers_moves(key):
    working = optimizers.by_hand(key, (4, -0.5, 2))
    assert all(map(adds_up, working.formulas[1:]))
    assert bold(working)[0] == (-0.4 if key in ("sgd", "momentum") else -0.1)


def test_momentum_rolls_uphill_and_over_the_ridge():
    remarks = [momentum.by_hand(0.9, step).remark for step in range(20)]
    assert "uphill" in remarks[3] and "over the ridge" in remarks[-1]
    assert all(map(adds_up, momentum.by_hand(0.9, 3).formulas))


def test_training_on_past_the_best_epoch_overfits():
    train, validation = zip(*(bold(overfitting.stopping(epoch)) for epoch in overfitting.STOPS), strict=True)
    assert train[-1] == min(train) and validation[-1] > 1.2 * min(validation)
    assert "Too late" in overfitting.stopping(overfitting.STOPS[-1]).remark


def test_l2_takes_a_share_and_l1_a_fixed_amount():
    assert bold(overfitting.penalties(5, 0.5)) == [4.75, 4.95]
    last = overfitting.penalties(-0.2, 0.5).lines.iloc[-1]
    assert last["L1"] == 0 > last["L2"]


def test_a_line_misses_by_bias_and_a_wiggle_by_variance():
    line, wiggle = (variance.by_hand(degree, 10)[0] for degree in (1, 9))
    assert "**bias**" in line.remark and "**variance**" in wiggle.remark
    assert bold(line)[1] > 0.9 * bold(line)[0] and bold(wiggle)[1] < 0.2 * bold(wiggle)[0]


def test_four_thinned_networks_average_to_half_the_weights():
    working, sketches = dropout.by_hand((2, -0.5), 0.5, bent=False)
    assert bold(working) == [0.5, 0.5] and len(sketches) == 4
    assert bold(dropout.by_hand((2, -0.5), 0.5, bent=True)[0]) == [0.75, 0.5]


def test_folding_one_point():
    assert depth.by_hand(3, 0.3).formulas[-1].endswith(r"0.3 \to 0.6 \to 0.8 \to 0.4")
    working, grid = pattern.cut(1, (0.35, 0.7))
    assert "0.7 + 0.6 = 1.3 > 1" in working.formulas[-1]
    assert grid.to_numpy().mean() == pytest.approx(0.5, abs=0.02)


def test_parameters_are_counted():
    working = pooling.by_hand(3, 47)
    assert adds_up(working.formulas[0]) and "matches" in working.remark


def test_cross_entropy_punishes_a_sure_mistake():
    assert bold(pattern.cross_entropy(0, 1)) == [0.693]
    assert bold(pattern.cross_entropy(5, 0)) == [5.01]

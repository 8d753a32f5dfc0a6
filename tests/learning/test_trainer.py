import gc
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import count

import numpy as np
import pandas as pd
import pytest
import torch

from forecast import Config, SettingsError, train
from forecast.learning import cost
from forecast.learning.config import SETTINGS
from forecast.learning.examples import examples
from forecast.learning.inside import day_weights
from forecast.learning.splits import days_needed, fits, split
from forecast.learning.trainer import evaluate, fit, refit
from forecast.stopping import watched

QUICK = Config(window=14, width=16, epochs=8)


@pytest.fixture(scope="module")
def run(sample):
    return train(sample)


def test_the_defaults_beat_both_baselines(run):
    assert run.errors.loc["test", "model"] < 0.7 * run.errors.loc["test", "naive"]
    assert "beats both" in run.verdict


def test_the_tables_agree_with_the_series(run, sample):
    days = run.predictions
    assert list(days.columns) == ["actual", "predicted", "split"]
    assert list(run.history.columns) == [
        "train",
        "validation",
        "test",
        "train_mae",
        "validation_mae",
        "test_mae",
    ]
    assert days["split"].value_counts()[["validation", "test"]].tolist() == [round(0.15 * len(sample))] * 2
    guesses = {"model": days["predicted"], "yesterday": sample.shift(1), "last_week": sample.shift(7)}
    expected = (
        pd.DataFrame(guesses).sub(sample, axis=0).abs().groupby(days["split"]).mean().loc[run.errors.index]
    )
    np.testing.assert_allclose(run.errors[list(guesses)], expected, rtol=1e-6)
    np.testing.assert_allclose(
        run.history.loc[run.kept_epoch], [*run.losses["model"], *expected["model"]], rtol=1e-5
    )


def test_early_stopping_keeps_the_best_validation_epoch(run, sample):
    assert run.kept_epoch == run.history["validation"].idxmin() == len(run.history) - run.config.patience
    assert train(sample, replace(QUICK, patience=None)).kept_epoch == QUICK.epochs


@pytest.mark.parametrize("inputs", ["raw", "log"])
@pytest.mark.parametrize("window", [1, 7])
def test_the_linear_model_is_least_squares(sample, inputs, window):
    from statsmodels.regression.linear_model import OLS

    config = Config(
        window=window, depth=0, inputs=inputs, loss="mse", optimizer="momentum", learning_rate=0.1,
        momentum=0.95, batch_size=10_000, epochs=450, patience=None,
    )  # fmt: skip
    run = train(sample, config)
    form = np.log1p if inputs == "log" else np.asarray
    days = run.predictions.query("split == 'train'")
    lags = pd.concat([sample.shift(lag) for lag in range(1, window + 1)], axis=1).loc[days.index]
    expected = OLS(form(days["actual"].to_numpy()), np.c_[form(lags.to_numpy()), np.ones(len(days))]).fit()
    np.testing.assert_allclose(day_weights(run), expected.params[:-1], atol=0.005)
    np.testing.assert_allclose(form(days["predicted"]), expected.fittedvalues, rtol=0.002)
    assert 0.5 < day_weights(run)[1] < 0.95


@pytest.mark.parametrize("optimizer", SETTINGS["optimizer"].choices)
@pytest.mark.parametrize("loss", ["mae", "mse"])
@pytest.mark.parametrize("shape", [{"depth": 0}, {"depth": 2}, {"depth": 1, "width": 1000, "inputs": "raw"}])
def test_each_optimizer_works_at_its_own_rate(sample, optimizer, loss, shape):
    losses = train(sample, Config(window=14, optimizer=optimizer, loss=loss, epochs=10, **shape)).losses
    assert (losses["model"] < 0.9 * losses["naive"])[["train", "validation"]].all()


@pytest.mark.parametrize("activation", SETTINGS["activation"].choices)
def test_each_activation_learns(sample, activation):
    losses = train(sample, Config(window=14, activation=activation, residual=True, epochs=12)).losses
    assert losses.loc["validation", "model"] < 0.8 * losses.loc["validation", "naive"]


def test_rbm_pretraining_rescues_deep_sigmoids(sample):
    config = Config(window=14, depth=4, activation="sigmoid", optimizer="sgd", epochs=40, patience=None)
    plain, pretrained = (
        train(sample, replace(config, pretrain=on)).history["train"].min() for on in (False, True)
    )
    assert pretrained < 0.9 * plain


def test_l1_leaves_weights_sparse_and_l2_small(sample):
    def weights(**penalty):
        network = train(sample, replace(QUICK, epochs=40, patience=None, **penalty)).model.network
        return network.values[: network.weight_count].abs()

    plain = weights()
    assert (weights(l1=0.01) < 0.005).float().mean() > 0.5 > 5 * (plain < 0.005).float().mean()
    assert weights(l2=0.1).norm() < plain.norm() / 2


def test_losses_are_measured_without_dropout(sample):
    run = train(sample, replace(QUICK, dropout=0.5, members=2))
    assert run.history.loc[run.kept_epoch, "train"] == pytest.approx(
        run.losses.loc["train", "model"], rel=1e-5
    )


def test_a_short_file_gets_the_days_needed_and_a_window_that_fits(sample):
    views = sample.iloc[:28]
    with pytest.raises(
        SettingsError, match=r"at least 91 days of data, and this has 28\. A window of up to 13"
    ):
        train(views, Config(window=56))
    assert fits(views, Config(window=13)) and not fits(views, Config(window=14))
    assert train(views).model.window == 7


@pytest.mark.parametrize("window", [1, 7, 56, 365])
def test_the_days_needed_are_exact(sample, window):
    needed, config = days_needed(window), Config(window=window)
    assert not fits(sample.iloc[: needed - 1], config)
    assert all(fits(sample.iloc[:days], config) for days in range(needed, needed + 15))


@pytest.mark.parametrize("days", [1, 2, 3, 11])
def test_too_few_days_for_any_window(sample, days):
    with pytest.raises(SettingsError, match="at least 12 days"):
        train(sample.iloc[:days])


def test_all_windows_are_judged_on_the_same_days(sample):
    short, long = (train(sample, replace(QUICK, window=w, epochs=1)).predictions["split"] for w in (1, 365))
    pd.testing.assert_series_equal(short[short != "train"], long[long != "train"])


def test_chosen_split_dates_and_share(sample):
    config = replace(QUICK, validation_start="2020-07-01", test_start="2021-01-01", epochs=1)
    whole, fifth = (train(sample, replace(config, share=share)).predictions["split"] for share in (1, 0.2))
    assert [str((whole == part).idxmax().date()) for part in ("validation", "test")] == [
        "2020-07-01",
        "2021-01-01",
    ]
    assert (fifth == "train").sum() == pytest.approx((whole == "train").sum() / 5, abs=1)


@pytest.mark.parametrize(
    ("dates", "message"),
    [
        ({"test_start": "2030-01-01"}, "within the data"),
        ({"validation_start": "2016-01-01"}, "within the data"),
        ({"validation_start": "2021-01-02", "test_start": "2021-01-01"}, "before the test"),
        ({"validation_start": "2017-01-18"}, "7 training days after the first 14, and this has 3"),
    ],
)
def test_split_dates_that_cannot_work(sample, dates, message):
    with pytest.raises(SettingsError, match=message):
        train(sample, replace(QUICK, **dates))


def test_missing_days_are_never_targets(sample):
    views = sample.copy()
    views.iloc[300:345] = views.iloc[-40:-30] = np.nan
    run = train(views, QUICK, country="TW")
    assert run.predictions.index.equals(views.iloc[14:].dropna().index)
    assert np.isfinite(run.history).all().all()


def test_a_split_that_is_all_gap_is_refused(daily):
    with pytest.raises(SettingsError, match="All the validation days are missing"):
        train(daily([5] * 69 + [np.nan] * 20 + [5] * 11))


def test_one_seed_gives_one_result_with_others_training_at_once(sample):
    config = replace(QUICK, dropout=0.2, members=2)
    alone, state = train(sample, config).history, torch.get_rng_state()
    with ThreadPoolExecutor(3) as pool:
        same, other, again = pool.map(
            lambda seed: train(sample, replace(config, seed=seed)).history, [0, 1, 0]
        )
    assert alone.equals(same) and alone.equals(again) and not alone.equals(other)
    assert torch.equal(state, torch.get_rng_state())


@pytest.mark.parametrize(
    "settings",
    [{}, {"dropout": 0.2, "members": 2}, {"activation": "sigmoid", "pretrain": True}, {"patience": 1}],
)
def test_a_run_does_not_depend_on_its_neighbours_in_the_stack(sample, settings):
    config = replace(QUICK, loss="mse", learning_rate=0.01, **settings)
    stacked = fit(examples(sample, config, split(sample, config)), config, [5, 1, 9])
    for run in stacked:
        alone = train(sample, run.config)
        pd.testing.assert_frame_equal(run.history, alone.history, rtol=1e-3)
        pd.testing.assert_frame_equal(run.predictions, alone.predictions, rtol=1e-3)


@pytest.mark.parametrize("seed", range(4))
def test_a_random_walk_is_no_better_than_yesterday(daily, seed):
    walk = daily(5000 + np.random.default_rng(seed).normal(0, 40, 1000).cumsum())
    assert "no better than repeating yesterday" in train(walk).verdict


@pytest.mark.parametrize("inputs", ["relative", "log", "raw"])
def test_the_test_days_steer_nothing(sample, inputs):
    changed = sample.copy()
    changed.iloc[split(sample, QUICK).test :] *= 1e6
    config = replace(QUICK, inputs=inputs, patience=2, epochs=40, learning_rate=0.02)
    before, after = (train(views, config, country="TW").model for views in (sample, changed))
    assert torch.equal(before.network.values, after.network.values)
    assert (before.scaling, before.special_days) == (after.scaling, after.special_days)
    assert before.kept_epoch == after.kept_epoch < 38


def test_a_hundred_runs_leave_nothing_behind(sample):
    def objects_after(runs):
        for seed in range(runs):
            run = train(sample.iloc[:60], Config(epochs=1, seed=seed))
        last = weakref.ref(run.model.network.values)
        del run
        gc.collect()
        assert last() is None
        # pandas clears its dead weak references in batches.
        return sum(type(each) is not weakref.ref or each() is not None for each in gc.get_objects())

    warm = objects_after(5)
    assert objects_after(100) - warm < 100


@pytest.mark.parametrize("patience", [None, 20])
@pytest.mark.parametrize("rate", [0.7, 1e6])
def test_a_diverged_run_says_so_and_holds_no_nan(sample, patience, rate):
    run = train(
        sample, Config(optimizer="sgd", loss="mse", inputs="raw", learning_rate=rate, patience=patience)
    )
    assert run.diverged and "Lower the learning rate" in run.verdict
    assert np.isfinite(run.history).all().all() and np.isfinite(run.predictions["predicted"]).all()


def test_a_network_whose_units_all_died_says_that_it_learned_nothing(run, sample):
    dead = train(sample, Config(learning_rate=1, epochs=5))
    assert dead.stalled and not run.stalled and dead.verdict.endswith("learned next to nothing.")


@pytest.mark.parametrize("level", [0, 500, 1e15])
@pytest.mark.parametrize("inputs", ["relative", "log", "raw"])
def test_a_constant_is_predicted_as_itself(daily, level, inputs):
    run = train(daily([level] * 60), Config(inputs=inputs), country="US")
    assert (run.predictions["predicted"] == level).all() and "no better" in run.verdict


def test_the_callback_sees_each_epoch_and_cancels(sample):
    seen = []

    def stop_at_three(epoch):
        seen.append(epoch.epoch)
        if epoch.epoch == 3:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        train(sample, QUICK, on_epoch=stop_at_three)
    assert seen == [1, 2, 3]


def test_holidays_fix_the_miss_on_lunar_new_years_eve(run, sample):
    told = train(sample, country="tw")
    blind, informed = (each.predictions.loc["2021-02-11"] for each in (run, told))
    assert blind["predicted"] > 1.5 * blind["actual"]
    assert informed["predicted"] == pytest.approx(informed["actual"], rel=0.2)


def test_planned_events_lift_the_forecast(daily):
    rng = np.random.default_rng(0)
    uploads = rng.random(500) < 0.1
    views = daily(rng.poisson(1000 + 1000 * uploads))
    model = train(views, Config(window=7), events=views.index[uploads]).model
    planned = [*views.index[uploads], views.index[-1] + pd.Timedelta(days=4)]
    lift = model.roll(views, [500], 6, events=planned)[0] / model.roll(views, [500], 6)[0]
    assert lift[:3].tolist() == [1, 1, 1] and lift[3] == pytest.approx(2, rel=0.15)


def test_rolling_starts_with_the_next_day_and_sees_nothing_later(sample):
    run = train(sample, QUICK, country="TW")
    origins = np.array([3, 400, 1400])
    ahead = run.model.roll(sample, origins, 30)
    np.testing.assert_allclose(
        ahead[1:, 0], run.predictions["predicted"][sample.index[origins[1:]]], rtol=1e-5
    )
    for origin, expected in zip(origins, ahead, strict=True):
        np.testing.assert_allclose(run.model.roll(sample.iloc[:origin], [origin], 30)[0], expected, rtol=1e-4)
    with pytest.raises(ValueError, match="origins"):
        run.model.roll(sample, [0], 1)


@pytest.mark.parametrize("inputs", ["relative", "log", "raw"])
@pytest.mark.parametrize("weight", [-50, 50, 1e30])
def test_a_runaway_model_rolls_within_bounds(sample, inputs, weight):
    model = train(sample, replace(QUICK, inputs=inputs, epochs=1)).model
    model.network.values.fill_(weight)
    ahead = model.roll(sample, [100, len(sample)], 60)
    assert ahead.min() >= 0 and ahead.max() <= 10 * sample.max()


@pytest.mark.parametrize("settings", [{}, {"pretrain": True, "activation": "sigmoid"}])
def test_a_host_can_stop_a_run_within_its_first_epoch(sample, settings):
    updates = count(1)

    def leave_at_the_third():
        if next(updates) == 3:
            raise InterruptedError

    with pytest.raises(InterruptedError), watched(leave_at_the_third):
        train(sample, Config(batch_size=1, **settings), on_epoch=pytest.fail)
    assert len(train(sample, Config(epochs=2)).epochs) == 2


def test_refitting_uses_all_days_for_the_kept_epochs(sample):
    run = train(sample, replace(QUICK, inputs="raw", patience=1, learning_rate=0.03, epochs=50))
    model = refit(run.model, sample)
    assert model.config.epochs == model.kept_epoch == run.kept_epoch
    assert model.scaling.centre == pytest.approx(sample.iloc[14:].mean())


def test_a_model_is_evaluated_on_other_days_with_its_own_scaling(sample):
    run = train(sample, replace(QUICK, test_start="2021-01-01"), country="TW")
    assert evaluate(run.model, sample).predictions.equals(run.predictions)
    earlier = evaluate(run.model, sample.iloc[:200]).predictions["predicted"]
    np.testing.assert_allclose(earlier, run.predictions["predicted"][earlier.index], rtol=1e-5)


@pytest.mark.parametrize(
    "larger",
    [
        {"depth": 10},
        {"width": 1000},
        {"window": 365},
        {"members": 10},
        {"epochs": 10_000},
        {"activation": "maxout"},
    ],
)
def test_the_cost_grows_with_the_job(larger):
    for estimate in (cost.work, cost.memory):
        assert (
            estimate(Config(), 1500) < estimate(Config(**larger), 1500) < estimate(Config(**larger), 15_000)
        )

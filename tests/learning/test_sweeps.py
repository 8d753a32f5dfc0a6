from dataclasses import replace
from itertools import count, islice

import numpy as np
import pandas as pd
import pytest

from forecast import Config, SettingsError, sweep, train
from forecast.learning import cost, noise
from forecast.learning.splits import default_splits
from forecast.learning.sweeps import Trial, grid, memory, search, winner

QUICK = Config(window=7, width=8, epochs=5, loss="mse")


def test_a_row_per_run_in_order_with_the_numbers_of_train(sample):
    shares = []
    table = sweep(sample, QUICK, seed=range(2), depth=[1, 0], on_progress=shares.append, country="TW")
    assert table[["seed", "depth"]].to_numpy().tolist() == [[0, 1], [0, 0], [1, 1], [1, 0]]
    alone = train(sample, replace(QUICK, depth=1, seed=1), country="TW")
    np.testing.assert_allclose(
        table.loc[2, ["train_mae", "validation_mae", "test_mae"]].tolist(), alone.errors["model"], 1e-4
    )
    assert shares == sorted(shares) and shares[0] > 0 and shares[-1] == 1


@pytest.mark.parametrize(
    ("lists", "message"),
    [
        ({"layers": [1]}, "no setting named layers"),
        ({"depth": []}, "at least one value"),
        ({"depth": [1, -1]}, "depth must be"),
        ({"window": [7, 700]}, "A window of up to"),
    ],
)
def test_a_bad_sweep_is_refused_before_any_training(sample, lists, message):
    with pytest.raises(SettingsError, match=message):
        sweep(sample.iloc[:100], QUICK, on_progress=pytest.fail, **lists)


def test_raising_in_the_callback_stops_a_sweep(sample):
    def stop(share):
        raise InterruptedError(share)

    with pytest.raises(InterruptedError) as stopped:
        sweep(sample, QUICK, depth=[0, 1], on_progress=stop)
    assert stopped.value.args[0] < 0.5


def test_diverged_runs_are_flagged_and_never_win(sample):
    table = sweep(sample, replace(QUICK, optimizer="sgd"), learning_rate=[None, 1000], seed=[0, 1])
    assert table["diverged"].tolist() == [False, False, True, True] == table["test_mae"].isna().tolist()
    assert noise.best(table, ["learning_rate"]) == {"learning_rate": "auto"}
    assert "2 of the 4 runs diverged" in noise.noise_verdict(table, ["learning_rate"])
    assert "Every run diverged" in noise.noise_verdict(table[2:], ["learning_rate"])


def runs(errors):
    rows = [(depth, 1, error, 1000 - error, False) for depth, each in errors.items() for error in each]
    return pd.DataFrame(rows, columns=["depth", "train_mae", "validation_mae", "test_mae", "diverged"])


def test_the_verdict_ranks_by_validation_and_tells_noise_from_difference():
    table = runs({0: [300, 302, 304], 1: [195, 205, 215], 2: [190, 200, 210]})
    verdict = noise.noise_verdict(table, ["depth"])
    assert "200 views a day, for depth 2" in verdict
    assert "depth 1 is only noise" in verdict and "beats depth 0" in verdict
    ranges = noise.seed_ranges(table, ["depth"]).set_index(["depth", "split"])
    assert ranges.loc[("1", "validation")].to_dict() == {"mean": 205, "low": 195, "high": 215}
    assert "one seed" in noise.noise_verdict(runs({0: [300], 1: [200]}), ["depth"])


def test_noise_is_seldom_taken_for_a_difference():
    pairs = np.random.default_rng(0).normal(100, 10, (1000, 2, 3))
    assert 0.02 < np.mean([noise.differs(a, b) for a, b in pairs]) < 0.06
    assert np.mean([noise.differs(a + 50, b) for a, b in pairs]) > 0.9


def test_the_search_improves_within_its_budget_and_ignores_the_test_days(sample):
    def searched(views):
        clock = count(step=0.02).__next__
        trials = list(search(views, Config(window=1, depth=0, epochs=5), 12, clock=clock))
        assert 12 <= clock() < 12.1
        return trials

    views = sample.iloc[-300:]
    changed = views.copy()
    changed.iloc[default_splits(300).test :] *= 9
    trials = searched(views)
    assert len(trials) > 2 and winner(trials).validation_mae < 0.8 * trials[0].validation_mae
    assert searched(changed) == trials


def test_the_search_starts_from_settings_too_slow_for_its_time(sample):
    slow = Config(depth=1, window=56, epochs=2000)
    trials = list(search(sample[:500], slow, 0.01, clock=count().__next__))
    assert [trial.config for trial in trials] == [slow]


def test_the_search_reports_what_train_gives_and_no_lucky_seed_wins(sample):
    views = sample[-200:]
    trials = list(islice(search(views, Config(epochs=10), 600), 14))
    for trial in trials:
        assert trial.validation_mae == train(views, trial.config).errors.loc["validation", "model"]
    assert winner(trials).validation_mae <= trials[0].validation_mae
    assert winner([trials[0], Trial(QUICK, 0, lucky=True)]) is trials[0]


def test_a_hairs_breadth_does_not_win():
    first = Trial(Config(), 100)
    assert winner([first, Trial(Config(depth=5), 99.9)]) is first


def test_seeds_with_large_batches_are_not_stacked_past_one_runs_memory():
    config = Config(window=7, depth=1, width=200, batch_size=100_000, device="cpu")
    assert memory(grid(config, seed=range(20)), 14_610) == cost.memory(config, 14_610)
    assert memory(grid(Config(), seed=range(3)), 1500) == cost.memory(Config(), 1500, 3)


def test_the_search_tries_nothing_past_its_memory(sample):
    wide = Config(window=7, depth=1, width=2000, epochs=1)
    trials = list(islice(search(sample[:100], wide, 600, most_bytes=10e6), 12))
    assert trials[0].config == wide
    assert max(cost.memory(trial.config, 100) for trial in trials) <= 10e6

import numpy as np
import pandas as pd
import pytest
import torch

from forecast.outlook.paths import SCORES, SURPRISES
from forecast.outlook.pretrained.network import forward, load
from forecast.outlook.pretraining import examples, training
from forecast.outlook.pretraining.__main__ import RECIPES, main
from forecast.outlook.pretraining.losses import Losses
from forecast.outlook.pretraining.pool import Pool, Simulation
from forecast.outlook.pretraining.simulator.sample import sample as simulate
from forecast.resources import WEIGHTS

TINY = "--steps 3 --members 2 --batch 32 --encoder-width 16 --decoder-width 8"
CPU = torch.device("cpu")


def rebuild(folder, *more):
    main([*TINY.split(), "--out", str(folder), *more])
    return load("video", folder).members[0]["head.weight"]


def batch(name):
    random = np.random.default_rng(5)
    if name == "plan":
        return examples.plan_batch(random, load("channel"), channels=3)
    return getattr(examples, f"{name}_batch")(random, channels=2)


def test_a_seed_fixes_the_weights_and_the_shipped_ones_are_left_alone(tmp_path):
    shipped = [file.read_bytes() for file in sorted(WEIGHTS.iterdir())]
    first = rebuild(tmp_path / "a", "--device", "cpu")
    again, other = (
        rebuild(tmp_path / seed, "--seed", seed, "--device", "cpu", "--only", "video") for seed in "01"
    )
    assert np.array_equal(first, again) and not np.array_equal(first, other)
    assert shipped == [file.read_bytes() for file in sorted(WEIGHTS.iterdir())]


def test_a_resumed_run_ends_as_an_unbroken_one(tmp_path, monkeypatch):
    monkeypatch.setattr(training, "_CHECKPOINT_STEPS", 3)
    recipe = training.Recipe(6, 1, 8, 8, 1.0, batch=16, pool=3)

    def train(name, report):
        return training.pretrain(examples.video_batch, recipe, CPU, 0, tmp_path / name, report).members[0]

    with pytest.raises(ZeroDivisionError):
        train("broken", lambda _: 1 / 0)
    reports = []
    resumed, whole = train("broken", reports.append), train("whole", print)
    assert len(reports) == 1
    assert all(np.array_equal(resumed[name], whole[name]) for name in whole)


def test_a_step_stays_on_the_device_and_reads_nothing_back():
    # A meta tensor has no values, so any attempt to read one raises.
    meta, simulation = torch.device("meta"), Simulation(examples.video_batch, 0)
    *_, targets, weights, ahead = Pool(simulation, 1, meta)[torch.zeros(8, dtype=int, device=meta)]
    quantiles, logits = (ahead.new_empty(*ahead.shape, n) for n in (len(SCORES), SURPRISES))
    losses = Losses(meta)
    assert losses.pinball(quantiles, targets, weights).is_meta
    assert losses.copula(weights, logits, quantiles, targets, ahead).is_meta


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
def test_it_trains_on_a_gpu(tmp_path):
    assert np.abs(rebuild(tmp_path, "--device", "cuda")).sum() > 0


@pytest.mark.parametrize("name", RECIPES)
def test_the_code_and_the_weights_agree(name):
    inputs, ahead, views, _ = batch(name)
    network = load(name)
    assert network.inputs == inputs.names
    assert (len(network.members), network.widening) == (RECIPES[name].members, RECIPES[name].widening)
    # An input that kept its name and changed its meaning would lose the ranges.
    logs = network(inputs).logs
    low, high = np.rint(np.expm1(logs[..., [3, 9]])).transpose(2, 0, 1)
    assert 0.6 < ((low <= views) & (views <= high)).mean() < 0.99
    assert logs.shape[:2] == ahead.shape


def test_arrays_and_tensors_take_the_same_forward_pass():
    weights, arrays = load("video").members[0], batch("video").inputs.arrays()
    tensors = {name: torch.from_numpy(values) for name, values in weights.items()}
    on_tensors = forward(tensors, *map(torch.from_numpy, arrays), torch.relu)
    for ours, theirs in zip(forward(weights, *arrays), on_tensors, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-4)


def test_the_shipped_weights_are_small():
    assert sum(file.stat().st_size for file in WEIGHTS.iterdir()) <= 10_000_000


def test_the_sample_is_what_the_simulator_makes(sample):
    np.testing.assert_array_equal(sample, simulate())
    assert 4000 < sample.mean() < 5000
    assert set(sample.groupby(sample.index.day_name()).mean().nsmallest(2).index) == {"Friday", "Saturday"}
    assert sample["2021"].idxmin() == pd.Timestamp("2021-02-11")

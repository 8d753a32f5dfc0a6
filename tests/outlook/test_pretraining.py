import numpy as np
import pandas as pd
import pytest
import torch

from forecast.outlook import pretraining
from forecast.outlook.pretrained import load
from forecast.outlook.simulator.sample import sample as simulate
from forecast.resources import WEIGHTS

TINY = "--steps 6 --members 2 --batch 32 --encoder-width 16 --decoder-width 8 --code 4 --total-steps 3"


def rebuild(folder, name, *more):
    out = folder / name
    pretraining.main(
        [*TINY.split(), "--total-draws", "1", "--checkpoint", str(folder / "c.st"), "--out", str(out), *more]
    )
    return load(out)


def test_a_seed_fixes_the_weights(tmp_path):
    first, again, other = (
        rebuild(tmp_path, name, "--seed", name[0], "--device", "cpu") for name in ("1a", "1b", "2")
    )
    assert torch.equal(first.decoder.values, again.decoder.values)
    assert torch.equal(first.totaller.values, again.totaller.values)
    assert not torch.equal(first.decoder.values, other.decoder.values)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
def test_it_trains_on_a_gpu(tmp_path):
    assert rebuild(tmp_path, "gpu", "--device", "cuda").decoder.layers[-1].weight.abs().sum() > 0


def test_the_shipped_weights_are_small():
    assert WEIGHTS.stat().st_size <= 10_000_000


def test_the_sample_is_what_the_simulator_makes(sample):
    np.testing.assert_array_equal(sample, simulate())
    assert 4000 < sample.mean() < 5000
    assert set(sample.groupby(sample.index.day_name()).mean().nsmallest(2).index) == {"Friday", "Saturday"}
    assert sample["2021"].idxmin() == pd.Timestamp("2021-02-11")

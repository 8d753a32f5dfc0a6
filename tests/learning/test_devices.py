from dataclasses import replace

import pandas as pd
import pytest
import torch
from torch.overrides import TorchFunctionMode

from forecast import Config, SettingsError, train
from forecast.learning import cost, sweeps
from forecast.learning.config import SETTINGS
from forecast.learning.descent import Descent, outputs, pretrain

GPUS = cost.devices()[:-1]


class Strays(TorchFunctionMode):
    """Notes each call that is given a tensor on the CPU."""

    def __init__(self):
        super().__init__()
        self.calls = []

    def __torch_function__(self, function, types, args=(), kwargs=None):
        given = [item for arg in args for item in (arg if isinstance(arg, list) else [arg])]
        if any(isinstance(item, torch.Tensor) and item.is_cpu for item in given):
            self.calls.append(function.__name__)
        return function(*args, **(kwargs or {}))


@pytest.mark.parametrize(
    "settings",
    [{"optimizer": name} for name in SETTINGS["optimizer"].choices]
    + [{"activation": name} for name in SETTINGS["activation"].choices],
    ids=str,
)
def test_an_epoch_stays_on_the_device_and_reads_nothing_back(settings):
    # A meta tensor has no values, so any attempt to read one raises.
    x, y = torch.empty(20, 7, device="meta"), torch.empty(20, 1, device="meta")
    config = Config(width=4, batch_size=16, dropout=0.1, l1=0.1, l2=0.1, members=2, residual=True, **settings)
    descent = Descent(config, [0, 1], x, y)
    with Strays() as strays:
        descent.epoch()
        assert outputs(descent.network, x).is_meta
    assert strays.calls == ["to"], "only the epoch's order of rows is sent over"


def test_pretraining_stays_on_the_device():
    x = torch.empty(8, 7, device="meta")
    descent = Descent(Config(width=4, activation="sigmoid"), [0], x, x[:, :1])
    with Strays() as strays:
        pretrain(descent)
    assert set(strays.calls) == {"to"}


def test_auto_takes_a_gpu_for_large_jobs_only(monkeypatch, sample):
    monkeypatch.setattr(cost, "devices", lambda: ["cuda", "cpu"])
    assert cost.device_for("auto", 1e9).type == cost.device_for("cuda", 1).type == "cuda"
    assert cost.device_for("cpu", 1e9).type == train(sample, Config(epochs=1)).device == "cpu"


def test_auto_never_takes_mps(monkeypatch):
    monkeypatch.setattr(cost, "devices", lambda: ["mps", "cpu"])
    assert cost.device_for("auto", 1e12).type == "cpu" and cost.device_for("mps", 1).type == "mps"


def test_a_sweep_of_small_and_large_networks_uses_one_device(monkeypatch, sample):
    used = []
    monkeypatch.setattr(cost, "devices", lambda: ["cuda", "cpu"])
    monkeypatch.setattr(cost, "require_memory", lambda *_: None)
    monkeypatch.setattr(sweeps, "fit", lambda *_, device: used.append(device.type) or [])
    list(sweeps.train_each(sample, sweeps.grid(Config(), width=[1, 1000])))
    assert used == ["cuda", "cuda"]


def test_a_job_larger_than_the_machine_is_refused(sample):
    huge = Config(depth=20, width=4096, members=50, activation="maxout")
    with pytest.raises(SettingsError, match="GB of memory"):
        train(sample, huge)
    with pytest.raises(SettingsError, match="GB of memory"):
        sweeps.sweep(sample, huge, depth=[0, 20], on_progress=pytest.fail)


@pytest.mark.parametrize("name", ["cuda", "mps"])
def test_an_absent_device_is_a_clear_error(monkeypatch, sample, name):
    monkeypatch.setattr(cost, "devices", lambda: ["cpu"])
    assert cost.device_for("auto", 1e9).type == "cpu"
    with pytest.raises(SettingsError, match=f"no {name} device"):
        train(sample, Config(device=name))


@pytest.mark.skipif(not GPUS, reason="this machine has no GPU")
@pytest.mark.parametrize("optimizer", SETTINGS["optimizer"].choices)
def test_the_gpu_agrees_with_the_cpu(sample, optimizer):
    config = Config(optimizer=optimizer, loss="mse", epochs=5, patience=None, members=2)
    on_cpu, on_gpu = (train(sample, replace(config, device=device)) for device in ("cpu", GPUS[0]))
    assert on_gpu.device == GPUS[0]
    pd.testing.assert_frame_equal(on_gpu.predictions, on_cpu.predictions, rtol=0.01)

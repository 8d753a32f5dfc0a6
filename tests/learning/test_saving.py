import hashlib
import io
import json
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import safetensors.torch
import torch

from forecast import Config, InputError, SettingsError, load, save, train
from forecast.resources import ROOT, SAMPLE

VERSION_1 = Path(__file__).parents[1] / "fixtures" / "model_v1.safetensors"


@pytest.fixture(scope="module")
def model(sample):
    config = Config(window=7, width=4, activation="parametric", members=2, epochs=3, test_start="2021-01-01")
    return train(sample, config, country="TW", events=["2020-05-01"]).model


def rewritten(model, **changes):
    """The model's file with changes, and a checksum that is right for them."""
    content = save(model)
    header = json.loads(content[8 : 8 + int.from_bytes(content[:8], "little")])
    described = json.loads(header["__metadata__"]["viewcast-model"]) | changes
    del described["sha256"]
    checksum = hashlib.sha256(json.dumps(described).encode() + model.network.values.numpy().tobytes())
    metadata = {"viewcast-model": json.dumps(described | {"sha256": checksum.hexdigest()})}
    return safetensors.torch.save(safetensors.torch.load(content), metadata)


def test_a_new_process_predicts_the_same_without_pickle(model, sample, tmp_path):
    (path := tmp_path / "model.safetensors").write_bytes(save(model))
    script = (
        "import sys, forecast; views, load = forecast.read(sys.argv[2]).views, forecast.load\n"
        "sys.addaudithook(lambda event, _: event.startswith('pickle') and sys.exit(event))\n"
        "print(load(sys.argv[1]).roll(views, [1200, 1495], 9).tolist())"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, path, SAMPLE], capture_output=True, check=True, cwd=ROOT
    )
    np.testing.assert_allclose(json.loads(done.stdout), model.roll(sample, [1200, 1495], 9), rtol=1e-6)


def test_everything_comes_back(model):
    loaded = load(rewritten(model))
    for name in ("config", "scaling", "special_days", "kept_epoch", "window"):
        assert getattr(loaded, name) == getattr(model, name)
    assert torch.equal(loaded.network.values, model.network.values)


def test_a_version_1_file_still_predicts_as_it_did():
    views = pd.Series(4000.0 + 300 * (np.arange(40) % 7), pd.date_range("2021-01-01", periods=40))
    expected = json.loads(VERSION_1.with_suffix(".json").read_text())
    np.testing.assert_allclose(load(VERSION_1).roll(views, [40], 7)[0], expected, rtol=1e-4)


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"Date,Views\n",
        pickle.dumps({"a": 1}),
        safetensors.torch.save({"w": torch.ones(1)}),
        b"\xff" * 8 + b"[" * 10**5,
    ],
    ids=["empty", "csv", "pickle", "safetensors", "nested"],
)
def test_a_foreign_file(content):
    with pytest.raises(InputError, match="not a Viewcast model"):
        load(content)


def test_a_cut_or_altered_file(model):
    content = save(model)
    flipped = content[:-3] + bytes([content[-3] ^ 1]) + content[-2:]
    for damaged in (
        content[:-1],
        content[: len(content) // 2],
        flipped,
        content.replace(b"2020-05-01", b"2020-05-02"),
    ):
        with pytest.raises(InputError, match="damaged"):
            load(damaged)


@pytest.mark.parametrize(
    "described",
    [
        {"settings": {"depth": "20", "width": "4096", "members": "50"}},
        {"settings": {"colour": "red"}},
        {"settings": None},
        {"version": "one"},
        {"window": 8},
        {"window": None},
        {"kept_epoch": 10**9},
        {"scaling": {"form": "log", "centre": float("nan"), "scale": 1, "step": 1}},
        {"scaling": {"form": "log", "centre": 1, "scale": 0, "step": 1}},
        {"country": "Atlantis"},
        {"holiday_effects": {}},
        {"events": ["soon"]},
        {"events": [["2020-05-01", "Sale", -1]]},
        {"event_scales": {}},
    ],
    ids=str,
)
def test_a_file_that_contradicts_itself(model, described):
    with pytest.raises(InputError, match="damaged"):
        load(rewritten(model, **described))


def test_a_newer_file(model):
    with pytest.raises(InputError, match="newer Viewcast"):
        load(rewritten(model, version=3))


def test_an_oversized_or_missing_file(tmp_path):
    with pytest.raises(InputError, match="over the limit"):
        load(VERSION_1, most_bytes=1000)
    with pytest.raises(InputError, match="Cannot read"):
        load(tmp_path / "absent")


def test_a_region_and_kinds_of_events_come_back(sample):
    events = {"Sale": pd.Series({"2019-03-01": 250.0, "2019-06-01": 50.0}), "Newsletter": ["2019-04-01"]}
    run = train(sample, Config(window=7, width=4, epochs=2), country="England, GB", events=events)
    loaded = load(save(run))
    assert loaded.country == "GB-ENG" and loaded.special_days == run.model.special_days
    np.testing.assert_array_equal(loaded.roll(sample, [780], 30), run.model.roll(sample, [780], 30))


def test_an_open_file_loads_and_anything_else_says_what_to_pass(sample):
    with VERSION_1.open("rb") as file:
        assert load(file).window == load(bytearray(VERSION_1.read_bytes())).window
    with VERSION_1.open() as text, pytest.raises(InputError, match='"rb"'):
        load(text)
    for wrong in (file, None, 7, io.BytesIO()):
        with pytest.raises(InputError):
            load(wrong)
    for wrong in ("model.safetensors", None, train(sample, Config(optimizer="sgd", learning_rate=1e6))):
        with pytest.raises(SettingsError):
            save(wrong)

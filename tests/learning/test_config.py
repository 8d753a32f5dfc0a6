from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest

from forecast import Config, SettingsError
from forecast.learning.config import PRESETS, SETTINGS, differing, read_settings
from forecast.learning.network import ACTIVATIONS


@pytest.mark.parametrize("setting", SETTINGS.values(), ids=SETTINGS)
def test_every_offered_value_survives_text(setting):
    for value in (setting.default, *setting.steps, *setting.choices):
        assert setting.parse(setting.show(value)) == value
    assert setting.label and setting.help.endswith(".")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("window", 0), ("window", 7.5), ("window", "7"), ("depth", -1), ("depth", True), ("depth", None),
        ("loss", "huber"), ("optimizer", ["adam"]), ("learning_rate", 0), ("learning_rate", float("nan")),
        ("dropout", 1.0), ("residual", "no"), ("seed", 2**40), ("test_start", "soon"), ("test_start", pd.NaT),
    ],
)  # fmt: skip
def test_a_bad_value_is_refused_by_name(name, value):
    with pytest.raises(SettingsError, match=f"{name} must be"):
        Config(**{name: value})


@pytest.mark.parametrize("text", ["", "nan", "inf", "1e999", "9" * 5000, "-1", "[1]"])
def test_bad_text_is_refused_briefly(text):
    for setting in SETTINGS.values():
        with pytest.raises(SettingsError) as refusal:
            setting.parse(text)
        assert len(str(refusal.value)) < 200


@pytest.mark.parametrize("text", ["1,000", "1.000", "1 000", "1\u202f000", "1'000", " 1000 "])
def test_a_whole_number_may_group_its_thousands(text):
    assert SETTINGS["width"].parse(text) == 1000


@pytest.mark.parametrize("text", ["1,00", "1,5", "0,100", "1,000.5"])
def test_other_commas_are_refused(text):
    with pytest.raises(SettingsError):
        SETTINGS["width"].parse(text)


def test_values_become_plain_python():
    config = Config(depth=np.int64(3), l2=1, residual=np.True_, test_start=pd.Timestamp("2021-01-01"))
    assert repr(config) == repr(Config(depth=3, l2=1.0, residual=True, test_start=date(2021, 1, 1)))


def test_large_networks_and_every_activation_are_allowed():
    assert Config(window=365, depth=10, width=1000).changes() == {
        "window": "365",
        "depth": "10",
        "width": "1000",
    }
    assert SETTINGS["activation"].choices == tuple(ACTIVATIONS)


def test_pretraining_needs_sigmoids():
    with pytest.raises(SettingsError, match="sigmoid"):
        Config(pretrain=True)


def test_changes_read_back_as_the_same_settings():
    config = Config(patience=None, l1=1e-5, activation="sigmoid", pretrain=True, test_start="2021-01-01")
    assert read_settings(config.changes()) == (config, [])
    assert differing([config, replace(config, seed=1)]) == ["seed"]


def test_a_bad_text_falls_back_and_the_rest_stand():
    config, problems = read_settings({"depth": "99", "width": "7", "pretrain": "on", "other": "x"})
    assert config == Config(width=7)
    assert [problem.split()[0] for problem in problems] == ["depth", "RBM"]


def test_the_lectures_presets_are_raw_and_never_stop_early():
    lecture = [config for name, config in PRESETS.items() if name.startswith("Lecture")]
    assert len(set(lecture)) == 10
    assert {(config.inputs, config.patience) for config in lecture} == {("raw", None)}

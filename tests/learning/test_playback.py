from dataclasses import replace

import numpy as np
import pytest
import torch

from forecast import Config, train
from forecast.learning import playback
from forecast.learning.examples import examples
from forecast.learning.splits import split
from forecast.learning.trainer import fit


def recorded(views, **settings):
    config, recording = Config(**settings), playback.Recording()
    (run,) = fit(examples(views, config, split(views, config)), config, [0], on_weights=recording)
    return run, recording, playback.playback(run, recording.networks)


@pytest.mark.parametrize(
    "settings",
    [{}, {"members": 2, "inputs": "raw"}, {"depth": 0}, {"activation": "maxout", "residual": True}],
)
def test_each_frame_predicts_what_training_for_that_long_does(sample, settings):
    run, _, played = recorded(sample[:300], epochs=4, width=20, **settings)
    assert list(played.frames) == [0, 1, 2, 3, 4]
    for epoch in (1, 3):
        stopped = train(sample[:300], replace(run.config, epochs=epoch, patience=None))
        drawn = played.origin + played.frames[epoch].change
        np.testing.assert_allclose(drawn, stopped.predictions["predicted"], rtol=1e-5)


def test_the_drawn_weights_and_values_are_the_models_own(sample):
    run, _, played = recorded(sample, epochs=3, window=91, width=30)
    frame, below, x = played.frames[run.kept_epoch], played.inputs, torch.from_numpy(run.examples.x)
    weights, values = [], []
    for layer, units in zip(run.model.network.layers, [*played.units, [0]], strict=True):
        weights += layer.weight[0][below][:, units].flatten().tolist()
        x, below = x @ layer.weight[0] + layer.bias[0], units
        if x.shape[1] > 1:
            assert frame.firing[:, len(values)].tolist() == (x > 0).sum(1).tolist()
            values.append((x := x.relu())[:, units])
    assert frame.weights.tolist() == weights and len(played.inputs) == playback.MOST_INPUTS
    np.testing.assert_allclose(frame.values, np.hstack(values), rtol=1e-3, atol=1e-5)
    np.testing.assert_allclose(frame.output, x[:, 0], rtol=1e-3, atol=1e-5)
    first, mondays = values[0][:, 0].numpy(), run.examples.dates.day_of_week == 0
    assert frame.weekdays[0, 0] == pytest.approx((first[mondays] > 0).mean(), abs=1e-3)
    assert frame.patterns[0, 0] == pytest.approx(
        np.corrcoef(first, run.examples.x[:, played.inputs[0]])[0, 1], abs=1e-3
    )


def test_the_units_drawn_are_those_that_matter(sample):
    run, recording, _ = recorded(sample[:200], epochs=1, depth=1, width=50)
    run.model.network.layers[1].weight[0, :42] = 0
    assert playback.playback(run, recording.networks).units[0].tolist() == list(range(42, 50))


@pytest.mark.parametrize(
    ("days", "settings"),
    [
        (100, {"epochs": 300, "width": 5}),
        (4000, {"epochs": 12, "depth": 20, "width": 10, "batch_size": 4000}),
        (100, {"epochs": 6, "width": 1000}),
    ],
)
def test_frames_and_bytes_are_bounded_and_counted(sample, daily, days, settings):
    run, recording, played = recorded(daily(np.resize(sample, days)), patience=None, **settings)
    assert {0, run.kept_epoch} <= set(played.frames) and len(played.frames) <= playback.MOST_FRAMES
    size = sum(part.nbytes for frame in played.frames.values() for part in frame)
    copies = sum(network.nbytes for network in recording.networks.values())
    assert size <= playback.MOST_BYTES and copies + 5 * size <= playback.memory(run.config, days)

"""Training on series as people have them: of each kind, in each form, with their flaws."""

import numpy as np
import pandas as pd
import pytest

from forecast import Config, ViewcastError, load, save, sweep, train
from forecast.learning.diagnosis import diagnose
from forecast.learning.noise import noise_verdict
from forecast.learning.trainer import evaluate, refit

QUICK = Config(window=14, width=16, epochs=8)
FORMS = pytest.mark.parametrize("inputs", ["relative", "log", "raw"])
WEEK = np.resize([1, 1, 1, 1, 0, -1, -1], 420)


@pytest.fixture
def noise():
    return np.random.default_rng(0).normal(size=len(WEEK))


def of_kind(views, kind):
    views.attrs["kind"] = kind
    return views


@pytest.mark.parametrize("last", [[0], [0, 0], [90], [400, 0, 0]])
def test_uncounted_days_are_left_out_with_a_note(daily, noise, last):
    whole = daily(1000 + 100 * WEEK + 10 * noise)
    views = whole.copy()
    views.iloc[-len(last) :] = last
    run = train(views, Config(window=14))
    assert f"last {len(last)} day" in run.notes[0] and not train(whole, QUICK).notes
    assert run.predictions["actual"].isna().sum() == len(last) and run.errors.loc["test", "model"] < 15
    assert evaluate(run.model, views).errors.equals(run.errors)
    for model in (run.model, refit(run.model, views)):
        np.testing.assert_allclose(model.roll(views, [420], 7)[0], 1000 + 100 * WEEK[:7], rtol=0.04)


def test_whether_the_last_day_is_counted_changes_no_prediction(sample):
    partial = sample.copy()
    partial.iloc[-1] /= 50
    before, after = (train(views, QUICK).predictions["predicted"] for views in (sample, partial))
    pd.testing.assert_series_equal(before, after)


def test_real_zeros_stay(daily, noise):
    small, settled = daily([*np.round(2 + noise).clip(0), 0]), daily([*1000 + noise, 0])
    settled.attrs["counted"] = True
    assert [train(views, QUICK).predictions["actual"].iloc[-1] for views in (small, settled)] == [0, 0]


@FORMS
def test_a_net_series_keeps_its_losses(daily, noise, inputs):
    views = daily(np.round(20 * WEEK + 2 * noise))
    run = train(views, Config(window=7, inputs=inputs))
    assert run.errors.loc["test", "model"] < 2.6 and "views" not in run.verdict
    np.testing.assert_allclose(run.model.roll(views, [420], 7)[0], 20 * WEEK[:7], atol=5)
    assert diagnose(run, views).verdict == "fine"


@FORMS
def test_a_level_is_learned_through_its_changes(daily, noise, inputs):
    views = of_kind(daily(1e6 + np.round(10 + 20 * WEEK + 2 * noise).cumsum()), "level")
    run = train(views, Config(window=7, inputs=inputs))
    assert run.predictions["actual"].tolist() == views.iloc[7:].tolist()
    assert run.errors.loc["test", "model"] < 2.6 and "on an average day" in run.verdict
    expected = views.iloc[-1] + (10 + 20 * WEEK[:14]).cumsum()
    np.testing.assert_allclose(run.model.roll(views, [420], 14)[0], expected, atol=25)


def test_a_level_that_moves_in_lumps_is_not_expected_to_repeat_them(daily, noise):
    views = of_kind(daily(200 + (50 * (noise > 2)).cumsum()), "level")
    run = train(views)
    assert run.errors.loc["test", "model"] < 1.1 * run.errors.loc["test", "yesterday"]
    assert load(save(run)).scaling == run.model.scaling


@FORMS
def test_a_small_rate_is_learned_and_worded_as_one(daily, noise, inputs):
    views = of_kind(daily(0.03 + 0.005 * WEEK + 0.0005 * noise), "rate")
    run = train(views, Config(window=7, inputs=inputs))
    assert run.errors.loc["test", "model"] < 0.0006
    assert "off by 0.000" in run.verdict and "views" not in run.verdict
    assert "views" not in noise_verdict(sweep(views, QUICK, depth=[0]), ["depth"])


def test_a_surge_is_followed_and_an_outage_forgotten(daily, noise):
    calm = 1000 * np.exp(0.1 * noise)
    surge, outage = calm.copy(), calm.copy()
    surge[-30:] *= np.minimum(1.5 ** np.arange(30), 20)
    outage[-20:-18] = 0
    errors = train(daily(surge)).errors.loc["test"]
    assert errors["model"] < 1.3 * errors["yesterday"]
    assert train(daily(outage)).predictions["predicted"].iloc[-16:].between(700, 1300).all()


def test_rolling_takes_the_days_in_any_order_and_counts_the_rows_given(sample):
    model = train(sample, QUICK, country="TW").model
    expected = model.roll(sample, [900, len(sample)], 9)
    for views in (sample[::-1], sample.sample(frac=1, random_state=0), sample.reset_index()):
        np.testing.assert_array_equal(model.roll(views, [900, len(sample)], 9), expected)
    without = sample.drop(sample.index[100:110])
    np.testing.assert_array_equal(model.roll(without, [890, len(without)], 9), expected)


def test_each_kind_of_event_has_its_own_effect_and_an_unseen_one_none(daily):
    rng = np.random.default_rng(0)
    sales, outages = rng.random((2, 600)) < 0.1
    views = daily(rng.poisson(1000 * (1 + sales) * (1 - 0.5 * outages)))
    ahead = pd.date_range(views.index[-1], periods=4)[1:]
    events = {"Sale": views.index[sales], "Outage": views.index[outages], "New": ahead}
    run = train(views, Config(window=7), events=events)
    lifts = [
        run.model.roll(views, [600], 1, events={**events, "New": [], kind: [*events[kind], ahead[0]]})
        / run.model.roll(views, [600], 1, events={**events, "New": []})
        for kind in events
    ]
    assert np.ravel(lifts) == pytest.approx([2, 0.5, 1], rel=0.2) and lifts[2] == 1
    assert "no effect" in run.notes[0]


def test_frames_and_other_indexes_train_alike(sample):
    views = sample[:100]
    expected = train(views, QUICK).errors
    frame = pd.DataFrame({"ds": views.index.astype(str), "y": views.to_numpy()})
    for given in (frame, views.to_period("D"), views.set_axis(views.index.date)):
        assert train(given, QUICK).errors.equals(expected)
    assert sweep(frame, QUICK, seed=[0])["test_mae"][0] == expected.loc["test", "model"]


@pytest.mark.parametrize(
    "call",
    [
        lambda views: train(views.to_numpy()),
        lambda views: train("Totals.csv"),
        lambda views: train(views[::7]),
        lambda views: train(views, {"depth": 1}),
        lambda views: train(views, on_epoch=True),
        lambda views: train(views, events=3.5),
        lambda views: sweep(None, depth=[1]),
        lambda views: sweep(views, [1, 2]),
        lambda views: diagnose(train(views, QUICK).model, views),
        lambda views: train(views, QUICK).model.roll(views, [50.5], 3),
        lambda views: train(views, QUICK).model.roll(views, [50], 0),
    ],
)
def test_anything_else_is_a_viewcast_error(sample, call):
    with pytest.raises(ViewcastError):
        call(sample[:200])


def test_a_run_shows_itself_and_plots(sample):
    run = train(sample.rename("<b>"), QUICK)
    assert run.verdict in repr(run) and "last_week" in repr(run) and len(repr(run)) < 600
    assert "<table" in run._repr_html_() and "2 × 16 network" in run._repr_html_()
    assert f"{run.predictions['predicted'].iloc[-1]:.3f}"[:-1] in run.plot().to_json()
    failed = train(sample, Config(optimizer="sgd", learning_rate=1e6))
    assert "diverged" in repr(failed) and "<table" not in failed._repr_html_()

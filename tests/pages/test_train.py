import json

import altair as alt
import numpy as np
import pytest
import streamlit as st

from forecast import Config, save, train
from forecast.charts import insides
from forecast.charts import training as charts
from forecast.dashboard import settings
from forecast.dashboard.hosting import jobs
from forecast.dashboard.training import panels, runs
from forecast.learning import inside
from forecast.learning.config import SETTINGS

QUICK = {"epochs": "5", "width": "8"}


def drawn(app):
    return [json.loads(chart.proto.spec) for chart in app.get("vega_lite_chart")]


def words(app):
    return " ".join(element.value for element in [*app.markdown, *app.caption])


def test_it_opens_on_a_trained_model(visit):
    app = visit("train")
    assert len(drawn(app)) == 2 and not app.error and not app.query_params
    assert "beats both" in words(app) and "Same day last week" in words(app) and "CPU" in words(app)
    assert app.success[0].value.startswith("**Fine.**")
    assert app.session_state["visitor"].model.country == "TW"
    controls = [*app.selectbox, *app.number_input, *app.toggle, *app.date_input, *app.button]
    assert all(control.help for control in controls)
    assert {f"setting_{name}" for name in SETTINGS} <= {control.key for control in controls}


def test_a_change_trains_once_and_goes_into_the_url(visit, sample):
    app = visit("train", sample.iloc[:200], **QUICK)
    app.selectbox(key="setting_depth").set_value("3").run()
    model = app.session_state["visitor"].model
    assert model.config == Config(depth=3, epochs=5, width=8)
    assert train(sample.iloc[:200], model.config).verdict in words(app)
    assert set(app.query_params) == {"depth", "epochs", "width"}
    app.session_state["measure"] = "As the loss"
    assert "Loss (MAE" in json.dumps(drawn(app.run())[1])
    assert app.session_state["visitor"].model is model
    app.switch_page("pages/data.py").run().switch_page("pages/train.py").run()
    assert app.selectbox(key="setting_depth").value == "3"


def test_bad_url_parameters_fall_back_as_plain_text(visit):
    app = visit("train", depth="99", optimizer="![x](y)", window="13", **QUICK)
    assert app.session_state["config"] == Config(window=13, epochs=5, width=8)
    depth, optimizer = (warning.value for warning in app.warning[:2])
    assert "The default, 2, is used" in depth and r"\!\[x\]" in optimizer


def test_a_preset_and_pretraining_bring_their_settings(visit, sample):
    app = visit("train", sample.iloc[:100], **QUICK)
    app.selectbox(key="preset").set_value("Lecture: linear, 7 days").run()
    assert app.session_state["config"] == Config(window=7, depth=0, inputs="raw", patience=None)
    assert app.selectbox(key="setting_width").disabled
    app.selectbox(key="setting_depth").set_value("1").run().toggle(key="setting_pretrain").set_value(
        True
    ).run()
    assert app.session_state["config"].activation == "sigmoid" and not app.error


def test_divergence_is_remedied_in_a_click(visit):
    app = visit("train", optimizer="sgd", loss="mse", learning_rate="1000", **QUICK)
    assert "diverged" in app.error[0].value and app.session_state["visitor"].model is None
    app.button(key="remedy").click().run()
    assert not app.error and app.session_state["config"].learning_rate is None


def test_a_window_too_long_for_the_file_is_explained_and_undone(visit, sample):
    app = visit("train", sample.iloc[:28], window="56", **QUICK)
    assert "at least 91 days" in app.error[0].value and not drawn(app)
    next(button for button in app.button if "recommended" in button.label).click().run()
    assert len(drawn(app)) == 2 and "7-day window" in words(app)


def test_a_job_past_the_limit_is_refused_before_it_starts(visit, monkeypatch):
    monkeypatch.setattr(runs, "train", pytest.fail)
    app = visit("train", depth="20", width="4096", epochs="100000")
    assert "this server allows" in app.error[0].value


def test_the_curve_is_drawn_while_it_trains_and_a_stop_ends_the_job(visit, monkeypatch):
    lengths = []

    def draw(figure):
        lengths.append(figure["datasets"]["rows"]["epoch"].max())
        if len(lengths) == 3:
            st.stop()

    monkeypatch.setattr(jobs, "QUIET_SECONDS", 0)
    monkeypatch.setattr(jobs, "REDRAW_SECONDS", 0)
    monkeypatch.setattr(panels, "draw", draw)
    assert visit("train").session_state["visitor"].model is None
    assert lengths == [1, 2, 3]


def test_the_insides_load_when_opened(visit):
    app = visit("train", **QUICK)
    app.session_state["inside"] = True
    assert len(drawn(app.run())) == 5 and "occasion" in app.dataframe[0].value


def test_a_saved_model_is_applied_until_a_setting_changes(visit, sample):
    run = train(sample, Config(window=9, width=5, epochs=4))
    app = visit("train", **QUICK)
    app.file_uploader(key="model_file_0").set_value(("m", b"Date,Views", "text/plain")).run()
    assert "not a Viewcast model" in app.warning[0].value
    app.file_uploader(key="model_file_1").set_value(("m", save(run.model), "text/plain")).run()
    assert run.verdict in words(app) and "Loaded from your file" in words(app)
    assert app.session_state["visitor"].model.network.values.equal(run.model.network.values)
    app.selectbox(key="setting_depth").set_value("1").run()
    assert "Loaded from" not in words(app) and app.session_state["visitor"].model.window == 9


def test_every_setting_has_one_place():
    assert sorted(name for names in [settings.MAIN, *settings.FOLDED.values()] for name in names) == sorted(
        SETTINGS
    )


def test_the_charts_are_valid_and_break_at_gaps(sample):
    views = sample.copy()
    views.iloc[500:510], views.iloc[-20] = np.nan, 1e7
    run = train(views, Config(epochs=2))
    days = charts.predictions(run.predictions, "Bob's [views]")
    assert days["datasets"]["rows"]["actual"].isna().sum() == 10
    assert days["datasets"]["spans"]["split"].tolist() == ["Training", "Validation", "Test"]
    assert days["vconcat"][0]["layer"][0]["encoding"]["y"]["title"] == "Bob's [views] (log scale)"
    for figure in (
        days,
        charts.losses(run.history, "mae", run.losses["naive"], run.kept_epoch),
        insides.day_weights(inside.day_weights(run)),
        insides.gradient_sizes(inside.gradient_sizes(run)),
        insides.weight_histogram(inside.weight_histogram(run)),
    ):
        alt.Root.validate(figure | {"datasets": {}})

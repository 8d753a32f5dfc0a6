import json

import altair as alt
import numpy as np
import pytest
import streamlit as st

from forecast import Config, SettingsError, save, train
from forecast.charts import insides
from forecast.charts import training as charts
from forecast.covariates import Covariates
from forecast.dashboard import settings
from forecast.dashboard.hosting import jobs
from forecast.dashboard.training import panels, runs
from forecast.learning import inside
from forecast.learning.config import SETTINGS
from forecast.learning.trainer import evaluate

QUICK = {"epochs": "5", "width": "8"}


def drawn(app):
    return [json.loads(chart.proto.spec) for chart in app.get("vega_lite_chart")]


def played(app):
    """The header of the player's message, or None."""
    for component in app.get("bidi_component"):
        if message := component.proto.bytes:
            return json.loads(message[4 : 4 + int.from_bytes(message[:4], "little")])
    return None


def words(app):
    tables = [element.proto.body for element in app.get("html")]
    return " ".join([*(element.value for element in [*app.markdown, *app.caption]), *tables])


def load_model(app, content):
    (uploader,) = (each for each in app.file_uploader if "model" in each.label)
    return uploader.set_value(("m", content, "text/plain")).run()


def click(app, label):
    return next(button for button in app.button if label in button.label).click().run()


def test_it_opens_on_a_trained_model(visit):
    app = visit("train")
    assert played(app)["epochs"][0] == 0 and not app.error and not app.query_params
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
    app.session_state["charts"] = True
    assert len(played(app)["units"]) == 3 and len(drawn(app.run())) == 2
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
    assert not played(app) and "Same day last week" not in words(app)
    app.button(key="remedy").click().run()
    assert not app.error and app.session_state["config"].learning_rate is None


def test_a_window_too_long_for_the_file_is_explained_and_undone(visit, sample):
    app = visit("train", sample.iloc[:28], window="56", **QUICK)
    assert "at least 91 days" in app.error[0].value and not played(app)
    click(app, "recommended")
    assert played(app)["window"] == 7 and "network on 7 days" in words(app)


def test_a_job_past_the_limit_is_refused_before_it_starts(visit, monkeypatch):
    monkeypatch.setattr(runs, "fit", pytest.fail)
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
    assert len(drawn(app.run())) == 3 and "occasion" in app.dataframe[0].value


def test_a_saved_model_is_applied_until_a_setting_changes(visit, sample):
    run = train(sample, Config(window=9, width=5, epochs=4))
    app = visit("train", **QUICK)
    load_model(app, b"Date,Views")
    assert "not a Viewcast model" in app.warning[0].value
    load_model(app, save(run.model))
    assert run.verdict in words(app) and "Loaded from your file" in words(app)
    assert app.session_state["visitor"].model.network.values.equal(run.model.network.values)
    app.selectbox(key="setting_depth").set_value("1").run()
    assert "Loaded from" not in words(app) and app.session_state["visitor"].model.window == 9


def test_a_run_that_diverges_takes_the_place_of_the_last_model(visit):
    app = visit("train", optimizer="sgd", loss="mse", **QUICK)
    assert app.session_state["visitor"].model
    app.selectbox(key="setting_learning_rate").set_value("10").run()
    assert "diverged" in app.error[0].value and app.session_state["visitor"].model is None


def test_a_loaded_models_special_days_are_shown_and_used(visit, sample):
    run = train(sample, Config(window=9, width=5, epochs=2), country="GB-ENG", events=["2018-05-01"])
    app = load_model(visit("train", **QUICK), save(run))
    assert "holidays of England, United Kingdom and 1 event" in words(app)
    app.session_state["visitor"].use_special_days(Covariates())
    trained = click(app, "Train with these settings").session_state["visitor"].model
    assert trained.covariates == run.model.covariates and "Loaded from" not in words(app)
    assert trained.network.values.equal(run.model.network.values)


def test_a_loaded_model_survives_an_upload(visit, sample):
    run = train(sample, Config(window=9, width=5, epochs=2))
    app = load_model(visit("train", **QUICK), save(run))
    app.file_uploader[0].set_value(("a.csv", sample[:90].to_csv().encode(), "text/csv")).run()
    assert evaluate(run.model, sample[:90]).verdict in words(app) and played(app)["history"] is None


def test_a_typed_value_is_refused_by_the_name_on_the_page():
    assert settings.parsed(SETTINGS["width"], "1,000") == 1000
    with pytest.raises(SettingsError, match="ReLUs must be a whole number from 1 to 4,096, not “5,000”"):
        settings.parsed(SETTINGS["width"], "5,000")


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

from itertools import islice

import altair as alt
import streamlit as st

from forecast import Config, sweep
from forecast.charts import comparing as charts
from forecast.covariates import Covariates
from forecast.dashboard.comparing import search as search_panel
from forecast.learning import noise, sweeps
from forecast.learning.sweeps import search

QUICK = {"epochs": "4", "width": "8"}


def click(app, label):
    next(button for button in app.button if button.label == label).click().run()
    assert not app.exception
    return " ".join(element.value for element in app.markdown)


def test_it_opens_on_two_runs_with_help_on_every_control(visit):
    app = visit("compare", **QUICK)
    assert app.dataframe[0].value["Depth"].tolist() == ["0", "2"]
    assert len(app.get("vega_lite_chart")) == 3
    assert all(control.help for control in [*app.selectbox, *app.multiselect, *app.number_input, *app.button])


def test_runs_from_the_train_page_show_what_differs_until_the_file_changes(visit, sample):
    app = visit("train", **QUICK)
    app.selectbox(key="setting_optimizer").set_value("sgd").run().switch_page("pages/compare.py").run()
    table = app.dataframe[0].value
    assert table["Optimizer"].tolist() == ["SGD", "Adam"] and "Depth" not in table
    app.file_uploader[0].set_value(("a.csv", sample.iloc[:28].to_csv().encode(), "text/csv")).run()
    assert "Optimizer" not in app.dataframe[0].value


def test_a_sweep_gives_the_apis_verdict_and_its_winner_can_be_used(visit, sample):
    app = visit("compare", sample.iloc[:400], window="1", **QUICK)
    app.selectbox(key="sweep_first").set_value("window").run()
    table = sweep(sample.iloc[:400], Config(epochs=4, width=8), window=[1, 7, 28, 56], seed=range(3))
    assert noise.noise_verdict(table, ["window"]) in click(app, "Run the sweep")
    app.button(key="use_sweep").click().run()
    assert app.session_state["config"].window == int(noise.best(table, ["window"])["window"]) > 1


def test_two_settings_on_a_short_file(visit, sample):
    app = visit("compare", sample.iloc[:28], **QUICK)
    app.selectbox(key="sweep_first").set_value("window").run().selectbox(key="sweep_second").set_value(
        "loss"
    ).run()
    assert app.multiselect[0].value == ["1", "7"]
    assert "with loss" in click(app, "Run the sweep") and len(app.get("vega_lite_chart")) == 6
    app.multiselect[0].set_value(["56"])
    click(app, "Run the sweep")
    assert "at least 91 days" in app.error[0].value


def test_a_stopped_sweep_keeps_what_finished(visit, monkeypatch):
    whole = sweeps.train_each

    def stopped(*args, **kwargs):
        yield from islice(whole(*args, **kwargs), 6)
        st.stop()

    app = visit("compare", **QUICK)
    monkeypatch.setattr(sweeps, "train_each", stopped)
    click(app, "Run the sweep")
    assert app.run().info[0].value == "Stopped after 6 of 15 runs."
    assert len(app.get("vega_lite_chart")) == 4


def test_a_sweep_past_the_limit_is_refused(visit, monkeypatch):
    app = visit("compare", **QUICK)
    monkeypatch.setenv("VIEWCAST_MAX_SECONDS", "0")
    assert "lowest validation" not in click(app, "Run the sweep")
    assert "this server allows" in app.error[0].value


def test_the_search_applies_its_winner(visit, monkeypatch):
    monkeypatch.setattr(search_panel, "search", lambda *args, **kwargs: islice(search(*args, **kwargs), 2))
    app = visit("compare", window="1", **QUICK)
    assert "Of 2 settings tried, the best brings" in click(app, "Find good settings")
    assert app.session_state["config"] == Config() and "your settings now" in app.success[0].value


def test_a_search_from_settings_that_diverge_says_so_and_its_winner_is_your_model(visit, monkeypatch):
    monkeypatch.setattr(search_panel, "search", lambda *args, **kwargs: islice(search(*args, **kwargs), 2))
    app = visit("compare", optimizer="sgd", learning_rate="1e6", **QUICK)
    table = app.dataframe[0].value
    assert table["Result"].iloc[-1] == "Failed: diverged" and table["Test error"].isna().iloc[-1]
    said = click(app, "Find good settings")
    shown = app.dataframe[0].value["Validation error"][0]
    assert f"does not diverge as yours did, and has a validation error of {shown:.0f} views" in said
    assert app.session_state["visitor"].model.config == Config()


def test_runs_with_and_without_special_days_stand_side_by_side(visit):
    app = visit("train", **QUICK)
    app.session_state["visitor"].use_special_days(Covariates.of(events=["2019-01-01"]))
    table = app.switch_page("pages/compare.py").run().dataframe[0].value
    assert table["Told of"].tolist() == ["1 event", "holidays of Taiwan"]


def test_a_sweep_names_its_own_settings_and_its_button_changes_only_what_it_says(visit, sample):
    app = visit("compare", sample.iloc[:400], window="1", **QUICK)
    app.selectbox(key="sweep_first").set_value("window").run()
    click(app, "Run the sweep")
    app.switch_page("pages/train.py").run().selectbox(key="setting_optimizer").set_value("sgd").run()
    app.switch_page("pages/compare.py").run()
    assert any(each.value.startswith("These runs had ReLUs: 8, Epochs: 4, and") for each in app.caption)
    label = app.button(key="use_sweep").label
    config = app.button(key="use_sweep").click().run().session_state["config"]
    assert label == f"Use Window: {config.window}" and config.optimizer == "sgd"


def test_a_sweep_offers_only_what_can_act_and_run(visit):
    def offered(**query):
        return set(visit("compare", **QUICK | query).selectbox(key="sweep_first").options)

    special = {"RMSProp α", "RBM pre-training"}
    assert not special & offered() and special <= offered(optimizer="rmsprop", activation="sigmoid")
    assert "ReLUs" not in offered(depth="0")


def test_the_charts_are_valid(sample):
    runs = list(sweeps.train_each(sample, sweeps.grid(Config(epochs=2), depth=[0, 1], seed=[0, 1])))
    table = sweep(sample, Config(epochs=2), depth=[0, 1], seed=[0, 1])
    for figure in (
        charts.curves({f"Run {number}": run.history for number, run in enumerate(runs)}, "test"),
        charts.seed_ranges(noise.seed_ranges(table, ["depth"]), "depth", "Depth"),
    ):
        alt.Root.validate(figure | {"datasets": {}})

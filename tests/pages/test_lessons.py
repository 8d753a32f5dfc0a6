import json
import re

import altair as alt
import numpy as np
import pytest

from forecast.covariates import Covariates
from forecast.dashboard.lessons import stage
from forecast.lessons.catalog import LESSONS, ORDER, PARTS
from forecast.lessons.lesson import Lesson


@pytest.fixture
def drawn(monkeypatch):
    """The figures that the page draws, in order."""
    figures, draw = [], stage.draw
    monkeypatch.setattr(stage, "draw", lambda figure: (figures.append(figure), draw(figure)))
    return figures


@pytest.fixture
def runs(monkeypatch):
    """The controls of each experiment that starts."""
    started, run = [], Lesson.run

    def record(lesson, study, **controls):
        started.append(controls)
        return run(lesson, study, **controls)

    monkeypatch.setattr(Lesson, "run", record)
    return started


@pytest.fixture(scope="module")
def awkward(daily):
    """Ninety days of a tiny channel, with missing days, and a viral day on each side of the split."""
    values = np.random.default_rng(0).poisson(2, 90).astype(float)
    values[[30, 80]], values[[10, 11, 70]] = 2e6, np.nan
    return daily(values)


def text(app):
    return " ".join(element.value for element in [*app.header, *app.markdown, *app.caption, *app.info])


def button(app, label):
    return next(each for each in app.button if each.label.startswith(label))


def choose(app, number):
    (part,) = (part for part in PARTS if number in part.lessons)
    assert not app.pills(key=part.title).set_value(number).run().exception
    return app


@pytest.mark.parametrize("number", LESSONS)
def test_every_lesson_has_a_formula_and_valid_charts(visit, awkward, drawn, number):
    app = visit("lessons", awkward, lesson="10")
    app.session_state["visitor"].covariates = Covariates.of(events=awkward.index[5::9])
    choose(app, number)
    assert not app.error
    assert not app.info
    assert LESSONS[number].question in text(app)
    assert "How it ran" in text(app)
    assert r"\displaystyle" in text(app)
    assert not re.search(r"\b(nan|inf)\b|Training…", text(app))
    headings = [each.value.split(":")[0] for each in app.subheader]
    assert headings[0] == "By hand" and headings[-2:] == ["By machine", "What this run shows"]
    charts = len(app.get("vega_lite_chart"))
    assert charts >= 2
    assert all(each.help for each in [*app.pills, *app.select_slider, *app.selectbox, *app.button])
    for figure in drawn[-charts:]:
        spec = figure | {"datasets": {}}
        alt.Root.validate(spec)
        columns = {column for table in figure["datasets"].values() for column in table}
        assert set(re.findall(r'"field": "(\w+)"', json.dumps(spec))) <= columns
        assert all(len(table) for table in figure["datasets"].values())


def test_the_lesson_is_in_the_url(visit):
    assert visit("lessons").header[0].value == LESSONS[ORDER[0]].question
    app = visit("lessons", lesson="1")
    assert app.header[0].value == LESSONS[1].question
    button(app, "Back").click().run()
    assert app.header[0].value == LESSONS[10].question
    assert app.query_params["lesson"] == "10"
    assert choose(app, 14).query_params["lesson"] == "14"
    assert [app.pills(key=part.title).value for part in PARTS] == [None, 14]


@pytest.mark.parametrize("asked", ["99", "", "[a](b)"])
def test_a_bad_lesson_falls_back_with_a_message(visit, asked):
    app = visit("lessons", lesson=asked)
    assert "This is the first one" in app.warning[0].value
    assert "[a]" not in app.warning[0].value
    assert app.header[0].value == LESSONS[ORDER[0]].question
    assert not app.run().warning


def test_the_surface_opens_on_plain_descent_and_draws_no_path_unasked(visit, runs, drawn):
    app = visit("lessons", lesson="1")
    assert (runs[0]["optimizers"], runs[0]["loss"]) == (("sgd",), "mae")
    app.pills(key="lesson 1: Paths to show").set_value([]).run()
    assert "No path is chosen" in text(app)
    assert not any("step" in table for table in drawn[-2]["datasets"].values())


def test_only_a_new_experiment_runs_again(visit, runs):
    app = visit("lessons", lesson="1").run()
    app.pills(key="lesson 1: Loss").set_value("mse")
    app.select_slider(key="lesson 1: Learning rate η").set_value(0.6).run()
    assert "Diverged: SGD" in text(app)
    choose(app, 2).select_slider(key="lesson 2: Units").set_value(1).run()
    assert not choose(app, 1).exception
    assert [controls.get("rate") for controls in runs] == [0.1, 0.6, None]


@pytest.mark.parametrize("limit", ["VIEWCAST_MAX_MB", "VIEWCAST_MAX_SECONDS"])
def test_a_lesson_obeys_the_job_limits(visit, runs, monkeypatch, limit):
    monkeypatch.setenv(limit, "2")
    app = visit("lessons", lesson="3")
    assert limit in app.error[0].value.replace("\\", "")
    assert button(app, "Next")
    assert not runs


def test_a_short_file_is_offered_the_sample(visit, sample):
    app = visit("lessons", sample[:28])
    assert "at least 84 days of data, and this file has 28" in choose(app, 4).info[0].value
    assert not app.get("vega_lite_chart")
    button(app, "Run it on the sample").click().run()
    assert "the sample channel's result" in app.info[0].value
    assert "Lunar New Year's Eve, 11 Feb 2021" in text(app)
    assert "Every step uses all 19 training days" in text(choose(app, 1))


def test_a_long_viral_file_is_explained(visit, sample, daily):
    app = visit("lessons", daily([*sample, *sample[:-1], 1e7], "2010-01-01"))
    assert "the latest 1,550 days, and leaves out the 1,462 before them" in text(app)
    assert "extreme days outweigh the rest" in text(app)

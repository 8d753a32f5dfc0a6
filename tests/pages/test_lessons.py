import json
import re

import altair as alt
import numpy as np
import pytest

from forecast.dashboard.lessons import stage
from forecast.lessons.catalog import LESSONS
from forecast.lessons.lesson import Lesson

CHARTS = {1: 3, 2: 4, 3: 3, 4: 2, 5: 3, 6: 2, 7: 4, 8: 3}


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
    assert not app.pills(key="lesson").set_value(number).run().exception
    return app


@pytest.mark.parametrize("number", LESSONS)
def test_every_lesson_draws_valid_charts(visit, awkward, drawn, number):
    app = visit("lessons", awkward, lesson="2")
    app.text_area(key="events").set_value(" ".join(map(str, awkward.index[5::9].date)))
    choose(app, number)
    assert not app.error
    assert not app.info
    assert LESSONS[number].question in text(app)
    assert "How it ran" in text(app)
    assert not re.search(r"\b(nan|inf)\b", text(app))
    assert len(app.get("vega_lite_chart")) == CHARTS[number]
    assert all(
        each.help for each in [*app.pills, *app.slider, *app.select_slider, *app.selectbox, *app.button]
    )
    for figure in drawn[-CHARTS[number] :]:
        spec = figure | {"datasets": {}}
        alt.Root.validate(spec)
        columns = {column for table in figure["datasets"].values() for column in table}
        assert set(re.findall(r'"field": "(\w+)"', json.dumps(spec))) <= columns
        assert all(len(table) for table in figure["datasets"].values())


def test_the_lesson_is_in_the_url(visit):
    app = visit("lessons", lesson="2")
    assert app.header[0].value == LESSONS[2].question
    button(app, "Back").click().run()
    assert app.header[0].value == LESSONS[1].question
    assert app.query_params["lesson"] == "1"
    assert choose(app, 2).query_params["lesson"] == "2"


@pytest.mark.parametrize("asked", ["9", "", "[a](b)"])
def test_a_bad_lesson_falls_back_with_a_message(visit, asked):
    app = visit("lessons", lesson=asked)
    assert "This is lesson 1" in app.warning[0].value
    assert "[a]" not in app.warning[0].value
    assert app.header[0].value == LESSONS[1].question
    assert not app.run().warning


def test_only_a_new_experiment_runs_again(visit, runs):
    app = visit("lessons").run()
    app.select_slider(key="lesson Learning rate").set_value(0.6).run()
    assert "Diverged: SGD" in text(app)
    choose(app, 2).select_slider(key="lesson Units").set_value(1).run()
    assert not choose(app, 1).exception
    assert [controls.get("rate") for controls in runs] == [0.1, 0.6, None]


def test_a_lesson_obeys_the_job_limits(visit, runs, monkeypatch):
    monkeypatch.setenv("VIEWCAST_MAX_MB", "5")
    assert "VIEWCAST_MAX_MB" in visit("lessons", lesson="3").error[0].value.replace("\\", "")
    assert not runs


def test_a_short_file_is_offered_the_sample(visit, sample):
    app = visit("lessons", sample[:28])
    assert len(app.get("vega_lite_chart")) == CHARTS[1]
    assert "at least 84 days of data, and this file has 28" in choose(app, 4).info[0].value
    assert not app.get("vega_lite_chart")
    button(app, "Run it on the sample").click().run()
    assert "the sample channel's result" in app.info[0].value
    assert "Lunar New Year's Eve, 11 Feb 2021" in text(app)
    assert "Every step uses all 19 training days" in text(choose(app, 1))


def test_a_long_viral_file_is_explained(visit, sample, daily):
    app = visit("lessons", daily([*sample, *sample[:-1], 1e7], "2010-01-01"))
    assert "the latest 1,550 days, and leaves out the 1,462 before them" in text(app)
    assert "viral days outweigh the rest" in text(app)

from dataclasses import replace

import pytest

from benchmarks.channels import per_video
from forecast import Config, save, train
from forecast.channel.file import open_channel
from forecast.channel.notebook import Goal, Notebook
from forecast.covariates import Covariates
from forecast.dashboard import upload
from forecast.dashboard.hosting.jobs import job
from tests.intake.files import zipped

NOTEBOOK = Notebook(goals=(Goal("Views", 1e6),))


def click(app, label):
    return next(button for button in app.button if button.label == label).click().run()


def drop(app, **files):
    """Uploads these series at once, each as a CSV of its name."""
    given = [
        (f"{name}.csv", views.rename("Views").to_csv().encode(), "text/csv") for name, views in files.items()
    ]
    assert not app.file_uploader[0].set_value(given).run().exception
    return app


def bar(app):
    return app.markdown[0].value


def test_exports_at_once_or_over_time_make_one_history_and_can_be_taken_out(visit, sample):
    app = drop(visit("data"), first=sample[:40], second=sample[30:60])
    assert "2 files** · 60 days" in bar(app) and "holidays" not in bar(app)
    app.selectbox[0].set_value("DE").run()
    app.session_state["visitor"].notebook = NOTEBOOK
    assert "3 files** · 90 days" in bar(drop(app, third=sample[50:90])) and "Germany" in bar(app)
    assert "2 files** · 60 days, 31 Jan" in bar(click(app, "Take out"))
    app.date_input(key="correct_start").set_value("2017-02-10").run()
    assert "50 days" in bar(app) and app.session_state["visitor"].notebook == NOTEBOOK


def test_another_channel_is_asked_about_and_starts_clean(visit, sample):
    app = visit("data", sample[:40], "first.csv")
    app.text_area(key="events").set_value("2017-01-20").run()
    app.session_state["visitor"].notebook = NOTEBOOK
    assert "different channels" in drop(app, other=3 * sample[:50]).warning[0].value
    assert "first.csv** · 40 days" in bar(app) and app.get("vega_lite_chart")
    assert not click(app, "Leave it out").warning and "1 event" in bar(app)
    assert "other.csv** · 50 days" in bar(click(drop(app, other=3 * sample[:50]), "Switch to this channel"))
    assert "event" not in bar(app) and app.session_state["visitor"].notebook == Notebook()


def test_a_file_with_no_day_in_common_is_added_with_a_question(visit, sample):
    app = drop(visit("data", sample[:40]), next=sample[40:60])
    assert "2 files** · 60 days" in bar(app) and "same channel" in app.info[0].value
    assert not click(app, "It is the same channel").info
    assert "already" in drop(app, again=sample[40:60]).info[0].value and "2 files" in bar(app)
    assert "other.csv** · 30 days" in bar(click(drop(app, other=sample[70:100]), "Switch to this channel"))


def test_remove_erases_everything(visit, sample):
    app = visit("data", sample[:40])
    app.text_area(key="events").set_value("2017-01-20").run()
    guest = app.session_state["visitor"]
    guest.notebook = NOTEBOOK
    assert "Sample channel" in bar(click(app, "Remove")) and bar(app).endswith("holidays of Taiwan")
    assert guest.store.get("files") is None and guest.notebook == Notebook()
    assert bar(drop(app, other=3 * sample[:50])).endswith("19 Feb 2017")


def test_a_bad_file_costs_the_history_nothing(visit, sample):
    app = visit("data", sample[:40], "first.csv")
    app.file_uploader[0].set_value(("notes.txt", b"hello", "text/plain")).run()
    assert "notes.txt** is not in use" in app.error[0].value and "first.csv** · 40 days" in bar(app)


def test_the_ordinary_uploader_opens_a_saved_channel(visit, sample):
    covariates = Covariates.of("GB-ENG", {"sale": ["2017-01-20"]})
    saved = replace(open_channel(sample[:40].to_csv().encode()), covariates=covariates, notebook=NOTEBOOK)
    app = drop(visit("data", saved.to_bytes(), "mine.viewcast.zip"), next=sample[30:47])
    assert bar(app).endswith(
        "47 days, 1 Jan 2017 to 16 Feb 2017 · holidays of England, United Kingdom · 1 event"
    )
    assert app.text_area[0].value == "2017-01-20, sale" and app.session_state["visitor"].notebook == NOTEBOOK


def test_a_loaded_model_survives_an_upload(visit, sample):
    app, model = visit("data"), object()
    app.session_state["visitor"].store.put("loaded model", model)
    assert drop(app, first=sample[:40]).session_state["visitor"].model is model


def test_a_file_that_had_to_make_room_is_asked_for_again(visit, sample):
    app = visit("data", sample[:40])
    app.session_state["visitor"].notebook = NOTEBOOK
    app.session_state["visitor"].store.clear()
    assert "Upload it again" in app.run().error[0].value and not app.get("vega_lite_chart")
    again = sample[:40].rename("Views").to_csv(index_label="Date").encode()
    app.file_uploader[0].set_value(("Totals.csv", again, "text/csv")).run()
    assert "40 days" in bar(app) and app.session_state["visitor"].notebook == NOTEBOOK


def test_an_empty_file_is_refused_in_words(visit):
    assert "The file is empty" in visit("home", b"").error[0].value


def test_a_loaded_model_that_had_to_make_room_is_not_replaced_silently(visit, sample):
    app = visit("train", epochs="2")
    app.file_uploader[1].set_value(("m", save(train(sample, Config(epochs=1)).model), "text/plain")).run()
    app.session_state["visitor"].store.clear()
    assert "no longer holds your loaded model" in app.run().warning[0].value


@pytest.mark.parametrize(("videos", "long_jobs"), [(2, 0), (200, 1)])
def test_only_a_large_table_waits_among_the_long_jobs(visit, sample, monkeypatch, videos, long_jobs):
    needs, views = [], sample[:200].astype(int).rename_axis("Date")
    monkeypatch.setattr(upload, "job", lambda *need: needs.extend(need) or job(*need))
    app = visit("data", zipped({"Chart data.csv": per_video(views, videos)}), "export.zip")
    assert "200 days" in app.markdown[0].value and len(needs) == long_jobs

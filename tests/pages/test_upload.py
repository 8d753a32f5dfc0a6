import pytest

from benchmarks.channels import per_video
from forecast import Config, save, train
from forecast.dashboard import upload
from forecast.dashboard.hosting.jobs import job
from tests.intake.files import zipped


def click(app, label):
    return next(button for button in app.button if button.label == label).click().run()


def test_a_file_replaces_the_one_before_and_can_be_removed(visit, sample):
    app = visit("data", sample[:40], "first.csv")
    assert app.selectbox[0].value is None
    app.selectbox[0].set_value("DE").run()
    app.file_uploader[0].set_value(("second.csv", sample[:50].to_csv().encode(), "text/csv")).run()
    assert "second.csv** · 50 days" in app.markdown[0].value and "Germany" not in app.markdown[0].value
    assert "Sample channel" in click(app, "Remove").markdown[0].value and "Taiwan" in app.markdown[0].value
    assert app.session_state["visitor"].store.get("file") is None


def test_a_file_that_had_to_make_room_is_asked_for_again(visit, sample):
    app = visit("data", sample[:40])
    app.session_state["visitor"].store.clear()
    assert "Upload it again" in app.run().error[0].value and not app.get("vega_lite_chart")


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

import altair as alt
import numpy as np
import pytest

from forecast.channel import seasonality
from forecast.charts import history


def test_opens_on_the_sample(visit):
    app = visit("data")
    assert "simulated" in app.markdown[0].value
    assert len(app.get("vega_lite_chart")) == 3


def test_a_correction_changes_the_series(visit):
    rows = "".join(f"2024-03-{day:02},{day % 5 + 1},{day % 3 + 50}\n" for day in range(1, 29))
    app = visit("data", f"Date,Views,Likes\n{rows}".encode())
    app.selectbox(key="correct_metric").select("Likes").run()
    assert app.session_state["visitor"].store.get("files").history.selection == {"metric": "Likes"}
    assert "Likes" in app.get("vega_lite_chart")[0].proto.spec
    app.date_input(key="correct_start").set_value("2024-03-15").run()
    assert "14 days, 15 Mar 2024" in app.markdown[0].value


def test_an_ambiguous_order_is_offered(visit):
    app = visit("data", b"Date,Views\n01/02/2024,5\n02/02/2024,9\n03/02/2024,7\n")
    assert "date order" in app.error[0].value
    next(button for button in app.button if button.label.lower() == "day first").click().run()
    assert "1 Feb 2024 to 3 Feb 2024" in app.markdown[0].value


def test_a_refused_file_shows_no_result(visit):
    app = visit("data", b"Video,Views\nOne,5\n")
    assert "no column of dates" in app.error[0].value
    assert not app.get("vega_lite_chart")


def test_the_controls_stay_when_a_correction_cannot_be_used(visit, sample):
    app = visit("data", sample[:60])
    app.date_input(key="correct_start").set_value("2017-02-01").run()
    app.date_input(key="correct_end").set_value("2017-01-20").run()
    assert "not in use" in app.error[0].value and str(app.date_input(key="correct_end").value) == "2017-01-20"
    app.date_input(key="correct_start").set_value("2017-01-05").run()
    assert not app.error and "16 days, 5 Jan 2017 to 20 Jan 2017" in app.markdown[0].value
    next(button for button in app.button if button.label == "Undo").click().run()
    assert "60 days" in app.markdown[0].value


def test_each_of_several_files_has_its_own_corrections(visit, sample):
    gappy = sample[:40].drop(sample.index[10:15])
    app = visit("data", gappy, "gappy.csv")
    app.file_uploader[0].set_value(
        ("next.csv", sample[30:60].rename("Views").to_csv().encode(), "text/csv")
    ).run()
    assert any("10 Jan" in text.value or "2017-01-11" in text.value for text in app.markdown)
    next(box for box in app.selectbox if box.label == "Gaps").select("zero").run()
    assert not app.error and not any(
        "10 Jan" in text.value or "2017-01-11" in text.value for text in app.markdown
    )


@pytest.mark.parametrize(("kind", "lift"), [("count", 100), ("net", 1000), ("level", 1000)])
def test_the_usual_week_suits_the_kind(daily, kind, lift):
    days = np.tile([1000] * 6 + [2000], 8)
    views = daily({"count": days, "net": days - 1500, "level": days.cumsum()}[kind])
    views.attrs["kind"] = kind
    week = seasonality.weekly(views)
    above = (
        (week.lift["Sun"] + 100) / (week.lift["Mon"] + 100) * 100 - 100
        if week.in_percent
        else np.ptp(week.lift)
    )
    assert week.lift.idxmax() == "Sun" and above == pytest.approx(lift, rel=0.01)
    for figure in (history.series(views, "Views"), history.pattern(week.lift, "Weekday", week.in_percent)):
        alt.Root.validate(figure | {"datasets": {}})
        assert len(figure["datasets"]["rows"])

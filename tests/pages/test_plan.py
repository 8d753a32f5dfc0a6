from datetime import date

import numpy as np
import pytest

from forecast.channel.notebook import Goal


def field(app, label, place=0):
    return [each for each in app.text_input if each.label == label][place]


def text(app):
    return "\n".join(each.value for part in (app.markdown, app.caption, app.info) for each in part)


def number(metric):
    return float(metric.value.replace(",", ""))


def test_more_uploads_add_views_and_the_habit_is_the_forecast_pages(visit):
    app = visit("home")
    march = next(metric.value for metric in app.metric if metric.label == "March 2021")
    app.switch_page("pages/plan.py").run()
    assert "An upload has been worth about" in text(app)
    app.selectbox(key="plan_period").set_value("March 2021")
    app.number_input(key="plan_per_week").set_value(2.0).run()
    assert app.metric[0].value == march
    assert app.metric[1].label == "With 2 uploads a week"
    assert number(app.metric[1]) > number(app.metric[0])
    app.segmented_control(key="plan_kind").set_value("dates").run()
    assert "List the days" in app.info[0].value
    app.text_area(key="plan_dates").set_value("2021-3-1, 2021-03-08").run()
    assert app.metric[1].label == "With 2 planned uploads"
    assert app.session_state["visitor"].notebook.plan.dates == (date(2021, 3, 1), date(2021, 3, 8))


def test_it_says_when_the_past_gives_too_little(visit, daily):
    app = visit("plan", daily([1000] * 200, "2024-01-01"))
    assert "needs the dates of your past ones" in text(app)
    app.text_area(key="past_uploads").set_value("2024-03-01").run()
    assert "too little to tell" in text(app)
    app.text_area(key="past_uploads").set_value("2024-03-01\nlast week").run()
    assert "not a date" in app.error[0].value
    assert app.session_state["visitor"].notebook.uploads == (date(2024, 3, 1),)


def test_a_goal_counts_from_the_lifetime_total_and_outlasts_a_correction(visit, daily):
    app = visit("plan", daily([1000] * 200, "2024-01-01"))
    assert field(app, "Total so far").value == ""
    field(app, "Total so far").set_value("109,970,000").run()
    field(app, "Goal").set_value("110.000.000").run()
    assert (app.metric[0].label, app.metric[0].value) == ("110,000,000 views", "Around 17 Aug 2024")
    app.session_state["visitor"].correct("", "start", date(2024, 1, 10))
    assert app.run().metric[0].value == "Around 17 Aug 2024"
    assert [field(app, name).value for name in ("Total so far", "Goal")] == ["109,970,000", "110,000,000"]
    field(app, "Goal").set_value("200M").run()
    assert app.metric[0].value == "Unlikely in a year"


def test_a_net_goal_keeps_its_losses(visit, daily):
    net = daily(np.resize([9, -2, 5], 90)).rename("Subscribers")
    app = visit("plan", net.to_csv(index_label="Date").encode())
    next(button for button in app.button if button.label == "Use my files' sum: 360").click().run()
    assert "360 so far" in text(app)


def test_a_level_goal_starts_from_the_level(visit, daily):
    level = daily(1000 + 2 * np.arange(100), "2024-01-01").rename("Followers")
    app = visit("plan", level.to_csv(index_label="Date").encode())
    field(app, "Goal").set_value("1,218").run()
    assert "1,198 so far" in text(app)
    assert app.metric[0].value == "Around 19 Apr 2024"


def test_the_partner_programs_goals_can_be_added_changed_and_deleted(visit):
    app = visit("plan")
    app.menu_button(key="add_goal").click("Ad revenue").run()
    assert [metric.label for metric in app.metric[2:4]] == [
        "1,000 subscribers",
        "4,000 watch hours in 365 days",
    ]
    assert "Export by Content type" in text(app)
    field(app, "Goal", 1).set_value("5000").run()
    app.button(key="goal_delete_0").click().run()
    assert app.session_state["visitor"].notebook.goals[0] == Goal(
        "Watch time (hours)", 5000, 365, "", "hours"
    )
    assert field(app, "Goal").value == "5,000"


def test_revenue_comes_from_a_rate_or_from_its_column(visit, daily):
    views = daily([2000] * 91, "2024-01-01").rename("Views")
    app = visit("plan", views)
    field(app, "What 1,000 views earn you").set_value("2,5").run()
    assert (app.metric[0].label, app.metric[0].value) == ("April 2024", "150")
    both = views.to_frame().assign(**{"Estimated revenue (USD)": np.resize([1.2, 1.3], 91)})
    app = visit("plan", both.to_csv(index_label="Date").encode())
    assert "From the column" in text(app)
    assert number(app.metric[0]) == pytest.approx(37.5, rel=0.05)

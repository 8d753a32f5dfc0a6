import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import forecast
from forecast.channel.amounts import Estimate
from forecast.resources import ROOT, SAMPLE_FILES


def text(app):
    parts = (app.header, app.subheader, app.markdown, app.caption, app.info, app.error)
    return "\n".join(each.value for part in parts for each in part)


def test_it_shows_the_api_numbers(visit, sample):
    app = visit("home")
    uploads = forecast.read(SAMPLE_FILES).videos["published"]
    expected = forecast.predict(sample, 365, country="TW", uploads=uploads, planned_until=sample.index[-1])
    month = Estimate(*expected.total(start="2021-02-01", end="2021-02-28"))
    lead = f"February 2021: {sample['2021-02':].sum():,.0f} so far, ending near {month.with_range()}"
    assert app.subheader[0].value == lead
    spans = {
        "March 2021": ("2021-03-01", "2021-03-31"),
        "January–March 2021": ("2021-01-01", "2021-03-31"),
        "2021": ("2021-01-01", "2021-12-31"),
        "Next 30 days": ("2021-02-15", "2021-03-16"),
    }
    assert {metric.label: metric.value for metric in app.metric} == {
        name: Estimate(*expected.total(start=start, end=end)).text() for name, (start, end) in spans.items()
    }
    assert "totals were typically within" in text(app)
    app.session_state["trust"] = True
    errors = forecast.backtest(sample, country="TW", uploads=uploads, planned=False)["mae"]
    shown = app.run().table[0].value["Single days"]
    assert [cell.split()[2] for cell in shown] == [f"{error:,.0f}" for error in errors]


@pytest.mark.parametrize(
    ("days", "words"), [(28, "too short to tell"), (15, "too short to tell"), (9, "needs 14 days")]
)
def test_a_short_file_is_told_so(visit, sample, days, words):
    assert words in text(visit("home", sample[:days]))


def test_any_period_has_a_total_and_a_chance(visit, daily):
    app = visit("home", daily([1000] * 200, "2024-01-01"))
    assert "end on 18 Jul 2024" in app.info[0].value
    app.date_input[0].set_value("2024-07-09")
    app.date_input[1].set_value("2024-07-28")
    app.text_input(key="amount_typed").set_value("19.000").run()
    assert "10,000 so far, ending near 20,000" in text(app)
    assert "chance of reaching 19,000 is over 99%" in text(app)
    app.text_input(key="amount_typed").set_value("lots").run()
    assert "not a number" in app.error[0].value
    assert app.text_input(key="amount_typed").value == "lots"


@pytest.mark.parametrize(
    ("heading", "values", "words"),
    [
        ("Followers", 200 + np.arange(60) // 2, "February 2024: 229 now"),
        ("Click-through rate (%)", 4 + np.arange(60) % 7 / 10, "a typical day should be near 4."),
        ("Subscribers", np.resize([3, -5, 1], 60), "March 2024: expected near"),
    ],
)
def test_the_headline_follows_the_kind(visit, daily, heading, values, words):
    series = daily(values, "2023-12-20" if heading == "Followers" else "2024-01-01")
    app = visit("home", series.rename(heading).to_csv(index_label="Date").encode())
    assert words in app.subheader[0].value
    assert all(abs(float(metric.value.replace("−", "-").replace(",", ""))) < 500 for metric in app.metric)


def test_days_that_could_not_be_judged_are_named(visit, daily):
    values = np.random.default_rng(0).poisson(1000, 20).astype(float)
    values[10] = 7000
    page = text(visit("home", daily(values, "2024-12-01")))
    assert "11 Dec 2024: 7,000, far above" in page
    assert "before: 1 Dec 2024 to 7 Dec 2024." in page


def test_the_heading_says_what_is_forecast(visit, daily):
    rows = [
        f"{day:%F},{name},{size}" for day in daily([0] * 30).index for name, size in (("a", 50), ("b", 7))
    ]
    app = visit("home", "\n".join(["Date,Channel,Views", *rows]).encode())
    assert "the sum of 2" in app.header[0].value
    app.session_state["visitor"].show_group("b")
    assert app.run().header[0].value == "Views: b"
    next(button for button in app.button if button.label == "Back to the whole").click().run()
    assert "the sum of 2" in app.header[0].value


def test_events_that_can_have_no_effect_are_noted_beside_the_forecast(visit):
    app = visit("home")
    guest = app.session_state["visitor"]
    guest.covariates = guest.covariates.of("TW", "2021-03-01")
    assert any("do not change the forecast" in note.value for note in app.run().info)


def test_days_ahead_outlasts_a_visit_to_another_page(visit):
    app = visit("home")
    app.segmented_control(key="days_shown").set_value(90).run()
    app.switch_page("pages/data.py").run().switch_page("pages/home.py").run()
    assert app.segmented_control(key="days_shown").value == 90


def test_last_weeks_forecast_is_held_against_what_came(visit, daily):
    said = visit("home", daily([1000] * 60, "2024-01-10")).session_state["visitor"].notebook
    app = visit("home", daily([1000] * 60 + [1100] * 7, "2024-01-10"))
    assert "Since last time" not in text(app)
    guest = app.session_state["visitor"]
    guest.notebook = replace(guest.notebook, forecasts=said.forecasts)
    assert "after 9 Mar 2024, the forecast said 7,000. What came was 7,700: 10% more" in text(app.run())
    assert "March 2024 went up from 31,000 to" in text(app)


def test_the_page_names_the_model_whose_numbers_it_shows(visit, sample):
    assert "forecast_model" not in [each.key for each in visit("home").segmented_control]
    app = visit("train", sample[:150], depth="0", epochs="5")
    usual = app.switch_page("pages/home.py").run().subheader[0].value
    app.session_state["trust"] = True
    app.segmented_control(key="forecast_model").set_value("Your model").run()
    assert "come from your model" in text(app)
    assert app.subheader[0].value != usual
    assert app.table[0].value.index[:2].tolist() == ["Viewcast", "Your model"]
    app.session_state["visitor"].store.put("model", None)
    assert "your model" not in text(app.run())
    assert app.subheader[0].value == usual


def test_the_creators_pages_import_no_torch():
    modules = [
        ".".join(path.relative_to(ROOT).with_suffix("").parts)
        for name in ("forecasting/*", "planning/*", "videos", "breakdown")
        for path in ROOT.glob(f"forecast/dashboard/{name}.py")
    ]
    script = (
        f"import sys, {', '.join(modules)}; sys.exit('torch' in sys.modules or 'statsmodels' in sys.modules)"
    )
    assert len(modules) > 10
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=False).returncode == 0

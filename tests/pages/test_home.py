import altair as alt
import pytest

import forecast
from forecast.charts import outlook
from forecast.outlook.backtesting import replay
from forecast.phrases import rough


def test_it_shows_the_api_numbers(visit, sample):
    app = visit("home")
    expected = forecast.predict(sample, 90, country="TW")
    assert [metric.value for metric in app.metric[:3]] == [
        rough(expected.total(n).median) for n in (7, 30, 90)
    ]
    errors = forecast.backtest(sample, country="TW")["mae"]
    assert app.dataframe[0].value["Off per day"].tolist() == [f"{error:,.0f}" for error in errors]


def test_a_goal_counts_from_the_lifetime_total(visit, daily):
    app = visit("home", daily([1000] * 200, "2024-01-01"))
    app.number_input[0].set_value(5_000_000)
    app.number_input[1].set_value(5_030_000).run()
    assert app.metric[3].value == "Around 17 Aug 2024"
    app.number_input[1].set_value(9_000_000).run()
    assert app.metric[3].value.startswith("After ")
    assert "ends on 18 Jul 2024" in app.info[0].value


@pytest.mark.parametrize(
    ("days", "words"), [(28, "too short to tell"), (15, "too short to tell"), (9, "needs 14 days")]
)
def test_a_short_file_is_told_so(visit, sample, days, words):
    app = visit("home", sample[:days])
    assert any(words in text.value for text in [*app.markdown, *app.error])


def test_the_trained_model_joins_the_trust_table(visit, sample):
    app = visit("train", sample[:150], depth="0", epochs="5")
    app.switch_page("pages/home.py").run()
    app.segmented_control(key="forecast_model").set_value("Your model").run()
    assert app.dataframe[0].value.index[:2].tolist() == ["Viewcast", "Your model"]


def test_the_charts_are_valid(sample):
    views = sample[:200].mask(sample[:200].index.day == 9)
    figures = [
        outlook.ahead(views, forecast.predict(views).daily, views.to_frame()[-3:], "Bob's a.b"),
        outlook.past(replay(views).forecasts("Viewcast"), "Views"),
    ]
    for figure in figures:
        alt.Root.validate(figure | {"datasets": {}})
        assert len(figure["datasets"]["rows"])

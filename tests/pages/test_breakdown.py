def test_the_rows_add_up_to_the_forecast_pages_figure(visit):
    app = visit("home")
    usual = next(metric.value for metric in app.metric if metric.label == "Next 30 days")
    app.switch_page("pages/breakdown.py").run()
    for by, last in (("Traffic source", "Notifications"), ("Video", "Other")):
        table = app.selectbox(key="split_shown").set_value(by).run().dataframe[0].value
        assert app.subheader[0].value.startswith(f"Next 30 days: expected near {usual} ")
        assert f"{float(f'{table.forecast.sum():.3g}'):,.0f}" == usual
        assert table["name"].iloc[-1] == last


def test_it_stays_on_the_whole_while_a_part_is_on_show(visit):
    app = visit("breakdown")
    before = app.subheader[0].value
    app.session_state["visitor"].show_group("simulated41")
    assert app.run().subheader[0].value == before
    assert app.switch_page("pages/home.py").run().header[0].value == "Views: Lecture 41: Dropout"


def test_without_groups_it_says_what_to_export(visit, sample):
    assert any("Traffic source" in each.value for each in visit("breakdown", sample).markdown)

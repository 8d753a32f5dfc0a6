def test_opens_on_the_sample(visit):
    app = visit("data")
    assert "simulated" in app.markdown[0].value
    assert len(app.get("vega_lite_chart")) == 3


def test_a_correction_changes_the_series(visit):
    rows = "".join(f"2024-03-{day:02},{day % 5 + 1},{day % 3 + 50}\n" for day in range(1, 29))
    app = visit("data", f"Date,Views,Likes\n{rows}".encode())
    app.selectbox(key="correct_metric").select("Likes").run()
    assert any("“Likes”" in text.value for text in app.markdown)
    app.date_input(key="correct_start").set_value("2024-03-15").run()
    assert "14 days, 15 Mar 2024" in app.markdown[0].value


def test_an_ambiguous_order_is_offered(visit):
    app = visit("data", b"Date,Views\n01/02/2024,5\n02/02/2024,9\n03/02/2024,7\n")
    assert "date order" in app.error[0].value
    next(box for box in app.selectbox if box.label == "Date order").select("dmy").run()
    assert "1 Feb 2024 to 3 Feb 2024" in app.markdown[0].value


def test_a_refused_file_shows_no_result(visit):
    app = visit("data", b"Video,Views\nOne,5\n")
    assert "no column of dates" in app.error[0].value
    assert not app.get("vega_lite_chart")

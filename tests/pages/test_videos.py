def test_it_opens_on_the_newest_video(visit):
    app = visit("videos")
    table = app.dataframe[0].value
    assert table["title"].iloc[0] == "Lecture 41: Dropout"
    assert app.subheader[0].value.endswith("your usual at day 42")
    shown = [float(metric.value.replace(",", "")) for metric in app.metric]
    assert shown == table[["so_far", "day_30", "day_90"]].iloc[0].tolist()
    app.selectbox(key="video_shown").set_value("simulated39").run()
    assert app.subheader[0].value.endswith("above your usual at day 90")


def test_without_videos_it_says_what_to_export(visit, sample):
    assert any("Tick the videos" in each.value for each in visit("videos", sample).markdown)

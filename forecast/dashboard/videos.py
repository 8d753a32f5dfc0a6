"""The panels of the Videos page."""

from typing import Any

import pandas as pd
import streamlit as st

from forecast.channel.amounts import Estimate, exact
from forecast.channel.videos import AGES, OLDEST, Videos, standing, total_at
from forecast.charts import videos as charts
from forecast.dashboard.download import download
from forecast.dashboard.drawing import draw
from forecast.dashboard.parts import NUMBER_PIXELS, cards, name_pixels
from forecast.dashboard.results import Results
from forecast.dashboard.text import literal
from forecast.dashboard.visitor import Channel, showing
from forecast.outlook.videos import FEWEST_VIDEO_DAYS
from forecast.phrases import counted, day_text
from forecast.series import MOST_UNCOUNTED, Kind
from forecast.tables import to_csv

_STEPS = """
1. In YouTube Studio, open **Analytics**, then **Advanced mode**.
2. Break the table down by **Content**, with **Views** as the metric, the dates set to **Lifetime** and the
   chart set to **Daily**.
3. **Tick the videos** that you want to follow: your latest, and ten or more before them. Only the ticked
   ones have their days exported.
4. Choose **Export**, then **.csv**, and add the zip above as it is. It joins the files that you have.
"""


def what_to_export(channel: Channel, videos: Videos) -> None:
    with st.container(border=True):
        if channel.reading.kind != Kind.COUNT:
            st.markdown(
                f"**Videos are compared on a count, such as views, not on {literal(channel.label)}.**"
            )
        else:
            st.markdown(f"**Your files do not follow any video from its first day.** {videos.left_out()}")
        st.markdown(_STEPS)


def chosen_video(table: pd.DataFrame) -> str:
    """The newest, until another is chosen here or in the table."""
    chosen = st.session_state.get("video")
    names = {
        video: f"{title} · {day_text(published)}"
        for video, title, published in table[["title", "published"]].itertuples()
    }
    # Streamlit tells options apart by their names.
    repeated = pd.Series(names).duplicated(keep=False)
    names = {video: f"{name} · {video}" if repeated[video] else name for video, name in names.items()}
    return st.selectbox(
        "Video",
        names,
        format_func=names.__getitem__,
        label_visibility="collapsed",
        **showing("video_shown", chosen if chosen in names else table.index[0], _choose),
    )


def one_video(results: Results, videos: Videos, row: pd.Series) -> None:
    label = results.channel.label
    st.subheader(literal(standing(row, label)), anchor=False)
    last = row["first_day"] + pd.Timedelta(days=row["age"] - 1)
    if last < results.channel.reading.whole.index[-1] - pd.Timedelta(days=MOST_UNCOUNTED):
        st.info(f"This video's figures end on {day_text(last)}. Tick it in your next export to go on.")
    places = cards(1 + len(AGES))
    places[0].metric(f"So far, in {counted(row['age'], 'day')}", exact(row["so_far"]))
    if pd.notna(row["usual"]):
        at = "this age" if row["age"] <= OLDEST else f"day {OLDEST}"
        places[0].caption(
            f"Your usual at {at} is {exact(round(row['usual'], 0 if row['usual'] >= 10 else 2))}"
        )
    for place, age in zip(places[1:], AGES, strict=True):
        total, day = total_at(row, age), day_text(row["first_day"] + pd.Timedelta(days=age - 1))
        if total is None:
            value, caption = "Too early", f"The forecast starts with {FEWEST_VIDEO_DAYS} days of figures."
        elif row["age"] >= age:
            value, caption = exact(total.median), f"Reached on {day}"
        else:
            value, caption = total.text(), f"Likely {total.likely()}, on {day}"
        place.metric(f"At day {age}", value)
        place.caption(caption)
    draw(results.computed("video chart", lambda: charts.curve(*videos.curves(row.name), label), row.name))


def all_videos(table: pd.DataFrame) -> None:
    row = st.container(horizontal=True, vertical_alignment="bottom")
    row.subheader("All videos", anchor=False, width="stretch")
    with row:
        download("Download", lambda: to_csv(table), "videos.csv", "text/csv", type="tertiary")
    columns = st.column_config
    count: dict[str, Any] = {"format": "localized", "width": NUMBER_PIXELS}
    config = {
        "title": columns.TextColumn("Title", width=name_pixels(table["title"])),
        "against_usual": columns.NumberColumn(
            "Against usual",
            format="%.2f ×",
            width=NUMBER_PIXELS,
            help=f"Its total over your usual video's at the same age, or at day {OLDEST} once it is older.",
        ),
        "so_far": columns.NumberColumn("So far", **count),
    }
    shown = table[list(config)].copy()
    for age in AGES:
        totals = map(Estimate._make, table.filter(like=f"day_{age}_").to_numpy().tolist())
        shown[f"day_{age}"] = [total.rounded() for total in totals]
        config[f"day_{age}"] = columns.NumberColumn(f"Day {age}", **count)
    shown["forecast"] = [
        " and ".join(f"day {age}" for age in AGES if FEWEST_VIDEO_DAYS <= now < age).capitalize()
        for now in table["age"]
    ]
    config["forecast"] = columns.TextColumn("Still a forecast")
    shown["published"], config["published"] = (
        table["published"],
        columns.DateColumn("Published", format="D MMM YYYY"),
    )

    def picked() -> None:
        if cells := st.session_state["videos_table"].selection.cells:
            _choose(table.index[cells[0][0]])

    st.dataframe(
        shown,
        hide_index=True,
        column_config=config,
        placeholder="–",
        key="videos_table",
        on_select=picked,
        selection_mode="single-cell",
    )
    st.caption("Click a video to see it above, or a heading to sort. On a phone, swipe for more columns.")


def _choose(video: str) -> None:
    st.session_state["video"] = video

"""How is each video doing for its age, and where will it be at day 30 and day 90?"""

import streamlit as st

from forecast.channel.videos import Videos
from forecast.dashboard import videos as panels
from forecast.dashboard.page import begin
from forecast.dashboard.parts import named, title
from forecast.dashboard.results import Results

channel = begin()
results = Results(channel)
title(named("Videos", channel.label), channel, of_group=False)
videos = results.remember("videos", lambda: Videos.of(channel.reading))
if videos.days:
    table = results.computed("videos table", videos.table)
    video = panels.chosen_video(table)
    panels.one_video(results, videos, table.loc[video])
    if len(table) > 1:
        panels.all_videos(table)
    if left_out := videos.left_out():
        st.caption(left_out)
else:
    panels.what_to_export(channel, videos)

"""What if I upload more or take a break, when do I reach my goals, and what will I earn?"""

import streamlit as st

from forecast.channel import videos
from forecast.channel.forecasts import heading
from forecast.dashboard.page import begin
from forecast.dashboard.parts import named, title
from forecast.dashboard.planning.goals import goals_panel
from forecast.dashboard.planning.revenue import revenue
from forecast.dashboard.planning.uploads import upload_plan
from forecast.dashboard.results import Results
from forecast.series import Kind

channel = begin()
results, planned = Results(channel), None
title(named("Plan", heading(channel.reading)), channel)
if channel.reading.kind == Kind.COUNT and not videos.chosen(channel.reading):
    planned = upload_plan(results, results.outlook())
    st.space("small")
goals_panel(results, planned)
st.space("small")
revenue(results, planned)

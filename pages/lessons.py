"""The lectures' experiments, run live on this data."""

import streamlit as st

from forecast.dashboard.lessons.layouts import LAYOUTS
from forecast.dashboard.lessons.picker import TOP, lesson_picker, neighbours, subject
from forecast.dashboard.lessons.stage import Stage
from forecast.dashboard.page import begin
from forecast.lessons.catalog import LESSONS

channel = begin()
with st.container(key=TOP):
    number = lesson_picker()
lesson = LESSONS[number]

with st.container(key=f"lesson_{number}"):
    st.header(lesson.question, anchor=False)
    st.markdown(lesson.idea)
    if chosen := subject(lesson, channel):
        LAYOUTS[lesson](Stage(lesson, *chosen, status=st.empty()))
neighbours(number)

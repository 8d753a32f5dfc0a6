"""The two lectures, an idea at a time: first by hand, then by machine."""

import streamlit as st

from forecast.dashboard.lessons.layouts import LAYOUTS
from forecast.dashboard.lessons.picker import lesson_picker, neighbours, opening, subject
from forecast.dashboard.lessons.stage import Stage
from forecast.dashboard.page import begin
from forecast.lessons.catalog import LESSONS

channel = begin()
with st.container(gap="xsmall"):
    number = lesson_picker()
lesson = LESSONS[number]

with st.container(key=f"lesson_{number}"):
    opening(lesson)
    if chosen := subject(lesson, channel):
        LAYOUTS[lesson](Stage(f"lesson {number}", lesson, *chosen))
neighbours(number)

"""Viewcast's entry point: `streamlit run app.py`."""

from forecast.dashboard.page import main

main()

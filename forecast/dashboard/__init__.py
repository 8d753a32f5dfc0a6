"""Visitor state, the job queue and shared widgets. Only this package and the pages import streamlit."""

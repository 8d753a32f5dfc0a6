"""The Forecast page: a file for each panel, which `pages/home.py` puts in order."""

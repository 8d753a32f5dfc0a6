"""The Plan page: a file for each panel, which `pages/plan.py` puts in order."""

"""Part 1: predicting a channel's daily views (2021)."""

"""Forecasts for weeks and months ahead, and the evidence for trusting them."""

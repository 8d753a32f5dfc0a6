"""Simulated channels: all that the pretrained network ever learns from."""

"""Part 2: tips for deep learning, and why deep (2020)."""

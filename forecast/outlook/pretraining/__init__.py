"""The simulator and the training run that make the shipped weights. A forecast imports none of it."""

"""The shipped networks: their inputs and their forward pass, which is all that a forecast needs."""

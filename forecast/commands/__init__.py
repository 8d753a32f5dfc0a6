"""One module per command of `viewcast`, each with a `run`."""

"""One channel's next-day model, in the order of its making.

`config` declares the settings. `splits` and `examples` turn a series into rows to learn from. `network`,
`optimizers` and `descent` are the maths, and `cost` what it takes. `trainer` gives a `run` with its `model`.
`diagnosis`, `inside` and `playback` explain a run, and `sweeps` and `noise` compare many.
"""

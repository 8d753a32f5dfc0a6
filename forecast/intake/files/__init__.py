"""Step 1: a path, bytes or a frame becomes sheets of cells. A new file format goes here."""

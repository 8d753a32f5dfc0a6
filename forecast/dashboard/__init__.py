"""Visitor state, the job queue and shared widgets. Only this package and the pages import streamlit."""

import os

# Libraries read these once, when they are imported. `hosting.startup` sees to those that were imported first.
# Arrow's own allocator keeps tens of MB after a large file.
os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
# Torch and NumPy cannot see a container's CPU quota, and these networks gain little from more threads.
THREADS = int(os.environ.get("VIEWCAST_THREADS", 1))
os.environ.update(dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS"), str(THREADS)))

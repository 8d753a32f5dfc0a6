"""Visitor state, the job queue and shared widgets. Only this package and the pages import streamlit."""

import os

# Arrow's own allocator keeps tens of MB after a large file. It reads this once, when it is imported.
os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")

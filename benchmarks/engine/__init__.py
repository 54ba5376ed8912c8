"""Benchmarks of `games.engine`. Each module but `playing` and `rivals` runs with `python -m`."""

import os

# One core, as in the server. This must come before NumPy loads.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

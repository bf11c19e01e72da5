"""The model behind `hard`. All of it works on batches, so that training and play share one code path."""

import os

# The matrices are small: more threads would only spin on cores that the tables need.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

"""rflab.apply_filters on the job of filtering.py."""

import harness
import numpy as np

import rflab

data = harness.given()
image = data["image"].astype(np.float32)
seconds, _ = harness.best_seconds(
    lambda: rflab.apply_filters(data["kernels"], image, threads=harness.threads())
)
harness.answer(seconds=seconds)

"""OpenCV's filter2D, once for each kernel. It uses one thread, so the kernels share the threads."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import cv2
import h5py
import harness
import numpy as np
from numpy.typing import NDArray
from scipy.linalg import orth
from scipy.signal import correlate2d

(path,) = harness.arguments()
kernels = harness.given()["kernels"]
pool = ThreadPoolExecutor(harness.threads())


def read() -> NDArray[np.float32]:
    return np.multiply(cv2.imread(path, cv2.IMREAD_UNCHANGED), 1 / 65535, dtype=np.float32)


def filtered(image: Any, bank: Sequence[Any], planes: Any = None) -> Any:
    if planes is None:
        planes = np.empty((len(bank), *image.shape), dtype=np.float32)
    list(pool.map(lambda k: cv2.filter2D(image, -1, bank[k], dst=planes[k]), range(len(bank))))
    return planes


def restoring_kernel() -> NDArray[np.float32]:
    """Away from the border, rflab's restoration is one more filter, nearly twice as wide."""
    shape = kernels.shape[1:]
    basis = orth(np.c_[np.ones(np.prod(shape)), kernels.reshape(len(kernels), -1).T])
    total = sum(correlate2d(unit.reshape(shape), unit.reshape(shape)) for unit in basis.T)
    return np.asarray(total / len(basis), dtype=np.float32)


def from_file_to_file() -> None:
    grey = read()
    planes = filtered(grey, whole_bank)
    with h5py.File(Path(path).with_name("peer.h5"), "w") as file:
        file["input"], file["responses"], file["restored"] = grey, planes[1:], planes[0]


cv2.setNumThreads(1)
whole_bank = [restoring_kernel(), *kernels.astype(np.float32)]
given = read()
responses = filtered(given, whole_bank[1:])
responses_seconds, _ = harness.best_seconds(lambda: filtered(given, whole_bank[1:], responses))
memory_seconds, everything = harness.best_seconds(lambda: filtered(given, whole_bank))
harness.answer(
    responses_seconds=responses_seconds,
    memory_seconds=memory_seconds,
    file_seconds=harness.best_seconds(from_file_to_file)[0],
    responses=responses[:, :64],
    restored=everything[0, :64],
)

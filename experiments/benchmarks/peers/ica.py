"""From a file of samples to a file of sources, by the quickest of the methods named.

They are rflab's module, Picard in float64, and FastICA in float32 by the name of its contrast.
"""

import importlib
import time
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import h5py
import harness
import numpy as np
from numpy.typing import NDArray
from sklearn.decomposition import FastICA

names, path, components, most_iterations, seed, tolerance = harness.arguments()
settings = {
    "n_components": int(components),
    "max_iter": int(most_iterations),
    "random_state": int(seed),
}

type Found = tuple[NDArray[Any], NDArray[Any]]  # the sources and the unmixing


def method_named(name: str, whitening: str) -> Callable[[NDArray[Any]], Found]:
    if name == "picard":
        picard = importlib.import_module("picard").picard

        def by_picard(samples: NDArray[Any]) -> Found:
            channels = np.ascontiguousarray(samples.T, dtype=np.float64)
            whitener, unmixing, sources = picard(
                channels, ortho=False, extended=False, tol=1e-4, **settings
            )
            return sources.T, unmixing @ whitener

        return by_picard
    if name == "rflab":
        rflab = importlib.import_module("rflab")
        model = rflab.ICA(tol=float(tolerance), threads=harness.threads(), **settings)
    else:
        model = FastICA(fun=name, whiten_solver=whitening, **settings)
    return lambda samples: (model.fit_transform(samples), model.components_)


def timed(name: str, whitening: str) -> dict[str, Any]:
    """A small job is repeated, so that no side pays for warming up."""
    method = method_named(name, whitening)
    start = time.perf_counter()
    with h5py.File(path) as file:
        samples = np.asarray(file["x"])
    read = time.perf_counter()
    sources, unmixing = method(samples)
    fitted = time.perf_counter()
    with h5py.File(Path(path).with_name("peer.h5"), "w") as file:
        file["sources"] = sources
    seconds, fit_seconds = time.perf_counter() - start, fitted - read
    if samples.size < 100_000:
        fit_seconds, _ = harness.best_seconds(lambda: method(samples))
    return {"seconds": seconds, "fit_seconds": fit_seconds, "unmixing": unmixing}


def entries() -> Iterator[dict[str, Any]]:
    """FastICA whitens faster by eigh. In float32 some of its settings end in NaN, and drop out."""
    for name in names.split(","):
        for whitening in ("eigh", "svd"):
            try:
                yield timed(name, whitening)
                break
            except ValueError:
                traceback.print_exc()


harness.answer(**min(entries(), key=lambda entry: entry["fit_seconds"]))

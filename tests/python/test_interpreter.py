"""The module as a guest in someone's process."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import h5py
import numpy as np
import pytest

import rflab


def test_ctrl_c_ends_a_long_job():
    # The job would take many minutes. The timer that interrupts it can only fire if it lets go of the
    # interpreter.
    script = """
import os, signal, threading, numpy, rflab
image = numpy.random.default_rng(1).random((500, 500))
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
rflab.learn_filters(image, size=24, filters=500, samples=100_000)
"""
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, timeout=60, check=False
    )
    assert b"_core.learn_filters" in done.stderr and b"KeyboardInterrupt" in done.stderr


def test_numpys_blas_keeps_its_threads():
    script = """
import numpy, threadpoolctl
threadpoolctl.threadpool_limits(2, "blas")
before = threadpoolctl.threadpool_info()
import rflab
rflab.decompose("square", 5, numpy.eye(25))
after = threadpoolctl.threadpool_info()
assert before and all(library in after for library in before), (before, after)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_manuals_example_runs(monkeypatch, capsys):
    root = Path(__file__).parents[2]
    monkeypatch.chdir(root)
    (example,) = re.findall(
        r"```python\n(.*?)```", (root / "lib/python/README.md").read_text(), re.DOTALL
    )
    exec(example, {})  # noqa: S102
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*  # (.*)", example)


FORK_SCRIPT = """
import multiprocessing, sys, numpy
from PIL import Image

image = numpy.asarray(Image.open(sys.argv[1]))
moved = numpy.roll(image, 3, axis=1)
mixture = numpy.random.default_rng(1).laplace(size=(20_000, 4))

def call_every_function(_=None):
    import rflab
    filters = rflab.learn_filters(image, size=5, filters=4)
    model = rflab.train(image, "translation", size=6, samples=3000)
    patches = image[:60, :6].reshape(10, 6, 6)
    return [
        filters,
        rflab.apply_filters(filters, image).restored,
        rflab.ICA().fit_transform(mixture),
        model.basis,
        rflab.perceive(model, image, moved).probability,
        rflab.perceive_patches(model, patches, patches)[0].probability,
        rflab.register(image, moved).matrix,
        [frame.matrix for frame in rflab.register_stack([image, moved, image])],
        rflab.decompose("square", 15, numpy.eye(225)).eigenvalues,
    ]

if sys.argv[2] == "rflab":
    call_every_function()
else:  # only NumPy's threads have started, and the workers import rflab
    numpy.ones((500, 500)) @ numpy.ones((500, 500))
with multiprocessing.get_context("fork").Pool(2) as pool:
    results = pool.map_async(call_every_function, range(2)).get(timeout=100)
expected = call_every_function()
for result in results:
    numpy.testing.assert_equal(result, expected)
"""


@pytest.mark.parametrize("library_used_before_fork", ["rflab", "numpy"])
def test_every_function_works_after_fork(photo_file, library_used_before_fork):
    subprocess.run(
        [sys.executable, "-c", FORK_SCRIPT, photo_file, library_used_before_fork],
        timeout=200,
        check=True,
    )


@pytest.mark.parametrize("locking", [None, True, False, "best-effort"])
@pytest.mark.parametrize("mode", ["r", "r+"])
def test_a_model_loads_while_h5py_has_it_open(mode, locking, tmp_path):
    path = shutil.copy(Path(__file__).parents[1] / "released/252e912/basis.h5", tmp_path)
    with h5py.File(path, mode, locking=locking) as file:
        np.testing.assert_array_equal(rflab.Model.load(path).basis, file["basis"])


def test_a_call_under_an_address_space_limit_is_refused():
    script = """
import resource, numpy, rflab
size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (size + 20_000_000, resource.RLIM_INFINITY))
rflab.decompose("square", 15, numpy.eye(225))
"""
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, timeout=60, check=False
    )
    assert b"ValueError" in done.stderr and b"ulimit" in done.stderr

"""Rotation, zoom and shift between images: `rflab register`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core

type MotionModel = Literal["similarity", "rigid", "translation"]


@dataclass(frozen=True, eq=False)
class Registration:
    """How the content moved from A to B, as a viewer displays them.

    Attributes:
        probability: That such a motion relates the images, and this one is right to about a pixel.
        matrix: 2 x 3. It takes (x, y, 1) in A to (x, y) in B, as OpenCV's warpAffine has it.
        degrees: Counter-clockwise, in [0, 360).
        ratio: Above 1 if the content grew.
        dx, dy: Where A's centre went, from B's centre, right and down.
        reason: Why nothing can be told. The motion's attributes are then None.
    """

    probability: float
    matrix: NDArray[np.float64] | None = None
    degrees: float | None = None
    ratio: float | None = None
    dx: float | None = None
    dy: float | None = None
    reason: str | None = None


def register(
    a: ArrayLike, b: ArrayLike, *, motion: MotionModel = "similarity", threads: int | None = None
) -> Registration:
    """Find the motion from image `a` to image `b`, which may differ in size and contrast."""
    return Registration(**_core.register_images(a, b, motion, threads))


def register_stack(
    frames: ArrayLike | Sequence[ArrayLike],
    *,
    reference: int = 0,
    motion: MotionModel = "similarity",
    threads: int | None = None,
) -> list[Registration]:
    """Find the motion from `frames[reference]` to each frame.

    Frames are tracked outward from the reference, in both directions. They are fetched one at a
    time, so a memory map or an h5py dataset need not fit in memory.
    """
    found = _core.register_stack(frames, reference, motion, threads)
    return [Registration(**each) for each in found]

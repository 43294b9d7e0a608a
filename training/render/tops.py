"""The surface under a patch: a material, with what may be printed on it, the table's edge, and its gloss."""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.random import Generator

from tablecam_calibration.camera import Floats
from training.render.scene import Top
from training.render.surfaces import any_colour, linear, material, noise, turned, write_on

SIDE = 384
Surfaces = Callable[[Generator, int], Floats]


def _print_on(rng: Generator, top: Floats) -> None:
    """Lines, rings, letters, shapes and ornaments, as on game boards and tablecloths."""
    side, draw = len(top), rng.random()
    ink = top.mean((0, 1)) * rng.uniform(0.02, 0.6) if draw < 0.6 else any_colour(rng)
    ink = linear(rng.uniform(0, 360), rng.uniform(0.4, 0.9), rng.uniform(0.4, 0.9)) if draw > 0.85 else ink
    mask, width = np.zeros((side, side), np.float32), int(rng.integers(1, 5))
    if rng.random() < 0.5:
        for at in range(0, side, int(rng.integers(24, 70))):
            mask[at : at + width] = mask[:, at : at + width] = 1
    if rng.random() < 0.3:
        swirls = np.abs(noise(rng, side, rng.uniform(5, 25))) < rng.uniform(0.1, 0.7)
        mask[swirls & (noise(rng, side, 90) > 0)] = 1
    for x, y in rng.integers(0, side, (rng.integers(3, 35), 2)).tolist():
        kind, reach = rng.integers(6), int(rng.integers(6, 36))
        shape = rng.integers(-reach, reach, (rng.integers(3, 6), 2)).astype(np.int32) + np.array([x, y], np.int32)
        if kind == 0:
            cv2.circle(mask, (x, y), reach, (1,), width)
        elif kind == 1:
            write_on(mask, str(rng.integers(999)), (x, y), int(rng.integers(8)), rng.uniform(0.3, 1.2), width)
        elif kind == 2:
            cv2.fillPoly(mask, [shape], (rng.uniform(0.3, 1),))
        elif kind == 3:
            cv2.drawMarker(mask, (x, y), (1,), int(rng.integers(7)), reach, width)
        elif kind == 4:
            cv2.drawMarker(mask, (x, y), (1,), cv2.MARKER_SQUARE, 2 * reach, width)
            cv2.drawMarker(mask, (x, y), (1,), cv2.MARKER_TILTED_CROSS, 2 * reach, width)
            cv2.drawMarker(mask, (x, y), (1,), cv2.MARKER_SQUARE, reach * int(rng.integers(2)), width)
        else:
            cv2.polylines(mask, [shape], True, (1,), width)
    top += (ink - top) * cv2.GaussianBlur(turned(rng, mask), (3, 3), 0.6)[..., None]


def any_surface(rng: Generator, side: int) -> Floats:
    top = material(rng, side, busy=True)
    if rng.random() < 0.2:
        _print_on(rng, top)
    return top


def glossed(rng: Generator, colours: Floats, side_in: float, where: Floats | float = 1) -> Top:
    """A top that may be varnished, as evenly as its grain allows."""
    grain = noise(rng, len(colours), rng.uniform(1, 3), rng.uniform(1, 12)) * 0.5 * rng.random() ** 2
    shine, is_glossy = rng.random() ** 2, rng.random() < 0.65
    gloss = np.exp(grain) * (shine if is_glossy else 0) * where
    return Top(np.dstack([colours, gloss.astype(np.float32)]), side_in, rng.uniform(0.025, 0.16))


def any_top(rng: Generator, surfaces: Surfaces) -> Top:
    """A surface which, one time in four, ends at an edge with a rim and another surface beyond."""
    top = surfaces(rng, SIDE)
    if rng.random() < 0.25:
        rows, columns = np.ogrid[-SIDE // 2 : SIDE // 2, -SIDE // 2 : SIDE // 2]
        bearing = rng.uniform(0, 2 * np.pi)
        beyond = (rows * np.cos(bearing) + columns * np.sin(bearing) - rng.uniform(0, SIDE / 4))[..., None]
        top += (any_colour(rng) - top) * np.clip(beyond, 0, 1)
        top += (surfaces(rng, SIDE) - top) * np.clip(beyond - rng.uniform(0, 32) * rng.integers(2), 0, 1)
    return glossed(rng, top, SIDE / rng.uniform(24, 44))

"""Paints the glints of many bright lamps on a patch's beads, as a camera's bloom spreads them: like a die's pips."""

import cv2
import numpy as np
from numpy.random import Generator

from tablecam_calibration.camera import Floats, unit
from training.render.patches import Label, Patch
from training.render.things import TALLEST_BUTTON_IN

_MOST_LAMPS = 10
_OTHER_THINGS_SHARE = 0.3
"""Of the lamps, those that glint on a die or a pyramid too, so that glints alone do not make a bead."""
_OTHER_THING_IN = 0.45


def _glints_in(label: Label, normals: Floats) -> Floats:
    """The points (n, 3) with some normals on a thing's top, taken for half of an ellipsoid."""
    height = label.get("height", _OTHER_THING_IN)
    waist, radius = label.get("waist", height / 2), label.get("diameter", _OTHER_THING_IN) / 2
    radii = np.array([radius, radius, height - waist])
    return (label["x"], label["y"], waist) + radii * unit(radii * normals)


def glinting(rng: Generator, patch: Patch) -> Patch:
    lamps, camera = int(rng.integers(2, _MOST_LAMPS + 1)), patch.camera
    bearings, elevations = rng.uniform(0, 2 * np.pi, lamps), np.radians(rng.uniform(10, 85, lamps))
    towards = np.c_[np.cos(bearings), np.sin(bearings), np.tan(elevations)]
    normals, strengths = unit(unit(towards) + unit(camera.position_in)), rng.uniform(0.3, 1, lamps)
    light = np.zeros(patch.picture.shape[:2], np.float32)
    for label in (label for label in patch.labels if label.get("height", _OTHER_THING_IN) > TALLEST_BUTTON_IN):
        lit = rng.random(lamps) < (1 if label["kind"] == "bead" else _OTHER_THINGS_SHARE)
        pixels = camera.project(_glints_in(label, normals)).round().astype(int)
        lit &= ((pixels >= 0) & (pixels < len(light))).all(1)
        light[pixels[lit, 1], pixels[lit, 0]] += strengths[lit]
    width_px = rng.uniform(0.6, 1.4)
    glow = cv2.GaussianBlur(light, (0, 0), width_px) * np.float32(2 * np.pi * width_px**2 * rng.uniform(150, 600))
    return Patch(cv2.add(patch.picture, cv2.merge([glow] * 3), dtype=cv2.CV_8U), camera, patch.labels)

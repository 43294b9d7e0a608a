"""The first look: spots on the straightened table that may hold a bead or a pyramid."""

from dataclasses import dataclass

import cv2
import numpy as np
from cv2.typing import MatLike

from calibration.camera import Camera, Floats, at_height
from tablecam.vision.networks import FINDER_CELL_PX, chance, shipped
from tablecam.vision.views import (
    CLOSE_UP_PX_PER_IN,
    OVERHEAD_HEIGHT_IN,
    OVERHEAD_PX_PER_IN,
    Overhead,
    Reduced,
    overhead_input,
)

# Low, because the second look discards false spots and nothing brings back a missed one.
LEAST_CHANCE = 0.2
MOST_CANDIDATES = 1000
_MARGIN_IN = 1.0
_CLOSE_UP_REACH_IN = 1.8


@dataclass(frozen=True)
class Candidates:
    """Pixels (n, 2) that may show a piece of one kind, likeliest first, and the finder's marks, 0 to 1."""

    pixels: Floats
    marks: Floats


@dataclass(frozen=True)
class Search:
    """The part of a picture that was searched, ready for close-ups, and what may be in it."""

    picture: Reduced
    beads: Candidates
    pyramids: Candidates


def _overhead(camera: Camera, spots_in: Floats) -> Overhead:
    """The view of the table round some points (n, 3). It takes in the tips that lean out over the far edge."""
    tips = camera.locate(camera.project(at_height(spots_in[:, :2], 1)), OVERHEAD_HEIGHT_IN)
    both = np.vstack([spots_in[:, :2], np.clip(tips, spots_in[:, :2] - 3, spots_in[:, :2] + 3)])
    width, depth = (np.ceil((np.ptp(both, axis=0) + 2 * _MARGIN_IN) * OVERHEAD_PX_PER_IN / 8) * 8).astype(int).tolist()
    return Overhead(both.min(0) - _MARGIN_IN, np.eye(2) / OVERHEAD_PX_PER_IN, (width, depth))


def search(picture: MatLike, camera: Camera, spots_in: Floats) -> Search:
    """Look over the table round some points (n, 3)."""
    overhead, scales = _overhead(camera, spots_in), camera.px_per_in(spots_in)
    frame = overhead.places_in(np.array([[0, 0], [0, 1], [1, 0], [1, 1]]) * overhead.size_px)
    part = Reduced.around(picture, camera.project(at_height(frame)), _CLOSE_UP_REACH_IN * scales.max())
    px_per_in = float(np.median(scales))
    fine = part.by(px_per_in / CLOSE_UP_PX_PER_IN)
    planes = overhead.cut(fine.by(px_per_in / OVERHEAD_PX_PER_IN), camera)
    kinds = []
    for heat in chance(shipped("finder")(overhead_input(planes.astype(np.float32)))[0]):
        cells, marks = _peaks(heat)
        places = overhead.places_in((cells + 0.5) * FINDER_CELL_PX - 0.5)
        pixels = camera.project(at_height(places, OVERHEAD_HEIGHT_IN))
        in_view = ((pixels >= 0) & (pixels < camera.size_px)).all(1)
        kinds.append(Candidates(pixels[in_view][:MOST_CANDIDATES], marks[in_view][:MOST_CANDIDATES]))
    return Search(fine, *kinds)


def _peaks(heat: Floats) -> tuple[Floats, Floats]:
    """Local maxima (n, 2) as column and row, and their heights. Diagonal neighbours may be touching beads."""
    highest = cv2.dilate(heat, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
    rows, columns = np.nonzero((heat >= highest) & (heat > LEAST_CHANCE))
    order = np.argsort(-heat[rows, columns])
    rows, columns = rows[order], columns[order]
    around = np.lib.stride_tricks.sliding_window_view(np.pad(heat, 1), (3, 3))[rows, columns]
    lean = np.stack([around.sum(1), around.sum(2)], axis=1) @ np.array([-1, 0, 1]) / around.sum((1, 2))[:, None]
    return np.stack([columns, rows], axis=1) + lean, heat[rows, columns]

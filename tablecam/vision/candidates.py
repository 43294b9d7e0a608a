"""The first look: spots on the straightened table that may hold a bead or a pyramid."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.camera import Camera, Floats, at_height
from tablecam.vision.networks import FINDER_CELL_PX, Network, chance
from tablecam.vision.views import OVERHEAD_HEIGHT_IN, OVERHEAD_PX_PER_IN, Overhead, Reduced, overhead_input

# Low, because the second look discards false spots and nothing brings back a missed one.
LEAST_CHANCE = 0.2
MOST_CANDIDATES = 1000


@dataclass(frozen=True)
class Candidates:
    """Pixels (n, 2) that may show a piece of one kind, likeliest first, and the finder's marks, 0 to 1."""

    pixels: Floats
    marks: Floats


def overhead_of(low_in: Floats, high_in: Floats) -> Overhead:
    """The view of the part of the table between two corners."""
    width, depth = (np.ceil((high_in - low_in) * OVERHEAD_PX_PER_IN / 8) * 8).astype(int).tolist()
    return Overhead(low_in, np.eye(2) / OVERHEAD_PX_PER_IN, (width, depth))


def find_candidates(finder: Network, picture: Reduced, camera: Camera, overhead: Overhead) -> list[Candidates]:
    """Possible beads, then possible pyramids."""
    kinds = []
    for heat in chance(finder(overhead_input(overhead.cut(picture, camera).astype(np.float32)))[0]):
        cells, marks = _peaks(heat)
        places = overhead.places_in((cells + 0.5) * FINDER_CELL_PX - 0.5)
        pixels = camera.project(at_height(places, OVERHEAD_HEIGHT_IN))
        in_view = ((pixels >= 0) & (pixels < camera.size_px)).all(1)
        kinds.append(Candidates(pixels[in_view][:MOST_CANDIDATES], marks[in_view][:MOST_CANDIDATES]))
    return kinds


def _peaks(heat: Floats) -> tuple[Floats, Floats]:
    """Local maxima (n, 2) as column and row, and their heights. Diagonal neighbours may be touching beads."""
    highest = cv2.dilate(heat, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
    rows, columns = np.nonzero((heat >= highest) & (heat > LEAST_CHANCE))
    order = np.argsort(-heat[rows, columns])
    rows, columns = rows[order], columns[order]
    around = np.lib.stride_tricks.sliding_window_view(np.pad(heat, 1), (3, 3))[rows, columns]
    lean = np.stack([around.sum(1), around.sum(2)], axis=1) @ np.array([-1, 0, 1]) / around.sum((1, 2))[:, None]
    return np.stack([columns, rows], axis=1) + lean, heat[rows, columns]

"""The parts of the table that were covered when watching began or at the pour, and that no camera has read since."""

import cv2
import numpy as np

from tablecam.reading import Covered
from tablecam.vision.scanning import Scan
from tablecam.watching.straightening import Grid, Mask
from tablecam_calibration.camera import Camera, at_height

_SLIVER = np.ones((9, 9), np.uint8)
"""What is narrower than a bead and its clearance hides nothing."""


class Unseen:
    """`camera` is that of the scan, in the grid's axes."""

    def __init__(self, seen: Scan, camera: Camera, grid: Grid) -> None:
        self._grid, self._masks = grid, {area.cause: np.zeros(grid.shape, np.uint8) for area in seen.reading.covered}
        for area in seen.reading.covered:
            outline_in = camera.locate(seen.camera.project(at_height(np.array(area.outline))))
            cv2.fillPoly(self._masks[area.cause], [grid.pixels(outline_in).round().astype(np.int32)], (1,))
        self.areas = self._traced()

    def shrink(self, read: Mask) -> None:
        if any(mask[read].any() for mask in self._masks.values()):
            for mask in self._masks.values():
                mask[:] = cv2.morphologyEx(mask * ~read, cv2.MORPH_OPEN, _SLIVER)
            self.areas = self._traced()

    def _traced(self) -> tuple[Covered, ...]:
        return tuple(
            Covered(cause=cause, outline=self._grid.places_in(outline[:, 0]).round(2).tolist())
            for cause, mask in self._masks.items()
            for contour in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
            if len(outline := cv2.approxPolyDP(contour, 1, closed=True)) >= 3
        )

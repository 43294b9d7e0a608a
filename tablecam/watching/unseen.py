"""The parts of the table that were covered when watching began or at the pour, and that no camera has read since."""

import cv2
import numpy as np

from tablecam.reading import Covered
from tablecam.vision.regions import covered_by, traced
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
            area
            for cause, mask in self._masks.items()
            for region in traced(mask, self._grid.places_in, self._grid.px_per_in)
            for area in covered_by(cause, region)
        )

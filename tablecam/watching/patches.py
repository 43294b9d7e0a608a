"""Reads only some parts of the table."""

import cv2
import numpy as np

from calibration.camera import at_height
from calibration.solve import Calibration
from tablecam.landscape import Landscape
from tablecam.reading import Doubt
from tablecam.vision.photo import Photo
from tablecam.vision.scanning import read_patch
from tablecam.watching.matching import Either
from tablecam.watching.plan import Mask, Planner, grown

_REACH_IN = 1.5
"""How far a piece's centre can be from a pixel of it, or of its shadow, that changed."""
_MOST_PATCHES = 8


class Patches:
    """The pieces and doubts round the marked parts of a plan."""

    def __init__(self, photo: Photo, calibration: Calibration, planner: Planner, where: Mask, known: Landscape) -> None:
        self._planner, self._area = planner, grown(where, _REACH_IN) & planner.in_view
        self.pieces: list[Either] = []
        self.doubts: list[Doubt] = []
        count, labels = cv2.connectedComponents(self._area.view(np.uint8))
        patches = [self._area] if count > _MOST_PATCHES else [labels == label for label in range(1, count)]
        for patch in patches:
            left, top, width, height = cv2.boundingRect(patch.view(np.uint8))
            corners = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]) * (width - 1, height - 1) + (left, top)
            listing = read_patch(photo, calibration, at_height(planner.places_in(corners)), known)
            self.pieces += [piece for piece in listing.beads + listing.pyramids if planner.marks(patch, piece)]
            self.doubts += [doubt for doubt in listing.doubts if planner.marks(patch, doubt)]

    def take_in(self, thing: Either | Doubt) -> bool:
        """Whether this spot was read."""
        return self._planner.marks(self._area, thing)

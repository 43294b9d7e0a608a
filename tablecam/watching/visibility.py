"""Which spots of the table one camera can see, moment by moment."""

import cv2
import numpy as np

from tablecam.landscape import Either, Pyramid
from tablecam.pieces import Point
from tablecam.reading import Doubt
from tablecam.vision import occlusion
from tablecam.vision.views import HEIGHT_IN
from tablecam.watching.top_view import PX_PER_IN, TopView, grown
from tablecam_calibration.camera import Camera, Floats

CLEARANCE_IN = 0.25
_BESIDE_IN = 1.5
_LEAST_SOLID_SQ_IN = 1


def cover_chances(view: TopView) -> Floats:
    """That each pixel (rows, columns) shows a person, a thing of theirs, lettering or glare."""
    step = PX_PER_IN // occlusion.PX_PER_IN
    inside_in, in_view = (np.ascontiguousarray(each[::step, ::step]) for each in (view.grid.inside_in, view.in_view))
    coarse = cv2.resize(view.pixels, in_view.shape[::-1], interpolation=cv2.INTER_AREA)
    chances = np.maximum.reduce(cv2.split(occlusion.covered_in_view(coarse, inside_in, in_view)))
    return cv2.resize(chances, view.grid.shape[::-1])


class Visibility:
    """A spot is blocked if it is out of the picture, or covered, or so nearly covered that a piece there would be.

    The network has small false alarms. What is `buried` is blocked by something of which it is certain, and
    `maybe_hands` adds whatever is too large to be one of those alarms.
    """

    def __init__(self, view: TopView, camera: Camera) -> None:
        chances = cover_chances(view)
        self._grid, self._eye_in, self.covered = view.grid, camera.position_in, chances > occlusion.COVERED
        self.blocked = grown(self.covered | ~view.in_view, CLEARANCE_IN)
        count, labels = cv2.connectedComponents(self.covered.view(np.uint8))
        parts, certain = np.asarray(labels, np.intp), chances > occlusion.CERTAIN
        solid = np.bincount(parts[certain], minlength=count) >= _LEAST_SOLID_SQ_IN * PX_PER_IN**2
        bulky = np.bincount(parts[self.covered], minlength=count) >= occlusion.BULKY_SQ_IN * PX_PER_IN**2
        self.maybe_hands = (solid | bulky)[parts]
        # It is unsure of the gaps between things, such as a head and a phone, where a piece may show plainly.
        self.buried = grown((solid[parts] & certain) | ~view.in_view, CLEARANCE_IN)
        self.beside_cover = grown(self.covered, _BESIDE_IN)

    def _spots(self, thing: Either | Doubt) -> list[Point]:
        """A standing pyramid's tip shows some way from its foot, and either may be covered."""
        if not isinstance(thing, Pyramid):
            return [thing.centre]
        (*tip, height), (*eye, altitude) = thing.tip, self._eye_in
        return [thing.centre, eye + np.subtract(tip, eye) * (altitude - HEIGHT_IN) / (altitude - height)]

    def hides(self, thing: Either | Doubt) -> bool:
        spots = self._spots(thing)
        return bool(self._grid.at(self.blocked, spots[0]) or self._grid.at(self.covered, spots).any())

    def buries(self, piece: Either) -> bool:
        return bool(self._grid.at(self.buried, self._spots(piece)).any())

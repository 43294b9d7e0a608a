"""Keeps track of where a camera is, through knocks, sagging and a trembling hand."""

import cv2
import numpy as np
from cv2.typing import MatLike

from tablecam.vision.photo import Photo
from tablecam.vision.views import HEIGHT_IN
from tablecam.watching.focus import Focus
from tablecam.watching.straightening import Grid, Mask, Straightener
from tablecam.watching.top_view import PX_PER_IN, TopView, grown
from tablecam_calibration.camera import Camera, at_height
from tablecam_calibration.drift import Marks, reposed
from tablecam_calibration.refining import refined
from tablecam_calibration.solve import Calibration

_DRIFT_IN, _EDGE_DRIFT_IN = 0.035, 0.06
"""A stand trembles by less, and following that would only add the error of the marks to it."""
_LEAST_SPREAD = 0.06
"""Marks on less than this share of the table may all be on one thing, such as a ruler, which can slide."""
_FIRM_MARKS = 0.7
_MOST_MOVING = 0.15


def _grey(view: TopView) -> MatLike:
    """Lightness against its surroundings."""
    return cv2.convertScaleAbs(cv2.transform(view.detail, np.full((1, 3), 1 / 3)), alpha=200, beta=128)


class Keyframe:
    """Marks on the table, such as pieces and grain, by which later views are aligned with this one."""

    def __init__(self, photo: Photo, camera: Camera, view: TopView, covered: Mask) -> None:
        top = view.in_view & (view.grid.inside_in > 0.6) & ~grown(covered, 0.75)
        bold, grey = top & view.bold, _grey(view)
        self.marks, self._bold = Marks(grey, grown(bold, 0.25).view(np.uint8)), np.flatnonzero(bold)
        spots = self.marks.find(grey)[0]
        self.focus = Focus(photo, camera, view.grid.places_in(spots))
        area_sq_in = np.ptp(np.quantile(spots, [0.1, 0.9], axis=0), axis=0).prod() / PX_PER_IN**2 if len(spots) else 0
        self.usable = bool(area_sq_in > _LEAST_SPREAD * view.grid.pale.area_sq_in)

    def is_upset_by(self, moving: Mask) -> bool:
        """Whether so many marks are moving that the camera may be."""
        return not self.usable or bool(moving.ravel()[self._bold].mean() > _MOST_MOVING)


class Pose:
    """A calibration that follows the camera. A keyframe is kept while it lasts, so that slow sagging adds up."""

    def __init__(self, calibration: Calibration, grid: Grid) -> None:
        self._grid = grid
        self.worn = False
        """The keyframe should be replaced: it has too few marks, or most have gone."""
        self._stand(calibration)

    def _stand(self, calibration: Calibration) -> None:
        self.calibration, self._straighten = calibration, Straightener(calibration.camera, self._grid, HEIGHT_IN)

    def view(self, photo: Photo) -> TopView:
        return TopView(self._grid, self._straighten(photo.pixels), self._straighten.in_view)

    def follow(self, photo: Photo, view: TopView, keyframe: Keyframe) -> TopView | None:
        """Move to where a frame was taken from, and give its `view` from there. None if the table is nowhere near."""
        if keyframe.usable:
            return self._follow_marks(photo, view, keyframe.marks)
        self.worn, by_edges = True, refined(self.calibration, photo.pixels)
        if by_edges and by_edges.apart_in(self.calibration) > _EDGE_DRIFT_IN:
            self._stand(by_edges)
            view = self.view(photo)
        return view if by_edges or not self.calibration.support else None

    def _edge_is_still(self, photo: Photo) -> bool:
        by_edges = refined(self.calibration, photo.pixels)
        return by_edges is not None and by_edges.apart_in(self.calibration) < _EDGE_DRIFT_IN

    def _follow_marks(self, photo: Photo, view: TopView, marks: Marks) -> TopView | None:
        stood = self.calibration
        for _ in range(4):
            were, are = (at_height(self._grid.places_in(each), HEIGHT_IN) for each in marks.find(_grey(view)))
            # Only what the marks do together is the camera's doing.
            if len(were) and np.linalg.norm(were @ np.linalg.lstsq(were, are - were)[0], axis=1).mean() < _DRIFT_IN:
                self.worn = len(were) < len(marks) / 2
                return view
            if self.calibration is stood and len(were) < _FIRM_MARKS * len(marks) and self._edge_is_still(photo):
                # Glints and shadows move together when the light changes, or change past all knowing.
                self.worn = True
                return view
            if not len(were):
                break
            self._stand(reposed(self.calibration, were, self.calibration.camera.project(are)))
            view = self.view(photo)
        self._stand(stood)
        return None

"""Tells, for each spot of the table, whether it has stopped moving."""

import cv2
import numpy as np

from tablecam.watching.straightening import Mask
from tablecam.watching.top_view import TopView, magnitude, noise_level

SETTLING_S = 0.35
"""What stays in one place for this long has stopped there."""
_LEAST_CHANGE = 0.08
_TREMBLE_PX, _SHAKE_PX = 0.25, 0.6
_STRAY_PIXELS = 2


class Motion:
    """Frame differencing. The first view counts as still."""

    def __init__(self, first: TopView) -> None:
        self._last, self.still = first, np.ones(first.grid.shape, bool)
        self.moved_s = np.full(first.grid.shape, -np.inf)
        """When something last moved within a bead's reach of each pixel."""

    def moving(self, view: TopView, shaken: bool = False) -> Mask:
        """What has moved since the last view, and all within a bead's reach of it. `shaken` is the camera."""
        # Flicker and soft shadows are smooth. A stand trembles, which shows at sharp edges.
        smooth = cv2.resize(cv2.blur(view.coarse - self._last.coarse, (5, 5)), view.grid.shape[::-1])
        sizes = magnitude(view.logs - self._last.logs - smooth)
        moving = sizes > (least := _LEAST_CHANGE + 3 * noise_level(sizes))
        if np.count_nonzero(moving) <= _STRAY_PIXELS:
            return np.zeros_like(moving)
        edges = magnitude(cv2.morphologyEx(view.logs, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)))
        moving = sizes > least + (_SHAKE_PX if shaken else _TREMBLE_PX) * edges
        return cv2.boxFilter(moving.view(np.uint8), -1, (7, 7), normalize=False) > _STRAY_PIXELS

    def see(self, view: TopView, moving: Mask, time_s: float) -> None:
        self.moved_s[moving] = time_s
        self._last, self.still = view, self.moved_s <= time_s - SETTLING_S

    def smear(self, time_s: float) -> None:
        """Nothing is still in this frame, but all may be in the next."""
        self.moved_s[:] = time_s - SETTLING_S + 0.01

    def rebase(self, view: TopView) -> None:
        """The last frame has been straightened differently, which is no motion."""
        self._last = view

"""The mean of a still camera's latest frames, which has less noise than any of them."""

from collections import deque

import cv2
import numpy as np

from tablecam.vision.photo import Photo
from tablecam_calibration.camera import Floats

_FRAMES_AVERAGED = 3


class RecentFrames:
    def __init__(self, first: Photo) -> None:
        self._frames = deque([first], _FRAMES_AVERAGED)

    @property
    def latest(self) -> Photo:
        return self._frames[-1]

    def add(self, photo: Photo) -> None:
        if photo.size_px == self.latest.size_px:
            self._frames.append(photo)

    def mean(self, around_px: Floats | None = None) -> Photo:
        """To save time, only the box round some pixels (n, 2) may be averaged. The rest is the latest frame's."""
        size_px = self.latest.size_px
        corners = np.array([(0, 0), size_px] if around_px is None else around_px).clip(0, size_px).astype(int)
        (left, top), (right, bottom) = corners.min(0), corners.max(0)
        whole, *others = (frame.pixels for frame in reversed(self._frames))
        box = (whole := whole.copy())[top:bottom, left:right]
        for number, frame in enumerate(others, 2):
            cv2.addWeighted(box, 1 - 1 / number, frame[top:bottom, left:right], 1 / number, 0, box)
        return Photo(whole, self.latest.focal_px)

"""Tells when a view has stopped moving, and combines its frames."""

from collections import deque

import cv2
import numpy as np

from calibration.camera import Floats
from tablecam.vision.photo import Photo
from tablecam.watching.plan import Mask, strength

SETTLING_S = 0.35
MOST_FRAMES = 6
_LEAST_MOTION = 0.09
_MOVING_PIXELS = 6


def noise_of(differences: Floats, where: Mask) -> float:
    """The typical size of differences (rows, columns), most of which are no change."""
    sample = differences[::5, ::5][where[::5, ::5]]
    return float(np.median(sample)) if sample.size else 0.0


class Stillness:
    """A run of frames that are all like its first, so that slow movement ends it too."""

    def __init__(self) -> None:
        self._first: Floats | None = None
        self._allowed: Floats = np.empty(0)
        self._frames: deque[Photo] = deque(maxlen=MOST_FRAMES)
        self.since_s = 0.0

    def add(self, photo: Photo, logs: Floats, where: Mask, time_s: float) -> None:
        """Take a frame with its small log picture, of which only the part `where` counts."""
        if self._moved(photo, logs, where) or time_s < self.since_s:
            self._frames.clear()
            self._first, self.since_s = logs, time_s
            self._allowed = np.empty(0)
        self._frames.append(photo)

    def _moved(self, photo: Photo, logs: Floats, where: Mask) -> bool:
        if self._first is None or self._first.shape != logs.shape or self._frames[-1].size_px != photo.size_px:
            return True
        if not self._allowed.size:
            # A stand trembles, which shows at sharp edges.
            edges = strength(cv2.morphologyEx(self._first, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)))
            self._allowed = _LEAST_MOTION + 0.15 * edges
        change = logs - self._first
        # Exposure, flicker and soft shadows are smooth.
        motion = strength(change - cv2.blur(change, (17, 17)))
        moving = (motion > self._allowed + 3 * noise_of(motion, where)) & where
        return int(np.count_nonzero(moving)) >= _MOVING_PIXELS

    def settled(self, time_s: float) -> bool:
        return len(self._frames) > 1 and time_s - self.since_s >= SETTLING_S

    def combined(self) -> Photo:
        """The mean of the latest frames, which has less noise than any of them."""
        frames = [frame.pixels for frame in self._frames]
        mean = frames[0].copy()
        for number, frame in enumerate(frames[1:], 2):
            cv2.addWeighted(mean, 1 - 1 / number, frame, 1 / number, 0, mean)
        return Photo(mean, self._frames[-1].focal_px)

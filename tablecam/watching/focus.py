"""Notices when a camera has lost its focus, as a webcam does for a moment whenever a hand comes near."""

import math

import cv2
import numpy as np

from tablecam.vision.photo import Photo
from tablecam.vision.views import HEIGHT_IN
from tablecam_calibration.camera import Camera, Floats, at_height

MOST_BLUR_IN = 0.085
"""As a Gaussian's standard deviation. Much more merges a table's rim with its edge."""
_MOST_MARKS = 24
_WINDOW_IN, _WINDOW_PX = 1.25, 20
_ALIKE = 0.6
"""The correlation of two windows that show the same thing."""
_SMOOTHING_PX = 0.8
"""Noise would pass for sharpness."""


def _windows(photo: Photo, camera: Camera, points_in: Floats) -> Floats:
    """Grey pixels (n, rows, columns) round some table points (n, 3), each window with a mean of 0 and a norm of 1."""
    windows = np.empty((len(points_in), _WINDOW_PX, _WINDOW_PX), np.float32)
    sides_px = np.ceil(_WINDOW_IN * camera.px_per_in(points_in)).astype(int).tolist()
    for window, middle, side in zip(windows, camera.project(points_in).tolist(), sides_px, strict=True):
        grey = cv2.cvtColor(cv2.getRectSubPix(photo.pixels, (side, side), middle), cv2.COLOR_RGB2GRAY)
        shrunk = cv2.resize(grey, window.shape, interpolation=cv2.INTER_AREA).astype(np.float32)
        window[:] = cv2.GaussianBlur(shrunk, (0, 0), _SMOOTHING_PX)
    windows -= windows.mean((1, 2), keepdims=True)
    return windows / (np.linalg.norm(windows, axis=(1, 2), keepdims=True) + 1e-3)


def _softness_sq_in(windows: Floats) -> Floats:
    """The inverse (n) of each one's energy in slopes, to which a blur adds about its own variance."""
    slopes = np.sum([(np.diff(windows, axis=axis) ** 2).sum((1, 2)) for axis in (1, 2)], axis=0)
    return (_WINDOW_IN / _WINDOW_PX) ** 2 / slopes


class Focus:
    """How sharply some marks on the table (n, 2) show in one picture."""

    def __init__(self, photo: Photo, camera: Camera, marks_in: Floats) -> None:
        self._points_in = at_height(marks_in[:: len(marks_in) // _MOST_MARKS + 1], HEIGHT_IN)
        self._windows = _windows(photo, camera, self._points_in)

    def blur_in(self, photo: Photo, camera: Camera) -> float:
        """How much more softly the marks show in another picture, or less if negative. It is 0 if few are in place."""
        now = _windows(photo, camera, self._points_in)
        alike = (now * self._windows).sum((1, 2)) > _ALIKE
        if alike.sum() <= len(alike) / 3:
            return 0
        variance = float(np.median(_softness_sq_in(now[alike]) - _softness_sq_in(self._windows[alike])))
        return math.copysign(math.sqrt(abs(variance)), variance)

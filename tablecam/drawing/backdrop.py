"""The picture that an overlay goes on: the photo, or a plain map for a reading that has none."""

from dataclasses import dataclass

import cv2
import numpy as np
from cv2.typing import MatLike

from calibration.camera import Camera, Floats, at_height
from tablecam.reading import Reading
from tablecam.vision.scanning import Scan

# Small photos are enlarged so that labels can be read, and huge ones shrunk to what a screen's texture can hold.
SHORTEST_PX = 1600
LONGEST_PX = 4096
_MAP_PX = 1600
_MAP_HEIGHT_IN = 1e5
_FLOOR, _BAIZE = (34, 36, 43), (62, 68, 76)


@dataclass(frozen=True)
class Backdrop:
    """RGB `pixels`, which are the camera's picture enlarged by `zoom`."""

    reading: Reading
    pixels: MatLike
    camera: Camera
    zoom: float = 1

    @classmethod
    def of(cls, source: Scan | Reading) -> "Backdrop":
        if isinstance(source, Reading):
            return cls._map(source)
        longest = max(source.photo.size_px)
        zoom = min(max(longest, SHORTEST_PX), LONGEST_PX) / longest
        smoothing = cv2.INTER_CUBIC if zoom > 1 else cv2.INTER_AREA
        pixels = cv2.resize(source.photo.pixels, None, fx=zoom, fy=zoom, interpolation=smoothing)
        return cls(source.reading, pixels, source.camera, zoom)

    @classmethod
    def _map(cls, reading: Reading) -> "Backdrop":
        extent_in = np.array([reading.table.width, reading.table.depth])
        scale = _MAP_PX / (extent_in.max() + 4)
        width, height = np.ceil((extent_in + 4) * scale).astype(int).tolist()
        above = at_height(extent_in / 2, _MAP_HEIGHT_IN)
        camera = Camera((width, height), scale * _MAP_HEIGHT_IN, np.diag([1.0, -1, -1]), above)
        pixels, margin = np.full((height, width, 3), _FLOOR, np.uint8), round(2 * scale)
        pixels[margin:-margin, margin:-margin] = _BAIZE
        return cls(reading, pixels, camera)

    @property
    def size_px(self) -> tuple[int, int]:
        return self.pixels.shape[1], self.pixels.shape[0]

    def project(self, points_in: Floats) -> Floats:
        return (self.camera.project(points_in) + 0.5) * self.zoom - 0.5

    def px_per_in(self, points_in: Floats) -> Floats:
        return self.camera.px_per_in(points_in) * self.zoom

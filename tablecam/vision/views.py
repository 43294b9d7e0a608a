"""The view that the finder is shown, cut from a picture at a fixed scale. Training cuts it with this code too."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from cv2.typing import MatLike

from tablecam.pieces import USUAL_BEAD_HEIGHT_IN
from tablecam_calibration.camera import Camera, Floats, at_height
from tablecam_calibration.resampling import halved, remapped

PX_PER_IN = 32
CELL_PX = 8
"""The finder answers for each square of this side."""
STRIDE_PX = 2 * CELL_PX
"""A view's sides are multiples of this."""
HEIGHT_IN = USUAL_BEAD_HEIGHT_IN / 2
"""Things at this height are shown straight above their places."""
_CELL_MIDDLE_PX = 1.5
_ALIGN_PX = 32
# A logarithm, so that a piece looks much the same in dim light as in bright.
_TONES = (np.log1p(np.arange(256) / 60) * 3 - 2.5).astype(np.float32)


@dataclass(frozen=True)
class Reduced:
    """Part of a picture, shrunk and smoothed so that sampling it coarsely does not alias."""

    pixels: MatLike
    scale: float = 1.0
    corner_px: tuple[int, int] = (0, 0)

    @classmethod
    def around(cls, picture: MatLike, pixels: Floats) -> "Reduced":
        """The part that holds some pixels (n, 2). It starts on a fixed grid, so any two parts shrink alike."""
        last = np.array(picture.shape[1::-1]) - _ALIGN_PX
        left, top = (np.clip(pixels.min(0) - _ALIGN_PX, 0, last).astype(int) // _ALIGN_PX * _ALIGN_PX).tolist()
        right, bottom = np.maximum(pixels.max(0) + _ALIGN_PX, (left + _ALIGN_PX, top + _ALIGN_PX)).astype(int).tolist()
        return cls(picture[top:bottom, left:right], 1, (left, top))

    def by(self, factor: float) -> "Reduced":
        """Ready to be sampled once in every `factor` pixels of the original."""
        pixels, scale = self.pixels, self.scale
        while factor * scale >= 1.9:
            pixels, scale = halved(pixels), scale / 2
        if factor * scale > 1.3:
            pixels = cv2.GaussianBlur(pixels, (3, 3), 0.38 * factor * scale)
        return Reduced(pixels, scale, self.corner_px)

    def for_views(self, camera: Camera, spots_in: Floats) -> "Reduced":
        """Ready to be sampled at `PX_PER_IN` round some table points (..., 3)."""
        return self.by(float(np.median(camera.px_per_in(spots_in))) / PX_PER_IN)

    def place(self, original_px: Floats) -> Floats:
        return (original_px - self.corner_px + 0.5) * self.scale - 0.5

    def sampled(self, sources_px: Floats) -> MatLike:
        return remapped(self.pixels, sources_px)


@dataclass(frozen=True)
class Overhead:
    """The table straightened as if seen from above. Its pixel p shows table point `origin_in + p @ axes_in`."""

    origin_in: Floats
    axes_in: Floats
    size_px: tuple[int, int]

    def places_in(self, pixels: Floats) -> Floats:
        return self.origin_in + pixels @ self.axes_in

    def pixels(self, places_in: Floats) -> Floats:
        return (places_in - self.origin_in) @ np.linalg.inv(self.axes_in)

    def inside_in(self, places_in: Floats) -> Floats:
        """How far (...) table points (..., 2) are within its border."""
        pixels = self.pixels(places_in)
        return (np.minimum(pixels, self.size_px - pixels) * np.linalg.norm(self.axes_in, axis=1)).min(-1)

    @cached_property
    def cells_px(self) -> Floats:
        """The pixels (rows, columns, 2) on which the finder's cells are centred."""
        return np.dstack(np.meshgrid(*(np.arange(0, side, CELL_PX) + _CELL_MIDDLE_PX for side in self.size_px)))

    def leans(self, camera: Camera) -> Floats:
        """For each cell (rows, columns, 2), how far across the view an upright thing leans for each unit of height."""
        outward = self.places_in(self.cells_px) - camera.position_in[:2]
        leans = outward @ (np.linalg.inv(self.axes_in) / PX_PER_IN / (camera.position_in[2] - HEIGHT_IN))
        return np.clip(leans, -3, 3).astype(np.float32)

    def sources_px(self, picture: Reduced, camera: Camera, height_in: float = HEIGHT_IN) -> Floats:
        """Where in a picture each pixel (rows, columns, 2) of the view comes from."""
        # The camera is smooth, so it is evaluated on a coarse grid and interpolated.
        step = STRIDE_PX // 2
        columns, rows = ((np.arange(side // step + 2) - 0.5) * step - 0.5 for side in self.size_px)
        grid = at_height(self.places_in(np.dstack(np.meshgrid(columns, rows))), height_in)
        coarse = np.clip(picture.place(camera.project(grid)), -3e4, 3e4).astype(np.float32)
        return cv2.resize(coarse, None, fx=step, fy=step)[step:-step, step:-step]

    def cut(self, picture: Reduced, camera: Camera) -> MatLike:
        """The view's RGB pixels."""
        return picture.sampled(self.sources_px(picture, camera))


def tones(view: MatLike) -> Floats:
    """Pixels (..., columns, 3) as the networks take them."""
    return cv2.LUT(view.reshape(-1, *view.shape[-2:]), _TONES).reshape(view.shape)

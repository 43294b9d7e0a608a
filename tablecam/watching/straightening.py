"""Turns a camera's pictures into the table as seen from above."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import ArrayLike, NDArray

from tablecam_calibration.camera import Camera, Floats, at_height
from tablecam_calibration.pale import Pale
from tablecam_calibration.resampling import halved, remapped

_NODE_SPACING_PX = 4
_SQUARE = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Grid:
    """The pixels of a straightened picture, which has (0, 0) at bottom left, inside a margin."""

    pale: Pale
    px_per_in: float
    margin_in: float = 0

    @cached_property
    def shape(self) -> tuple[int, int]:
        columns, rows = ((self.pale.size_in + 2 * self.margin_in) * self.px_per_in).round().astype(int).tolist()
        return rows, columns

    @cached_property
    def inside_in(self) -> Floats:
        """How far (rows, columns) each pixel is within the pale."""
        return self.pale.inside_in(self.places_in(np.moveaxis(np.indices(self.shape)[::-1], 0, -1)))

    def places_in(self, pixels: ArrayLike) -> Floats:
        """The table points (..., 2) that pixels (..., 2) show."""
        return self._top_left_in + (np.asarray(pixels) + 0.5) * [1, -1] / self.px_per_in

    def pixels(self, places_in: ArrayLike) -> Floats:
        """The pixels (..., 2) of table points (..., 2)."""
        return (np.asarray(places_in) - self._top_left_in) * [1, -1] * self.px_per_in - 0.5

    def at(self, values: np.ndarray, places_in: ArrayLike) -> np.ndarray:
        """The values (rows, columns) at the pixels nearest to a table point, or to several (n, 2)."""
        columns, rows = (self.pixels(places_in) + 0.5).astype(int).T
        return values.ravel()[np.ravel_multi_index((rows, columns), self.shape, mode="clip")]

    def discs(self, places_in: ArrayLike, radius_in: float) -> Mask:
        """The pixels within a radius of any of some table points (n, 2)."""
        mask = np.zeros(self.shape, np.uint8)
        for middle in self.pixels(np.reshape(places_in, (-1, 2))).round().astype(int).tolist():
            cv2.circle(mask, middle, round(radius_in * self.px_per_in), (1,), cv2.FILLED)
        return mask.view(bool)

    def box_in(self, mask: Mask, margin_in: float = 0) -> Floats:
        """The table points (4, 3) at the corners of the box round some pixels."""
        left, top, width, height = cv2.boundingRect(mask.view(np.uint8))
        corners_px = _SQUARE * (width - 1, height - 1) + (left, top)
        return at_height(self.places_in(corners_px + (2 * _SQUARE - 1) * margin_in * self.px_per_in))

    @cached_property
    def _top_left_in(self) -> Floats:
        return np.array([-self.margin_in, self.pale.depth_in + self.margin_in])


class Straightener:
    """Fills a grid from one camera's pictures, with what is `height_in` above the table straight over its place."""

    def __init__(self, camera: Camera, grid: Grid, height_in: float = 0) -> None:
        # The camera is smooth, so it is evaluated at a few nodes and interpolated.
        step, (rows, columns) = _NODE_SPACING_PX, grid.shape
        nodes = np.dstack(np.meshgrid(*((np.arange(side // step + 3) - 0.5) * step - 0.5 for side in (columns, rows))))
        coarse = np.clip(camera.project(at_height(grid.places_in(nodes), height_in)), -3e4, 3e4).astype(np.float32)
        source = cv2.resize(coarse, None, fx=step, fy=step)[step : step + rows, step : step + columns]
        last_px = np.array(camera.size_px) - 1
        self.in_view: Mask = np.asarray(cv2.inRange(source, np.zeros(2), last_px.astype(float))) > 0

        # Only the table's part of a frame is shrunk, by halves, until sampling it does not alias.
        fineness = float(camera.px_per_in(at_height(grid.pale.middle_in))) / grid.px_per_in
        self._halvings = max(int(math.log2(fineness / 0.8)), 0)
        shrink = 2**self._halvings
        blocks = (last_px + 1) // shrink
        first = np.clip(coarse.min((0, 1)) // shrink, 0, blocks - 1).astype(int)
        left, top = first * shrink
        right, bottom = np.clip(coarse.max((0, 1)) // shrink + 2, first + 1, blocks).astype(int) * shrink
        self._crop = np.s_[top:bottom, left:right]
        self._source = cv2.transform(source, np.c_[np.eye(2) / shrink, 0.5 / shrink - 0.5 - first])

    def __call__(self, pixels: MatLike) -> MatLike:
        pixels = pixels[self._crop]
        for _ in range(self._halvings):
            pixels = halved(pixels)
        return remapped(pixels, self._source)

"""The boundaries between surfaces in a small copy of a picture, from which a rough outline is made."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np
from cv2.typing import MatLike

from tablecam_calibration import merits
from tablecam_calibration.camera import Camera, Floats, at_height, unit
from tablecam_calibration.pale import Pale
from tablecam_calibration.surface import USUAL_LEVELS, Surface, log_colours, shrunk

WORKING_DIAGONAL_PX = 500
LEAST_AREA = 0.04
"""Of the picture. A smaller table has too few pixels on a bead."""
_CHANNEL_WEIGHTS = np.diag([80, 55, 45]).astype(np.float32)
_HALF_CLEAR_SLOPE = 1.5
_MIDDLE_SQUARE = 0.35 * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
"""Where the table is first taken to be, as shares of the picture's shorter side."""
_PAST_RIM_PX = 9
_OUTSIDE_PX = 4
_GRID_PX = 10


@dataclass(frozen=True)
class Boundaries:
    """Points on boundaries, in pixels of the small copy with its middle as the origin."""

    points: Floats
    angles: Floats
    """Of the way across each, from 0 to pi."""
    weights: Floats
    """How clear each is, 0 to 1."""
    surface: Surface
    """Of the small copy."""
    full_size_px: tuple[int, int]

    @property
    def size_px(self) -> tuple[int, int]:
        return self.surface.size_px

    @cached_property
    def middle(self) -> Floats:
        return (np.array(self.size_px) - 1) / 2

    @cached_property
    def homogeneous(self) -> Floats:
        """The points as columns (3, n) of x, y and 1."""
        return np.ascontiguousarray(at_height(self.points, 1).T, np.float32)

    @cached_property
    def top_beside(self) -> Floats:
        """The chance (2, n) of the top's colours ahead of each point, along its normal, and behind it."""
        return self.top_at(self.points + np.multiply.outer([_PAST_RIM_PX, -_PAST_RIM_PX], self.normals))

    @cached_property
    def normals(self) -> Floats:
        return np.stack([np.cos(self.angles), np.sin(self.angles)], 1)

    def in_picture(self, points: Floats) -> np.ndarray:
        return (np.abs(points[..., 0]) < self.middle[0] - 1) & (np.abs(points[..., 1]) < self.middle[1] - 1)

    def full_px(self, points: Floats) -> Floats:
        """Points (..., 2) as pixels of the full picture."""
        return (points + self.middle + 0.5) * self.full_size_px / self.size_px - 0.5

    def small_px(self, pixels: Floats) -> Floats:
        return (pixels + 0.5) * self.size_px / self.full_size_px - 0.5 - self.middle

    def top_at(self, points: Floats) -> Floats:
        """The chance that points (..., 2) have the top's colours."""
        return self.surface.at(points, self.middle + 0.5)

    def backing(self, points: Floats, inwards: Floats) -> tuple[Floats, Floats]:
        """With the table a unit direction from points: their `merits.backing`, and the chance of top both sides."""
        inside, outside = self.top_at(points + _PAST_RIM_PX * inwards), self.top_at(points - _OUTSIDE_PX * inwards)
        return merits.backing(inside, outside), inside * outside

    @cached_property
    def grid(self) -> Floats:
        """Points (n, 2) spread evenly over the picture."""
        return np.dstack(
            np.meshgrid(*(np.arange(_GRID_PX / 2 - half, half, _GRID_PX) for half in self.middle))
        ).reshape(-1, 2)

    def merits(self, lengths: Floats, leaks: Floats, inside: np.ndarray) -> Floats:
        """The merits of outlines (n) of any shape, given which points of the grid are inside each (n, points)."""
        top = self.top_at(self.grid)
        count, total, plain = (inside.astype(np.float32) @ np.c_[np.ones_like(top), top, top**2]).T
        purity, completeness = total / (count + 1), plain / (np.square(top).sum() + 1e-6)
        region = merits.PURITY_WEIGHT * purity + merits.COMPLETENESS_WEIGHT * completeness
        return region + merits.LENGTH_WEIGHT * np.log(lengths / WORKING_DIAGONAL_PX) - merits.LEAK_WEIGHT * leaks

    def merit_of(self, camera: Camera, pale: Pale) -> float:
        """The same for one outline that a camera sees."""
        places_in, inwards = pale.edge_points(pale.width_in / 32)
        points, further = (self.small_px(camera.project(at_height(places_in + by * inwards))) for by in (0, 0.1))
        seen = self.in_picture(points)
        length = np.linalg.norm(points - np.roll(points, 1, axis=0), axis=1) @ seen
        leak = self.backing(points, unit(further - points))[1] @ seen / (seen.sum() + 1)
        return float(self.merits(length + 1, leak, pale.contains(camera.locate(self.full_px(self.grid)))))


def _looks(picture: MatLike) -> MatLike:
    """Lightness, colour and roughness, with thin lines and specks removed: what tells one surface from another."""
    colours = cv2.transform(log_colours(cv2.medianBlur(picture, 5)), _CHANNEL_WEIGHTS)
    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
    detail = cv2.convertScaleAbs(cv2.absdiff(grey, cv2.medianBlur(grey, 3)), alpha=16)
    roughness = cv2.medianBlur(cv2.blur(detail, (4, 4)), 5)
    return cv2.GaussianBlur(cv2.merge([colours, 9 * cv2.log(roughness.astype(np.float32) + 8)]), (5, 5), 1)


def _slopes(looks: MatLike) -> tuple[Floats, Floats]:
    """Di Zenzo's gradient, the steepest change of any mix of channels: its size, and its direction from 0 to pi."""
    across, down = (cv2.Sobel(looks, cv2.CV_32F, *order, scale=1 / 8) for order in ((1, 0), (0, 1)))
    xx, xy, yy = (cv2.transform(a * b, np.ones((1, 4))) for a, b in ((across, across), (across, down), (down, down)))
    size, twice = cv2.cartToPolar(xx - yy, 2 * xy)
    return np.sqrt(size), twice / 2


def _middle_surface(small: MatLike, levels: int) -> Surface:
    height, width = small.shape[:2]
    return Surface.within(small, np.array([width, height]) / 2 + min(width, height) * _MIDDLE_SQUARE, levels)


def find_boundaries(picture: MatLike) -> Boundaries:
    """By Canny's method, in an RGB picture."""
    small = shrunk(picture, WORKING_DIAGONAL_PX)
    size, angle = _slopes(_looks(small))
    across, down = (part.astype(np.int16) for part in cv2.polarToCart(size * 16, angle))
    height, width = size.shape
    rows, columns = np.divmod(np.flatnonzero(cv2.Canny(across, down, 12, 20, L2gradient=True)), width)
    points = np.stack([columns - (width - 1) / 2, rows - (height - 1) / 2], 1)
    weights = size[rows, columns] ** 2 / (size[rows, columns] ** 2 + _HALF_CLEAR_SLOPE**2)
    surface = _middle_surface(small, USUAL_LEVELS)
    return Boundaries(points, angle[rows, columns], weights, surface, (picture.shape[1], picture.shape[0]))


def in_finer_shades(boundaries: Boundaries, picture: MatLike) -> Boundaries:
    """The same boundaries, with the top told from greys that are closer to its own."""
    return replace(boundaries, surface=_middle_surface(shrunk(picture, WORKING_DIAGONAL_PX), 2 * USUAL_LEVELS))

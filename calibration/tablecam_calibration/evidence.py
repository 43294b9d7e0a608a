"""What is known of a camera before it is solved: points on the table's edge, pieces of known size, and the lens."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from tablecam_calibration.camera import Camera, Floats, at_height, unit
from tablecam_calibration.rectangle import FOCAL_SPREAD, USUAL_FOCAL
from tablecam_calibration.table_size import TableSize

STATED_FOCAL_SPREAD = 0.04
USUAL_DISTORTION, DISTORTION_SPREAD = -0.02, 0.03
"""Webcams have a little barrel distortion, and hardly ever the other kind."""
CORRECTED_DISTORTION_SPREAD = 0.02
"""A camera that states its focal length also corrects its lens."""
CENTRE_SPREAD = 0.004
"""How far the lens is from the middle of the picture, in diagonals."""
_CAMERA_SHAPES = np.array([5 / 4, 4 / 3, 3 / 2, 16 / 10, 16 / 9, 17 / 9, 19.5 / 9, 20 / 9])
"""Long side over short. A picture of any other shape has been cropped, if only by a phone in its square mode."""
_CROP_CENTRE_SPREAD, _CROP_ZOOM, _CROP_ZOOM_SPREAD = 0.06, 1.25, 0.2
_SHARED_ROD_SPREAD = 0.7
HAND_SPREAD = 0.001
"""How near a point is set by hand, in picture diagonals."""
STRETCHES = 128
"""The edge is traced in this many stretches, each of which gives one point if it shows."""
_NEIGHBOURS_PX = np.array([[(0, 0)], [(1, 0)], [(0, 1)]], float)


@dataclass(frozen=True)
class Lens:
    """What is expected of the lens, with standard deviations. That of the focal length is of its logarithm."""

    focal_px: float
    focal_spread: float
    distortion: float
    distortion_spread: float
    centre_spread: float = CENTRE_SPREAD

    @classmethod
    def expected(cls, size_px: tuple[int, int], stated_focal_px: float | None) -> "Lens":
        """The lens that the photo states, or else any usual one. A crop lengthens it, and moves it off centre."""
        if stated_focal_px:
            lens = cls(stated_focal_px, STATED_FOCAL_SPREAD, 0, CORRECTED_DISTORTION_SPREAD)
        else:
            lens = cls(USUAL_FOCAL * float(np.hypot(*size_px)), FOCAL_SPREAD, USUAL_DISTORTION, DISTORTION_SPREAD)
        if np.isclose(max(size_px) / min(size_px), _CAMERA_SHAPES, rtol=0.005).any():
            return lens
        focal_px, focal_spread = lens.focal_px * _CROP_ZOOM, math.hypot(lens.focal_spread, _CROP_ZOOM_SPREAD)
        return replace(lens, focal_px=focal_px, focal_spread=focal_spread, centre_spread=_CROP_CENTRE_SPREAD)

    def misses(self, camera: Camera) -> list[float]:
        """How unlike it a camera's lens is, in standard deviations."""
        focal = np.log(camera.focal_px / self.focal_px) / self.focal_spread
        return [focal, (camera.distortion - self.distortion) / self.distortion_spread]


@dataclass(frozen=True)
class Rods:
    """Pairs of points (n) on pieces of known size, such as the middle of a pyramid's base and its tip.

    How they lean and shrink with distance gives the focal length where the edges cannot.
    """

    ends_px: Floats = field(default_factory=lambda: np.empty((0, 2, 2)))
    heights_in: Floats = field(default_factory=lambda: np.empty((0, 2)))
    """Of both ends, above the table."""
    runs_in: Floats = field(default_factory=lambda: np.empty(0))
    """From one end to the other along the table: 0 for a rod that stands upright."""
    spreads_px: Floats = field(default_factory=lambda: np.empty(0))

    def __len__(self) -> int:
        return len(self.runs_in)

    def misses(self, camera: Camera) -> Floats:
        """How far the second ends are from where the camera would see them, given the first, in standard deviations.

        In one picture they all tend to be off the same way, so that is allowed for, and counts as two more misses.
        """
        if not len(self):
            return self.runs_in
        first, second = camera.locate(self.ends_px, self.heights_in).swapaxes(0, 1)
        expected = first + self.runs_in[:, None] * unit(second - first + 1e-9)
        gaps_px = camera.project(at_height(expected, self.heights_in[:, 1])) - self.ends_px[:, 1]
        standing, shared_spread_px = self.runs_in == 0, _SHARED_ROD_SPREAD * self.spreads_px.mean()
        weights = standing / self.spreads_px**2
        shared_px = weights @ gaps_px / (weights.sum() + shared_spread_px**-2)
        own = (gaps_px - standing[:, None] * shared_px) / self.spreads_px[:, None]
        return np.append(own, shared_px / shared_spread_px)


@dataclass(frozen=True)
class Evidence:
    """All that is known of the camera. Each of `points_px` is on the edge, on the side that `sides` names, 0 to 3."""

    table: TableSize
    points_px: Floats
    sides: np.ndarray
    spreads_px: Floats
    lens: Lens
    doubts_in: Floats = field(default_factory=lambda: np.zeros(4))
    """For each side, how far off the points may be through following the wrong line."""
    rods: Rods = field(default_factory=Rods)
    cropped: bool = False
    by_hand: bool = False

    @property
    def edge_missing(self) -> bool:
        """One straight edge was not seen, and is only where the table's size puts it."""
        return len(np.unique(self.sides)) < self.table.pale.straight_sides

    @property
    def fixes_corners(self) -> bool:
        """The table has straight edges, and all were seen."""
        return len(np.unique(self.sides)) == self.table.pale.straight_sides

    def past_edge(self, camera: Camera, log_stretch: float = 0) -> tuple[Floats, Floats]:
        """How many inches outside the edge the camera puts each point, and the inches per pixel across it there.

        The table may be taken to be wider for its depth by `log_stretch`.
        """
        pale, places = self.table.pale, camera.locate(self.points_px + _NEIGHBOURS_PX)
        if log_stretch:
            places = pale.middle_in + (places - pale.middle_in) * np.exp([-log_stretch / 2, log_stretch / 2])
        here, right, down = pale.past_sides_in(places, self.sides)
        return here, np.hypot(right - here, down - here)

    def misses_px(self, camera: Camera) -> Floats:
        """How far outside the edge the camera puts each point."""
        past_in, in_per_px = self.past_edge(camera)
        return past_in / in_per_px

    def without(self, side: int) -> "Evidence":
        kept = self.sides != side
        return replace(
            self,
            points_px=self.points_px[kept],
            sides=self.sides[kept],
            spreads_px=self.spreads_px[kept],
            cropped=False,
        )

    def seen_again(self, before: Camera, after: Camera) -> "Evidence":
        """The evidence as it would look to a camera that has moved."""

        def again(pixels: Floats, height_in: Floats | float = 0) -> Floats:
            return after.project(at_height(before.locate(pixels, height_in), height_in))

        rods = replace(self.rods, ends_px=again(self.rods.ends_px, self.rods.heights_in))
        return replace(self, points_px=again(self.points_px), rods=rods)

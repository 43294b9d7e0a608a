"""What four corners say, in closed form, about a rectangle and the camera that saw it."""

import numpy as np

from calibration.camera import Camera, Floats, at_height, unit
from calibration.table_size import TableSize

# Focal lengths are in picture diagonals. Phones and webcams are near 0.65; zoomed and cropped pictures are longer.
USUAL_FOCAL = 0.75
FOCAL_SPREAD = 0.4
_FOCALS = np.geomspace(0.3, 4, 64)
_SHAPE_SPREAD = 0.015


def turns(corners_px: Floats) -> Floats:
    """The cross product at each corner of (..., 4, 2): all negative for a convex table seen from above."""
    before, after = corners_px - np.roll(corners_px, 1, -2), np.roll(corners_px, -1, -2) - corners_px
    return before[..., 0] * after[..., 1] - before[..., 1] * after[..., 0]


def _in_space(corners_px: Floats, size_px: tuple[int, int]) -> Floats:
    """The one parallelogram (..., 4, 3) that looks like these corners at a focal length of one diagonal."""
    rays = at_height((corners_px - (np.array(size_px) - 1) / 2) / np.hypot(*size_px), 1)
    depths = np.abs(np.roll(turns(corners_px), 2, -1))
    return rays * (depths / depths.mean(-1, keepdims=True))[..., None]


def misfit(corners_px: Floats, size_px: tuple[int, int], aspect: float) -> tuple[Floats, Floats]:
    """How unlike a rectangle of `aspect` (first side over second) corners (..., 4, 2) are, and at what focal length.

    The first is in standard deviations, squared, and counts an unusual lens too. The second is in diagonals.
    """
    points = _in_space(corners_px, size_px)
    first, second = (points[..., n, None, :] - points[..., 0, None, :] for n in (1, 3))

    def dot(one: Floats, other: Floats) -> Floats:
        return (one * other)[..., :2].sum(-1) + (one * other)[..., 2] * _FOCALS**2

    long, wide = dot(first, first), dot(second, second)
    shape = dot(first, second) ** 2 / (long * wide) + np.log(np.sqrt(long / wide) / aspect) ** 2
    costs = shape / _SHAPE_SPREAD**2 + (np.log(_FOCALS / USUAL_FOCAL) / FOCAL_SPREAD) ** 2
    return costs.min(-1), _FOCALS[costs.argmin(-1)]


def misfits(corners_px: Floats, size_px: tuple[int, int], table: TableSize) -> Floats:
    """`misfit` (2, ...) if the first side is the table's width, and if it is its depth."""
    aspect = table.width_in / table.depth_in
    return np.array([misfit(corners_px, size_px, way)[0] for way in (aspect, 1 / aspect)])


def rough_camera(corners_px: Floats, size_px: tuple[int, int], table: TableSize) -> Camera:
    """A camera to start from, given the pixels of the table's corners in their order."""
    focal = float(misfit(corners_px, size_px, table.width_in / table.depth_in)[1])
    points = _in_space(corners_px, size_px) * [1, 1, focal]
    across, along = points[1] - points[0], points[3] - points[0]
    scale = np.sqrt(table.width_in * table.depth_in / np.linalg.norm(np.cross(across, along)))
    left, _, right = np.linalg.svd(unit(np.stack([across, along, np.cross(across, along)])).T)
    middle = np.array([table.width_in / 2, table.depth_in / 2, 0])
    position = middle - scale * points.mean(0) @ (left @ right)
    return Camera(size_px, focal * float(np.hypot(*size_px)), left @ right, position)

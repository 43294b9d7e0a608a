"""Where the table cannot be seen in one picture: under people and their things, under lettering, or in glare."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, lru_cache

import cv2
import numpy as np
import shapely
from cv2.typing import MatLike
from numpy.typing import ArrayLike

from tablecam.vision.light import burnt_out
from tablecam.vision.networks import ask, chance
from tablecam.vision.regions import traced
from tablecam.vision.views import Overhead, Reduced, tones
from tablecam_calibration.camera import Floats, at_height
from tablecam_calibration.pale import Pale
from tablecam_calibration.solve import Calibration

PX_PER_IN = 4
MARGIN_IN = 3
"""How much of the room the network should see round the table, since arms come in over the edge."""
REACH_IN = 2.5
"""How far beyond the edge it answers."""
COVERED = 0.5
"""A place counts as covered above this probability."""
_STRIDE_PX = 32
_PRIOR_LOGITS = np.array([0, -1.5], np.float32)
"""Lettering is far rarer than in training, and a line of beads can pass for it."""
_LEAST_GLARE = np.ones((5, 5), np.uint8)
"""A highlight on a bead, or a white die, is smaller."""
_GAP_IN_GLARE = np.ones((7, 7), np.uint8)
"""A dark piece leaves a smaller one. It still shows, but not in its own colour."""
_LEAST_REGION_SQ_IN = 1.5
CERTAIN = 0.9
BULKY_SQ_IN = 4
"""The network's false alarms are smaller."""


class Cause(StrEnum):
    """An object is anything solid that is no part of the game, such as an arm, a head, a mug or paper."""

    OBJECT = "object"
    LETTERING = "lettering"
    GLARE = "glare"


@dataclass(frozen=True)
class CoveredRegion:
    """`outline` is in the table's inches."""

    cause: Cause
    outline: shapely.Polygon


@dataclass(frozen=True, eq=False)
class Occlusion:
    """Probabilities (rows, columns, 3) for each `Cause`, on a grid in the table's plane.

    Whatever is raised is drawn where it hides the plane. So ask about a tall piece at `camera.locate(its pixel)`.
    """

    grid: Overhead
    by_cause: Floats

    @cached_property
    def probability(self) -> Floats:
        """That each pixel (rows, columns) of the grid is covered, for any cause. It is 0 out of the picture."""
        return np.maximum.reduce(cv2.split(self.by_cause))

    def at(self, points_in: ArrayLike, radius_in: float = 0) -> Floats:
        """The highest probability within a radius of each table point (..., 2)."""
        side = 2 * round(radius_in * PX_PER_IN) + 1
        highest = cv2.dilate(self.probability, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side)))
        pixels = np.clip(self.grid.pixels(np.asarray(points_in)).round(), 0, np.subtract(self.grid.size_px, 1))
        return highest[pixels[..., 1].astype(int), pixels[..., 0].astype(int)]

    def regions(self) -> list[CoveredRegion]:
        """What is certain enough, or bulky enough, to tell a player of, largest first."""
        found = []
        for cause, chances in zip(Cause, cv2.split(self.by_cause), strict=True):
            certain = self.grid.places_in(np.argwhere(chances > CERTAIN)[:, ::-1])
            for outline in traced(chances > COVERED, self.grid.places_in, PX_PER_IN):
                certain_sq_in = shapely.contains_xy(outline, certain).sum() / PX_PER_IN**2
                if certain_sq_in >= _LEAST_REGION_SQ_IN or outline.area >= BULKY_SQ_IN:
                    found.append(CoveredRegion(cause, outline))
        return sorted(found, key=lambda region: -region.outline.area)


def network_inputs(view: MatLike, within_pale_in: Floats, in_view: Floats) -> tuple[Floats, Floats]:
    """Tones against the table's usual colour; and, as hints, where the table is and how bright each pixel is."""
    toned, seen = tones(view), in_view.astype(np.float32)
    samples = toned[::4, ::4][(in_view & (within_pale_in > 0))[::4, ::4]]
    usual = np.median(samples, axis=0) if len(samples) else np.zeros(3)
    relative = cv2.transform(toned, np.c_[np.eye(3), -usual]) * cv2.merge([seen] * 3)
    place = (np.clip(within_pale_in, -0.5, 0.5).astype(np.float32) + 1.5) * seen - 2
    return relative, cv2.merge([place, toned[..., 1] * seen / 2])


def covered_in_view(view: MatLike, within_pale_in: Floats, in_view: Floats) -> Floats:
    """Probabilities (rows, columns, 3) for each `Cause` in an RGB view that is already straightened.

    It has `PX_PER_IN` and any orientation, and is best with `MARGIN_IN` round the table. For each of its pixels,
    `within_pale_in` is `Pale.inside_in`, and `in_view` says whether the camera's picture holds it.
    """
    rows, columns = in_view.shape
    padding = (0, -rows % _STRIDE_PX, 0, -columns % _STRIDE_PX, cv2.BORDER_REPLICATE)
    inputs = (cv2.copyMakeBorder(part, *padding)[None] for part in network_inputs(view, within_pale_in, in_view))
    said = chance(ask("occlusion", *inputs)[0, :rows, :columns] + _PRIOR_LOGITS)
    # A white floor hides nothing.
    broad = cv2.morphologyEx((burnt_out(view) & (within_pale_in > 0)).view(np.uint8), cv2.MORPH_OPEN, _LEAST_GLARE)
    glare = cv2.morphologyEx(broad, cv2.MORPH_CLOSE, _GAP_IN_GLARE) > 0
    return np.dstack([said, glare]) * (in_view & (within_pale_in > -REACH_IN))[..., None]


@lru_cache(maxsize=4)
def _grid(pale: Pale) -> tuple[Overhead, Floats]:
    """With how far inside the pale each of its pixels is."""
    width, depth = (np.ceil((pale.size_in + 2 * MARGIN_IN) * PX_PER_IN / _STRIDE_PX).astype(int) * _STRIDE_PX).tolist()
    corner_in = pale.middle_in - np.array([width - 1, depth - 1]) / 2 / PX_PER_IN
    grid = Overhead(corner_in, np.eye(2) / PX_PER_IN, (width, depth))
    return grid, pale.inside_in(grid.places_in(np.dstack(np.meshgrid(np.arange(width), np.arange(depth)))))


def find_occlusion(picture: MatLike, calibration: Calibration) -> Occlusion:
    """What covers the table in an RGB picture. The network sees it both ways up, for it errs differently in each."""
    camera, pale = calibration.camera, calibration.table.pale
    grid, within_pale_in = _grid(pale)
    sources_px = grid.sources_px(Reduced(picture), camera, height_in=0)
    in_view = cv2.inRange(sources_px, np.full(2, -0.5), np.subtract(camera.size_px, 0.5)) > 0
    part = Reduced.around(picture, sources_px[::8, ::8].reshape(-1, 2))
    part = part.by(float(camera.px_per_in(at_height(pale.middle_in))) / PX_PER_IN)
    view = part.sampled(grid.sources_px(part, camera, height_in=0))
    half_turned = view[::-1, ::-1].copy(), within_pale_in[::-1, ::-1], in_view[::-1, ::-1]
    both = covered_in_view(view, within_pale_in, in_view) + covered_in_view(*half_turned)[::-1, ::-1]
    return Occlusion(grid, both / 2)

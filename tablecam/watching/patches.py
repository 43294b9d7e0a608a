"""Reads only some parts of the table."""

import cv2
import numpy as np

from tablecam.landscape import Either, Landscape
from tablecam.reading import Doubt
from tablecam.vision.palette import Palette
from tablecam.vision.photo import Photo
from tablecam.vision.scanning import read_patch
from tablecam.watching.straightening import Grid, Mask
from tablecam.watching.top_view import grown
from tablecam_calibration.camera import Floats
from tablecam_calibration.solve import Calibration

_MERGING_IN = 0.75
_SETTING_UP_SQ_IN = 50
_JITTER_IN = np.array([0.09, 0.16])


def _cost(corners_in: Floats) -> float:
    """Of some patches (k, 4, 3), in square inches: the finder sees a margin too, and each takes some setting up."""
    return float(((np.ptp(corners_in[..., :2], axis=1) + 2.5).prod(1) + _SETTING_UP_SQ_IN).sum())


def read_patches(
    photo: Photo, calibration: Calibration, grid: Grid, where: Mask, known: Landscape, palette: Palette, look: int = 0
) -> tuple[list[Either], list[Doubt]]:
    """The pieces and doubts in the marked parts of a grid.

    What the finder says depends a little on where its cells fall, so each number of `look` lays them differently.
    """
    count, parts = cv2.connectedComponents(grown(where, _MERGING_IN).view(np.uint8))
    if count == 1:
        return [], []
    apart = np.array([grid.box_in(where & (parts == part)) for part in range(1, count)])
    corners_in = min(apart, grid.box_in(where)[None], key=_cost)
    corners_in[:, 1, :2] -= look * _JITTER_IN % 0.25
    listing = read_patch(photo, calibration, corners_in, known, palette)
    pieces = [piece for piece in listing.beads + listing.pyramids if grid.at(where, piece.centre)]
    return pieces, [doubt for doubt in listing.doubts if grid.at(where, doubt.centre)]

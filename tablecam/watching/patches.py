"""Reads only some parts of the table."""

from collections.abc import Sequence

import cv2
import numpy as np

from tablecam.landscape import Either, Landscape
from tablecam.reading import Doubt
from tablecam.vision.palette import Palette
from tablecam.vision.photo import Photo
from tablecam.vision.scanning import read_patch
from tablecam.watching.straightening import Grid, Mask
from tablecam.watching.top_view import grown
from tablecam_calibration.solve import Calibration

_MERGING_IN = 0.75
_JITTER_IN = np.array([0.09, 0.16])


def _cost(grid: Grid, width_px: int, height_px: int) -> float:
    """In square inches of table: the networks see a margin too, and each patch takes some setting up."""
    return (width_px / grid.px_per_in + 2.5) * (height_px / grid.px_per_in + 2.5) + 50


def read_patches(
    photo: Photo, calibration: Calibration, grid: Grid, where: Mask, known: Landscape, palette: Palette, look: int = 0
) -> tuple[list[Either], list[Doubt]]:
    """The pieces and doubts in the marked parts of a grid.

    What the finder says depends a little on where its cells fall, so each number of `look` lays them differently.
    """
    _, _, stats, _ = cv2.connectedComponentsWithStats(grown(where, _MERGING_IN).view(np.uint8))
    margin_px = round(_MERGING_IN * grid.px_per_in)
    boxes = [(x + margin_px, y + margin_px, w - 2 * margin_px, h - 2 * margin_px) for x, y, w, h, _ in stats[1:]]
    plans: list[Sequence[Sequence[int]]] = [boxes, [cv2.boundingRect(where.view(np.uint8))]]
    pieces: list[Either] = []
    doubts: list[Doubt] = []
    left_to_read = where.copy()
    for left, top, width, height in min(plans, key=lambda plan: sum(_cost(grid, *box[2:]) for box in plan)):
        patch, box = np.zeros_like(where), np.s_[top : top + height, left : left + width]
        patch[box], left_to_read[box] = left_to_read[box], False
        corners_in = grid.box_in(patch)
        corners_in[1, :2] -= look * _JITTER_IN % 0.25
        listing = read_patch(photo, calibration, corners_in, known, palette)
        pieces += [piece for piece in listing.beads + listing.pyramids if grid.at(patch, piece.centre)]
        doubts += [doubt for doubt in listing.doubts if grid.at(patch, doubt.centre)]
    return pieces, doubts

"""Picks the four lines that are most like a table's outline."""

from dataclasses import dataclass

import cv2
import numpy as np
from cv2.typing import MatLike

from calibration.camera import Floats
from calibration.lines import Lines, find_lines
from calibration.rectangle import misfits, turns
from calibration.table_size import TableSize

WORKING_DIAGONAL_PX = 600
LEAST_AREA = 0.04
"""Of the picture. A smaller table has too few pixels on a bead."""
_CORNER_SHARE = 0.07
_BEYOND_SHARE = 0.15


@dataclass(frozen=True)
class Outline:
    """Corners (4, 2), counter-clockwise as seen from above, and how much of the weakest side shows as a boundary."""

    corners_px: Floats
    weakest_side: float
    runs_on: float
    """How much the lines carry on past the corners, 0 to 1, as those of floorboards and tiles do."""


def _crossings(lines: Lines) -> Floats:
    """The position along line i at which line j crosses it; far away for parallel lines."""
    sines = lines.alongs @ lines.normals.T
    gaps = lines.offsets - lines.offsets[:, None] * (lines.normals @ lines.normals.T)
    return gaps / np.where(np.abs(sines) < 1e-6, 1e-6, sines)


def _quadrilaterals(lines: Lines, corners: Floats, size_px: tuple[int, int]) -> np.ndarray:
    """Every ring of four lines (n, 4) whose corners are in or near the picture and none of them sharp."""
    meets = (np.abs(corners) < np.array(size_px) * 0.75).all(-1) & (np.abs(lines.normals @ lines.normals.T) < 0.87)
    order = np.arange(len(meets))
    later = meets & (order > order[:, None])
    rings = later[:, :, None, None] & later[:, None, None, :] & meets[:, :, None] & meets
    rings &= (order > order[:, None])[:, None, :, None] & (order > order[:, None])[:, None, :]
    return np.argwhere(rings)


def _backing(lines: Lines, rings: np.ndarray, crossings: Floats) -> tuple[Floats, Floats, Floats]:
    """For each side (n, 4): its length in view and how much of that is boundary; then `Outline.runs_on` (n)."""
    ends = np.sort([crossings[rings, np.roll(rings, step, 1)] for step in (1, -1)], axis=0)
    length = ends[1] - ends[0]
    backed, seen = (np.cumsum(values, axis=1) for values in (np.nan_to_num(lines.support), ~np.isnan(lines.support)))

    def between(totals: np.ndarray, start: float, stop: float) -> Floats:
        low, high = (np.clip(ends[0] + at * length + lines.reach_px, 0, 2 * lines.reach_px) for at in (start, stop))
        return np.asarray(totals[rings, high.astype(int)] - totals[rings, low.astype(int)], float)

    inner = (_CORNER_SHARE, 1 - _CORNER_SHARE)
    beyond, room = (between(of, -_BEYOND_SHARE, -0.03) + between(of, 1.03, 1 + _BEYOND_SHARE) for of in (backed, seen))
    in_view = between(seen, *inner)
    shown = between(backed, *inner) / np.maximum(np.maximum(in_view, 0.3 * length), 1)
    return in_view, shown, beyond.sum(1) / (room.sum(1) + 0.02 * length.sum(1) + 1)


def find_outline(picture: MatLike, table: TableSize) -> Outline | None:
    """The best outline in an RGB picture, to within about 1% of its size, or None if no four lines close."""
    full = np.array(picture.shape[1::-1])
    width, height = np.maximum(full * WORKING_DIAGONAL_PX / np.hypot(*full), 8).round().astype(int).tolist()
    small = cv2.resize(cv2.resize(picture, (2 * width, 2 * height)), (width, height), interpolation=cv2.INTER_AREA)
    lines = find_lines(small)
    crossings = _crossings(lines)
    meetings = (lines.offsets[:, None] * lines.normals)[:, None] + crossings[..., None] * lines.alongs[:, None]
    rings = _quadrilaterals(lines, meetings, (width, height))
    corners = meetings[rings, np.roll(rings, 1, 1)]
    bends = turns(corners)
    plausible = (np.abs(np.sign(bends).sum(1)) == 4) & (np.abs(bends).sum(1) / 4 > LEAST_AREA * width * height)
    if not plausible.any():
        return None
    rings, corners = rings[plausible], corners[plausible] + (np.array([width, height]) - 1) / 2
    in_view, backed, runs_on = _backing(lines, rings, crossings)
    merits = np.sqrt(in_view.sum(1)) * (backed.mean(1) + backed.min(1)) ** 2 * np.exp(-runs_on)
    leaders = np.argsort(-merits)[:200]
    shape = misfits(corners[leaders], (width, height), table).min(0)
    best = leaders[np.argmax(merits[leaders] * (1 - 0.4 * shape / (shape + 40)))]
    found = (corners[best] + 0.5) * full / (width, height) - 0.5
    return Outline(found if turns(found)[0] < 0 else found[::-1], float(backed[best].min()), float(runs_on[best]))

"""Tells the edge of the top from the lines that run beside it: a rim's inner edge, the table's side, a floorboard.

A table accounts for up to three lines on a side: the edge; a rim's inner edge, as far in on all four sides; and the
bottom of its side, where the camera can see that. The choice is the rectangle that accounts for the most.
"""

from dataclasses import dataclass
from functools import reduce

import numpy as np
from cv2.typing import MatLike

from calibration.camera import Floats, at_height
from calibration.rectangle import misfits, rough_camera
from calibration.strips import Strip
from calibration.table_size import TableSize

_RIVALS = 4
_APART_ROWS = 4
_RIM_WIDTHS = np.linspace(0.004, 0.04, 25)
"""As shares of the table's mean side, like the next two."""
_THICKEST_TOP = 0.09
_TOP_BANDS = ((0, 0.006), (0.008, 0.02))
_RIM_COST = 1.5
_SLIGHT_CONTRAST = 0.05


@dataclass(frozen=True)
class Edges:
    """For each side, from corner i to the next: pixels along it, their weights, and how far off rival choices are."""

    corners_px: Floats
    points_px: list[Floats]
    weights: list[Floats]
    doubts_in: Floats


def _on_side(values: Floats, side: int) -> Floats:
    """Values for one side's rivals, shaped to add into a table that starts with an axis for each side."""
    return np.expand_dims(values, [other for other in range(4) if other != side])


def _corners(strips: list[Strip], rows: list[Floats]) -> Floats:
    """The corners (..., 4, 2) for every choice of one row on each side."""
    lines = []
    for side, (strip, rivals) in enumerate(zip(strips, rows, strict=True)):
        ends = at_height(strip.pixels(np.array([-0.8, 0.8]), rivals[:, None]), 1)
        lines.append(_on_side(np.cross(ends[:, 0], ends[:, 1]), side))
    ring = np.stack(np.broadcast_arrays(*lines), axis=-2)
    meetings = np.cross(np.roll(ring, 1, axis=-2), ring)
    return meetings[..., :2] / meetings[..., 2:]


def _worth(contrast: Floats) -> Floats:
    return np.log(np.maximum(contrast / _SLIGHT_CONTRAST, np.exp(-1)))


def _edge_merits(strip: Strip, rows: Floats, own: Floats, side_shown: float) -> Floats:
    """What each row accounts for as the edge. `side_shown` is how wide the table's side looks for its thickness."""
    widths, band = rows - rows[:, None], strip.band(rows[:, None], rows)
    # Two bands of the top are compared, because beside a thin line one alone would differ from anything.
    changes = [
        band - strip.band(rows - far / strip.step, rows - near / strip.step)[:, None] for near, far in _TOP_BANDS
    ]
    # A table's side is in the shade, so a lighter band is less likely to be one.
    contrast = np.linalg.norm(changes, axis=-1).min(0) * np.where(changes[0].sum(-1) < 0, 1, 0.3)
    with_side = np.minimum(own[:, None], 1.5 * _worth(contrast)) + own
    possible = (widths > _APART_ROWS) & (widths * strip.step < _THICKEST_TOP * side_shown)
    return np.maximum(own, np.where(possible, with_side, -np.inf).max(1))


def _rim_merits(strips: list[Strip], rows: list[Floats], own: list[Floats]) -> Floats:
    """What a rim of each width accounts for, for every choice of one row on each side."""
    merits, changes = [], []
    for side, (strip, rivals) in enumerate(zip(strips, rows, strict=True)):
        widths = _RIM_WIDTHS / strip.step
        inner = rivals[:, None] - widths
        merits.append(_on_side(np.where(widths > _APART_ROWS, strip.merit(inner), 0), side))
        top = strip.band(inner - 0.012 / strip.step, inner)
        changes.append(_on_side(strip.band(inner, rivals[:, None]) - top, side))
    alike = np.stack(np.broadcast_arrays(*changes))
    typical = (alike.sum(0) - alike.min(0) - alike.max(0)) / 2
    contrasts = np.linalg.norm(typical, axis=-1) - 0.8 * np.linalg.norm(alike - typical, axis=-1)
    total = np.minimum(np.broadcast_arrays(*merits), 1.5 * _worth(contrasts)).sum(0)
    # One floorboard beside a mat makes no rim.
    outer_sides = sum(_on_side(merits[:, None] > 0.3, side).astype(int) for side, merits in enumerate(own))
    return np.where(outer_sides >= 2, total - _RIM_COST, -np.inf)


def _rim_width(strips: list[Strip], rows: list[Floats], own: list[Floats]) -> float | None:
    """The width of the likeliest rim as a share of the table's side, if there is one."""
    rims = _rim_merits(strips, rows, own)
    totals = rims + reduce(np.add, [_on_side(merits[:, None], side) for side, merits in enumerate(own)])
    *choice, width = np.unravel_index(totals.argmax(), totals.shape)
    if rims[*choice, width] <= 0:
        return None
    outers = [
        (strip, rivals[n], _RIM_WIDTHS[width] / strip.step)
        for strip, rivals, n in zip(strips, rows, choice, strict=True)
    ]
    return float(np.median([(row - strip.step_near(row - wide)) * strip.step for strip, row, wide in outers]))


def find_edges(picture: MatLike, corners_px: Floats, table: TableSize) -> Edges | None:
    """The edges near a rough outline whose first side is the table's width, or None if a side cannot be traced."""
    size_px = (picture.shape[1], picture.shape[0])
    mean_side_in, across_in = (table.width_in + table.depth_in) / 2, [table.depth_in, table.width_in] * 2
    strips = [Strip(picture, np.roll(corners_px, -n, 0), across_in[n] / mean_side_in).straightened() for n in range(4)]
    if any(strip.in_view.sum() < 5 for strip in strips):
        return None
    rows = [strip.steps(_RIVALS) for strip in strips]
    if not all(len(rivals) for rivals in rows):
        return None
    guides, own = list(rows), [strip.merit(rivals) for strip, rivals in zip(strips, rows, strict=True)]
    if min(merits.max() for merits in own) <= 0:
        return None
    x, y, height = rough_camera(corners_px, size_px, table).position_in
    shown = np.array([-y, x - table.width_in, y - table.depth_in, -x]) / height
    if rim := _rim_width(strips, rows, own):
        # A rim may run into the table's side, or out of the picture. Its inner edge then says where the edge is.
        for side in range(4):
            unseen = rows[side][:2] + rim / strips[side].step
            new = np.abs(unseen[:, None] - rows[side]).min(1) > _APART_ROWS / 2
            guides[side], own[side] = (
                np.r_[rows[side], rows[side][:2][new]],
                np.r_[own[side], np.full(new.sum(), -0.4 * (shown[side] < 0))],
            )
            rows[side] = np.r_[rows[side], unseen[new]]

    corners = _corners(strips, rows)
    merits = np.maximum(_rim_merits(strips, rows, own).max(-1), 0) - 0.5 * np.log1p(misfits(corners, size_px, table)[0])
    for side in range(4):
        merits += _on_side(_edge_merits(strips[side], rows[side], own[side], shown[side]), side)
    choice = np.unravel_index(merits.argmax(), merits.shape)
    odds = np.exp(3 * (merits - merits.max()))
    points, weights, doubts = [], [], []
    for side, strip in enumerate(strips):
        row, guide = float(rows[side][choice[side]]), float(guides[side][choice[side]])
        gaps_in = _on_side(rows[side] - row, side) * strip.step * mean_side_in
        doubts.append(np.sqrt((gaps_in**2 * odds * (odds > 0.1)).sum() / odds.sum()))
        traced, trust = strip.points(row, guide)
        points.append(traced)
        weights.append(trust)
    return Edges(corners[choice], points, weights, np.array(doubts)) if min(map(len, points)) >= 4 else None

"""Tells the edge of the top from the lines that run beside it: a rim's inner edge, the table's side, a floorboard.

A table accounts for up to three lines on a side: the edge; a rim's inner edge, as far in on all four sides; and the
bottom of its side, where the camera can see that. The choice is the rectangle that accounts for the most.
"""

from dataclasses import dataclass, replace
from functools import reduce

import numpy as np
from cv2.typing import MatLike

from tablecam_calibration.camera import Floats, at_height
from tablecam_calibration.merits import backing
from tablecam_calibration.profiles import lengths
from tablecam_calibration.rectangle import rough_camera, shape_costs, turns
from tablecam_calibration.steps import SteppedStrip
from tablecam_calibration.straightening import side_strip
from tablecam_calibration.strips import APART_ROWS, RIM_WIDTHS, THICKEST_TOP
from tablecam_calibration.surface import Surface
from tablecam_calibration.table_size import TableSize
from tablecam_calibration.tracing import Edges, Search, top_inside

_MOST_PICTURES_AWAY = 5
_RIVALS = 4
_USUAL_TOPS = (0.015, 0.06)
_TOP_BANDS = ((0, 0.006), (0.008, 0.02))
"""These are shares of the table's mean side."""
_RIM_COST = 1.5
_UNSEEN_EDGE_COST = 1.3
_SHAPE_WEIGHT = 0.5
_PLAIN_SHARE = 0.2
_SLEEVE_DOUBT = 0.04
"""Where less of a side shows, it may be a sleeve or a phone instead, up to this share of the table's side away."""
_SIDE_COST = 0.2
_USUAL_SIDE_MERIT = 0.9
_SLIGHT_CONTRAST = 0.05
_FEWEST_POINTS = 3


@dataclass(frozen=True)
class _Rim:
    """As shares of the table's mean side: the width by which it was recognised, and its exact width."""

    width: float
    traced_width: float


@dataclass(frozen=True)
class _Side:
    """The rival rows for one side's edge, each with its own merit. Each is a gap outside the step at its guide."""

    number: int
    strip: SteppedStrip
    rows: Floats
    guides: Floats
    gaps: Floats
    own: Floats
    shown: float
    """How wide the table's side looks here, for its thickness. Negative where the camera cannot see it."""

    def spread(self, values: Floats) -> Floats:
        """Values for each rival, shaped to add into a table that starts with an axis for each side."""
        return np.expand_dims(values, [other for other in range(4) if other != self.number])

    def with_rim(self, rim: "_Rim") -> "_Side":
        """A rim may run into the table's side, or out of the picture. Its inner edge then says where the edge is."""
        strip, inner = self.strip, self.rows[:2]
        unseen = inner + rim.width / strip.step
        new = np.abs(unseen[:, None] - self.rows).min(1) > APART_ROWS / 2
        should_show = np.where(self.shown < 0, strip.in_picture[strip.index(unseen)].mean(1) ** 2, 0)
        return replace(
            self,
            rows=np.r_[self.rows, unseen[new]],
            guides=np.r_[self.guides, inner[new]],
            gaps=np.r_[self.gaps, np.full(new.sum(), rim.traced_width / strip.step)],
            own=np.r_[self.own, -_UNSEEN_EDGE_COST * should_show[new]],
        )

    def merits(self) -> Floats:
        """What each row accounts for as the edge."""
        strip, rows, own = self.strip, self.rows, self.own
        band = strip.band(rows[:, None], rows)
        # Two bands of the top are compared, because beside a thin line one alone would differ from anything.
        changes = np.array(
            [band - strip.band(rows - far / strip.step, rows - near / strip.step)[:, None] for near, far in _TOP_BANDS]
        )
        # A table's side is plain and in the shade, so a lighter or rougher band is less likely to be one.
        contrast = lengths(changes).min(0) * np.where(changes[0].sum(-1) < 0, 1, 0.3)
        widths = rows - rows[:, None]
        thickness = widths * strip.step / max(self.shown, 1e-6)
        usual = np.where((thickness > _USUAL_TOPS[0]) & (thickness < _USUAL_TOPS[1]), min(self.shown, 0.6), 0)
        with_side = np.minimum(own[:, None], 1.5 * _worth(contrast)) + own + _USUAL_SIDE_MERIT * usual - _SIDE_COST
        possible = (widths > APART_ROWS) & (thickness < THICKEST_TOP)
        return np.maximum(own, np.where(possible, with_side, -np.inf).max(1))

    def points(self, choice: int) -> tuple[Floats, Floats]:
        """Pixels along one rival and their weights. One too faint to trace follows the clearest step."""
        strip = self.strip
        traced = strip.points(self.guides[choice], self.gaps[choice])
        if len(traced[0]) >= strip.visible.sum() / 3:
            return traced
        return strip.points(self.rows[0], self.rows[choice] - self.rows[0])


def _corners(sides: list[_Side], rough_px: Floats) -> Floats:
    """The corners (..., 4, 2) for every choice of one row on each side."""
    rough = at_height(rough_px, 1)
    lines = list(np.cross(rough, np.roll(rough, -1, axis=0)))
    for side in sides:
        ends = at_height(side.strip.pixels(side.rows[:, None])[:, [1, -2]], 1)
        lines[side.number] = side.spread(np.cross(ends[:, 0], ends[:, 1]))
    ring = np.stack(np.broadcast_arrays(*lines), axis=-2)
    meetings = np.cross(np.roll(ring, 1, axis=-2), ring)
    return meetings[..., :2] / meetings[..., 2:]


def _worth(contrast: Floats) -> Floats:
    return np.log(np.maximum(contrast / _SLIGHT_CONTRAST, np.exp(-1)))


def _rim_merits(sides: list[_Side]) -> Floats:
    """What a rim of each width accounts for, for every choice of one row on each side."""
    merits, changes = [], []
    for side in sides:
        strip, widths = side.strip, RIM_WIDTHS / side.strip.step
        inner = side.rows[:, None] - widths
        merits.append(side.spread(np.where(widths > APART_ROWS, strip.merit(inner), 0)))
        change = strip.band(inner, side.rows[:, None]) - strip.band(inner - 0.012 / strip.step, inner)
        changes.append(side.spread(change.astype(np.float32)))
    typical = (reduce(np.add, changes) - reduce(np.minimum, changes) - reduce(np.maximum, changes)) / (len(sides) - 2)
    size = lengths(typical)
    total: Floats = np.zeros(())
    for merit, change in zip(merits, changes, strict=True):
        alike = 1.5 * _worth(size - 0.8 * lengths(change - typical))
        # A step of the wrong colour says nothing for a rim, but no step at all speaks against one.
        total = total + np.minimum(merit, np.where(merit > 0, np.maximum(alike, 0), alike))
    # One floorboard beside a mat makes no rim.
    outer_sides = sum(side.spread(side.own[:, None] > 0.3).astype(int) for side in sides)
    return np.where(outer_sides >= 2, total - _RIM_COST, -np.inf)


def _likeliest_rim(sides: list[_Side], rims: Floats) -> _Rim | None:
    totals = rims + reduce(np.add, [side.spread(side.own[:, None]) for side in sides])
    *choice, width = np.unravel_index(totals.argmax(), totals.shape)
    if rims[*choice, width] <= 0:
        return None
    # Where the table's side shows, it may have been taken for part of the rim.
    plain = [side for side in sides if side.shown <= 0] or sides
    widths = []
    for side in plain:
        strip, row = side.strip, side.rows[choice[side.number]]
        inner = strip.peak_near(row - RIM_WIDTHS[width] / strip.step)
        widths.append(np.array([row - inner, strip.traced_row(row) - strip.traced_row(inner)]) * strip.step)
    return _Rim(*np.median(widths, axis=0).tolist())


def _side(strip: SteppedStrip, table: TableSize, number: int, camera_in: Floats) -> _Side | None:
    if strip.visible.sum() < _FEWEST_POINTS or not len(rows := strip.steps(_RIVALS)):
        return None
    if (own := strip.merit(rows)).max() <= 0:
        return None
    x, y, height = camera_in
    return _Side(
        number, strip, rows, rows, 0 * rows, own, (-y, x - table.width_in, y - table.depth_in, -x)[number] / height
    )


def find_edges(
    picture: MatLike,
    corners_px: Floats,
    table: TableSize,
    search: Search,
    unseen: int | None = None,
) -> Edges | None:
    """The edges near a rough outline whose first side is the table's width, or None if two sides cannot be traced.

    The side numbered `unseen` is not looked for.
    """
    # A camera solved from few sides can be far astray.
    if not ((turns(corners_px) < 0).all() and np.abs(corners_px).max() < _MOST_PICTURES_AWAY * max(picture.shape)):
        return None
    size_px, surface = (picture.shape[1], picture.shape[0]), Surface.within(picture, corners_px)
    camera_in, sides = rough_camera(corners_px, size_px, table).position_in, []
    for number in sorted({0, 1, 2, 3} - {unseen}):
        across = (table.depth_in, table.width_in)[number % 2] / table.mean_side_in
        strip = side_strip(picture, np.roll(corners_px, -number, 0), across, surface, search)
        if side := _side(strip, table, number, camera_in):
            sides.append(side)
    if len(sides) < 3:
        return None
    rims = _rim_merits(sides)
    if rim := _likeliest_rim(sides, rims):
        sides = [side.with_rim(rim) for side in sides]
        rims = _rim_merits(sides)

    corners = _corners(sides, corners_px)
    # A rim that is in doubt still breaks a tie between two lines.
    merits = np.logaddexp(rims.max(-1), 0)
    for side in sides:
        strip = side.strip
        behind = backing(top_inside(strip, surface, side.rows)[:, strip.visible].mean(1), 0)
        merits = merits + side.spread(
            side.merits()
            + np.log(behind * strip.parting(side.rows))
            + search.merits(side.rows + strip.shift, strip.step)
        )
    if len(sides) == 4:
        merits -= _SHAPE_WEIGHT * shape_costs(corners, size_px, table)
    choice, odds = np.unravel_index(merits.argmax(), merits.shape), np.exp(3 * (merits - merits.max()))
    doubts, shares = np.zeros(4), np.zeros(4)
    for side in sides:
        gaps_in = side.spread(side.rows - side.rows[choice[side.number]]) * side.strip.step * table.mean_side_in
        doubts[side.number] = np.sqrt((gaps_in**2 * odds * (odds > 0.1)).sum() / odds.sum())
        shares[side.number] = side.strip.share * side.strip.parting(side.rows).item(choice[side.number])
        doubts[side.number] += _SLEEVE_DOUBT * table.mean_side_in * max(0, 1 - side.strip.share / _PLAIN_SHARE)
    traced = {side.number: side.points(int(choice[side.number])) for side in sides}
    traced = {number: found for number, found in traced.items() if len(found[0]) >= _FEWEST_POINTS}
    if len(traced) < 3:
        return None
    points, weights = zip(*traced.values(), strict=True)
    on_side = np.repeat(list(traced), [len(each) for each in points])
    camera = rough_camera(corners[choice], size_px, table)
    return Edges(camera, np.concatenate(points), on_side, np.concatenate(weights), doubts, shares)

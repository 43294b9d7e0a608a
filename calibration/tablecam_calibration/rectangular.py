"""The calibrator of a rectangular table: from its edges in a picture, or from its corners."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from cv2.typing import MatLike

from tablecam_calibration import merits
from tablecam_calibration.boundaries import Boundaries
from tablecam_calibration.camera import Camera, Floats
from tablecam_calibration.edges import find_edges
from tablecam_calibration.errors import CalibrationError
from tablecam_calibration.evidence import HAND_SPREAD, Evidence, Lens
from tablecam_calibration.outline import Outline, find_outlines
from tablecam_calibration.rectangle import as_seen, completed, looks_mistyped, misfits, rough_camera, shape_costs, turns
from tablecam_calibration.solve import Calibration, solve
from tablecam_calibration.table_size import TableSize
from tablecam_calibration.tracing import Candidate, Edges, Search

MOST_MISFIT = 120
_MOST_LOG_STRETCH = 0.38
"""Proportions that are further out than this are refused. Nearer ones are solved, and are in doubt."""
_NEARLY_SQUARE = 0.005
_OUT_OF_THE_QUESTION = 15
_HAND_ORDER_LOYALTY = 9
_WEAK_SHARE = 0.5
_HIDDEN_SHARE = 0.25
_SECOND_SEARCH = Search(reach=0.06, tilt=0.005)


def _width_first(corners_px: Floats, size_px: tuple[int, int], table: TableSize, loyalty: float = 0) -> Floats:
    """The corners, starting one later if the second side is more like the width by more than `loyalty`."""
    as_is, turned = misfits(corners_px, size_px, table)
    return np.roll(corners_px, -1, axis=0) if turned + loyalty < as_is - 1e-6 else corners_px


def _from_origin(outline: Outline, size_px: tuple[int, int], table: TableSize, lens: Lens) -> tuple[Floats, int | None]:
    """An outline's corners in the table's order, and the number of the side that is out of the picture, if any."""
    corners, first_is_width = outline.corners_px, None
    if outline.is_open:
        corners, first_is_width = completed(corners, size_px, table, lens.focal_px)
    first = int(np.argmax(corners[:, 1] + np.roll(corners[:, 1], -1)))
    if first_is_width is None:
        return _width_first(np.roll(corners, -first, axis=0), size_px, table), None
    if table.width_in != table.depth_in and first % 2 == first_is_width:
        first += 1
    return np.roll(corners, -first, axis=0), -first % 4


def trace(picture: MatLike, camera: Camera, table: TableSize, search: Search) -> Edges | None:
    """The edges near where a camera puts them."""
    return find_edges(picture, camera.project(np.c_[table.corners_in, np.zeros(4)]), table, search)


def _candidates_at(
    outline: Outline, picture: MatLike, boundaries: Boundaries, table: TableSize, lens: Lens
) -> Iterator[Candidate]:
    size_px = boundaries.full_size_px
    corners, unseen = _from_origin(outline, size_px, table, lens)
    given = table
    # Traced in the wrong proportions, a rim would differ in width from side to side, and a wrong edge could fit better.
    if unseen is None and looks_mistyped(corners, size_px, given):
        table = as_seen(corners, size_px, given)

    def candidate(edges: Edges) -> Candidate:
        calibration = solve(edges.evidence(picture, table, lens), edges.camera)
        shares = np.maximum(edges.shares, outline.border_share * (np.arange(4) == unseen))
        cost = merits.RUN_ON_WEIGHT * outline.run_on
        if calibration.evidence.edge_missing:
            return Candidate.judged(calibration, boundaries, shares, cost + merits.OPEN_COST)
        shape_cost = merits.SHAPE_WEIGHT * float(shape_costs(calibration.corners_px, size_px, given))
        return Candidate.judged(calibration, boundaries, shares, cost + shape_cost)

    if (edges := find_edges(picture, corners, table, Search(), unseen)) is None:
        return
    yield (first := candidate(edges))
    if edges.shares.min() < _WEAK_SHARE:
        # The weakest side may be a sleeve. The other three say where else to look for it.
        others = first.calibration.evidence.without(int(edges.shares.argmin()))
        again = trace(picture, solve(others, first.calibration.camera).camera, table, _SECOND_SEARCH)
        if again and again.shares.min() > max(edges.shares.min(), outline.border_share):
            yield candidate(again)
    if unseen is None and (least := float(edges.shares.min())) < _HIDDEN_SHARE:
        # Or it may be the outline of a head, which hides the rest of the table as the picture's border would.
        opened = Outline(np.roll(corners, -edges.shares.argmin(), axis=0), True, outline.run_on, least)
        yield from _candidates_at(opened, picture, boundaries, given, lens)


def candidates(picture: MatLike, boundaries: Boundaries, table: TableSize, lens: Lens) -> Iterator[Candidate]:
    """The tables that a picture may show. The origin of each is the left end of the width nearest the bottom."""
    for outline in find_outlines(boundaries, table):
        yield from _candidates_at(outline, picture, boundaries, table, lens)


def in_size(calibration: Calibration, table: TableSize) -> Calibration:
    """A candidate solved for the size that was given, unless it is nothing like that."""
    if calibration.table != table:
        start = rough_camera(calibration.corners_px, calibration.camera.size_px, table)
        calibration = solve(replace(calibration.evidence, table=table, cropped=False), start)
    if calibration.in_doubt and abs(calibration.proportions[0]) > _MOST_LOG_STRETCH:
        raise _wrong_shape("the edges found", table)
    return calibration


def _wrong_shape(what: str, table: TableSize) -> CalibrationError:
    return CalibrationError(f"{what} are not the shape of a {table} table: check the table's size and its corners")


def other_way(calibration: Calibration) -> Calibration | None:
    """The other way round that an oblong table could lie, if it could.

    Seen from the middle of a side, the edges fit either way with a different lens. Only the lens and rods tell.
    """
    table, evidence, size_px = calibration.table, calibration.evidence, calibration.camera.size_px
    corners = np.roll(calibration.corners_px, -1, axis=0)
    if (
        evidence.edge_missing
        or abs(table.width_in / table.depth_in - 1) < _NEARLY_SQUARE
        or misfits(corners, size_px, table)[0] > _OUT_OF_THE_QUESTION
    ):
        return None
    turned = replace(evidence, sides=(evidence.sides - 1) % 4, doubts_in=np.roll(evidence.doubts_in, -1))
    return solve(turned, rough_camera(corners, size_px, table))


def from_handles(corners_px: Floats, size_px: tuple[int, int], table: TableSize, lens: Lens) -> Calibration:
    """Solve from four corners (4, 2), given in order round the table, either way."""
    if len(corners_px) != 4:
        raise CalibrationError("the corners must be four pairs of pixels, in or near the picture")
    if abs(np.sign(turns(corners_px)).sum()) != 4:
        raise CalibrationError("the corners must go round the table in order, and no three may be in line")
    corners = corners_px if turns(corners_px)[0] < 0 else corners_px[[1, 0, 3, 2]]
    corners = _width_first(corners, size_px, table, _HAND_ORDER_LOYALTY)
    if misfits(corners, size_px, table)[0] > MOST_MISFIT:
        raise _wrong_shape("the corners given", table)
    sides = np.repeat(np.arange(4), 2)
    spreads = np.full(8, HAND_SPREAD * np.hypot(*size_px))
    evidence = Evidence(table, corners[(sides + np.arange(8) % 2) % 4], sides, spreads, lens, by_hand=True)
    return solve(evidence, rough_camera(corners, size_px, table))

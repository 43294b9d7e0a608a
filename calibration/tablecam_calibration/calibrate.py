"""From a picture and the table's size to a solved camera, or the reason why not."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Protocol

import numpy as np
from cv2.typing import MatLike
from numpy.typing import ArrayLike

from tablecam_calibration import circular, rectangular
from tablecam_calibration.boundaries import Boundaries, find_boundaries, in_finer_shades
from tablecam_calibration.camera import Camera, Floats, at_height
from tablecam_calibration.errors import CalibrationError as CalibrationError
from tablecam_calibration.errors import WrongShapeError as WrongShapeError
from tablecam_calibration.errors import no_table
from tablecam_calibration.evidence import Lens
from tablecam_calibration.shape import Shape
from tablecam_calibration.solve import MOST_DOUBT, Calibration, solve
from tablecam_calibration.table_size import TableSize
from tablecam_calibration.tracing import Candidate, Edges, Search

_LEAST_MERIT = -1
_SURE_MERIT = 3
_PLAIN_MERIT = 10
"""A table of the other shape could not do so much better than this as to be preferred."""
_OTHER_SHAPE_LEAD = 3
_CLOSE_RIVAL = 1.5
_CLEARLY_BETTER = 3


class Calibrator(Protocol):
    """What each shape of table provides: `rectangular` and `circular` are the two."""

    def candidates(
        self, picture: MatLike, boundaries: Boundaries, table: TableSize, lens: Lens
    ) -> Iterator[Candidate]: ...

    def trace(self, picture: MatLike, camera: Camera, table: TableSize, search: Search) -> Edges | None: ...

    def in_size(self, calibration: Calibration, table: TableSize) -> Calibration: ...

    def other_way(self, calibration: Calibration) -> Calibration | None: ...

    def from_handles(
        self, points: Floats, size_px: tuple[int, int], table: TableSize, lens: Lens, /
    ) -> Calibration: ...


CALIBRATORS: dict[Shape, Calibrator] = {Shape.RECTANGLE: rectangular, Shape.ROUND: circular}


def _is_above(candidate: Candidate, merit: float) -> bool:
    """A table of the floor's own colour has little merit, but an edge that shows all the way round is proof enough."""
    return candidate.merit > merit or not candidate.calibration.partly_traced


def _ranked(picture: MatLike, boundaries: Boundaries, table: TableSize, lens: Lens) -> list[Candidate]:
    found = CALIBRATORS[table.shape].candidates(picture, boundaries, table, lens)
    return sorted((each for each in found if _is_above(each, _LEAST_MERIT)), key=lambda each: -each.merit)


def _doubted(best: Candidate, rivals: list[Candidate]) -> Calibration:
    """The best calibration, with the gaps to close rivals as doubts. One that little speaks for is doubted anyway."""
    calibration, table = best.calibration, best.calibration.table
    doubts_in = np.full(4, 0.0 if _is_above(best, _SURE_MERIT) else 2 * MOST_DOUBT * table.width_in)
    for rival in rivals:
        if rival.merit > best.merit - _CLOSE_RIVAL:
            places_in = calibration.camera.locate(
                rival.calibration.camera.project(at_height(table.pale.edge_points(2)[0]))
            )
            np.maximum.at(doubts_in, table.pale.sides_of(places_in), np.abs(table.pale.inside_in(places_in)) / 2)
    evidence = calibration.evidence
    if (doubts_in < np.maximum(evidence.doubts_in, MOST_DOUBT * table.width_in / 4)).all():
        return calibration
    return solve(replace(evidence, doubts_in=np.maximum(evidence.doubts_in, doubts_in)), calibration.camera)


def from_edges(picture: MatLike, table: TableSize, focal_px: float | None = None) -> Calibration:
    """Find the table in an RGB picture by whatever stretches of its edge show. x runs roughly to the right."""
    boundaries = find_boundaries(picture)
    lens = Lens.expected(boundaries.full_size_px, focal_px)
    found = _ranked(picture, boundaries, table, lens)
    if (merit := found[0].merit if found else _LEAST_MERIT) < _PLAIN_MERIT:
        other = TableSize(table.width_in, table.width_in, next(shape for shape in Shape if shape != table.shape))
        if any(each.merit > merit + _OTHER_SHAPE_LEAD for each in _ranked(picture, boundaries, other, lens)):
            raise WrongShapeError(other)
    if not (found and _is_above(found[0], _SURE_MERIT)):
        # The top may be a grey that is close to the floor's.
        again = _ranked(picture, in_finer_shades(boundaries, picture), table, lens)
        found = sorted(found + again, key=lambda each: -each.merit)
    if not found:
        raise no_table()
    return CALIBRATORS[table.shape].in_size(_doubted(found[0], found[1:]), table)


def settle_width(calibration: Calibration) -> tuple[Calibration, bool]:
    """The better of two cameras that see the same outline, and whether it is clearly better.

    An oblong table may lie either way round, and a round one may be tilted either way.
    """
    other = CALIBRATORS[calibration.table.shape].other_way(calibration)
    if other is None:
        return calibration, True
    return min(calibration, other, key=lambda way: way.misfit), abs(calibration.misfit - other.misfit) > _CLEARLY_BETTER


def from_corners(
    corners_px: ArrayLike, size_px: tuple[int, int], table: TableSize, focal_px: float | None = None
) -> Calibration:
    """Solve from points (n, 2) set by hand, which may lie outside the picture.

    They are four corners in order, either way round; or for a round table, five or more points on its edge.
    """
    points = np.asarray(corners_px, float)
    if points.ndim != 2 or points.shape[1] != 2 or not (np.abs(points) < 20 * max(size_px)).all():
        raise CalibrationError("the corners must be four pairs of pixels, in or near the picture")
    return CALIBRATORS[table.shape].from_handles(points, size_px, table, Lens.expected(size_px, focal_px))

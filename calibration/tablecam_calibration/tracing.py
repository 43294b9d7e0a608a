"""What the tracers of straight and of round edges are asked, and what they answer."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from cv2.typing import MatLike

from tablecam_calibration import merits
from tablecam_calibration.boundaries import Boundaries
from tablecam_calibration.camera import Camera, Floats
from tablecam_calibration.evidence import STRETCHES, Evidence, Lens
from tablecam_calibration.solve import Calibration
from tablecam_calibration.strips import Strip, coarseness
from tablecam_calibration.surface import Surface
from tablecam_calibration.table_size import TableSize

POINT_SPREAD_PX = 0.3
_PAST_RIM = 0.045
"""How far in from an edge to look for the top's own colours, as a share of the table's mean side."""
_OUTSIDE = 0.02
_SAME_ROWS = 2.5
_OUT_OF_REACH_COST = 8


def top_inside(strip: Strip, surface: Surface, rows: Floats) -> Floats:
    """The chance (rows, bins) of the top's colours inside some rows, past any rim."""
    return surface.at(strip.pixels(rows[:, None] - _PAST_RIM / strip.step))


@dataclass(frozen=True)
class Search:
    """Where to look for an edge, given a rough outline."""

    reach: float = 0.03
    """How far off the outline may be, as a share of the table's mean side."""
    tilt: float = 0.036
    """How far the ends of a straight side are likely to be off, against its middle, in the same way."""
    strict: bool = False
    """The outline is of the edge itself, not of some line beside it, so the edge must be within reach."""
    loyalty: float = 0
    """The merit of being just where the outline is, in the units of `SteppedStrip.merit`."""
    covered: Callable[[Floats], np.ndarray] | None = None
    """Says which pixels (n, 2) of the outline are known to have something over them."""

    def backing(self, strip: Strip, surface: Surface) -> Floats:
        """How far (rows, bins) a step there could be the table's, going by what is just inside it: 0 to 1."""
        outside = surface.at(strip.pixels(strip.rows[:, None] + _OUTSIDE / strip.step))
        backing = merits.backing(top_inside(strip, surface, strip.rows), outside) * strip.in_picture
        return backing if self.covered is None else backing * ~self.covered(strip.pixels(np.zeros(strip.bins)))

    def merits(self, rows: Floats, step: float) -> Floats:
        """What counts for or against an edge some rows outside the outline, whatever the picture shows."""
        out_of_reach = self.strict & (np.abs(rows) * step > self.reach)
        return self.loyalty * (np.abs(rows) < _SAME_ROWS) - _OUT_OF_REACH_COST * out_of_reach


@dataclass(frozen=True)
class Edges:
    """Pixels along the stretches of edge that show, with the side of each and its weight, 0 to 1."""

    camera: Camera
    """One that fits them roughly."""
    points_px: Floats
    sides: np.ndarray
    weights: Floats
    doubts_in: Floats
    """For each side, how far off rival choices are."""
    shares: Floats
    """For each side, how much of what is in the picture shows, each stretch counted by its `merits.backing`."""

    def evidence(self, picture: MatLike, table: TableSize, lens: Lens) -> Evidence:
        spreads_px = POINT_SPREAD_PX * coarseness(picture) / self.weights
        return Evidence(table, self.points_px, self.sides, spreads_px, lens, self.doubts_in)


@dataclass(frozen=True)
class Candidate:
    """A table that a picture may show. The merits of tables of either shape can be compared."""

    calibration: Calibration
    merit: float

    @classmethod
    def judged(cls, calibration: Calibration, boundaries: Boundaries, shares: Floats, cost: float) -> "Candidate":
        """`shares` (4) is how much of each side shows, and `cost` is whatever else counts against it."""
        sides = calibration.evidence.sides
        least_share = min(4 * np.bincount(sides, minlength=4).min() / STRETCHES, 1.15 * shares.min() / shares.max())
        merit = boundaries.merit_of(calibration.camera, calibration.table.pale)
        merit += float(merits.showing_merits(shares) + merits.whole_merits(least_share))
        cost += merits.misfit_cost(calibration.misfit, len(sides), closed=not calibration.evidence.edge_missing)
        return cls(calibration, merit - cost)

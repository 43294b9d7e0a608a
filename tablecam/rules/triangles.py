"""Every triangle of one politician's stances, and which voters each holds (ruling 12)."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from tablecam.landscape import Landscape, Pyramid
from tablecam.pieces import Colour, Posture
from tablecam.rules.measuring import EXACT_IN

Flags = NDArray[np.bool_]
Lengths = NDArray[np.float64]


@dataclass(frozen=True)
class Triangles:
    """`corners` (triangles, 3) index `stances`. Side k of a triangle runs from its corner k to the next."""

    stances: list[Pyramid]
    corners: NDArray[np.intp]
    inside: Flags
    """(triangles, voters), by the recorded map."""
    close_sides: Flags
    """(triangles, 3, voters): the voter is nearer that side than the measuring error."""
    gaps_in: Lengths
    """(stances, stances, voters): from the voter to the line between two stances."""
    errors_in: Lengths

    @classmethod
    def of(cls, landscape: Landscape, colour: Colour) -> "Triangles":
        stances = [each for each in landscape.pyramids if each.colour is colour and each.posture is Posture.STANDING]
        starts = np.array([complex(*stance.centre) for stance in stances], complex)
        voters = np.array([complex(*bead.centre) for bead in landscape.beads], complex)
        lines = starts - starts[:, None]
        lengths = np.maximum(np.abs(lines), EXACT_IN)
        # Each voter as seen along each line: the real part is how far along, the imaginary how far to the left.
        seen = (voters - starts[:, None, None]) * (lines / lengths).conj()[..., None]
        along = np.clip(seen.real / lengths[..., None], 0, 1)
        gaps = np.abs(seen - along * lengths[..., None])
        own = np.array([stance.error_in for stance in stances], float)
        errors = np.hypot(
            (1 - along) * own[:, None, None] + along * own[:, None], [b.error_in for b in landscape.beads]
        )

        corners = np.array(list(combinations(range(len(stances)), 3)), np.intp).reshape(-1, 3)
        first, second, third = corners.T
        turn = (lines[first, third] * lines[first, second].conj()).imag
        real = np.abs(turn) > EXACT_IN
        corners, sense = corners[real], np.sign(turn[real])[:, None, None]
        following = np.roll(corners, -1, axis=1)
        inside = (seen.imag[corners, following] * sense >= -EXACT_IN).all(1)
        return cls(stances, corners, inside, (gaps < errors)[corners, following], gaps, errors)

    @property
    def strengths(self) -> NDArray[np.intp]:
        return np.array([stance.size for stance in self.stances], np.intp)[self.corners].sum(1)

    @property
    def surely_inside(self) -> Flags:
        return self.inside & ~self.close_sides.any(1)

    @property
    def perhaps_inside(self) -> Flags:
        return self.inside | self.close_sides.any(1)

    def ids(self, triangle: int) -> tuple[str, str, str]:
        first, second, third = (self.stances[corner].id for corner in self.corners[triangle].tolist())
        return first, second, third

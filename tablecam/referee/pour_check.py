"""Whether the camera has found the whole pour, and where to look if it has not."""

from dataclasses import dataclass

import shapely

from tablecam.grammar import counted
from tablecam.landscape import centres_in
from tablecam.pieces import VOTERS_EACH, Point
from tablecam.reading import Reading, questions

_MOST_CLUMPS = 3


@dataclass(frozen=True)
class PourCheck:
    words: str
    spots: tuple[Point, ...]


def _clumps(reading: Reading) -> list[Point]:
    """The middles of groups of touching beads, largest first."""
    centres = shapely.points(centres_in(reading.beads))
    groups = shapely.get_parts(shapely.union_all(shapely.buffer(centres, 0.75 * reading.bead_diameter, quad_segs=4)))
    crowded = [group for group in groups if shapely.contains(group, centres).sum() > 1]
    return [group.centroid.coords[0] for group in sorted(crowded, key=lambda group: -group.area)]


def check_pour(reading: Reading, players: int) -> PourCheck:
    """Such as `78 of 80 voters; check these 2 clumps.`"""
    found, wanted = len(reading.beads), VOTERS_EACH * players
    spots = questions(reading.pieces, reading.doubts)
    clumps = _clumps(reading)[: min(max(abs(wanted - found) - len(spots), 0), _MOST_CLUMPS)]
    what, spots = "spot" if spots else "clump", spots + clumps
    words = f"{found} of {wanted} voters"
    if spots:
        words += f"; check this {what}" if len(spots) == 1 else f"; check these {counted(len(spots), what)}"
    return PourCheck(f"{words}.", tuple(spots))

"""Taking a poll (rulings 7, 8, 10 and 26)."""

import math
from random import Random, SystemRandom

import numpy as np

from tablecam.landscape import Landscape, Pyramid, Value
from tablecam.pieces import Colour
from tablecam.rules.measuring import DIE_SIDES, Measurement, measure_pieces
from tablecam.rules.triangles import Flags, Triangles


class PolledVoter(Value):
    """A committed voter in range, and its roll. It has an opinion when `die` is at least `needs`."""

    id: str
    colour: Colour
    distance: float
    error_in: float
    margin_in: float
    needs: int
    weight: int
    die: int
    opinion: bool
    close: bool
    """Either `needs` or `weight` is too close to call."""
    opinion_close: bool
    """The distance is within its error of the die that fell, so a ruler could change the opinion."""
    weight_close: bool


class Poll(Value):
    """Who has an opinion on a conviction, nearest first. For or against is for each voter's owner to say."""

    pyramid: str
    voters: tuple[PolledVoter, ...]
    borderline: tuple[Measurement, ...]
    """Committed voters that are out of range by less than the measuring error. They get no die."""


def _in_own_camp(landscape: Landscape, conviction: Pyramid) -> tuple[Flags, Flags]:
    """For each voter: is it in a camp with this cornerstone, and is that too close to call?"""
    triangles = Triangles.of(landscape, conviction.colour)
    cornered = np.array([stance.id == conviction.id for stance in triangles.stances], bool)[triangles.corners].any(1)
    own = np.array([bead.colour is conviction.colour for bead in landscape.beads], bool)
    inside, surely, perhaps = (
        held[cornered].any(0) & own for held in (triangles.inside, triangles.surely_inside, triangles.perhaps_inside)
    )
    return inside, perhaps & ~surely


def take_poll(landscape: Landscape, pyramid: str, dice: Random | None = None) -> Poll:
    """Poll the pyramid with this id. The dice are the system's unless a seeded `Random` is given."""
    conviction, dice = landscape.pyramid(pyramid), dice or SystemRandom()
    double, double_close = _in_own_camp(landscape, conviction)
    voters, borderline = [], []
    for index, bead in enumerate(landscape.beads):
        if bead.colour is Colour.CLEAR:
            continue
        measured = measure_pieces(landscape, conviction, bead)
        if measured.distance < DIE_SIDES:
            die = dice.randint(1, DIE_SIDES)
            voters.append(
                PolledVoter(
                    id=bead.id,
                    colour=bead.colour,
                    distance=measured.distance,
                    error_in=measured.error_in,
                    margin_in=measured.margin_in,
                    needs=math.floor(measured.distance) + 1,
                    weight=2 if double[index] else 1,
                    die=die,
                    opinion=measured.distance < die,
                    close=measured.close or bool(double_close[index]),
                    opinion_close=measured.close and abs(measured.distance - die) < measured.error_in,
                    weight_close=bool(double_close[index]),
                )
            )
        elif measured.close:
            borderline.append(measured)
    nearest_first = tuple(sorted(voters, key=lambda voter: voter.distance))
    return Poll(pyramid=conviction.id, voters=nearest_first, borderline=tuple(borderline))

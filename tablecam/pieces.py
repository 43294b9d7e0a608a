"""The pieces: their colours, sizes and shapes, in inches."""

import math
from enum import IntEnum, StrEnum

Point = tuple[float, float]
Point3 = tuple[float, float, float]

CARD_TABLE_IN = 34
DIE_SIDES = 6
VOTERS_EACH = 20
"""Poured for each player."""
USUAL_BEAD_HEIGHT_IN = 0.35
USUAL_BEAD_DIAMETER_IN = 0.7


class Colour(StrEnum):
    """A politician's colour, or clear for an uncommitted voter."""

    RED = "red"
    YELLOW = "yellow"
    GREEN = "green"
    BLUE = "blue"
    CLEAR = "clear"


POLITICIANS = (Colour.RED, Colour.YELLOW, Colour.GREEN, Colour.BLUE)


class Posture(StrEnum):
    """A standing pyramid is a stance; a lying one is a position."""

    STANDING = "standing"
    LYING = "lying"


class Size(IntEnum):
    """A pyramid's size, which is also its strength."""

    SMALL = 1
    MEDIUM = 2
    LARGE = 3

    @property
    def base_in(self) -> float:
        return (11 + 7 * self.value) / 32

    @property
    def height_in(self) -> float:
        return (5 + 3 * self.value) / 8

    @property
    def length_in(self) -> float:
        """From the tip to the middle of a base edge: the length of the piece when it lies."""
        return math.hypot(self.height_in, self.base_in / 2)


def vertices(size: Size, posture: Posture, centre: Point = (0, 0), heading_deg: float = 0) -> list[Point3]:
    """A pyramid's tip, then the four corners of its base in order round it.

    Of a lying pyramid, the first two corners are those on the table.
    """
    half = size.base_in / 2
    if posture is Posture.STANDING:
        shape = [(0, 0, size.height_in), (half, half, 0), (-half, half, 0), (-half, -half, 0), (half, -half, 0)]
    else:
        length = size.length_in
        back, lean, top = -length / 3, size.base_in * half / length, size.base_in * size.height_in / length
        shape = [(2 * length / 3, 0, 0), (back, half, 0), (back, -half, 0)]
        shape += [(back + lean, -half, top), (back + lean, half, top)]
    cos, sin = math.cos(math.radians(heading_deg)), math.sin(math.radians(heading_deg))
    return [(centre[0] + x * cos - y * sin, centre[1] + x * sin + y * cos, z) for x, y, z in shape]


def ends(size: Size, posture: Posture, centre: Point = (0, 0), heading_deg: float = 0) -> tuple[Point3, Point3]:
    """The two ends of a pyramid's axis: its tip, and the middle of its base."""
    tip, *base = vertices(size, posture, centre, heading_deg)
    x, y, z = (sum(axis) / 4 for axis in zip(*base, strict=True))
    return tip, (x, y, z)


def footprint(size: Size, posture: Posture, centre: Point = (0, 0), heading_deg: float = 0) -> list[Point]:
    """The corners of what a pyramid covers on the table, counter-clockwise."""
    return [(x, y) for x, y, z in vertices(size, posture, centre, heading_deg) if z == 0]

"""Short ways to write a table."""

from tablecam import Bead, Pyramid, Reading
from tablecam.landscape import Table


def bead(id, x, y, colour="red", **more):
    return Bead(id=id, x=x, y=y, colour=colour, **more)


def stance(id, x, y, size=1, **more):
    colour = {"R": "red", "Y": "yellow", "G": "green", "B": "blue"}[id[0]]
    return Pyramid(**{"id": id, "x": x, "y": y, "colour": colour, "size": size, "posture": "standing"} | more)


def position(id, x, y, heading, size=1, **more):
    return stance(id, x, y, size, posture="lying", heading=heading, **more)


def table(*pieces, **more):
    return Reading(
        table=Table(width=34, depth=34),
        beads=[piece for piece in pieces if isinstance(piece, Bead)],
        pyramids=[piece for piece in pieces if isinstance(piece, Pyramid)],
        **more,
    )


def red_triangle(**more):
    return stance("R1", 10, 10, 1, **more), stance("R2", 20, 10, 2, **more), stance("R3", 10, 20, 3, **more)

"""Camps, and the voters that each politician could try to sway (rulings 12, 13 and 26)."""

from collections.abc import Iterator

import numpy as np

from tablecam.landscape import Landscape, Value
from tablecam.pieces import POLITICIANS, Colour
from tablecam.rules.triangles import Flags, Triangles


class Camp(Value):
    """A triangle of stances with the voters of their colour inside it. Those in `close` may really be outside."""

    colour: Colour
    cornerstones: tuple[str, str, str]
    voters: tuple[str, ...]
    close: tuple[str, ...]


class Swayable(Value):
    """A voter in another colour's triangle, with the strongest such triangle. If `close`, the strength may differ."""

    by: Colour
    voter: str
    strength: int
    cornerstones: tuple[str, str, str]
    close: bool


class CloseCall(Value):
    """A voter so near the line between two stances that its side is too close to call, where the side matters."""

    colour: Colour
    voter: str
    line: tuple[str, str]
    margin_in: float
    error_in: float


class Camps(Value):
    """Every camp, every voter that could be swayed, and the calls that a thread should settle."""

    camps: tuple[Camp, ...]
    swayable: tuple[Swayable, ...]
    close_calls: tuple[CloseCall, ...]


def _close_calls(triangles: Triangles, matters: Flags, colour: Colour, ids: list[str]) -> Iterator[CloseCall]:
    triangle, side, voter = np.nonzero(triangles.close_sides & matters[:, None])
    ends = np.sort([triangles.corners[triangle, side], triangles.corners[triangle, (side + 1) % 3]], axis=0)
    for index, start, end in sorted(set(zip(voter.tolist(), *ends.tolist(), strict=True))):
        yield CloseCall(
            colour=colour,
            voter=ids[index],
            line=(triangles.stances[start].id, triangles.stances[end].id),
            margin_in=round(triangles.gaps_in[start, end, index], 4),
            error_in=round(triangles.errors_in[start, end, index], 4),
        )


def find_camps(landscape: Landscape) -> Camps:
    """Rule on every triangle of every colour."""
    camps: list[Camp] = []
    swayable: list[Swayable] = []
    close_calls: list[CloseCall] = []
    ids = [bead.id for bead in landscape.beads]
    named = np.array(ids, object)
    for colour in POLITICIANS:
        triangles = Triangles.of(landscape, colour)
        own = np.array([bead.colour is colour for bead in landscape.beads], bool)
        members, sure = triangles.inside & own, triangles.surely_inside
        for triangle in np.flatnonzero(members.any(1)).tolist():
            voters, close = tuple(named[members[triangle]]), tuple(named[members[triangle] & ~sure[triangle]])
            camps.append(Camp(colour=colour, cornerstones=triangles.ids(triangle), voters=voters, close=close))

        strengths = triangles.strengths[:, None]
        least, most = ((strengths * held).max(0, initial=0) for held in (sure, triangles.perhaps_inside))
        for voter in np.flatnonzero(triangles.inside.any(0) & ~own).tolist():
            best = int(((2 * strengths[:, 0] + sure[:, voter]) * triangles.inside[:, voter]).argmax())
            swayable.append(
                Swayable(
                    by=colour,
                    voter=ids[voter],
                    strength=int(strengths[best, 0]),
                    cornerstones=triangles.ids(best),
                    close=bool(least[voter] < most[voter]),
                )
            )
        close_calls += _close_calls(triangles, own | (strengths > least), colour, ids)
    return Camps(camps=tuple(camps), swayable=tuple(swayable), close_calls=tuple(close_calls))

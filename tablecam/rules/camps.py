"""Camps, and the voters that each politician could try to sway (rulings 12, 13 and 26)."""

from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np

from tablecam.game.terms import Call
from tablecam.landscape import Landscape, Value
from tablecam.pieces import POLITICIANS, Colour
from tablecam.rules.triangles import Triangles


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


def _least_strengths(triangles: Triangles) -> np.ndarray:
    """For each voter, the strongest triangle that is round it beyond doubt."""
    return (triangles.strengths[:, None] * triangles.surely_inside).max(0, initial=0)


def close_calls_of(colour: Colour, triangles: Triangles, own: bool = True) -> Iterator[CloseCall]:
    """The sides that could alter a sway's strength and, with `own`, those that could alter a camp."""
    stronger = triangles.strengths[:, None] > _least_strengths(triangles)
    matters = np.where(triangles.of_colour(colour), own, stronger)
    triangle, voter = np.nonzero(triangles.close & matters)
    starts = triangles.corners[triangle]
    nth, side = np.nonzero(triangles.near_lines[starts, np.roll(starts, -1, axis=1), voter[:, None]])
    triangle, voter = triangle[nth], voter[nth]
    ends = np.sort([triangles.corners[triangle, side], triangles.corners[triangle, (side + 1) % 3]], axis=0)
    for index, start, end in sorted(set(zip(voter.tolist(), *ends.tolist(), strict=True))):
        yield CloseCall(
            colour=colour,
            voter=triangles.beads[index].id,
            line=(triangles.stances[start].id, triangles.stances[end].id),
            margin_in=round(triangles.gaps_in[start, end, index], 4),
            error_in=round(triangles.errors_in[start, end, index], 4),
        )


def swayable_by(colour: Colour, triangles: Triangles) -> list[Swayable]:
    if not len(triangles.corners):
        return []
    strengths = triangles.strengths[:, None]
    close = (_least_strengths(triangles) < (strengths * triangles.perhaps_inside).max(0)).tolist()
    best = ((2 * strengths + triangles.surely_inside) * triangles.inside).argmax(0).tolist()
    strongest = triangles.strongest.tolist()
    return [
        Swayable(by=colour, voter=bead.id, strength=strongest[n], cornerstones=triangles.ids(best[n]), close=close[n])
        for n, bead in enumerate(triangles.beads)
        if strongest[n] and bead.colour is not colour
    ]


def _camps_of(colour: Colour, triangles: Triangles) -> Iterator[dict[str, object]]:
    """As fields, since checking them all at once is quicker than making each `Camp`."""
    own = triangles.of_colour(colour)
    ids = [bead.id for bead in compress(triangles.beads, own)]
    members = triangles.inside[:, own]
    held = np.flatnonzero(members.any(1))
    doubted = (members & ~triangles.surely_inside[:, own])[held].tolist()
    corners = np.array([stance.id for stance in triangles.stances], object)[np.sort(triangles.corners[held])].tolist()
    for cornerstones, inside, close in zip(corners, members[held].tolist(), doubted, strict=True):
        voters, unsure = tuple(compress(ids, inside)), tuple(compress(ids, close))
        yield {"colour": colour, "cornerstones": cornerstones, "voters": voters, "close": unsure}


def find_camps(landscape: Landscape, calls: Sequence[Call] = ()) -> Camps:
    """Rule on every triangle of every colour. `calls` are those of a game that were settled by hand."""
    each = [(colour, Triangles.of(landscape, colour, calls)) for colour in POLITICIANS]
    return Camps.model_validate(
        {
            "camps": [camp for own in each for camp in _camps_of(*own)],
            "swayable": [sway for own in each for sway in swayable_by(*own)],
            "close_calls": [call for own in each for call in close_calls_of(*own)],
        }
    )

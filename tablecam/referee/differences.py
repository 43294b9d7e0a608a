"""How a reading differs from the record. Pieces are matched by place, so the two need not share ids."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tablecam.landscape import Bead, Either, Pyramid
from tablecam.pairing import best_pairs

OUT_OF_PLACE_IN = 0.25
_SAME_SPOT_IN = 0.6
_FURTHEST_NUDGE_IN = 6


def gap_in(one: Either, other: Either) -> float:
    """How far apart two sightings of a piece are. A lying pyramid's tip counts too, so that a turn shows."""
    centres_in = math.dist(one.centre, other.centre)
    if isinstance(one, Pyramid) and isinstance(other, Pyramid) and one.lying and other.lying:
        return max(centres_in, math.dist(one.tip, other.tip))
    return centres_in


def alike(one: Either | None, other: Either | None) -> bool:
    """The same kind of piece in the same place (ruling 27), or both nothing."""
    if one is None or other is None:
        return one is other
    return one.description == other.description and gap_in(one, other) <= OUT_OF_PLACE_IN


@dataclass(frozen=True)
class Pair:
    """A recorded piece and what the camera sees of it. With one side None, a piece is missing or extra."""

    recorded: Either | None
    seen: Either | None

    @property
    def piece(self) -> Either:
        either = self.recorded or self.seen
        assert either
        return either

    @property
    def differs(self) -> bool:
        return not alike(self.recorded, self.seen)


def _unlikeness(recorded: Sequence[Either], seen: Sequence[Either]) -> np.ndarray:
    """How far-fetched it is (recorded, seen) that two are one piece, in inches; infinite where they cannot be."""

    def apart(fact: str) -> np.ndarray:
        ours, theirs = (np.array([hash(getattr(piece, fact, 0)) for piece in each], int) for each in (recorded, seen))
        return ours[:, None] != theirs

    ours, theirs = (np.array([complex(*piece.centre) for piece in each], complex) for each in (recorded, seen))
    gaps_in = np.abs(ours[:, None] - theirs)
    beads = np.array([isinstance(piece, Bead) for piece in recorded], bool)[:, None]
    swapped = apart("colour") | apart("size")
    reach_in = np.where(swapped, _SAME_SPOT_IN, np.where(beads, _FURTHEST_NUDGE_IN, np.inf))
    other_kind = beads != np.array([isinstance(piece, Bead) for piece in seen], bool)
    return np.where((gaps_in < reach_in) & ~other_kind, gaps_in + 0.5 * swapped + 0.2 * apart("posture"), np.inf)


def pair_up(recorded: Sequence[Either], seen: Sequence[Either]) -> list[Pair]:
    """Every piece of both, in a pair with its likeliest twin or alone. The recorded ones come first, in order."""
    twins = best_pairs(_unlikeness(recorded, seen))
    taken = set(twins.values())
    pairs = [Pair(piece, seen[twins[n]] if n in twins else None) for n, piece in enumerate(recorded)]
    return pairs + [Pair(None, piece) for n, piece in enumerate(seen) if n not in taken]

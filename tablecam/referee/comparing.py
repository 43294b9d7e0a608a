"""One look at the table beside the record and its chores: what is done, and what differs that nobody asked for."""

import math
from collections.abc import Sequence, Set
from dataclasses import dataclass, replace

import shapely

from tablecam.landscape import Either, Landscape, Pyramid
from tablecam.reading import Reading
from tablecam.referee.chores import Chore
from tablecam.referee.differences import OUT_OF_PLACE_IN, Pair, alike, gap_in, pair_up
from tablecam.referee.interpreting import ON_THE_SPOT_IN

_FEWEST_FOR_A_WRONG_TABLE = 10


@dataclass(frozen=True)
class Look:
    """A reading, and which of its pieces are only remembered because they cannot be seen now."""

    reading: Reading
    hidden: Set[str] = frozenset()
    reaching: bool = False
    """A hand has just come over the table, and is still there."""

    def could_miss(self, piece: Either) -> bool:
        """Whether a piece could be at its place and yet not be in the reading."""
        doubts, covers = self.reading.doubts, self.reading.covered
        doubted = any(math.dist(piece.centre, doubt.centre) <= OUT_OF_PLACE_IN for doubt in doubts)
        point = shapely.Point(piece.centre)
        return doubted or any(shapely.dwithin(shapely.Polygon(each.outline), point, OUT_OF_PLACE_IN) for each in covers)

    def remembers(self, pair: Pair) -> bool:
        return pair.seen is not None and pair.seen.id in self.hidden

    def shows(self, pair: Pair) -> bool:
        """Whether a difference is there to be seen now. A piece that is missing may be in a hand, on its way."""
        return not (self.remembers(pair) if pair.seen else self.reaching)

    def hides(self, pair: Pair) -> bool:
        return self.remembers(pair) if pair.seen else self.could_miss(pair.piece)

    def pairs(self, landscape: Landscape) -> list[Pair]:
        """Every piece with its twin. A position that shows in a new place is not still in its hidden old one."""
        pairs = pair_up(landscape.pieces, self.reading.pieces)
        extras = [pair.piece for pair in pairs if pair.recorded is None and not self.remembers(pair)]
        moved = {piece.description for piece in extras if isinstance(piece, Pyramid) and piece.lying}
        stale = [pair for pair in pairs if pair.recorded and self.remembers(pair) and pair.piece.description in moved]
        if not stale:
            return pairs
        found = pair_up([pair.piece for pair in stale], extras)
        twins = {id(pair.recorded): pair for pair in found if pair.recorded and pair.seen}
        taken = [pair.seen for pair in twins.values()]
        return [twins.get(id(pair.recorded), pair) for pair in pairs if pair.recorded or pair.seen not in taken]


@dataclass(frozen=True)
class Comparison:
    done: list[Chore]
    to_do: list[Chore]
    odd: list[Pair]
    """The differences that no chore accounts for."""
    twins: dict[str, Either]
    """What was seen of each recorded piece."""
    hidden: frozenset[str]
    """The recorded pieces that the look does not show, and so cannot vouch for."""
    wrong_table: bool
    """Most of the pieces disagree, so this is no picture of the game."""


def _still_there(gone: Either, pairs: Sequence[Pair]) -> Pair | None:
    """What is seen of a piece to take off. One that has been put elsewhere, or stood up, is a new piece.

    A position may be anywhere on its way to the pale.
    """
    extras = [pair for pair in pairs if pair.recorded is None and pair.piece.description == gone.description]
    reach_in = math.inf if isinstance(gone, Pyramid) and gone.lying else ON_THE_SPOT_IN
    nearest = min(extras, key=lambda pair: gap_in(pair.piece, gone), default=None)
    return nearest if nearest and gap_in(nearest.piece, gone) <= reach_in else None


def _may_be_error(pair: Pair) -> bool:
    """A view that is less exact than the record must show a piece that much further out of place."""
    recorded, seen = pair.recorded, pair.seen
    if not (recorded and seen and recorded.description == seen.description):
        return False
    return gap_in(recorded, seen) <= OUT_OF_PLACE_IN + seen.error_in - recorded.error_in


def compare(landscape: Landscape, chores: Sequence[Chore], look: Look) -> Comparison:
    pairs = look.pairs(landscape)
    twins = {pair.recorded.id: pair.seen for pair in pairs if pair.recorded and pair.seen}
    done: list[Chore] = []
    to_do: list[Chore] = []
    for chore in chores:
        if chore.wanted:
            chore = replace(chore, seen=twins.get(chore.wanted.id))
        elif left := _still_there(chore.piece, pairs):
            chore, pairs = replace(chore, seen=left.seen), [pair for pair in pairs if pair is not left]
        unknown = chore.seen is None and look.could_miss(chore.piece)
        (done if chore.met and not unknown else to_do).append(chore)
    asked = {chore.wanted.id for chore in chores if chore.wanted}
    rest = [pair for pair in pairs if not (pair.recorded and pair.recorded.id in asked)]
    rest = [pair for pair in rest if pair.seen or not look.could_miss(pair.piece)]
    odd = [pair for pair in rest if pair.differs and not _may_be_error(pair)]
    differing, recorded = (sum(pair.recorded is not None for pair in some) for some in (odd, rest))
    hidden = frozenset(pair.recorded.id for pair in pairs if pair.recorded and look.hides(pair))
    return Comparison(done, to_do, odd, twins, hidden, differing >= max(recorded / 2, _FEWEST_FOR_A_WRONG_TABLE))


def gone_further(chores: Sequence[Chore], look: Look) -> tuple[list[Pair], set[str]]:
    """Pieces with a chore that may also be in a new move, and the ids of those that may only be on their way."""
    pairs, guided = [], set()
    for chore in chores:
        was, wanted, seen = chore.was, chore.wanted, chore.seen
        if not (was and wanted) or alike(seen, was) or alike(seen, wanted) or (not seen and look.could_miss(was)):
            continue
        if seen and seen.description not in (was.description, wanted.description):
            pairs.append(Pair(wanted, seen))
        elif isinstance(wanted, Pyramid) and wanted.lying and (chore.right_piece or not seen):
            pairs.append(Pair(wanted, seen))
            guided.add(wanted.id)
    return pairs, guided

"""Remembers what a player put right, until that spot really changes."""

from collections.abc import Iterable, Sequence

from tablecam.landscape import Change, Either, Landscape
from tablecam.watching.learned import MOST_CORRECTIONS, Correction
from tablecam.watching.matching import SAME_PLACE_IN, any_near, centres_of, same_name
from tablecam.watching.stirring import Stirring


def _at(piece: Either, others: Iterable[Either]) -> list[Either]:
    return [other for other in others if any_near(piece, centres_of([other]), SAME_PLACE_IN)]


def noted(corrections: Sequence[Correction], reading: Landscape, change: Change) -> tuple[Correction, ...]:
    """The corrections after one more. Correcting a correction keeps what was first read."""
    listed = {piece.id: piece.but() for piece in reading.pieces}
    edits: dict[str, Either | None] = dict.fromkeys(change.removed)
    edits |= {piece.id: piece.but(sure=True) for piece in change.pieces}
    kept = list(corrections)
    for id, meant in edits.items():
        read = listed.get(id)
        if spot := read or meant:
            for earlier in [each for each in kept if _at(spot, [each.piece]) and bool(each.meant) == bool(read)]:
                kept.remove(earlier)
                read = earlier.read
        if read or meant:
            kept.append(Correction(read=read, meant=meant))
    return tuple(kept[-MOST_CORRECTIONS:])


def holds(correction: Correction, seen: Sequence[Either], stirring: Stirring | None) -> bool:
    """Whether its spot is as it was. With no earlier picture, only what is read there now can tell."""
    piece = correction.piece
    there = _at(piece, seen)
    if correction.meant is None and any(same_name(each, piece) for each in there):
        return True
    if stirring and not stirring.sweeping:
        return not stirring.stirred(piece)
    expected = [each for each in (correction.read, correction.meant) if each]
    if any(each.sure and not any(same_name(each, other) for other in expected) for each in there):
        return False
    if there or not correction.meant:
        return True
    return not (stirring.left(piece) if stirring else correction.read)


def applied(corrections: Iterable[Correction], seen: Sequence[Either]) -> list[Either]:
    """What was read, as the player would have it."""
    pieces = list(seen)
    for correction in corrections:
        wrong = [each for piece in (correction.read, correction.meant) if piece for each in _at(piece, pieces)]
        pieces = [piece for piece in pieces if piece not in wrong] + ([correction.meant] if correction.meant else [])
    return pieces

"""Remembers what a player put right, until that spot really changes."""

from collections.abc import Iterable, Sequence

from tablecam.landscape import Bead, Change, Either
from tablecam.watching.background import Difference
from tablecam.watching.learned import MOST_CORRECTIONS, Correction
from tablecam.watching.matching import near, same_name
from tablecam.watching.tracker import Look


def noted(corrections: Sequence[Correction], pieces: Sequence[Either], change: Change) -> tuple[Correction, ...]:
    """The corrections after one more. Correcting a correction keeps what was first read."""
    listed = {piece.id: piece.but() for piece in pieces}
    edits: dict[str, Either | None] = dict.fromkeys(change.removed)
    edits |= {piece.id: piece.but(sure=True) for piece in change.pieces}
    kept = list(corrections)
    for id, meant in edits.items():
        read = listed.get(id)
        if spot := read or meant:
            for earlier in [e for e in kept if near(spot, [e.piece]) and bool(e.meant) == bool(read)]:
                kept.remove(earlier)
                read = earlier.read
        if read or meant:
            kept.append(Correction(read=read, meant=meant))
    return tuple(kept[-MOST_CORRECTIONS:])


def holds(correction: Correction, look: Look) -> bool:
    """Whether its spot still shows what was misread, or else has not changed."""
    spot = correction.piece
    if not look.takes_in(spot) or look.covered(spot):
        return True
    there, expected = near(spot, look.pieces), [each for each in (correction.read, correction.meant) if each]
    if not there:
        return not (correction.meant and look.vacated(spot))
    if isinstance(correction.meant, Bead) and any(look.swapped(correction.meant, each) for each in there):
        return False
    if any(same_name(each, other) for each in there for other in expected):
        return True
    return look.difference(spot) is Difference.NONE or not any(each.sure for each in there)


def applied(corrections: Iterable[Correction], seen: Sequence[Either]) -> list[Either]:
    """What was read, as the player would have it."""
    pieces = list(seen)
    for correction in corrections:
        wrong = [each for piece in (correction.read, correction.meant) if piece for each in near(piece, pieces)]
        pieces = [piece for piece in pieces if piece not in wrong] + ([correction.meant] if correction.meant else [])
    return pieces

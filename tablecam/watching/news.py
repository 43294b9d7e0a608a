"""How one reading differs from the one before, in words."""

import math
from collections.abc import Iterator

from tablecam.landscape import Either, Pyramid
from tablecam.reading import Reading
from tablecam.watching.ledger import MOVED_IN


def _place(piece: Either) -> str:
    pointing = f", pointing {piece.heading:.0f} degrees" if isinstance(piece, Pyramid) and piece.lying else ""
    return f"({piece.x:.1f}, {piece.y:.1f}){pointing}" + " (not sure)" * (not piece.sure)


def in_words(before: Reading | None, now: Reading) -> Iterator[str]:
    if before is None:
        assumed = " (assumed)" * now.table.assumed
        size = f"{now.table.width:.4g} x {now.table.depth:.4g} in{assumed}"
        yield f"Table {size}. Voters: {len(now.beads)}. Pyramids: {len(now.pyramids)}."
        yield from now.warnings
        return
    yield from (warning for warning in now.warnings if warning not in before.warnings)
    earlier = {piece.id: piece for piece in before.pieces}
    for piece in now.pieces:
        old = earlier.pop(piece.id, None)
        if old is None:
            yield f"New {piece.description} {piece.id} at {_place(piece)}."
        elif old.description != piece.description:
            yield f"{piece.id}, a {old.description}, is now a {piece.description} at {_place(piece)}."
        elif (old.centre, getattr(old, "heading", None)) != (piece.centre, getattr(piece, "heading", None)):
            moved_in = math.dist(old.centre, piece.centre)
            how = f"moved {moved_in:.2f} in to" if moved_in > MOVED_IN else "turned at"
            yield f"{piece.id}, a {piece.description}, {how} {_place(piece)}."
    for piece in earlier.values():
        yield f"{piece.id}, a {piece.description}, has left the table."

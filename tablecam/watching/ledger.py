"""The table as it is known: keeps each piece's identity and place from one look to the next."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from tablecam.landscape import Bead, Change, Either, Pyramid, turn_between
from tablecam.pieces import Point
from tablecam.reading import Doubt, Reading
from tablecam.watching.matching import SAME_PLACE_IN, any_near, centres_of, pair_up, same_kind, same_name
from tablecam.watching.stirring import GUIDED, STIRRED, TURNED, Stirring

MOVED_IN = 0.1
TURNED_DEG = 7
_ELSEWHERE = 2.5
"""How much looser those are when every piece looks different."""
_IN_FOCUS = 0.3
"""How much tighter they are for a piece that is being guided to its mark."""
_TOPPLED_IN = 2
_UPHEAVAL = 0.35


@dataclass(frozen=True)
class Look:
    """What was read in some part of the table."""

    pieces: Sequence[Either]
    doubts: Sequence[Doubt]
    stirring: Stirring
    takes_in: Callable[[Either | Doubt], bool] = lambda _: True
    covered: Callable[[Either], bool] = lambda _: False
    since_covered: Stirring | None = None
    """Against what was last seen under the things that cover the table, or did."""
    spots: Sequence[Point] = ()
    """Those in focus."""

    def slack(self, piece: Either) -> float:
        """How many times the least move a piece must make for it to count."""
        if any_near(piece, np.array(self.spots), SAME_PLACE_IN):
            return _IN_FOCUS
        return _ELSEWHERE if self.stirring.sweeping else 1


def _displaced(old: Either, new: Either, slack: float) -> bool:
    turn = abs(turn_between(old, new))
    return math.dist(old.centre, new.centre) > slack * max(MOVED_IN, new.error_in) or turn > slack * TURNED_DEG


def _same_owner(one: Either, other: Either) -> bool:
    return same_kind(one, other) and one.colour is other.colour


def _plain_to_see(old: Either, new: Either) -> bool:
    swapped = isinstance(new, Bead) and new.sure
    return (swapped or same_name(old, new)) and not _displaced(old, new, 1)


def _revised(old: Either, new: Either, look: Look) -> Either:
    """A known piece after being read again in about the same place."""
    stirring, renamed = look.stirring, not same_name(old, new)
    if not renamed and not _displaced(old, new, look.slack(new)):
        return old.model_copy(update={"sure": True}) if new.sure and stirring.sweeping else old
    least = GUIDED if look.slack(new) < 1 else TURNED if isinstance(new, Pyramid) else STIRRED
    if not stirring.elsewhere and not (stirring.stirred(old, least) or stirring.stirred(new, least)):
        return old
    if not (new.sure or stirring.elsewhere or stirring.stands_out(new)):
        return old
    stays = isinstance(old, Bead) and renamed and not _displaced(old, new, max(look.slack(new), 1))
    return new.model_copy(update={"id": old.id} | ({"x": old.x, "y": old.y} if stays else {}))


class Ledger:
    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.hidden: frozenset[str] = frozenset()
        self._used = {piece.id for piece in reading.pieces}

    @property
    def visible(self) -> list[Either]:
        return [piece for piece in self.reading.pieces if piece.id not in self.hidden]

    def amend(self, change: Change) -> None:
        # A piece may come back as the other kind.
        kinds = {piece.id: type(piece) for piece in self.reading.pieces}
        swapped = [piece.id for piece in change.pieces if kinds.get(piece.id, type(piece)) is not type(piece)]
        self.reading = self.reading.after(Change.of(*change.pieces, removed=[*change.removed, *swapped]))
        self.hidden -= set(change.removed)
        self._used |= {piece.id for piece in change.pieces}

    def named(self, piece: Either) -> Either:
        """A new piece, under an id that no other has had."""
        letter = piece.colour[0].upper() if isinstance(piece, Pyramid) else ""
        id = next(id for number in count(1) if (id := f"{letter}{number}") not in self._used)
        self._used.add(id)
        return piece.model_copy(update={"id": id})

    def enter(self, look: Look) -> bool:
        """Take in a look, and say whether any piece has come, gone, moved or changed."""
        pairs, missing, strangers = pair_up(self.reading.pieces, look.pieces)
        # A piece that is half behind something looks like another.
        cut_off = [pair for pair in pairs if look.covered(pair[0]) and not _plain_to_see(*pair)]
        pairs = [pair for pair in pairs if pair not in cut_off]
        missing = [piece for piece in missing if look.takes_in(piece)] + [old for old, _ in cut_off]
        unaccounted = sum(not look.covered(piece) for piece in missing)
        look.stirring.upheaval = unaccounted > max(4, _UPHEAVAL * len(self.reading.pieces)) and not look.stirring.dimmed
        arrived = [piece for piece in strangers if self._arrived(piece, missing, look)]
        hidden = {piece.id for piece in missing if look.covered(piece)}
        gone = [piece for piece in missing if piece.id not in hidden and self._gone(piece, arrived, look)]
        overlooked = [piece for piece in strangers if piece.sure and piece not in arrived and not look.covered(piece)]
        revised = [(old, _revised(old, new, look)) for old, new in pairs]

        moves, gone, arrived = pair_up(gone, arrived, math.inf, same_name)
        falls, gone, arrived = pair_up(gone, arrived, _TOPPLED_IN, _same_owner)
        revised += [(old, new.model_copy(update={"id": old.id})) for old, new in moves + falls]
        # Voters do not leave the table, so one that has something else in its place is behind a die or under a pen.
        hidden |= {piece.id for piece in gone if isinstance(piece, Bead) and look.stirring.taken(piece, look.pieces)}
        gone = [piece for piece in gone if piece.id not in hidden]
        news = any(not same_name(old, new) or _displaced(old, new, 0) for old, new in revised)

        self.hidden = (self.hidden - {piece.id for piece in missing} - {old.id for old, _ in pairs}) | hidden
        pieces = [new for _, new in revised] + [self.named(piece) for piece in arrived]
        self.amend(Change.of(*pieces, removed=[piece.id for piece in gone]))
        self.drop_doubts(replace(look, doubts=[*look.doubts, *(Doubt(x=piece.x, y=piece.y) for piece in overlooked)]))
        return news or bool(gone or arrived)

    def _arrived(self, piece: Either, missing: Sequence[Either], look: Look) -> bool:
        stirring = look.stirring
        if look.covered(piece):
            return False
        if stirring.sweeping and piece.sure and (stirring.elsewhere or any_near(piece, centres_of(missing), 1)):
            return stirring.elsewhere or stirring.stirred(piece)
        return stirring.came(piece)

    def _gone(self, piece: Either, arrived: Sequence[Either], look: Look) -> bool:
        if any_near(piece, centres_of(arrived), SAME_PLACE_IN):
            return True
        stirring = look.stirring
        if stirring.sweeping and any_near(piece, centres_of([p for p in arrived if same_name(p, piece)]), 1):
            return True
        hinted = any(any_near(hint, centres_of([piece]), SAME_PLACE_IN) for hint in (*look.doubts, *look.pieces))
        if piece.id in self.hidden:
            return not hinted and (look.since_covered or stirring).left(piece)
        return not (hinted and stirring.sweeping) and stirring.left(piece)

    def drop_doubts(self, fresh: Look | None = None) -> None:
        """Forget doubts where a piece is now listed, and take a look's in place of the old ones."""
        places, doubts = centres_of(self.reading.pieces), self.reading.doubts
        if fresh:
            doubts = (*(doubt for doubt in doubts if not fresh.takes_in(doubt)), *fresh.doubts)
        apart = tuple(doubt for doubt in doubts if not any_near(doubt, places, SAME_PLACE_IN))
        self.reading = self.reading.model_copy(update={"doubts": apart})

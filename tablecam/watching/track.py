"""One piece, followed from look to look, with the evidence that it has changed."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from tablecam.landscape import Bead, Either, Pyramid, error_between, turn_between
from tablecam.pieces import Colour
from tablecam.watching.background import Difference
from tablecam.watching.matching import same_name, same_owner

MOVED_IN = 0.1
TURNED_DEG = 7
_MOVED_UNSEEN_IN = 0.17
"""The least move that counts when the pixels do not plainly show one."""
_MOST_BLENDED_DEG = 30
_MOST_LOOKS = 3
MOST_SUPPORT, _FIRM_SUPPORT = 4, 1.5
_FIRM_SHARE = 0.75
_MOST_VIEWS = 4
"""A place weighs no more than this many views, so that it cannot lag far behind a piece that creeps."""
_SURE_WEIGHT, _WEIGHTS = 3, {Difference.NONE: 0, Difference.AMBIGUOUS: 1, Difference.PLAIN: 3}
"""As evidence of a change, where a doubtful look weighs 1."""
_SHARES = {Difference.NONE: 0.25, Difference.AMBIGUOUS: 0.5, Difference.PLAIN: 1}
"""How far another look from the same place draws a piece towards where it was read."""


@dataclass(frozen=True)
class Observation:
    """What one look found at a track's spot: a piece, or None. `sure` of nothing means that bare table showed."""

    piece: Either | None
    sure: bool
    difference: Difference
    camera: str
    new_view: bool = False

    @property
    def name(self) -> str | None:
        return self.piece.description if self.piece else None

    @property
    def is_plain_change(self) -> bool:
        """From another side, or in another light, a spot can look quite different with nothing done to it."""
        return self.difference is Difference.PLAIN and not self.new_view

    @property
    def weight(self) -> int:
        return _SURE_WEIGHT if self.piece and self.sure else 1


def _blended(old: Either, new: Either, share: float) -> Either:
    """The old piece, taken a share of the way to the new one's place. Its error covers their disagreement."""
    x, y = (old.centre + share * np.subtract(new.centre, old.centre)).round(3).tolist()
    error_in = old.error_in + share * (new.error_in - old.error_in)
    fields = {"x": x, "y": y, "error_in": round(max(error_in, math.dist((x, y), new.centre) / 2), 3)}
    if isinstance(old, Pyramid) and old.lying:
        fields["heading"] = round(((old.heading or 0) + share * turn_between(old, new)) % 360, 1)
    return old.but(**fields)


def _of_both(one: Either, other: Either) -> Either:
    """The mean of two readings. If they point quite different ways, the mean is neither, so the more exact is taken."""
    if abs(turn_between(one, other)) > _MOST_BLENDED_DEG:
        return min(other, one, key=lambda piece: piece.error_in)
    return _blended(one, other, 0.5)


@dataclass(eq=False)
class Track:
    """`piece` is the best estimate, or None until a piece is confirmed here.

    `anchor` is what moves are measured from. A small slide updates only `piece`, so that slides add up.
    """

    piece: Either | None
    anchor: Either
    views: int = 1
    support: float = MOST_SUPPORT
    """Votes for there being a piece at all, less those against, from the first looks of each view."""
    names: Counter[str | None] = field(default_factory=Counter)
    """The weight of the looks that have read it as each kind of piece since it last changed, or missed it in doubt."""
    sure_looks: int = 0
    """How many in a row were sure of `piece`."""
    dissent: list[Observation] = field(default_factory=list)
    """The latest looks, from the first that queried `piece`."""
    passes_for: Colour | None = None
    """What the networks went on reading when a voter's tint showed a swap."""

    def recoloured(self, read: Bead, difference: Difference, swapped: bool, dye: Callable[[Bead], Colour]) -> Bead:
        """A voter that is read as what it was before a swap is in doubt, and is what its tint says."""
        colour = self.anchor.colour
        if swapped and read.colour is colour:
            self.passes_for, colour = colour, dye(read) if colour is Colour.CLEAR else Colour.CLEAR
        elif swapped or difference is Difference.PLAIN or read.colour is not self.passes_for:
            return read
        return read if read.colour is colour else read.but(colour=colour, sure=False)

    def agrees(self, seen: Observation) -> bool:
        if self.piece is None or seen.piece is None:
            return self.piece is seen.piece
        least_in = MOVED_IN if seen.is_plain_change else _MOVED_UNSEEN_IN
        least_in = max(least_in, error_between(self.anchor, seen.piece))
        return (
            seen.name == self.piece.description
            and math.dist(self.anchor.centre, seen.piece.centre) <= least_in
            and abs(turn_between(self.anchor, seen.piece)) <= TURNED_DEG * least_in / MOVED_IN
        )

    def is_queried_by(self, seen: Observation) -> bool:
        """A doubtful look cannot vouch for a piece whose spot has plainly changed."""
        return not self.agrees(seen) or (seen.is_plain_change and not seen.sure)

    def observe(self, seen: Observation) -> None:
        agrees = self.agrees(seen)
        self.sure_looks = self.sure_looks + 1 if agrees and seen.sure else 0
        if seen.piece or (self.is_doubted and seen.difference is Difference.NONE):
            self.names[seen.name] += seen.weight
        if seen.new_view and seen.piece:
            self.support = min(self.support + (1 if seen.sure else 0.5), MOST_SUPPORT)
        elif seen.new_view and seen.difference is not Difference.PLAIN and len(self.dissent) < 2:
            # Something is still there, and from this side it does not look like a piece.
            self.support -= 1
        if self.dissent or self.is_queried_by(seen):
            self.dissent = [*self.dissent, seen][-_MOST_LOOKS:]
        if not (agrees and self.piece and seen.piece):
            return
        if seen.new_view:
            self.views = min(self.views + 1, _MOST_VIEWS)
            weight, weights = (max(each.error_in, 0.01) ** -2 for each in (seen.piece, self.piece))
            self.piece = self.anchor = _blended(self.piece, seen.piece, weight / (weight + (self.views - 1) * weights))
        else:
            self.piece = _blended(self.piece, seen.piece, _SHARES[seen.difference])
        if self.sure_looks > 1 and self.is_firm and not self.piece.sure:
            self.piece = self.piece.but(sure=True)

    def accept(self, piece: Either, changed: bool) -> None:
        """End a dispute in favour of another piece, which has `changed` or was only misread."""
        if changed and self.piece:
            self.names = self._against
        self.piece, self.dissent, self.views = piece, [], 1
        self.piece = self.anchor = piece.but(sure=piece.sure and self.is_firm)

    def vouch(self) -> None:
        self.piece, self.support, self.names = self.piece and self.piece.but(sure=True), MOST_SUPPORT, Counter()

    def interrupt(self, camera: str) -> None:
        self.dissent = [seen for seen in self.dissent if seen.camera != camera]

    @property
    def _against(self) -> Counter[str | None]:
        """The weight of the dissent that found each kind of piece."""
        against = [seen for seen in self.dissent if seen.piece and not self.agrees(seen)]
        return Counter(seen.name for seen in against for _ in range(seen.weight))

    def _burden(self, seen: Observation) -> float:
        """What the looks and the pixels must weigh, to put what was `seen` in place of `piece`."""
        if not (self.piece and seen.piece):
            # Grain, or a fold of cloth, can pass for a doubtful piece in some looks, but seldom in all.
            return 2 * _SURE_WEIGHT
        if self.piece.sure and seen.difference is Difference.NONE:
            return 2 * _SURE_WEIGHT if seen.name == self.piece.description else math.inf
        # A piece is more often handled than replaced, and any may look different from another side.
        return _SURE_WEIGHT + 1 + self.piece.sure + seen.new_view - same_owner(self.piece, seen.piece)

    @property
    def rival(self) -> Observation | None:
        """What is there in place of `piece`, once two looks or more show it well enough."""
        against = [seen for seen in self.dissent if not self.agrees(seen)]
        name, votes = Counter(seen.name for seen in against).most_common(1)[0] if against else (None, 0)
        if votes < 2:
            return None
        *_, first, last = [seen for seen in against if seen.name == name]
        sure, plain = first.sure and last.sure, last.difference is Difference.PLAIN
        if not (first.piece and last.piece):
            return last if sure else None
        was, weights = self.piece.description if self.piece else None, self._against
        if self.is_doubted and name != was and self.names[name] > weights[name] and not (sure and plain):
            # It has been read both ways before, so this is no news.
            outvotes = self.names[name] > self.names[was] + 1
            return replace(last, difference=Difference.NONE) if sure or plain or outvotes else None
        # Looks that differ on what is there now still agree that it is something else.
        if weights.total() + _WEIGHTS[last.difference] < self._burden(last):
            return None
        piece = _of_both(first.piece, last.piece).but(sure=sure and len(against) == votes)
        moved_surely = name == was and not self.is_doubted
        difference = max(last.difference, Difference.AMBIGUOUS) if moved_surely else last.difference
        return replace(last, piece=piece, difference=difference)

    def is_changed_by(self, rival: Observation) -> bool:
        """Rather than only misread before, which the pixels must plainly rule out if that is the likelier.

        It is for one more voter, and for a piece in doubt that only seems to have moved, or is seen from another side.
        """
        was, now = self.piece, rival.piece
        hard_to_tell = self.is_doubted and (rival.new_view or (was and now and same_name(was, now)))
        unlikely = hard_to_tell or (was is None and isinstance(now, Bead))
        return now is None or rival.difference > (Difference.AMBIGUOUS if unlikely else Difference.NONE)

    @property
    def is_doubted(self) -> bool:
        return self.piece is not None and not self.piece.sure

    @property
    def undecided(self) -> bool:
        """Another look might settle it."""
        return 0 < len(self.dissent) < _MOST_LOOKS and not self.rival

    @property
    def is_refuted(self) -> bool:
        """Other views deny that there is a piece, or most looks miss it."""
        return self.support <= 0 or 2 * self.names[None] > self.names.total() + 1

    @property
    def is_firm(self) -> bool:
        """Views agree that there is a piece, and looks agree on its kind."""
        votes = self.names[self.piece.description] if self.piece else 0
        return self.support >= _FIRM_SUPPORT and votes >= _FIRM_SHARE * self.names.total()

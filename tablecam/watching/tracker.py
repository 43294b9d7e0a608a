"""The table as it is known: keeps each piece's identity and place through every look, by any camera."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

from tablecam.landscape import Bead, Change, Either, Pyramid
from tablecam.pieces import Colour
from tablecam.reading import Doubt
from tablecam.watching.background import Difference
from tablecam.watching.matching import near, partners, same_name, same_owner
from tablecam.watching.track import MOST_SUPPORT, Observation, Track

_GATE_IN = 0.6
"""A piece that is read within this of a track is that track's, whatever it looks like."""
_TOPPLED_IN = 2
_SHIFTED_IN = 8
_MOST_DEPARTED = 4
_MOST_VOTES = 4


@dataclass(frozen=True)
class Look:
    """What one camera read in part of the table, and what its pixels say of any spot."""

    pieces: Sequence[Either]
    doubts: Sequence[Doubt]
    takes_in: Callable[[Either | Doubt], bool]
    """Whether the spot was read while it was still."""
    is_new: Callable[[Either], bool]
    """Whether the spot had not been read before from where the camera is."""
    covered: Callable[[Either | Doubt], bool]
    """Whether something may be in the way."""
    buried: Callable[[Either], bool]
    """Whether something surely is."""
    on_a_hand: Callable[[Either], bool]
    """Whether what shows there may be part of a person."""
    crowded: Callable[[Either], bool]
    """Whether something is so near that a part of it, such as a fingertip, may be in the way unnoticed."""
    difference: Callable[[Either | Doubt], Difference]
    swapped: Callable[[Bead, Either], bool]
    """Whether the tint of what was read in a bead's place shows a swap."""
    dye: Callable[[Bead], Colour]
    """The colour of a bead that is known not to be clear."""
    vacated: Callable[[Either], bool]

    def shows(self, thing: Either | Doubt) -> bool:
        """Whether its spot was read with nothing in the way."""
        return self.takes_in(thing) and not self.covered(thing)

    def rules_out(self, piece: Either) -> bool:
        """Whether its spot was seen plainly, with no piece there."""
        return self.shows(piece) and not (self.crowded(piece) or near(piece, self.pieces))


def _same_position(one: Either, other: Either) -> bool:
    return isinstance(one, Pyramid) and one.lying and same_name(one, other)


def _is_cut_short(was: Either | None, now: Either | None) -> bool:
    """A pyramid whose tip is behind a finger passes for a smaller one."""
    return isinstance(was, Pyramid) and isinstance(now, Pyramid) and same_owner(was, now) and now.size < was.size


def _first_support(new_view: bool, difference: Difference) -> float:
    """A die passes for a bead now and then. What was there all along has been passed over before."""
    if new_view:
        return 0 if difference is Difference.PLAIN else -1
    return 1 if difference is Difference.NONE else MOST_SUPPORT


class Tracker:
    """`update` gathers evidence, and `confirm` acts on it.

    The `expected` pieces, of a game that is resumed, are doubts until they are found or their spots are seen plainly.
    """

    def __init__(self, expected: Sequence[Either] = ()) -> None:
        self.expected = list(expected)
        self.tracks: list[Track] = []
        self.doubts: dict[Doubt, int] = {}
        """With the votes for each, less those against."""
        self._departed: list[Either] = []
        """A piece that was carried off may be put down again."""
        self._ids: set[str] = set()
        self.just_confirmed: set[str] = set()
        self.is_starting_again = False

    @property
    def pieces(self) -> list[Either]:
        return [track.piece for track in self.tracks if track.piece]

    @property
    def disputed(self) -> list[Track]:
        return [track for track in self.tracks if track.dissent]

    def update(self, look: Look, camera: str) -> dict[str, bool]:
        """Take in a look. For the id of each piece whose spot it took in, say whether that spot showed."""
        paired = partners([track.anchor for track in self.tracks], look.pieces, _GATE_IN)
        found = {self.tracks[one]: look.pieces[other] for one, other in paired.items()}
        for other in sorted(set(range(len(look.pieces))) - set(paired.values())):
            if isinstance(piece := look.pieces[other], Bead) and look.on_a_hand(piece):
                # A fingertip or a cuff's button can be read as surely as a voter, and voters seldom arrive.
                continue
            # An earlier look that left a doubt here did not find a piece.
            missed = [Observation(None, False, Difference.NONE, camera)]
            track = Track(None, piece, dissent=missed if self._is_doubted(piece) else [])
            if isinstance(piece, Bead):
                track.support = _first_support(look.is_new(piece), look.difference(piece))
            self.tracks.append(track)
            found[self.tracks[-1]] = piece
        self._weigh_doubts(look)
        self.expected = [piece for piece in self.expected if not (near(piece, self.pieces) or look.rules_out(piece))]

        shown = {}
        for track in self.tracks:
            if look.takes_in(track.anchor):
                seen = self._observe(track, found.get(track), look, camera)
                if track.piece:
                    shown[track.piece.id] = seen
            if track.dissent and not (track.rival or track.undecided):
                self._dismiss(track)
        self.tracks = [track for track in self.tracks if track.piece or track.dissent]
        return shown

    def _weigh_doubts(self, look: Look) -> None:
        """A look can miss a thing, so looks vote on a doubt for as long as its spot is unchanged."""
        raised = dict.fromkeys(filter(look.shows, look.doubts), 1)
        kept = {}
        for doubt, votes in self.doubts.items():
            if again := near(doubt, raised):
                raised[again[0]] = min(votes + 1, _MOST_VOTES)
            elif not look.shows(doubt) or near(doubt, look.pieces):
                kept[doubt] = votes
            elif votes > 1 and look.difference(doubt) is Difference.NONE:
                kept[doubt] = votes - 1
        self.doubts = kept | raised

    def _is_doubted(self, piece: Either) -> bool:
        return bool(near(piece, self.doubts))

    def _observe(self, track: Track, piece: Either | None, look: Look, camera: str) -> bool:
        spot = piece or track.anchor
        # A voter cannot have moved while its old spot is the same. Where it is now read may take in a neighbour.
        difference = look.difference(track.anchor if isinstance(spot, Bead) else spot)
        if isinstance(piece, Bead) and isinstance(track.piece, Bead):
            swapped = difference is not Difference.NONE and look.swapped(track.piece, piece)
            piece = track.recoloured(piece, difference, swapped, look.dye)
        # A voter seldom leaves, and is small enough for a fingertip of the table's colour to hide it.
        sure = piece.sure if piece else look.vacated(spot) and not (isinstance(spot, Bead) and look.crowded(spot))
        new_view = look.is_new(spot) and (bool(piece) or not look.crowded(spot))
        seen = Observation(piece, sure, difference, camera, new_view)
        as_it_was = bool(piece) and track.agrees(seen)
        # A fingertip, or a piece that is half hidden, is seldom read as a sure piece that was not there before.
        plainly_new = piece and not as_it_was and any(each.piece and each.sure for each in (seen, *track.dissent))
        covered = (look.buried(spot) or look.buried(track.anchor)) if plainly_new else look.covered(spot)
        if covered or (_is_cut_short(track.piece, piece) and look.crowded(spot)):
            track.interrupt(camera)
            return as_it_was
        track.observe(seen)
        return bool(piece) or seen.difference is Difference.NONE

    def _dismiss(self, track: Track) -> None:
        """Dissent that stays too weak to act on leaves a doubt, so that it is not lost in silence."""
        dissent, piece, track.dissent = track.dissent, track.piece, []
        against = [seen for seen in dissent if not track.agrees(seen)]
        read = [seen for seen in dissent if seen.piece and track.is_queried_by(seen)]
        if track.is_refuted:
            track.piece = None
        elif piece and (not track.is_firm or (len(read) > 1 and read[-1].difference is not Difference.NONE)):
            track.piece = piece.but(sure=False)
        if track.piece is None and len(against) > 1 and not self._is_doubted(track.anchor):
            self.doubts[Doubt(x=track.anchor.x, y=track.anchor.y)] = 1

    def confirm(self, hidden: frozenset[str]) -> bool:
        """Make every change that the evidence bears out. Say whether the table changed, or was only misread before."""
        rivals = {track: rival for track in self.disputed if (rival := track.rival)}
        is_news = any(track.is_changed_by(rival) for track, rival in rivals.items())
        come = {track: rival.piece for track, rival in rivals.items() if rival.piece}
        ids = {track: was.id for track, now in come.items() if (was := track.piece) and same_name(was, now)}
        gone = [track.piece for track in rivals if track.piece and track not in ids]
        unseen = [each.piece for each in self.tracks if each.piece and each.piece.id in hidden and each not in rivals]
        departed = self._departed
        # The likeliest account first: swapped, moved, toppled, slid out of hiding, or put down again.
        for pool, within_in, alike in (
            (gone, _GATE_IN, lambda one, other: isinstance(one, Bead) and isinstance(other, Bead)),
            (gone, math.inf, same_name),
            (gone, _TOPPLED_IN, same_owner),
            (unseen, 2 * _GATE_IN, same_name),
            (unseen, _SHIFTED_IN, _same_position),
            (departed, _GATE_IN, same_owner),
            (departed, math.inf, same_name),
        ):
            nameless = [track for track in come if track not in ids]
            pairs = partners(pool, [come[track] for track in nameless], within_in, alike)
            ids |= {nameless[other]: pool[one].id for one, other in pairs.items()}
            pool[:] = [piece for index, piece in enumerate(pool) if index not in pairs]
        self._departed = [*departed, *gone][-_MOST_DEPARTED:]
        self.just_confirmed, self.is_starting_again = set(ids.values()), False
        replaced = {track for track in self.tracks if track.piece and track.piece.id in self.just_confirmed}
        self.tracks = [track for track in self.tracks if track in come or not (track in rivals or track in replaced)]
        for track, piece in come.items():
            track.accept(piece.but(id=ids.get(track) or self._new_id(piece)), track.is_changed_by(rivals[track]))
        return is_news

    def amend(self, change: Change) -> None:
        """Take some pieces as given, in place of all that is known of them."""
        given = {piece.id: Track(piece, piece) for piece in change.pieces}
        self._ids |= given.keys()
        kept = [track for track in self.tracks if not (track.piece and track.piece.id in change.removed)]
        self.tracks = [given.pop(track.piece.id, track) if track.piece else track for track in kept]
        self.tracks += given.values()

    def interrupt(self, camera: str, is_moving: Callable[[Either], bool]) -> None:
        """What a camera saw at a spot counts no longer once it sees that spot move."""
        for track in self.disputed:
            if is_moving(track.anchor):
                track.interrupt(camera)

    def start_again(self, kept: frozenset[str]) -> None:
        """Forget all pieces but some. They are expected, and get their ids back if read again in the same places."""
        self._departed, self.is_starting_again = [piece for piece in self.pieces if piece.id not in kept], True
        self.expected += self._departed
        self.tracks, self.doubts = [each for each in self.tracks if each.piece and each.piece.id in kept], {}

    def carry(self, move: Callable[[Any], Any]) -> None:
        """Put every piece and doubt where a better outline of the table has it."""
        for track in self.tracks:
            track.piece, track.anchor = track.piece and move(track.piece), move(track.anchor)
            track.dissent = [replace(seen, piece=seen.piece and move(seen.piece)) for seen in track.dissent]
        self.expected = [*map(move, self.expected)]
        self.doubts = {move(doubt): votes for doubt, votes in self.doubts.items()}

    @property
    def open_doubts(self) -> tuple[Doubt, ...]:
        pieces, expected = self.pieces, (Doubt(x=piece.x, y=piece.y) for piece in self.expected)
        return tuple(doubt for doubt in (*self.doubts, *expected) if not near(doubt, pieces))

    def _new_id(self, piece: Either) -> str:
        """One that no piece has had."""
        letter = piece.colour[0].upper() if isinstance(piece, Pyramid) else ""
        id = next(id for number in count(1) if (id := f"{letter}{number}") not in self._ids)
        self._ids.add(id)
        return id

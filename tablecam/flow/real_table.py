"""Keeps a real table in step with the record, from what a camera sees of it."""

import re
from collections.abc import Callable

from tablecam.drawing.covered import covered_areas
from tablecam.flow.background import Background
from tablecam.flow.turn_pictures import TurnPictures
from tablecam.game.events import Entry
from tablecam.overlay import Shape
from tablecam.pieces import Point
from tablecam.reading import Reading
from tablecam.referee.chores import Chore
from tablecam.referee.findings import Finding
from tablecam.referee.following import Follower
from tablecam.referee.referee import Referee
from tablecam.watching.sight import Sight, View
from tablecam.watching.watcher import Watcher

Tell = Callable[[Callable[[Watcher], object]], object]
"""Has a call made on the watcher's own thread, as `Lookout.tell` does."""
_DEG_LIKE_AN_INCH = 90


def key_of(finding: Finding) -> str:
    """Names a finding for as long as the same piece differs in the same way."""
    recorded, seen = finding.pair.recorded, finding.pair.seen
    return f"{recorded.id if recorded else ''}/{f'{seen.id} {seen.description}' if seen else ''}"


def gist(warning: str) -> str:
    """Names a warning whatever its figures, which change as the camera sees more."""
    return re.sub(r"[\d.]+", "", warning)


class RealTable:
    """It works with no camera too: chores are then ticked off by hand, or by the next move."""

    def __init__(self, referee: Referee, in_step: int | None, background: Background) -> None:
        self._referee = referee
        self.follower = Follower(referee, in_step)
        self._pictures = TurnPictures(referee, background, self._teach)
        self._tell: Tell | None = None
        self._focus: list[Point] = []
        self._discarded: Reading | None = None
        self.sight: Sight | None = None
        self.is_live = False
        """The camera sends video, rather than a photo now and then."""
        self.guided_piece: str | None = None
        self._covered: tuple[object, tuple[Shape, ...]] = (), ()
        self.taken: list[Entry] = []
        """The latest play that was taken from the table with no question."""
        self.times_taken = 0

    @property
    def has_camera(self) -> bool:
        return self._tell is not None

    def attach(self, tell: Tell | None, live: bool) -> None:
        self._tell, self.is_live, self.sight, self._focus = tell, live, None, []
        self._keep_learned()

    @property
    def photo_stands(self) -> bool:
        return not (self.sight and self._discarded and self.sight.reading == self._discarded)

    def see(self, sight: Sight) -> None:
        self.sight = sight
        if sight.photo:
            self.is_live = not sight.by_hand
        if sight.reading and self.photo_stands:
            self.follower.see(sight.reading, sight.hidden, reaching=sight.view is View.HAND)
        if sight.glimpsed:
            self.follower.glimpse(sight.glimpsed)

    def discard_photo(self) -> None:
        self._discarded = self.sight.reading if self.sight else None
        self.follower.discard()

    @property
    def chore(self) -> Chore | None:
        """The one that the close-up and the tone are about."""
        chores = self.follower.chores
        return min(chores, key=lambda c: (c.met and bool(c.seen), c.piece.id != self.guided_piece), default=None)

    @property
    def _guided(self) -> Chore | None:
        return chore if (chore := self.chore) and chore.wanted and not chore.is_swap else None

    @property
    def off_mark_in(self) -> float | None:
        """How far the piece that a hand is placing is from its mark."""
        chore, sight = self._guided, self.sight
        if chore and chore.right_piece and sight and sight.view is View.HAND and sight.glimpsed:
            return 0 if chore.met else abs(chore.offset) + abs(chore.turn_deg) / _DEG_LIKE_AN_INCH
        return None

    @property
    def reading(self) -> Reading | None:
        """The latest, if it is of this game."""
        return self.sight.reading if self.sight and self.photo_stands and not self.follower.wrong_table else None

    @property
    def covered(self) -> tuple[Shape, ...]:
        """The parts of the table that the camera has not been able to read."""
        if (reading := self.reading) is None:
            return ()
        if reading.covered != self._covered[0]:
            self._covered = reading.covered, tuple(covered_areas(reading))
        return self._covered[1]

    @property
    def shown(self) -> object:
        """All that views show of the table: they change only when this does."""
        follower, entries = self.follower, len(self._referee.history.entries)
        sight = self.sight and (self.sight.view, self.sight.message, self.is_live, self.photo_stands)
        unread = (follower.hidden, self.covered, self.reading and self.reading.warnings)
        return (sight, unread, entries, follower.chores, follower.findings, follower.move, self.off_mark_in)

    def take_sure_moves(self) -> None:
        if entries := self.follower.take_sure_moves():
            self.taken, self.times_taken = entries, self.times_taken + 1

    def keep_up(self) -> None:
        """Point the camera at the chore in hand, or with none make use of a table that is in order."""
        if (focus := [chore.piece.centre] if (chore := self._guided) else []) != self._focus:
            self._focus = focus
            self._tell_watcher(lambda watcher: watcher.focus(focus))
        sight, in_order = self.sight, not (self.follower.chores or self.follower.findings or self.follower.move)
        if sight and sight.view in (View.CLEAR, View.HAND) and in_order and self.photo_stands:
            self._pictures.take(sight)

    def misread(self, findings: list[Finding]) -> None:
        if findings:
            change = self.follower.misread(findings)
            self._tell_watcher(lambda watcher: watcher.correct(change))
            self._keep_learned()

    def _tell_watcher(self, call: Callable[[Watcher], object]) -> None:
        if self._tell:
            self._tell(call)

    def _teach(self) -> None:
        landscape = self._referee.game.landscape
        self._tell_watcher(lambda watcher: watcher.teach(landscape))
        self._keep_learned()

    def _keep_learned(self) -> None:
        if store := self._referee.store:
            self._tell_watcher(lambda watcher: store.keep_note(self._referee.number, "learned", watcher.learned))

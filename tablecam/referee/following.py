"""Keeps the real table in step with the record: what is still to be done on it, and what nobody asked for."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

from tablecam.game.events import Corrected
from tablecam.landscape import Change, Either
from tablecam.reading import Reading
from tablecam.referee.differences import OUT_OF_PLACE_IN, Pair, alike, gap_in, pair_up
from tablecam.referee.findings import Finding, accepting, examine
from tablecam.referee.guidance import Chore
from tablecam.referee.referee import Referee


class Follower:
    """Give it each clear reading, and play through the referee as usual. It works with no camera too.

    A chore is a piece whose record has changed since the table last agreed with it. A finding is any other difference.
    Neither ever blocks play.
    """

    def __init__(self, referee: Referee, in_step: int | None = None) -> None:
        """`in_step` is as it was when the game was last open. Without it, the table is taken to be up to date."""
        self.referee, entries = referee, referee.history.entries
        self.in_step = self._entries = min(in_step or len(entries), len(entries))
        """The last entry after which there was nothing to do on the table."""
        landscape = referee.history.after(entries[self.in_step - 1]).landscape
        self._laid: dict[str, Either] = {piece.id: piece for piece in landscape.pieces}
        """Each piece as it was recorded when the table last agreed with it."""
        self._strays: list[Either] = []
        self._excused: list[Pair] = []
        self._reading: Reading | None = None
        self._glimpsed: dict[str, Either] = {}
        self._review: tuple[list[Chore], list[Finding]] | None = None

    def see(self, reading: Reading) -> None:
        """Take in the table as it is when nothing is in the way."""
        if self._glimpsed or reading != self._reading:
            self._reading, self._glimpsed, self._review = reading, {}, None

    def glimpse(self, pieces: Sequence[Either]) -> None:
        """Take in a few pieces that were measured with a hand near. They steer chores, and settle nothing."""
        wanted = [chore.wanted for chore in self.chores if chore.wanted]
        moving = {piece.id for piece in wanted}
        settled = [piece for piece in self.referee.game.landscape.pieces if piece.id not in moving]
        loose = [piece for piece in pieces if not any(alike(piece, other) for other in settled)]
        for pair in pair_up(wanted, loose):
            if pair.recorded and pair.seen:
                self._glimpsed[pair.recorded.id] = pair.seen
        self._review = None

    @property
    def chores(self) -> list[Chore]:
        """Pyramids first. One that a glimpse has shown to be `met` stays listed until the view is clear."""
        return self._reviewed()[0]

    @property
    def findings(self) -> list[Finding]:
        """Those that look like a legal act come first."""
        return self._reviewed()[1]

    def will_do(self, chores: Iterable[Chore]) -> None:
        """The player says that these are done, whatever the camera sees."""
        for chore in list(chores):
            self._tick(chore)
            self._excused.append(Pair(chore.wanted, chore.seen))
        self._review = None

    def put_back(self, findings: Iterable[Finding]) -> None:
        """Turn differences into chores. On an empty table, that rebuilds the whole game."""
        for pair in [finding.pair for finding in findings]:
            if pair.recorded is None:
                self._strays.append(pair.piece)
            elif pair.seen is None:
                self._laid.pop(pair.recorded.id, None)
            else:
                self._laid[pair.recorded.id] = pair.seen.but(id=pair.recorded.id)
        self._review = None

    def accept_table(self, findings: Iterable[Finding]) -> None:
        """Correct the record to what is seen."""
        self.referee.play(accepting(self.referee.game, [finding.pair for finding in findings]))

    def misread(self, findings: Iterable[Finding]) -> Change:
        """The record is right and the camera is wrong. Returns the correction for the watcher, in its own ids."""
        pairs = [finding.pair for finding in findings]
        self._excused, self._review = self._excused + pairs, None
        pieces = [
            pair.recorded.but(id=pair.seen.id if pair.seen else f"+{pair.recorded.id}")
            for pair in pairs
            if pair.recorded
        ]
        return Change.of(*pieces, removed=[pair.piece.id for pair in pairs if pair.recorded is None])

    def _tick(self, chore: Chore) -> None:
        if chore.wanted:
            self._laid[chore.wanted.id] = chore.wanted
        elif chore.piece in self._strays:
            self._strays.remove(chore.piece)
        else:
            self._laid.pop(chore.piece.id, None)

    def _catch_up(self) -> None:
        """A correction describes the table, so it leaves nothing to do."""
        entries = self.referee.history.entries
        for event in (event for entry in entries[self._entries :] for event in entry.events):
            self._review = None
            if isinstance(event, Corrected):
                kept = {id: piece for id, piece in self._laid.items() if id not in event.change.removed}
                self._laid = kept | {piece.id: piece for piece in event.change.pieces}
        self._entries = len(entries)

    def _asked_for(self) -> list[Chore]:
        landscape = self.referee.game.landscape
        pieces: tuple[Either, ...] = (*landscape.pyramids, *landscape.beads)
        record = {piece.id: piece for piece in pieces}
        gone = [piece for id, piece in self._laid.items() if id not in record]
        chores = [Chore(piece, None) for piece in (*gone, *self._strays)]
        for id, piece in record.items():
            if (was := self._laid.get(id)) is not piece and not Chore(None, piece, was).met:
                chores.append(Chore(was, piece))
        return chores

    def _reviewed(self) -> tuple[list[Chore], list[Finding]]:
        self._catch_up()
        if self._review is None:
            self._review = self._compared(self._reading) if self._reading else (self._asked_for(), [])
        if not self._review[0]:
            self.in_step = self._entries
        return self._review

    def _compared(self, reading: Reading) -> tuple[list[Chore], list[Finding]]:
        game, asked = self.referee.game, self._asked_for()
        pairs = pair_up(game.landscape.pieces, reading.pieces)
        for gone in (chore.piece for chore in asked if not chore.wanted):
            # Only as it was: a piece that went beyond the pale may already be standing again as a new stance.
            extras = [pair for pair in pairs if pair.recorded is None and pair.piece.description == gone.description]
            left = min(extras, key=lambda pair: gap_in(pair.piece, gone), default=None)
            pairs = [*(pair for pair in pairs if pair is not left), Pair(gone, left.seen if left else None)]
        by_piece = {id(pair.recorded): pair for pair in pairs}
        chores = []
        for chore in asked:
            pair = by_piece[id(chore.piece)]
            chore = replace(chore, seen=pair.seen)
            if chore.met:
                self._tick(chore)
            else:
                chores.append(replace(chore, seen=self._glimpsed.get(chore.piece.id, pair.seen)))
        explained = {id(chore.piece) for chore in asked}
        odd = [pair for pair in pairs if pair.differs and id(pair.recorded) not in explained]
        odd = [pair for pair in odd if pair.seen or not _doubted(pair.piece, reading)]
        self._excused = [excuse for excuse in self._excused if any(_excuses(excuse, pair) for pair in odd)]
        findings = [examine(game, pair) for pair in odd if not any(_excuses(excuse, pair) for excuse in self._excused)]
        return chores, sorted(findings, key=lambda finding: finding.act is None)


def _doubted(piece: Either, reading: Reading) -> bool:
    """Where the camera thinks that a piece may be, the record breaks the tie."""
    return any(math.dist(piece.centre, (doubt.x, doubt.y)) <= OUT_OF_PLACE_IN for doubt in reading.doubts)


def _excuses(excuse: Pair, pair: Pair) -> bool:
    return excuse.recorded == pair.recorded and alike(excuse.seen, pair.seen)

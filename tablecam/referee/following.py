"""Keeps the real table in step with the record: what is still to be done on it, and what nobody asked for."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from tablecam.game.events import Corrected
from tablecam.landscape import Change, Landscape
from tablecam.referee.differences import Pair, Piece, alike, pair_up
from tablecam.referee.findings import Finding, accepting, examine
from tablecam.referee.guidance import Chore
from tablecam.referee.referee import Referee


class Follower:
    """Give it each clear reading, and play through the referee as usual. It works with no camera too.

    A chore is a piece whose record has changed since the table last agreed with it. A finding is any other difference.
    Neither ever blocks play.
    """

    def __init__(self, referee: Referee) -> None:
        self.referee = referee
        self._laid: dict[str, Piece] = {piece.id: piece for piece in referee.game.landscape.pieces}
        """Each piece as it was recorded when the table last agreed with it."""
        self._strays: list[Piece] = []
        self._excused: list[Pair] = []
        self._reading: Landscape | None = None
        self._glimpsed: dict[str, Piece] = {}
        self._entries = len(referee.history.entries)
        self._review: tuple[list[Chore], list[Finding]] | None = None

    def see(self, reading: Landscape) -> None:
        """Take in the table as it is when nothing is in the way."""
        if self._glimpsed or reading != self._reading:
            self._reading, self._glimpsed, self._review = reading, {}, None

    def glimpse(self, pieces: Sequence[Piece]) -> None:
        """Take in a few pieces that were measured with a hand near. They steer chores, and settle nothing."""
        wanted = [chore.wanted for chore in self.chores if chore.wanted]
        settled = [piece for piece in self.referee.game.landscape.pieces if piece not in wanted]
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
        pieces: tuple[Piece, ...] = (*landscape.pyramids, *landscape.beads)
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
        return self._review

    def _compared(self, reading: Landscape) -> tuple[list[Chore], list[Finding]]:
        game, asked = self.referee.game, self._asked_for()
        pairs = pair_up([*game.landscape.pieces, *(chore.piece for chore in asked if not chore.wanted)], reading.pieces)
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
        self._excused = [excuse for excuse in self._excused if any(_excuses(excuse, pair) for pair in odd)]
        findings = [examine(game, pair) for pair in odd if not any(_excuses(excuse, pair) for excuse in self._excused)]
        return chores, sorted(findings, key=lambda finding: finding.act is None)


def _excuses(excuse: Pair, pair: Pair) -> bool:
    return excuse.recorded == pair.recorded and alike(excuse.seen, pair.seen)

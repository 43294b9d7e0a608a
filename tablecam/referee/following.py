"""Follows the real table: the moves that are made on it, what is still to do on it, and what nobody asked for."""

from collections.abc import Iterable, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, field, replace

from tablecam.errors import Refusal
from tablecam.game import acts
from tablecam.game.events import Corrected, Entry, Move, Undone
from tablecam.landscape import Bead, Change, Either
from tablecam.reading import Reading
from tablecam.referee.accounts import best_account
from tablecam.referee.checklist import Checklist
from tablecam.referee.chores import Chore
from tablecam.referee.comparing import Look, compare, gone_further
from tablecam.referee.differences import Pair, alike, pair_up
from tablecam.referee.findings import Finding, accepting, examine
from tablecam.referee.hand_moves import HandMove, hand_move
from tablecam.referee.referee import Referee
from tablecam.referee.remeasuring import remeasured

_MOST_UNEXPLAINED = 3
"""With more differences than this beside a move, something else is going on, so the move is not taken unasked."""


@dataclass(frozen=True)
class _Review:
    chores: list[Chore]
    findings: list[Finding] = field(default_factory=list)
    move: HandMove | None = None
    explained: list[Pair] = field(default_factory=list)
    odd: list[Pair] = field(default_factory=list)
    twins: dict[str, Either] = field(default_factory=dict)
    hidden: frozenset[str] = frozenset()
    wrong_table: bool = False


class Follower:
    """Give it each reading, and play through the referee as usual. It works with no camera too.

    A chore is a piece whose record has changed since the table last agreed with it. A move is legal play that explains
    other differences, and a finding is any difference that is left. None of them ever blocks play.
    """

    def __init__(self, referee: Referee, in_step: int | None = None, metric: bool = False) -> None:
        """`in_step` is as it was when the game was last open. Without it, the table is taken to be up to date."""
        self.referee, entries, self.metric = referee, referee.history.entries, metric
        self.in_step = self._entries = min(in_step or len(entries), len(entries))
        """The last entry after which there was nothing to do on the table."""
        self._checklist = Checklist(referee.history.after(entries[self.in_step - 1]).landscape)
        self._excused: list[Pair] = []
        self._declined: list[Pair] = []
        self._look: Look | None = None
        self._last_fitting_look: Look | None = None
        self._measured_look: Look | None = None
        self._glimpsed: dict[str, Either] = {}
        self._review, self._stale = _Review([]), True

    def see(self, reading: Reading, hidden: Set[str] = frozenset(), reaching: bool = False) -> None:
        """Take in the table. The `hidden` pieces of the reading are as they were last seen, and show nothing new.

        While a hand is `reaching` over the table, no more pieces are taken to have left it.
        """
        self._catch_up()
        self._glimpsed = {}
        if (look := Look(reading, hidden, reaching)) != self._look:
            self._look, self._stale = look, True

    def discard(self) -> None:
        """Drop the latest reading. After one of a wrong table, the last that fitted counts again."""
        if self._last_fitting_look is self._look:
            self._last_fitting_look = None
        self._look, self._stale = self._last_fitting_look, True

    def glimpse(self, pieces: Sequence[Either]) -> None:
        """Take in a few pieces that were measured with a hand near. They steer chores, and settle nothing."""
        wanted = [chore.wanted for chore in self.chores if chore.wanted]
        moving = {piece.id for piece in wanted}
        settled = [piece for piece in self.referee.game.landscape.pieces if piece.id not in moving]
        loose = [piece for piece in pieces if not any(alike(piece, other) for other in settled)]
        for pair in pair_up(wanted, loose):
            if pair.recorded and pair.seen:
                self._glimpsed[pair.recorded.id] = pair.seen

    @property
    def chores(self) -> list[Chore]:
        """Pyramids first. One that a glimpse has shown to be `met` stays listed until a reading agrees."""
        chores = self._reviewed().chores
        return [replace(chore, seen=self._glimpsed.get(chore.piece.id, chore.seen)) for chore in chores]

    @property
    def findings(self) -> list[Finding]:
        """Those with an act to offer come first."""
        return self._reviewed().findings

    @property
    def move(self) -> HandMove | None:
        """Play that the table shows and the record lacks. After `take_sure_moves`, it is a question."""
        return self._reviewed().move

    @property
    def hidden(self) -> frozenset[str]:
        """The recorded pieces that the camera cannot see now."""
        return self._reviewed().hidden

    @property
    def wrong_table(self) -> bool:
        """Most pieces are not where the record has them, as in a photo of another game. No move is seen in it."""
        return self._reviewed().wrong_table

    def take(self, move: HandMove, answer: int = 0) -> list[Entry]:
        """Record a move. A piece that it leaves near enough is in place; the others become chores."""
        entries = self.referee.play_all(move.answers[answer].acts)
        changes = [event.change for entry in entries for event in entry.events if isinstance(event, Move)]
        moved = {piece.id for change in changes for piece in change.pieces}
        self._catch_up(still_moving=moved)
        for pair in self._look.pairs(self.referee.game.landscape) if self._look else ():
            if pair.recorded and pair.recorded.id in moved and not pair.differs:
                self._checklist.already_so(Change.of(pair.recorded))
        self._reviewed()
        return entries

    def take_sure_moves(self) -> list[Entry]:
        """Record every move that needs no question."""
        self._remeasure()
        entries = []
        while (move := self.move) and move.sure:
            entries += self.take(move)
        return entries

    def _remeasure(self) -> None:
        """Let the record follow a view that measures better. What was still to do on the table stays so."""
        self._catch_up()
        game, look = self.referee.game, self._look
        if look is None or look is self._measured_look or game.poll or game.result:
            return
        self._measured_look = look
        if change := remeasured(game.landscape, look.reading.pieces):
            asked = {chore.wanted.id for chore in self.chores if chore.wanted}
            with suppress(Refusal):
                self.referee.follow_up(acts.Correct(change=change))
            self._catch_up()
            for pair in look.pairs(self.referee.game.landscape):
                if pair.recorded and pair.recorded.id in asked and pair.differs:
                    self._checklist.add(pair)

    def decline(self, move: HandMove) -> None:
        """That is not what happened. Its differences are findings until the game moves on."""
        if move == self.move:
            self._declined, self._stale = self._declined + self._review.explained, True

    def will_do(self, chores: Iterable[Chore]) -> None:
        """The player says that these are done, whatever the camera sees."""
        for chore in list(chores):
            self._checklist.tick(chore)
            self._excused.append(Pair(chore.wanted, chore.seen))
        self._stale = True

    def put_back(self, findings: Iterable[Finding]) -> None:
        """Turn differences into chores. On an empty table, that rebuilds the whole game."""
        for finding in list(findings):
            self._checklist.add(finding.pair)
        self._stale = True

    def accept_table(self, findings: Iterable[Finding]) -> None:
        """Make the record agree with what is seen. What is a legal move is recorded as that move, so none is free."""
        findings, wrong_table = list(findings), self.wrong_table
        moves = [
            finding
            for finding in findings
            if finding.act and (isinstance(finding.act, acts.TakeStance) or not finding.pair.is_among(self._declined))
        ]
        if corrections := [finding.pair for finding in findings if wrong_table or finding not in moves]:
            self.referee.play(accepting(self.referee.game, corrections))
        if moves and not wrong_table:
            if move := hand_move(best_account(self.referee.game, [finding.pair for finding in moves]), trusted=False):
                self.take(move)
            elif not corrections:
                raise Refusal("that is a move, so it must be played, with its dice, and not just accepted", 29)

    def misread(self, findings: Iterable[Finding]) -> Change:
        """The record is right and the camera is wrong. Returns the correction for the watcher, in its own ids."""
        pairs = [finding.pair for finding in findings]
        self._excused, self._stale = self._excused + pairs, True
        pieces = [
            pair.recorded.but(id=pair.seen.id if pair.seen else f"+{pair.recorded.id}")
            for pair in pairs
            if pair.recorded
        ]
        return Change.of(*pieces, removed=[pair.piece.id for pair in pairs if pair.recorded is None])

    def _catch_up(self, still_moving: Set[str] = frozenset()) -> None:
        """Allow for the entries since the last review, so that nothing which is on the table now counts as a move.

        The exception is the pieces of a move that is being taken in parts: `still_moving`.
        """
        history, twins = self.referee.history, self._review.twins
        for entry in history.entries[self._entries :]:
            with_chores = {chore.wanted.id for chore in self._review.chores if chore.wanted}
            self._stale, self._declined = True, []
            before, after = history.before(entry), history.after(entry)
            if isinstance(entry.events[0], Undone):
                self._checklist.undo(before.landscape, after.landscape, twins, with_chores)
                self._measured_look = None
            elif before.turn != after.turn:
                for id in (with_chores & twins.keys()) - still_moving:
                    self._checklist.start_from(id, twins[id])
            for event in entry.events:
                if isinstance(event, Corrected):
                    self._checklist.already_so(event.change)
        self._entries = len(history.entries)

    def _reviewed(self) -> _Review:
        self._catch_up()
        if self._stale:
            chores = self._checklist.chores(self.referee.game.landscape)
            self._review, self._stale = self._compared(chores, self._look) if self._look else _Review(chores), False
        if not self._review.chores:
            self.in_step = self._entries
        return self._review

    def _compared(self, chores: list[Chore], look: Look) -> _Review:
        game = self.referee.game
        seen = compare(game.landscape, chores, look)
        if seen.wrong_table:
            return _Review(chores, [examine(game, pair, self.metric) for pair in seen.odd], wrong_table=True)
        self._last_fitting_look = look
        for chore in seen.done:
            self._checklist.tick(chore)
        self._excused = [excuse for excuse in self._excused if excuse.is_among(seen.odd)]
        further, guided = gone_further(seen.to_do, look)
        # What cannot be seen counts only if it differed in the same way while it could.
        odd = [pair for pair in seen.odd + further if look.shows(pair) or pair.is_among(self._review.odd)]
        open_ = [pair for pair in odd if not pair.is_among(self._excused)]
        evidence = [pair for pair in open_ if (not pair.seen or pair.seen.sure) and not pair.is_among(self._declined)]
        account = best_account(game, evidence, guided)
        explained = [pair for pair in evidence if pair not in account.unexplained]
        left = [pair for pair in open_ if pair not in explained and pair not in further]
        findings = [examine(account.game, pair, self.metric) for pair in left]
        if account.done:
            findings = [replace(finding, act=None) for finding in findings]
        # A bead that may have been swayed must not be left behind by a turn that ends unasked.
        swapped = any(isinstance(pair.recorded, Bead) and pair.seen and not pair.seen.sure for pair in left)
        ends_a_turn = any(not done.deed.shows for done in account.done)
        move = hand_move(account, trusted=len(left) <= _MOST_UNEXPLAINED and not (swapped and ends_a_turn))
        findings.sort(key=lambda finding: finding.act is None)
        return _Review(seen.to_do, findings, move, explained, odd, seen.twins, seen.hidden)

"""All that a flow knows: the record, what is half entered, the real table, and who has a phone."""

import logging
from collections.abc import Callable, Mapping
from functools import partial

from tablecam.errors import TablecamError
from tablecam.flow.background import Background
from tablecam.flow.drafts import Drafts
from tablecam.flow.practice import is_practice
from tablecam.flow.real_table import RealTable, gist
from tablecam.flow.situation import Situation, for_a_ruler
from tablecam.flow.viewers import Viewer
from tablecam.game.dice import poll_die
from tablecam.game.state import Game, Step
from tablecam.game.terms import Vote
from tablecam.grammar import sentence
from tablecam.pieces import Colour
from tablecam.referee.referee import Referee

log = logging.getLogger(__name__)


class FlowState:
    """`announce` is called, from any thread, when something changes with no act or sight to cause it."""

    def __init__(self, referee: Referee, announce: Callable[[], object]) -> None:
        self.referee, self._announce, self.background = referee, announce, Background(self.report)
        self.drafts = (referee.store and referee.store.note(referee.number, "drafts", Drafts)) or Drafts()
        drawn = referee.game.start.drawn_table
        self.real = None if drawn else RealTable(referee, self.drafts.in_step, self.background)
        self.phones: Mapping[Colour, bool] = {}
        """The seats that have a phone, each with whether it is connected now."""
        self.trouble = ""
        """What went wrong away from any act. The stand-by waits until it is dismissed."""
        self.calls_waived_after = 0
        """The entry at which the players let the map decide a poll's close calls."""
        self._now = Situation(referee)

    @property
    def game(self) -> Game:
        return self.referee.game

    @property
    def now(self) -> Situation:
        history = self.referee.history
        if self._now.history is not history or self._now.entries != len(history.entries):
            self._now = Situation(self.referee)
        return self._now

    @property
    def is_practice(self) -> bool:
        return is_practice(self.game.start.drawn_table, self.game.start.seats)

    def report(self, error: Exception) -> None:
        if isinstance(error, TablecamError):
            self.trouble = sentence(error)
        else:
            log.error("Unexpected error", exc_info=error)
            self.trouble = f"Something went wrong ({type(error).__name__}). Every move so far is saved."
        self._announce()

    def draft(self, **changes: object) -> None:
        self.drafts = self.drafts.model_copy(update=changes)
        if (store := self.referee.store) and self.referee.number:
            self.background.run(partial(store.keep_note, self.referee.number, "drafts", self.drafts))

    @property
    def unread_warnings(self) -> list[str]:
        """What the camera finds wrong with its view, or with the table's size."""
        reading = self.real.reading if self.real else None
        return [each for each in reading.warnings if gist(each) not in self.drafts.acknowledged] if reading else []

    @property
    def faces(self) -> dict[str, int]:
        """The open poll's real dice so far, by voter. Those entered before an undo or a ruler call count again."""
        assert self.game.poll
        fallen = self.referee.history.fallen | self.drafts.faces
        names = {voter.id: poll_die(self.game, voter.id) for voter in self.game.poll.polled.voters}
        return {id: fallen[name] for id, name in names.items() if name in fallen}

    def votes_of(self, colour: Colour) -> dict[str, Vote]:
        """What an owner has chosen for each voter that has an opinion, or else the suggestion."""
        suggested = self.now.suggested_votes(colour)
        return {id: self.drafts.votes.get(poll_die(self.game, id), vote) for id, vote in suggested.items()}

    def casts_for(self, viewer: Viewer, colour: Colour) -> bool:
        """A seat whose phone is connected casts its own votes, and nobody else does."""
        if self.game.seat(colour).standby:
            return False
        return not self.phones.get(colour) if viewer.is_shared else viewer.colour is colour

    def is_move_of(self, viewer: Viewer) -> bool:
        game, seat = self.game, self.game.waiting_on
        if game.result or seat.standby:
            return False
        return self.casts_for(viewer, seat.colour) if game.step is Step.DECLARE else viewer.speaks_for(seat.colour)

    def may_amend(self, viewer: Viewer) -> bool:
        """Settle calls and answer the camera: a seat may in its own turn or vote, or while a stand-by is active."""
        game = self.game
        if game.result or not (viewer.is_shared or viewer.colour):
            return False
        return (
            viewer.speaks_for(game.active) or viewer.colour is game.waiting_on.colour or game.seat(game.active).standby
        )

    def may_correct(self, viewer: Viewer) -> bool:
        """On a drawn table nothing can be misread, so no one player may alter it."""
        return self.may_amend(viewer) and (viewer.is_shared or self.real is not None)

    @property
    def standby_waits_for_a_call(self) -> bool:
        """Its vote may end a poll, so players first get the chance to use a ruler."""
        game, now = self.game, self.now
        if not (game.poll and game.step is Step.DECLARE and self.referee.standby_is_next):
            return False
        return self.calls_waived_after != now.after and bool(for_a_ruler(game.poll) or now.threads_in_poll)

    @property
    def standby_may_move(self) -> bool:
        return self.referee.standby_is_next and not self.trouble and not self.standby_waits_for_a_call

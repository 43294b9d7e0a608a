"""A poll: entering real dice, and declaring the votes."""

from collections.abc import Iterator, Mapping
from itertools import takewhile

from tablecam import marks
from tablecam.flow.acts import Act, HearStandby, SetFace, SetVote
from tablecam.flow.blocks import Ballot, Blocks, Dice, DieFace, Offer, Text
from tablecam.flow.prompts.close_calls import ruler_questions, thread_question
from tablecam.flow.prompts.prompt import Prompt
from tablecam.flow.situation import for_a_ruler
from tablecam.flow.state import FlowState
from tablecam.flow.view import CloseUp
from tablecam.flow.viewers import Viewer
from tablecam.game import acts
from tablecam.game.state import OpenPoll
from tablecam.game.telling import verb
from tablecam.game.terms import Purpose, Reach, Vote
from tablecam.grammar import counted, listed, sentence, signed
from tablecam.landscape import Either
from tablecam.lengths import length
from tablecam.overlay import Shape
from tablecam.pieces import DIE_SIDES
from tablecam.rules import room, toppling, voting

_LEAST_REACH_IN, _CLOSE_UP_MARGIN_IN = 2, 2.5
_EFFECTS = {Vote.FOR: "Faster, left", Vote.AGAINST: "Slower, right", Vote.NEUTRAL: "Neutral"}
_NEXT = {Vote.FOR: Vote.AGAINST, Vote.AGAINST: Vote.NEUTRAL, Vote.NEUTRAL: Vote.FOR}


def facts(voter: Reach, metric: bool) -> str:
    needs = f"{voter.needs}+" if voter.up_to == DIE_SIDES else f"{voter.up_to} or less"
    return f"{length(voter.distance, metric)}, needs {needs}"


def _title(voter: Reach) -> str:
    return f"Voter {voter.id}, counts 2" if voter.weight == 2 else f"Voter {voter.id}"


def ballot(poll: OpenPoll, voter: Reach, metric: bool, vote: Vote | None = None, change: Act | None = None) -> Ballot:
    """With the vote that was cast, or else with `vote`, which `change` alters."""
    assert poll.rolled
    vote, held = poll.votes.get(voter.id, vote), voter.id in poll.rolled.opinions
    if vote:
        words = _EFFECTS[vote] if poll.polled.purpose is Purpose.ALTER else vote.title()
    else:
        words = "Not cast yet" if held and voter.colour in poll.to_declare else "No opinion"
    return Ballot(_title(voter), voter.colour, poll.rolled.dice[voter.id], held, facts(voter, metric), words, change)


class Polling(Prompt):
    def __init__(self, state: FlowState, viewer: Viewer, metric: bool) -> None:
        super().__init__(state, viewer, metric)
        assert self.game.poll
        self.poll, self.purpose = self.game.poll, self.game.poll.polled.purpose
        self.pyramid, _ = toppling.polled(self.game)
        reach_in = max([_LEAST_REACH_IN, *(voter.distance for voter in self.poll.polled.voters)])
        self.close_up = CloseUp(self.pyramid.centre, 2 * (reach_in + _CLOSE_UP_MARGIN_IN))

    def _heading(self) -> Blocks:
        yield Text(f"Poll to {verb(self.game, self.purpose, self.pyramid)}", "heading", "poll")
        if self.state.may_amend(self.viewer):
            yield from ruler_questions(self.game, for_a_ruler(self.poll))
            yield from (thread_question(self.game, call) for call in self.now.threads_in_poll)

    def rests_on(self) -> Iterator[Either]:
        return iter((self.pyramid, *room.near(self.landscape.beads, room.place(self.pyramid), DIE_SIDES)))

    def under(self) -> Iterator[Shape]:
        held = self.poll.rolled.opinions if self.poll.rolled else ()
        return marks.poll_lines(self.landscape, self.pyramid, self.poll.polled.voters, held)


class Rolling(Polling):
    name = "rolling"

    def body(self) -> Blocks:
        yield from self._heading()
        yield Text("Roll a die for each voter, and tap what it shows. A white face gives an opinion.", "aside")
        entered = self.state.faces
        for voter in self.poll.polled.voters:
            yield Text(f"{_title(voter)}: {facts(voter, self.metric)}", colour=voter.colour)
            faces = (
                DieFace(n, SetFace(voter=voter.id, face=n), voter.has_opinion(n), n == entered.get(voter.id))
                for n in range(1, DIE_SIDES + 1)
            )
            yield Dice(f"Voter {voter.id} rolled", tuple(faces))

    def foot(self) -> Blocks:
        if len(faces := self.state.faces) == len(self.poll.polled.voters):
            yield Offer("These are the dice", acts.EnterDice(faces=faces), "check", primary=True)


class Voting(Polling):
    """Everyone sees the votes that are cast. Only those who may cast the others see them, as suggestions."""

    name = "voting"

    def __init__(self, state: FlowState, viewer: Viewer, metric: bool) -> None:
        super().__init__(state, viewer, metric)
        own = [colour for colour in self.poll.to_declare if state.casts_for(viewer, colour)]
        self._uncast = {id: vote for colour in own for id, vote in state.votes_of(colour).items()}
        self._next = list(takewhile(own.__contains__, self.poll.to_declare))
        """The colours that this viewer can declare for now: owners declare in turn (ruling 9)."""

    def _ballot(self, voter: Reach) -> Ballot:
        vote = self._uncast.get(voter.id)
        return ballot(self.poll, voter, self.metric, vote, SetVote(voter=voter.id, vote=_NEXT[vote]) if vote else None)

    def body(self) -> Blocks:
        assert self.poll.rolled
        yield from self._heading()
        order, held = self.game.in_turn_order + list(self.game.conceded), self.poll.rolled.opinions
        yield from map(
            self._ballot, sorted(self.poll.polled.voters, key=lambda v: (v.id not in held, order.index(v.colour)))
        )
        if self._uncast:
            yield Text("Each owner's best vote is suggested. Tap a voter to change its vote.", "aside")

    def _sum(self, votes: Mapping[str, Vote]) -> tuple[str, int]:
        shares = [voter.weight * votes[voter.id].sign for voter in self.poll.polled.voters if voter.id in votes]
        for_, against = sum(share for share in shares if share > 0), -sum(share for share in shares if share < 0)
        return f"{for_} for, {against} against", sum(shares)

    def _effect(self, support: int) -> str:
        id = self.pyramid.id
        if not voting.carries(self.purpose, self.pyramid, support):
            return f"{id} stays as it is"
        if self.purpose is Purpose.ALTER:
            return f"{counted(abs(support), 'point')} of spin or speed"
        if self.purpose is Purpose.STRENGTHEN:
            return f"{id} grows"
        return f"{id} falls, backpedalling {toppling.backpedalling(self.pyramid, support)}"

    def _accept(self) -> Offer:
        """It gives a total only where no vote is left to anyone else, so that the total is the result."""
        votes = {voter.id: self._uncast[voter.id] for colour in self._next for voter in self.poll.opinions(colour)}
        if later := self.poll.to_declare[len(self._next) :]:
            detail = f"Then {listed(self.game.seat(colour).name for colour in later)} will vote."
        else:
            sides, support = self._sum({**self.poll.votes, **votes})
            detail = sentence(f"{sides}, support {signed(support)}: {self._effect(support)}")
        return Offer("Accept these votes", acts.Declare(votes=votes), "check", detail=detail, primary=True)

    def foot(self) -> Blocks:
        if self.poll.votes:
            yield Text(f"Cast so far: {self._sum(self.poll.votes)[0]}.", "aside")
        if self._next:
            yield self._accept()
        elif self.state.standby_waits_for_a_call and self.state.may_amend(self.viewer):
            yield Offer("Go by the map", HearStandby(), "check", detail="The stand-by votes next.", primary=True)
        else:
            yield Text(f"{self.game.waiting_on.name} votes next.", colour=self.game.waiting_on.colour)

"""What the strongest stand-by would do in a person's place, and why."""

from dataclasses import dataclass

import numpy as np

from tablecam.game import acts
from tablecam.game.state import Game, Step
from tablecam.game.telling import offer
from tablecam.game.terms import Level, Purpose, Vote
from tablecam.grammar import counted, listed
from tablecam.landscape import Change, Pyramid
from tablecam.pieces import Colour
from tablecam.rules import stances, toppling
from tablecam.rules.choices import Choices
from tablecam.rules.shifting import way_ahead
from tablecam.rules.triangles import Triangles
from tablecam.standby.choosing import choose


@dataclass(frozen=True)
class Hint:
    """`words` name the act, as a button would. `pieces` are the ids in the words and the reason."""

    act: acts.Play
    words: str
    reason: str
    pieces: tuple[str, ...] = ()


Reason = tuple[str, tuple[str, ...]]


def _depending_on(game: Game, pyramid: Pyramid) -> int:
    """How many voters of other colours are in a triangle of which a stance is a corner."""
    triangles = Triangles.of(game.landscape, pyramid.colour, game.calls)
    inside = triangles.inside[triangles.cornered_by(pyramid)].any(0)
    return int(np.count_nonzero(inside & ~triangles.of_colour(pyramid.colour)))


def _heading_for(game: Game, position: Pyramid) -> Reason:
    """The end of a sentence about where a position is going."""
    if struck := way_ahead(game.landscape, position).struck:
        whose = "your" if struck.colour is game.waiting_on.colour else f"{game.seat(struck.colour).name}'s"
        return f"{position.id} heads for {whose} {struck.id}", (position.id, struck.id)
    return f"{position.id} heads beyond the pale", (position.id,)


def _for_stance(game: Game, act: acts.TakeStance) -> Reason:
    stance = stances.new_stance(game, act)
    own = [each for each in game.landscape.pyramids if each.colour is game.active and not each.lying]
    if len(own) < 2:
        return "You can sway only voters inside a triangle of your stances, and one from here can hold many", ()
    before = Triangles.of(game.landscape, game.active)
    after = Triangles.of(game.landscape.after(Change.of(stance)), game.active)
    others = ~before.of_colour(game.active)
    if gained := int(np.count_nonzero(others & (before.strongest == 0) & (after.strongest > 0))):
        return f"It brings {counted(gained, 'voter')} inside your triangles, where you can sway them", ()
    return "It gives you another cornerstone, with room to grow", ()


def _for_sway(game: Game, act: acts.Sway) -> Reason:
    attempt, colour = Choices(game).sways[act.voter], game.landscape.bead(act.voter).colour
    odds = "needs no die" if attempt.chance == 1 else f"works on a roll of {attempt.target} or less"
    gain = "wins you a voter" if colour is Colour.CLEAR else f"takes a voter from {game.seat(colour).name}"
    corners = attempt.swayable.cornerstones
    return f"It is inside {listed(corners)}, so the sway {odds}, and it {gain}", (act.voter, *corners)


def _for_poll(game: Game, act: acts.CallPoll) -> Reason:
    pyramid = game.landscape.pyramid(act.pyramid)
    if act.purpose is Purpose.ALTER:
        words, pieces = _heading_for(game, pyramid)
        return f"{words}, and the voters near it could change that", pieces
    chance = Choices(game).prospect(act.purpose, pyramid).chance
    odds = "the poll is all but certain" if chance > 0.99 else f"the poll's chance is {chance:.0%}"
    voters = counted(_depending_on(game, pyramid), "voter")
    if act.purpose is Purpose.STRENGTHEN:
        return f"A larger {pyramid.id} makes {voters} easier to sway, and {odds}", (pyramid.id,)
    if pyramid.colour is game.active:
        return f"Lying down, {pyramid.id} can be aimed at a rival's stance, and {odds}", (pyramid.id,)
    owner = game.seat(pyramid.colour).name
    return f"{pyramid.id} is a corner of {owner}'s triangles round {voters}, and {odds}", (pyramid.id,)


def _for_votes(game: Game, vote: Vote) -> Reason:
    assert game.poll
    pyramid, purpose = toppling.polled(game)[0], game.poll.polled.purpose
    if vote is Vote.NEUTRAL:
        return "A vote either way would leave you worse off", (pyramid.id,)
    if purpose is Purpose.ALTER:
        words, pieces = _heading_for(game, pyramid)
        effect = "faster or turn it left" if vote is Vote.FOR else "slower or turn it right"
        return f"{words}, and these votes make it {effect}", pieces
    effects = ("grow", "stay as it is") if purpose is Purpose.STRENGTHEN else ("stay up", "fall")
    return f"They help {pyramid.id} to {effects[vote is Vote.AGAINST]}, which suits you", (pyramid.id,)


def _for_spending(game: Game, act: acts.Spend) -> Reason:
    position, support = toppling.polled(game)
    rate = game.backpedalling[position.id] + support
    if act.on == "speed" and rate <= 0:
        return f"{position.id} stands up again", (position.id,)
    words, pieces = _heading_for(game, toppling.spun(position, support) if act.on == "spin" else position)
    return (f"Then {words}" if act.on == "spin" else f"Then {words} at {rate} in a turn"), pieces


def _reason(game: Game, act: acts.Play) -> Reason:
    match act:
        case acts.Shift():
            words, pieces = _heading_for(game, game.landscape.pyramid(act.pyramid))
            return f"Your positions must shift before you act, and {words}", pieces
        case acts.TakeStance():
            return _for_stance(game, act)
        case acts.Sway():
            return _for_sway(game, act)
        case acts.CallPoll():
            return _for_poll(game, act)
        case acts.Declare():
            return _for_votes(game, next(iter(act.votes.values())))
        case acts.Aim():
            words, pieces = _heading_for(game, toppling.laid(toppling.polled(game)[0], act.travel_deg))
            return f"Then {words}", pieces
        case acts.Spend():
            return _for_spending(game, act)
    return "Nothing that you could try now would leave you better off", ()


def hint(game: Game) -> Hint | None:
    """For whoever the game is waiting on. There is none while it waits for dice, or once it is over."""
    if game.step in (Step.ROLL, Step.OVER):
        return None
    act = choose(game, Level.HARD)
    words = f"Vote {next(iter(act.votes.values()))}" if isinstance(act, acts.Declare) else offer(game, act)
    reason, pieces = _reason(game, act)
    return Hint(act, words, f"{reason}.", pieces)

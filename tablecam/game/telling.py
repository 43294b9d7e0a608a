"""Events in the game's own words, for the screen and the bulletin alike."""

from collections.abc import Iterable, Sequence

from tablecam.game import acts, events
from tablecam.game.state import Game
from tablecam.game.terms import SPIN_DEG, Call, Ending, Purpose, RulerCall, Seat, TouchCall
from tablecam.grammar import counted, listed, sentence, signed
from tablecam.landscape import Bead, Pyramid, turn_between
from tablecam.lengths import short_length
from tablecam.pieces import Colour


def named(piece: Bead | Pyramid) -> str:
    return f"voter {piece.id}" if isinstance(piece, Bead) else piece.id


def angle(turn_deg: float) -> str:
    """A turn as it looks from above, which is the same from every seat."""
    return f"{abs(turn_deg):.0f}\N{DEGREE SIGN} {'counter-clockwise' if turn_deg > 0 else 'clockwise'}"


def voters_named(ids: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(ids))
    return f"{'voter' if len(distinct) == 1 else 'voters'} {listed(distinct)}"


def outcome(result: events.Ended | None, seats: Sequence[Seat], round: int) -> str:
    if result is None:
        return f"Adjourned in round {round}."
    if result.ending is Ending.DRAW:
        return f"Drawn by agreement in round {round}."
    names = listed(seat.name for seat in seats if seat.colour in result.winners)
    how = {Ending.VOTERS: "in", Ending.CONCESSION: "by concession in", Ending.ROUND_LIMIT: "on voters after"}
    return f"{names} {'won' if len(result.winners) == 1 else 'shared the win'} {how[result.ending]} round {round}."


def verb(game: Game, purpose: Purpose, pyramid: Pyramid) -> str:
    """What the active player is trying to do, which depends on whose pyramid it is."""
    own = pyramid.colour is game.active
    if purpose is Purpose.STRENGTHEN:
        return f"strengthen {pyramid.id}"
    if purpose is Purpose.TOPPLE:
        return f"make {pyramid.id} inoperative" if own else f"topple {pyramid.id}"
    return f"{'nuance' if own else 'distort'} {pyramid.id}"


def aim_of(game: Game, polled: events.Polled) -> str:
    """What a poll is for, such as `topple R1`."""
    return verb(game, polled.purpose, game.landscape.pyramid(polled.pyramid))


def _shifted(game: Game, event: events.Shifted) -> str:
    words = f"{event.pyramid} shifts {short_length(event.travelled_in)}"
    if event.struck and game.landscape.pyramid(event.struck).lying:
        words += f" and meets {event.struck}; both stand up"
    elif event.struck:
        words += f", fells {event.struck} and stands up"
    elif event.change.removed:
        words += " and goes beyond the pale"
    if moved := len(event.change.beads):
        words += f"; {counted(moved, 'voter')} {'steps' if moved == 1 else 'step'} aside"
    return words


def _swayed(game: Game, event: events.Swayed) -> str:
    was = game.landscape.bead(event.voter).colour
    needed = "1" if event.target == 1 else f"{event.target} or less"
    odds = f" (rolled {event.die}, needing {needed})" if event.die else ""
    if not event.entered:
        odds = " (the die was not entered)"
    if not event.succeeded:
        return f"fails to sway voter {event.voter}{odds}"
    return f"sways voter {event.voter}{'' if was is Colour.CLEAR else f' away from {was}'}{odds}"


def _spent(game: Game, event: events.PollSpent) -> str:
    assert game.poll
    id, support, rate = event.pyramid, game.poll.support, event.backpedalling.get(event.pyramid)
    own, with_support = game.landscape.piece(id).colour is game.active, f"with support {support:+}"
    match event.kind:
        case "strengthened":
            return (
                f"strengthens {id} to {game.landscape.after(event.change).pyramid(id).size.name.lower()} {with_support}"
            )
        case "toppled":
            return f"{f'makes {id} inoperative' if own else f'topples {id}'} {with_support}; it backpedals at {rate}"
        case "spun":
            return f"spins {id} {angle(SPIN_DEG * support)} {with_support}"
    return f"{'hastens' if support > 0 else 'slows'} {id} to {rate}" if rate else f"slows {id} until it stands up"


def unentered_outcome(game: Game, event: events.PollUnentered) -> str:
    """What the poll did, to follow the active player's name."""
    id, rate = event.pyramid, event.backpedalling.get(event.pyramid)
    was, now = game.landscape.pyramid(id), game.landscape.after(event.change).pyramid(id)
    match event.outcome:
        case "strengthened":
            return f"strengthens {id} to {now.size.name.lower()}"
        case "toppled":
            return f"makes {id} inoperative" if was.colour is game.active else f"topples {id}"
        case "spun":
            return f"spins {id} {angle(turn_between(was, now))}"
    if rate is None:
        return f"slows {id} until it stands up"
    return f"{'hastens' if rate > game.backpedalling[id] else 'slows'} {id} to {rate}"


def _unentered(game: Game, event: events.PollUnentered) -> str:
    words = f"{unentered_outcome(game, event)} (the poll was not entered)"
    return f"{words}; it backpedals at {event.backpedalling[event.pyramid]}" if event.outcome == "toppled" else words


def _settled(call: Call) -> str:
    if isinstance(call, TouchCall):
        return f"a trial shows that {call.pyramid} {'touches' if call.touches else 'clears'} piece {call.other}"
    if isinstance(call, RulerCall):
        side = "under" if call.under else "over"
        return f"a ruler puts voter {call.voter} {side} {call.inches} in from {call.pyramid}"
    return (
        f"a thread puts voter {call.voter} {'left' if call.left else 'right'} of the line from {' to '.join(call.line)}"
    )


def measures_again(game: Game, event: events.Event) -> bool:
    """Whether it is a correction that gives most of the pieces new places, and does nothing else."""
    if not isinstance(event, events.Corrected) or event.change.removed:
        return False
    before, pieces = {piece.id: piece.description for piece in game.landscape.pieces if piece.sure}, event.change.pieces
    return len(pieces) > max(len(before) / 2, 1) and all(before.get(piece.id) == piece.description for piece in pieces)


def _corrected(game: Game, event: events.Corrected) -> str:
    before = {piece.id: piece for piece in game.landscape.pieces}

    def one(piece: Bead | Pyramid) -> str:
        if (was := before.get(piece.id)) is None:
            return f"{piece.description} {piece.id} is added"
        if was.description != piece.description:
            return f"{named(piece)} is a {piece.description}, not a {was.description}"
        return f"{piece.description} {piece.id} is {'confirmed' if was.but(sure=True) == piece else 'moved'}"

    if measures_again(game, event):
        return f"the map is corrected: {len(event.change.pieces)} pieces are measured again"
    parts = [
        *map(one, event.change.pieces),
        *(f"{before[id].description} {id} is removed" for id in event.change.removed),
    ]
    parts += [f"{id} backpedals at {rate}" for id, rate in event.backpedalling.items()]
    return f"the map is corrected: {'; '.join(parts) or 'nothing changes'}"


def move(game: Game, event: events.Event) -> str | None:
    """What the active player did, to follow their name, given the game just before the event."""
    match event:
        case events.StanceTaken():
            return f"takes a new stance, {event.pyramid}"
        case events.Swayed():
            return _swayed(game, event)
        case events.PollSpent():
            return _spent(game, event)
        case events.PollUnentered():
            return _unentered(game, event)
        case events.Counted(carried=False) if game.poll:
            return f"fails to {aim_of(game, game.poll.polled)}, with support {signed(event.support)}"
        case events.Passed(entered=False) if game.poll:
            return f"fails to {aim_of(game, game.poll.polled)} (the poll was not entered)"
        case events.Passed(entered=False):
            return "changes nothing (any dice were not entered)"
        case events.Passed() if not game.swayed:
            return "passes"
    return None


def deed(game: Game, event: events.Event) -> tuple[Seat, str] | None:
    """Who did something, and the words to follow their name. It need not be their turn."""
    match event:
        case events.Conceded():
            return game.seat(event.colour), "concedes"
        case events.HandedOver(seat=seat):
            return game.seat(seat.colour), f"hands {seat.colour} to {seat.name}"
    done = move(game, event)
    return (game.seat(game.active), done) if done else None


def tell(game: Game, event: events.Event) -> str | None:
    """An event as a sentence, given the game just before it. The steps within a poll, and asides, have none."""
    match event:
        case events.Shifted():
            return f"{_shifted(game, event)}."
        case events.DiceSwitched(real=real):
            return "From now on the dice are real." if real else "From now on the app rolls the dice."
        case events.Settled():
            return sentence(_settled(event.call))
        case events.Corrected():
            return sentence(_corrected(game, event))
        case events.Ended():
            return outcome(event, game.seats, game.round)
    done = deed(game, event)
    return f"{done[0].name} {done[1]}." if done else None


def offer(game: Game, act: acts.Play) -> str:
    """An act as the label of a button that would make it."""
    match act:
        case acts.CallPoll():
            return f"Poll to {verb(game, act.purpose, game.landscape.pyramid(act.pyramid))}"
        case acts.PollByHand():
            return f"{game.seat(game.active).name}'s poll on {act.pyramid} carried"
        case acts.Sway():
            return f"Try to sway voter {act.voter}"
        case acts.SwayByHand():
            return f"{game.seat(game.active).name} swayed {voters_named(act.voters)}"
        case acts.Shift():
            return f"Shift {act.pyramid}"
        case acts.Spend():
            return f"Spend it on {act.on}"
        case acts.Aim():
            return "Aim it this way"
        case acts.TakeStance():
            return "Take this stance"
        case acts.EnterDice():
            return "These are the dice"
        case acts.Declare():
            return "Declare these votes"
    return "End the turn"

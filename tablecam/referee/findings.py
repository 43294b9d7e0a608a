"""What a difference between table and record means: an act that is being made, or something out of order."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from tablecam.errors import Refusal
from tablecam.game import acts
from tablecam.game.state import Game
from tablecam.game.telling import named, sentence
from tablecam.game.terms import Purpose
from tablecam.landscape import Bead, Change, Pyramid, turn_between
from tablecam.pieces import Colour, Size
from tablecam.referee.differences import OUT_OF_PLACE_IN, Pair
from tablecam.rules import room, stances
from tablecam.rules.deciding import decide
from tablecam.rules.shifting import travel


@dataclass(frozen=True)
class Finding:
    """A difference in words. `act` is the legal act that it looks like; without one, `ruling` is what it breaks."""

    pair: Pair
    words: str
    ruling: int = 27
    act: acts.Play | None = None


def _described(pair: Pair) -> str:
    recorded, seen = pair.recorded, pair.seen
    if recorded is None:
        maybe = "is" if pair.piece.sure else "may be"
        return f"there {maybe} a new {pair.piece.description} at ({pair.piece.x:.1f}, {pair.piece.y:.1f})"
    if seen is None:
        return f"{named(recorded)}, a {recorded.description}, is missing"
    moved_in = math.dist(recorded.centre, seen.centre)
    off = f"{moved_in:.1f} in from its place"
    if recorded.description != seen.description:
        looks = f"{'is' if seen.sure else 'may be'} a {seen.description}"
        swap = f"{named(recorded)} is recorded as a {recorded.description}, and {looks}"
        return swap + f" {off}" * (moved_in > OUT_OF_PLACE_IN)
    if moved_in > OUT_OF_PLACE_IN / 2 or isinstance(recorded, Bead) or isinstance(seen, Bead):
        return f"{named(recorded)} is {off}"
    turn_deg = turn_between(recorded, seen)
    return f"{recorded.id} is turned {abs(turn_deg):.0f}\N{DEGREE SIGN} {'counter-' * (turn_deg > 0)}clockwise"


def _new_stance(game: Game, seen: Pyramid) -> acts.TakeStance:
    """Where it was seen, eased clear of anything that it only seems to overlap."""
    if seen.colour is not game.active:
        raise Refusal(f"it is {game.seat(game.active).name}'s turn", 4)
    if seen.lying or seen.size is not Size.SMALL:
        raise Refusal("a new stance is small, and stands", 16)
    act = acts.TakeStance(x=seen.x, y=seen.y, heading=seen.heading, error_in=seen.error_in)
    eased = stances.nearest_room(game, act)
    return eased if math.dist((eased.x, eased.y), seen.centre) <= OUT_OF_PLACE_IN else act


def _looks_like(game: Game, pair: Pair) -> acts.Play | None:
    match pair.recorded, pair.seen:
        case None, Pyramid() as seen:
            return _new_stance(game, seen)
        case Bead() as recorded, Bead() as seen if recorded.colour is not seen.colour:
            if seen.colour not in (Colour.CLEAR, game.active):
                raise Refusal(f"it is {game.seat(game.active).name}'s turn", 4)
            return acts.Sway(voter=recorded.id)
        case Pyramid() as recorded, None if recorded.id in game.to_shift:
            return acts.Shift(pyramid=recorded.id)
        case Pyramid() as recorded, Pyramid() as seen if recorded.colour is seen.colour:
            along = (room.place(seen) - room.place(recorded)) / travel(recorded)
            if recorded.lying and along.real > max(OUT_OF_PLACE_IN, 2 * abs(along.imag)):
                return acts.Shift(pyramid=recorded.id)
            if abs(along) < 2 * OUT_OF_PLACE_IN and seen.size == recorded.size + 1 and not seen.lying:
                return acts.CallPoll(purpose=Purpose.STRENGTHEN, pyramid=recorded.id)
            if abs(along) < 2 * OUT_OF_PLACE_IN and seen.size == recorded.size and (seen.lying or recorded.lying):
                return acts.CallPoll(purpose=Purpose.ALTER if recorded.lying else Purpose.TOPPLE, pyramid=recorded.id)
    return None


def examine(game: Game, pair: Pair) -> Finding:
    words = sentence(_described(pair))
    try:
        if (act := _looks_like(game, pair)) is None or game.waiting_on.standby:
            return Finding(pair, words)
        # Any die will do to find out whether the act may be tried.
        trial = act.model_copy(update={"die": 1}) if isinstance(act, acts.Sway) and game.rolls_by_hand else act
        decide(game, trial, lambda _: 1)
    except Refusal as refusal:
        return Finding(pair, f"{words} {sentence(refusal.reason)}", refusal.ruling)
    return Finding(pair, words, act=act)


def accepting(game: Game, pairs: Sequence[Pair]) -> acts.Correct:
    """The correction that makes the record agree with the table. A piece that is newly lying backpedals at 1."""
    landscape, pieces = game.landscape, []
    for pair in pairs:
        if seen := pair.seen:
            id = (
                pair.recorded.id
                if pair.recorded
                else landscape.unused_id(None if isinstance(seen, Bead) else seen.colour)
            )
            # A bead that was only swapped keeps its place (ruling 15).
            stays = (
                isinstance(seen, Bead)
                and pair.recorded
                and math.dist(seen.centre, pair.piece.centre) <= OUT_OF_PLACE_IN
            )
            pieces.append(pair.piece.but(colour=seen.colour) if stays else seen.but(id=id))
            landscape = landscape.after(Change.of(pieces[-1]))
    rates = {p.id: 1 for p in pieces if isinstance(p, Pyramid) and p.lying and p.id not in game.backpedalling}
    removed = [pair.piece.id for pair in pairs if pair.seen is None]
    return acts.Correct(change=Change.of(*pieces, removed=removed), backpedalling=rates)

"""Whose turn it is, and how a game ends (rulings 1, 4, 5 and 21)."""

from tablecam.game.events import Ended, TurnBegan
from tablecam.game.state import Game
from tablecam.game.terms import VOTERS_TO_WIN, Ending
from tablecam.pieces import Colour


def turn_of(game: Game, colour: Colour, round: int) -> TurnBegan:
    positions = tuple(each.id for each in game.landscape.pyramids if each.colour is colour and each.lying)
    return TurnBegan(turn=game.turn + 1, round=round, colour=colour, to_shift=positions)


def _leaders(game: Game) -> tuple[Colour, ...]:
    voters, playing = game.voters, [seat.colour for seat in game.seats if seat.colour not in game.conceded]
    return tuple(colour for colour in playing if voters[colour] == max(voters[other] for other in playing))


def won(game: Game) -> Ended | None:
    """The ending that has come about at once, if any."""
    leaders = _leaders(game)
    if game.voters[leaders[0]] >= VOTERS_TO_WIN:
        return Ended(ending=Ending.VOTERS, winners=leaders)
    return Ended(ending=Ending.CONCESSION, winners=leaders) if len(game.in_turn_order) == 1 else None


def next_turn(game: Game) -> TurnBegan | Ended:
    colours = [seat.colour for seat in game.seats]
    colour = next(colour for colour in game.in_turn_order if colour is not game.active)
    round = game.round + (colours.index(colour) < colours.index(game.active))
    if game.house.round_limit and round > game.house.round_limit:
        return Ended(ending=Ending.ROUND_LIMIT, winners=_leaders(game))
    return turn_of(game, colour, round)

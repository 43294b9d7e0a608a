"""Whose turn it is, the race to 20, and who is close to winning it."""

from tablecam.flow.blocks import Blocks, caution
from tablecam.flow.view import Score, SeatScore
from tablecam.flow.wording import percent
from tablecam.game.state import Game, Step
from tablecam.game.terms import VOTERS_TO_WIN, Seat
from tablecam.grammar import counted, listed
from tablecam.pieces import Colour
from tablecam.rules.choices import Choices


def _seat(game: Game, seat: Seat) -> SeatScore:
    voters, platform, out = game.voters[seat.colour], game.platform(seat.colour), seat.colour in game.conceded
    spare = listed(f"{left} {size.name.lower()}" for size, left in platform.items())
    standing = f"{seat.name}, {seat.colour}: {counted(voters, 'voter')}"
    text = f"{standing}; conceded." if out else f"{standing}; {spare} pyramids to spare."
    return SeatScore(seat.colour, seat.name, voters, tuple(platform.values()), seat.standby, out, text)


def _banner(game: Game, own: Colour | None) -> str:
    if game.result:
        return "Game over"
    if game.step is Step.DECLARE and game.waiting_on.colour is own:
        return "Your vote"
    return "Your turn" if game.active is own else f"{game.seat(game.active).name}'s turn"


def score(game: Game, own: Colour | None = None) -> Score:
    """As the player of the colour `own` reads it."""
    limit = game.house.round_limit
    return Score(
        _banner(game, own),
        f"Round {game.round} of {limit}" if limit else f"Round {game.round}",
        None if game.result else game.active,
        VOTERS_TO_WIN,
        tuple(_seat(game, seat) for seat in game.seats),
    )


def win_warnings(choices: Choices) -> Blocks:
    game = choices.game
    for colour in game.in_turn_order:
        if chance := choices.chance_to_win(colour):
            when = "this turn" if colour is game.active and not game.poll else "next turn"
            yield caution(f"{game.seat(colour).name} can win {when}: {percent(chance)}.", "flag-checkered")

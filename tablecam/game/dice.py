"""Dice belong to the turn, the action and the piece (ruling 28), so each has a name."""

from collections.abc import Callable, Iterator, Mapping
from random import Random, SystemRandom

from tablecam.game.events import Event, Rolled, Swayed
from tablecam.game.state import Game
from tablecam.pieces import DIE_SIDES

Dice = Callable[[str], int]
"""Gives the face of the die with a name."""


def poll_die(game: Game, voter: str) -> str:
    assert game.poll
    return repr((game.turn, game.poll.polled.purpose.value, game.poll.polled.pyramid, voter))


def sway_die(game: Game, voter: str) -> str:
    """A voter that is swayed twice has another colour the second time, and so another die."""
    return repr((game.turn, "sway", voter, game.landscape.bead(voter).colour.value))


def faces_in(game: Game, event: Event) -> Iterator[tuple[str, int]]:
    """The named dice that fell in an event, given the game just before it."""
    if isinstance(event, Rolled):
        yield from ((poll_die(game, voter), face) for voter, face in event.dice.items())
    elif isinstance(event, Swayed) and event.die:
        yield sway_die(game, event.voter), event.die


def app_dice(seed: int | None, fallen: Mapping[str, int]) -> Dice:
    """Dice that repeat those that have `fallen`. New ones come from the seed, or without one from the system."""

    def roll(name: str) -> int:
        return fallen.get(name) or (SystemRandom() if seed is None else Random(f"{seed} {name}")).randint(1, DIE_SIDES)

    return roll

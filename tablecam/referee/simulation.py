"""Games that stand-bys play against each other on a made-up pour."""

from collections.abc import Sequence
from itertools import count, islice
from random import Random

from tablecam.game.history import History
from tablecam.game.terms import HouseRules
from tablecam.referee.referee import Referee
from tablecam.rules.setting_up import draw_seats, pour, start

MOST_ROUNDS = 150


def names_for(players: int, given: Sequence[str] = ()) -> list[str]:
    """The given names, then enough others for the stand-bys."""
    spare = (name for n in count(1) if (name := f"Stand-by {n}").casefold() not in map(str.casefold, given))
    return [*given, *islice(spare, max(players - len(given), 0))]


def simulate(names: Sequence[str], seed: int) -> History:
    """One whole game. The seed fixes the seats, the pour and the dice."""
    rng = Random(seed)
    seats = [seat.model_copy(update={"standby": True}) for seat in draw_seats(names, rng=rng)]
    house = HouseRules(round_limit=MOST_ROUNDS)
    referee = Referee.begin(start(pour(len(names), rng=rng), seats, house, seed=seed, drawn_table=True))
    while not referee.game.result:
        referee.play_for_standby()
    return referee.history

"""A player in another process, for a test to kill."""

from random import Random

from tablecam import Referee, Store
from tablecam.standby.random_play import choose_at_random
from tests.tables import random_game


def play_until_killed(folder, seed, acknowledge):
    store, rng = Store(folder), Random(seed)
    referee = Referee.resume(store) if store.games() else None
    while True:
        if referee is None or referee.game.result or len(referee.history.entries) > 60:
            referee = random_game(seed, 1, store=store)
            entry = referee.history.entries[0]
        elif referee.undoable and rng.random() < 0.3:
            entry = referee.undo()
        else:
            entry = referee.play(choose_at_random(referee.game, rng))
        acknowledge.send((referee.number, entry.number, entry.at))

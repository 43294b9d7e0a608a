"""The headline and the opening paragraph, drawn from how the game went."""

from collections.abc import Sequence
from itertools import groupby

from tablecam.bulletin.race import leader, ranked
from tablecam.game.state import Game
from tablecam.game.telling import counted, listed, outcome
from tablecam.game.terms import VOTERS_TO_WIN, Ending
from tablecam.pieces import Colour

WITHIN_REACH = VOTERS_TO_WIN - 5
_COMEBACK = 5
_SURGE = 6
_LANDSLIDE = 10
_NARROW = 3


def _deficit(game: Game, colour: Colour) -> int:
    voters = game.voters
    return max(voters[seat.colour] for seat in game.seats) - voters[colour]


def _victory(frames: Sequence[Game]) -> str:
    game = frames[-1]
    (winner, most), (second, fewer), *_ = ranked(game)
    name, rival = game.seat(winner).name, game.seat(second).name
    behind = max(_deficit(frame, winner) for frame in frames)
    if behind >= _COMEBACK:
        return f"{name} comes from {behind} voters behind to win"
    if 0 < most - fewer <= _NARROW:
        return f"{name} edges out {rival}, {most} to {fewer}"
    if most - fewer >= _LANDSLIDE:
        return f"{name} wins by a landslide"
    if (surge := most - frames[-2].voters[winner]) >= _SURGE:
        return f"{name} sweeps to power with {surge} voters in one turn"
    return f"{name} beats {rival}, {most} to {fewer}" if behind else f"{name} wins without once trailing"


def _adjournment(frames: Sequence[Game]) -> str:
    game = frames[-1]
    (first, most), *_ = standing = [each for each in ranked(game) if each[0] not in game.conceded]
    if len(frames) == 1:
        return "The voters await a first move"
    if not most:
        return "No voter has committed as play adjourns"
    if leader(game) is None:
        level = listed(game.seat(colour).name for colour, voters in standing if voters == most)
        return f"{level} are level as play adjourns"
    if most >= WITHIN_REACH:
        return f"{game.seat(first).name} is {counted(VOTERS_TO_WIN - most, 'voter')} from power as play adjourns"
    return f"{game.seat(first).name} leads by {most - standing[1][1]} as play adjourns"


def headline(frames: Sequence[Game]) -> str:
    """`frames` are the game at the pour and after each turn."""
    game = frames[-1]
    if game.result is None:
        return _adjournment(frames)
    names = listed(game.seat(colour).name for colour in game.result.winners)
    if game.result.ending is Ending.DRAW:
        return f"Rivals agree a draw in round {game.round}"
    if len(game.result.winners) > 1:
        return f"{names} share power"
    if game.result.ending is Ending.CONCESSION:
        quitters = listed(game.seat(colour).name for colour in game.conceded)
        return f"{names} takes power as {quitters} concede{'s' * (len(game.conceded) == 1)}"
    return f"{names} is ahead when time runs out" if game.result.ending is Ending.ROUND_LIMIT else _victory(frames)


def standfirst(frames: Sequence[Game], now: Game) -> str:
    """`now` is where the game stands, which may be in a turn that has no frame yet."""
    sentences = [outcome(now.result, now.seats, now.round)]
    if not now.result:
        sentences.append(f"{now.waiting_on.name} is to play.")
    if (changes := len(list(groupby(filter(None, map(leader, frames))))) - 1) > 0:
        times = {1: "once", 2: "twice"}.get(changes, f"{changes} times")
        sentences.append(f"The lead changed hands {times} in {counted(len(frames) - 1, 'turn')}.")
    if clear := now.voters[Colour.CLEAR]:
        sentences.append(f"Still uncommitted: {counted(clear, 'voter')}.")
    return " ".join(sentences)

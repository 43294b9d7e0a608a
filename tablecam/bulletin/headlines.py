"""The headline and the opening paragraph, drawn from how the game went."""

from collections.abc import Sequence
from itertools import groupby

from tablecam.bulletin.race import (
    WITHIN_REACH,
    ahead_since,
    furthest_behind,
    leader,
    nearest_rival,
    ranked,
    sole_winner,
)
from tablecam.game.state import Game
from tablecam.game.telling import outcome
from tablecam.game.terms import VOTERS_TO_WIN, Ending
from tablecam.grammar import counted, listed

_COMEBACK = 5
_SURGE = 6
_LANDSLIDE = 10
_NARROW = 3


def _victory(frames: Sequence[Game]) -> str:
    game = frames[-1]
    (winner, most), (second, fewer), *_ = ranked(game)
    name, rival = game.seat(winner).name, game.seat(second).name
    _, behind = furthest_behind(frames, winner)
    if behind >= _COMEBACK:
        return f"{name} comes from {behind} voters behind to win"
    if 0 < most - fewer <= _NARROW:
        return f"{name} edges out {rival}, {most} to {fewer}"
    if most - fewer >= _LANDSLIDE:
        return f"{name} wins by a landslide"
    if (surge := most - frames[-2].voters[winner]) >= _SURGE:
        return f"{name} sweeps to power with {surge} voters in one turn"
    return f"{name} beats {rival}, {most} to {fewer}" if behind else f"{name} wins without once trailing"


def _level_at_the_top(game: Game) -> tuple[str, int]:
    """The names of those still playing who have the most voters, and how many that is."""
    playing = [(colour, voters) for colour, voters in ranked(game) if colour not in game.conceded]
    most = playing[0][1]
    return listed(game.seat(colour).name for colour, voters in playing if voters == most), most


def _adjournment(frames: Sequence[Game]) -> str:
    game = frames[-1]
    (first, most), *_ = standing = [each for each in ranked(game) if each[0] not in game.conceded]
    if len(frames) == 1:
        return "The voters await a first move"
    if not most:
        return "No voter has committed as play adjourns"
    if leader(game) is None:
        return f"{_level_at_the_top(game)[0]} are level as play adjourns"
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
        return f"{names} takes power as {quitters} {'concedes' if len(game.conceded) == 1 else 'concede'}"
    return f"{names} is ahead when time runs out" if game.result.ending is Ending.ROUND_LIMIT else _victory(frames)


def _margin(game: Game) -> str:
    """The count at the top."""
    voters, first = game.voters, sole_winner(game) or leader(game)
    if first is None:
        level, most = _level_at_the_top(game)
        return f"{level} {'were' if game.result else 'are'} level at {counted(most, 'voter')}." if most else ""
    rival = nearest_rival(game, first)
    name, other, count = game.seat(first).name, game.seat(rival).name, f"{voters[first]} to {voters[rival]}"
    if voters[first] <= voters[rival]:
        return f"{other} conceded with {counted(voters[rival], 'voter')}, against {voters[first]} for {name}."
    gap = counted(voters[first] - voters[rival], "voter")
    if sole_winner(game):
        return f"The margin over {other} was {gap}, {count}."
    return f"{name} {'led' if game.result else 'leads'} {other} by {gap}, {count}."


def _deciding_moment(frames: Sequence[Game]) -> str:
    """How the winner, or the leader, came to be ahead."""
    game, first = frames[-1], leader(frames[-1])
    if first is None or (game.result and game.result.ending in (Ending.DRAW, Ending.CONCESSION)):
        return ""
    if not (since := ahead_since(frames)):
        return f"{game.seat(first).name} {'led' if game.result else 'has led'} from the start."
    then, before = frames[since], frames[since - 1]
    moment = f"{then.seat(first).name} went ahead{' for good' if game.result else ''} in round {then.round}"
    if quitters := [c for c in then.conceded[len(before.conceded) :] if then.voters[c] >= then.voters[first]]:
        moment += f", as {listed(then.seat(colour).name for colour in quitters)} conceded"
    elif (gain := then.voters[first] - before.voters[first]) > 0:
        moment += f", with a gain of {counted(gain, 'voter')} in one turn"
    else:
        moment += f", as {then.seat(nearest_rival(before, first)).name} lost ground"
    at, deficit = furthest_behind(frames, first)
    if deficit < _NARROW:
        return f"{moment}."
    rival = frames[at].seat(nearest_rival(frames[at], first)).name
    return f"From {deficit} behind {rival} in round {max(frames[at].round, 1)}, {moment}."


def standfirst(frames: Sequence[Game], now: Game) -> str:
    """The result, the margin and the deciding moment. `now` may be in a turn that has no frame yet."""
    sentences = [outcome(now.result, now.seats, now.round), _margin(now), _deciding_moment(frames)]
    if (changes := len(list(groupby(filter(None, map(leader, frames))))) - 1) > 1:
        sentences.append(f"The lead changed hands {'twice' if changes == 2 else f'{changes} times'}.")
    if not now.result:
        sentences.append(f"{now.waiting_on.name} is to play.")
    return " ".join(filter(None, sentences))

"""The few moments that shaped a game."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from tablecam.bulletin.chronicle import Turn
from tablecam.bulletin.race import WITHIN_REACH, ahead_since, furthest_behind, leader, nearest_rival, sole_winner
from tablecam.game import events
from tablecam.game.state import Game
from tablecam.game.terms import VOTERS_TO_WIN, Ending
from tablecam.grammar import counted, listed

MOST_POINTS = 6
_NOTABLE_VOTERS = 3


class Title(StrEnum):
    """The most telling first. Whatever a headline can rest on is among the first `MOST_POINTS`."""

    FINISH = "The finish"
    CONCESSION = "Concession"
    BEHIND = "Furthest behind"
    LEAD = "Last change of lead"
    SWING = "Biggest swing"
    FALL = "Hardest fall"
    LOSS = "Heaviest loss"
    FIRST = "First voters"
    COLLISION = "Collision"
    REACH = "Within reach"
    PALE = "Beyond the pale"


_TOLD_BY_THE_FINISH = (Title.SWING, Title.FIRST, Title.REACH)
# Within one turn, causes come before the count that they lead to, and the ending comes last.
_IN_A_TURN = tuple(reversed(Title))


@dataclass(frozen=True)
class TurningPoint:
    """Of those with one `title`, the greatest `size` is printed; of equals, the earliest."""

    turn: Turn
    title: Title
    text: str
    size: int = 0


def _players(turn: Turn, one_does: str, several_do: str) -> str:
    """Whoever moved in a turn, with a verb. They are two if the seat changed hands part-way."""
    return f"{listed(seat.name for seat in turn.players)} {one_does if len(turn.players) == 1 else several_do}"


def _gains_and_losses(turns: Sequence[Turn], pour: Game) -> Iterator[TurningPoint]:
    before = pour.voters
    anyone = any(before[seat.colour] for seat in pour.seats)
    for turn in turns:
        game, voters, gains = turn.game, turn.game.voters, _players(turn, "gains", "gain")
        held = voters[game.active]
        gain = held - before[game.active]
        if game.result and game.result.ending is Ending.VOTERS and game.active in game.result.winners:
            yield TurningPoint(turn, Title.FINISH, f"{gains} {counted(gain, 'voter')} to reach {held}.")
        if gain > 0 and not anyone:
            text = f"{_players(turn, 'is', 'are')} the first to win support: {counted(gain, 'voter')}."
            yield TurningPoint(turn, Title.FIRST, text)
        if VOTERS_TO_WIN > held >= WITHIN_REACH > before[game.active]:
            text = f"{game.seat(game.active).name} has {held} voters, {VOTERS_TO_WIN - held} short of a win."
            yield TurningPoint(turn, Title.REACH, text)
        if gain >= _NOTABLE_VOTERS:
            yield TurningPoint(turn, Title.SWING, f"{gains} {gain} voters in one turn.", gain)
        for seat in game.seats:
            if game.swayed and (loss := before[seat.colour] - voters[seat.colour]) >= _NOTABLE_VOTERS:
                text = f"{_players(turn, 'strips', 'strip')} {seat.name} of {loss} voters."
                yield TurningPoint(turn, Title.LOSS, text, loss)
        before, anyone = voters, anyone or gain > 0


def _in_the_race(turns: Sequence[Turn], pour: Game) -> Iterator[TurningPoint]:
    frames = [pour, *(turn.game for turn in turns)]
    if winner := sole_winner(frames[-1]):
        at, deficit = furthest_behind(frames, winner)
        if at and deficit >= _NOTABLE_VOTERS:
            game, rival = frames[at], nearest_rival(frames[at], winner)
            text = f"{game.seat(winner).name} trails {game.seat(rival).name} by {deficit}, "
            yield TurningPoint(turns[at - 1], Title.BEHIND, f"{text}{game.voters[winner]} to {game.voters[rival]}.")
    ahead = leader(pour)
    for number, (turn, game) in enumerate(zip(turns, frames[1:], strict=True), 1):
        if (first := leader(game)) and ahead and first is not ahead and ahead not in game.conceded:
            text = f"{game.seat(first).name} overtakes {game.seat(ahead).name}, "
            text += f"{game.voters[first]} to {game.voters[ahead]}"
            held_on = first is winner and number < len(turns) and ahead_since(frames) == number
            yield TurningPoint(turn, Title.LEAD, f"{text}, and is never caught." if held_on else f"{text}.", number)
        ahead = first or ahead


def _on_the_table(turns: Sequence[Turn]) -> Iterator[TurningPoint]:
    for turn in turns:
        for line in turn.lines:
            landscape = line.before.landscape
            match line.event:
                case events.Conceded():
                    yield TurningPoint(turn, Title.CONCESSION, line.text, turn.number)
                case events.PollSpent(kind="toppled", pyramid=id) | events.PollUnentered(outcome="toppled", pyramid=id):
                    against = landscape.pyramid(id).size + line.event.backpedalling.get(id, 0)
                    yield TurningPoint(turn, Title.FALL, line.text, against)
                case events.Shifted(struck=str(id)):
                    yield TurningPoint(turn, Title.COLLISION, line.text, landscape.pyramid(id).size)
                case events.Shifted(pyramid=id) if line.event.change.removed:
                    yield TurningPoint(turn, Title.PALE, line.text, landscape.pyramid(id).size)


def turning_points(turns: Sequence[Turn], pour: Game) -> list[TurningPoint]:
    """In order of play. One turn may have several."""
    found = [*_gains_and_losses(turns, pour), *_in_the_race(turns, pour), *_on_the_table(turns)]
    chosen: list[TurningPoint] = []
    for title in Title:
        best = max((point for point in found if point.title is title), key=lambda point: point.size, default=None)
        if best and not (
            title in _TOLD_BY_THE_FINISH and chosen and chosen[0].title is Title.FINISH and chosen[0].turn is best.turn
        ):
            chosen.append(best)
    return sorted(chosen[:MOST_POINTS], key=lambda point: (point.turn.number, _IN_A_TURN.index(point.title)))

"""The few turns that shaped a game."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tablecam.bulletin.chronicle import Turn
from tablecam.bulletin.headlines import WITHIN_REACH
from tablecam.bulletin.race import leader
from tablecam.game import events
from tablecam.game.state import Game
from tablecam.game.telling import counted
from tablecam.game.terms import VOTERS_TO_WIN, Ending

MOST_POINTS = 6
_NOTABLE_SWAY = 3


@dataclass(frozen=True)
class TurningPoint:
    """Of those with one `title`, the greatest `size` is printed; of equals, the earliest."""

    turn: Turn
    title: str
    text: str
    size: int = 0


def _in_the_race(turns: Sequence[Turn], pour: Game) -> Iterator[TurningPoint]:
    before, ahead = pour.voters, leader(pour)
    anyone = any(before[seat.colour] for seat in pour.seats)
    for turn in turns:
        game, name, voters = turn.game, turn.seat.name, turn.game.voters
        held = voters[game.active]
        gain = held - before[game.active]
        if game.result and game.result.ending is Ending.VOTERS and gain > 0:
            yield TurningPoint(turn, "The finish", f"{name} gains {counted(gain, 'voter')} to reach {held}.")
        if gain > 0 and not anyone:
            yield TurningPoint(turn, "First voters", f"{name} is the first to win support: {counted(gain, 'voter')}.")
        if (first := leader(game)) and ahead and first is not ahead:
            text = f"{game.seat(first).name} takes the lead from {game.seat(ahead).name} with {voters[first]}."
            yield TurningPoint(turn, "Last change of lead", text, turn.number)
        if held >= WITHIN_REACH > before[game.active]:
            yield TurningPoint(
                turn, "Within reach", f"{name} has {held} voters, {VOTERS_TO_WIN - held} short of a win."
            )
        if gain >= _NOTABLE_SWAY:
            yield TurningPoint(turn, "Biggest swing", f"{name} gains {gain} voters in one turn.", gain)
        for seat in game.seats:
            if game.swayed and (loss := before[seat.colour] - voters[seat.colour]) >= _NOTABLE_SWAY:
                yield TurningPoint(turn, "Heaviest loss", f"{name} strips {seat.name} of {loss} voters.", loss)
        before, ahead, anyone = voters, first or ahead, anyone or gain > 0


def _on_the_table(turns: Sequence[Turn]) -> Iterator[TurningPoint]:
    for turn in turns:
        for line in turn.lines:
            match line.event:
                case events.Conceded():
                    yield TurningPoint(turn, "Concession", line.text, turn.number)
                case events.PollSpent(kind="toppled") if line.poll:
                    yield TurningPoint(turn, "Hardest fall", line.text, -line.poll.support)
                case events.Shifted(struck=str(id)):
                    yield TurningPoint(turn, "Collision", line.text, line.before.landscape.pyramid(id).size)
                case events.Shifted(pyramid=id) if line.event.change.removed:
                    yield TurningPoint(turn, "Beyond the pale", line.text, line.before.landscape.pyramid(id).size)


_BY_INTEREST = (
    "The finish",
    "Concession",
    "Last change of lead",
    "Biggest swing",
    "Hardest fall",
    "Heaviest loss",
    "First voters",
    "Collision",
    "Within reach",
    "Beyond the pale",
)


def turning_points(turns: Sequence[Turn], pour: Game) -> list[TurningPoint]:
    """In order of play, with at most one for a turn."""
    found = [*_in_the_race(turns, pour), *_on_the_table(turns)]
    chosen: dict[int, TurningPoint] = {}
    for title in _BY_INTEREST:
        best = max((point for point in found if point.title == title), key=lambda point: point.size, default=None)
        if best and len(chosen) < MOST_POINTS:
            chosen.setdefault(best.turn.number, best)
    return [chosen[number] for number in sorted(chosen)]

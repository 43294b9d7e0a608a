"""The play that stands, turn by turn."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from tablecam.game import events
from tablecam.game.events import Entry, Event, Pressed
from tablecam.game.folding import apply
from tablecam.game.history import History, keep_standing
from tablecam.game.state import Game, OpenPoll
from tablecam.game.telling import tell, verb
from tablecam.game.terms import Seat


@dataclass(frozen=True)
class Line:
    """One thing that happened, with the game just `before` it and the `poll` that decided it, if one did."""

    text: str
    failed: bool
    event: Event
    before: Game
    poll: OpenPoll | None = None


@dataclass
class Turn:
    """`game` is the game at the turn's end. `bylines` has the author of each of `press`."""

    game: Game
    entries: list[int] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    press: list[Pressed] = field(default_factory=list)
    bylines: list[Seat] = field(default_factory=list)

    @property
    def number(self) -> int:
        return self.game.turn

    @property
    def round(self) -> int:
        return self.game.round

    @property
    def seat(self) -> Seat:
        return self.game.seat(self.game.active)


def aim_of(game: Game, polled: events.Polled) -> str:
    """What a poll is for, such as `topple R1`."""
    return verb(game, polled.purpose, game.landscape.pyramid(polled.pyramid))


def _line(before: Game, event: Event, after: Game) -> Line | None:
    if (text := tell(before, event)) is None:
        return None
    failed = isinstance(event, events.Counted) or (isinstance(event, events.Swayed) and not event.succeeded)
    poll = after.poll if isinstance(event, events.Counted | events.PollSpent) else None
    return Line(text, failed, event, before, poll)


def _close(turn: Turn) -> None:
    """Tell of a poll that an adjournment, a concession or a draw has cut short."""
    if (poll := turn.game.poll) and not any(line.poll for line in turn.lines):
        text = f"{turn.seat.name} calls a poll to {aim_of(turn.game, poll.polled)}, which is left unfinished."
        turn.lines.append(Line(text, False, poll.polled, turn.game, poll))


def turn_numbered(turns: Sequence[Turn], number: int) -> Turn:
    """Press and deals outlive an undo, so those of a turn that no longer exists go to the last one."""
    return turns[min(number, len(turns)) - 1]


def seats_for(history: History, turns: Sequence[Turn], entry: Entry, turn: int) -> Game:
    """The game whose seats name the authors of an aside about a turn, which may have been written long after it."""
    then = history.before(entry)
    return then if then.turn == turn else turn_numbered(turns, turn).game


def chronicle(history: History) -> list[Turn]:
    """Every turn that has begun, so the last of an adjourned game may have no lines. Entry 1, the pour, is in none."""
    turns: list[Turn] = []
    for entry in history.standing:
        game = history.before(entry)
        if turns:
            turns[-1].entries.append(entry.number)
        for event in entry.events:
            before, game = game, apply(game, event)
            if isinstance(event, events.TurnBegan | events.Ended) and turns:
                _close(turns[-1])
            if isinstance(event, events.TurnBegan):
                turns.append(Turn(game))
            elif turns:
                turns[-1].game = game
                turns[-1].lines += filter(None, [_line(before, event, game)])
    _close(turns[-1])
    for entry in history.entries:
        if isinstance(pressed := entry.events[0], Pressed):
            turn = turn_numbered(turns, pressed.turn)
            turn.press.append(pressed)
            turn.bylines.append(seats_for(history, turns, entry, pressed.turn).seat(pressed.colour))
    return turns


def pictured(history: History, turns: Sequence[Turn], pictures: Iterable[int]) -> dict[int, int]:
    """For each turn that has a picture, the entry of its last one. Turn 0 is the pour. Undone play has none."""
    turn_of = {1: 0} | {entry: turn.number for turn in turns for entry in turn.entries}
    taken, found = set(pictures), {}
    standing: list[Entry] = []
    for entry in history.entries:
        keep_standing(standing, entry)
        if entry.number in taken and standing[-1].number in turn_of:
            found[turn_of[standing[-1].number]] = entry.number
    return found

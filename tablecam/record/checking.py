"""Checks that a log from outside hangs together. Events must fit each other; their legality is not judged."""

from collections.abc import Iterator, Sequence

from tablecam.errors import TablecamError
from tablecam.game import events
from tablecam.game.events import Entry, Event
from tablecam.game.folding import apply
from tablecam.game.history import History
from tablecam.game.state import Game, Step
from tablecam.grammar import listed
from tablecam.landscape import Landscape
from tablecam.pieces import Colour
from tablecam.record.consistency import agrees
from tablecam.validation import checked

_WAITS = set(Step) - {Step.OVER, Step.BETWEEN}
_STEPS = {
    "turn_began": {Step.BETWEEN},
    "shifted": {Step.SHIFT},
    "stance_taken": {Step.ACT},
    "swayed": {Step.ACT, Step.SWAY},
    "passed": {Step.ACT, Step.SWAY, Step.ROLL},
    "poll_unentered": {Step.ACT, Step.ROLL},
    "polled": {Step.ACT, Step.ROLL, Step.DECLARE},
    "rolled": {Step.ROLL},
    "declared": {Step.DECLARE},
    "counted": {Step.BETWEEN},
    "strengthened": {Step.BETWEEN},
    "toppled": {Step.AIM},
    "spun": {Step.SPEND},
    "paced": {Step.SPEND},
    "ended": _WAITS | {Step.BETWEEN},
} | dict.fromkeys(("conceded", "handed_over", "settled", "corrected", "dice_switched"), _WAITS)


def _named(event: Event) -> Iterator[str]:
    """The pieces that must be on the table before an event."""
    if isinstance(event, events.Shifted | events.PollSpent | events.PollUnentered | events.Polled):
        yield event.pyramid
    match event:
        case events.Shifted(struck=str(struck)):
            yield struck
        case events.Swayed():
            yield from (event.voter, *event.cornerstones)
        case events.Polled():
            yield from (*(voter.id for voter in event.voters), *event.borderline)
        case events.Settled():
            yield from event.call.ids
        case events.TurnBegan():
            yield from event.to_shift
    if isinstance(event, events.Move):
        yield from event.change.removed


def _colours(event: Event) -> Iterator[Colour]:
    for value in vars(event).values():
        for each in value if isinstance(value, tuple | dict) else [getattr(value, "colour", value)]:
            if isinstance(each, Colour):
                yield each


def _score(game: Game, event: Event) -> str:
    """What an ending that does not fit has to be held against."""
    if not isinstance(event, events.Ended):
        return ""
    count = listed(f"{seat.colour} {game.voters[seat.colour]}" for seat in game.seats)
    return f": it gives the game to {listed(event.winners) or 'nobody'}, when the voters stand at {count}"


def _check_event(game: Game, event: Event, earlier: Sequence[Entry]) -> Game:
    if unknown := set(_named(event)) - {piece.id for piece in game.landscape.pieces}:
        raise TablecamError(f"it names piece {min(unknown)}, which is not on the table")
    for colour in _colours(event):
        game.seat(colour)
    if game.step not in _STEPS.get(event.kind, Step) or not agrees(game, event, earlier):
        raise TablecamError(f"its event '{event.kind}' does not fit the ones before it{_score(game, event)}")
    if isinstance(event, events.Move | events.Started):
        moved = game.landscape.after(event.change) if isinstance(event, events.Move) else game.landscape
        with checked("the table that it leaves"):
            Landscape(**vars(moved))
        if missing := {p.id for p in moved.pyramids if p.lying} - {*game.backpedalling, *event.backpedalling}:
            raise TablecamError(f"position {min(missing)} has no backpedalling")
    return apply(game, event)


def _check_entry(history: History, entry: Entry) -> None:
    kinds = [event.kind for event in entry.events]
    if entry.number != len(history.entries) + 1:
        raise TablecamError(f"the one in its place is numbered {entry.number}")
    if kinds.count("started") != (entry.number == 1) or (entry.number == 1 and kinds[0] != "started"):
        raise TablecamError("a game must begin with one event 'started'")
    if len(kinds) > 1 and any(isinstance(event, events.Undone | events.Aside) for event in entry.events):
        raise TablecamError("an undo, a press release or a deal must stand alone")
    game = history.before(entry)
    if len({seat.colour for seat in game.seats} - {Colour.CLEAR}) < len(game.seats):
        raise TablecamError("each seat needs a colour of its own")
    for event in entry.events:
        game = _check_event(game, event, history.entries)
    if game.step is Step.BETWEEN:
        raise TablecamError("it stops in the middle of an act")


def checked_history(entries: Sequence[Entry]) -> History:
    history = History([])
    for entry in entries:
        try:
            _check_entry(history, entry)
        except TablecamError as error:
            raise TablecamError(f"entry {len(history.entries) + 1} is damaged: {error}") from error
        history.add(entry)
    return history

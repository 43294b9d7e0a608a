"""A game at a glance. It is stored beside the log, so that a list of games reads no events."""

from pydantic import AwareDatetime

from tablecam.game.events import Ended, Entry
from tablecam.game.state import Game
from tablecam.game.terms import Seat
from tablecam.landscape import Value
from tablecam.pieces import Colour


class Summary(Value):
    started: AwareDatetime
    updated: AwareDatetime
    seats: tuple[Seat, ...]
    voters: dict[Colour, int]
    round: int
    active: Colour
    result: Ended | None
    drawn_table: bool

    @classmethod
    def of(cls, game: Game, first: Entry, last: Entry) -> "Summary":
        voters = game.voters
        return cls(
            started=first.at,
            updated=last.at,
            seats=game.seats,
            voters={seat.colour: voters[seat.colour] for seat in game.seats},
            round=game.round,
            active=game.active,
            result=game.result,
            drawn_table=game.start.drawn_table,
        )


class Listed(Summary):
    """`number` belongs to this store. `id` goes with the game wherever it is imported."""

    number: int
    id: str

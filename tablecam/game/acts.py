"""What a player can ask to do. Acts are not stored: the events that they lead to are."""

from typing import Literal

from pydantic import Field

from tablecam.game.terms import Backpedalling, Call, Purpose, Seat, Vote
from tablecam.landscape import Change, Value
from tablecam.pieces import Colour


class Shift(Value):
    pyramid: str


class TakeStance(Value):
    """With no `heading`, the piece is turned so that it fits. `error_in` is that of a measured place."""

    x: float
    y: float
    heading: float | None = None
    error_in: float = Field(default=0, ge=0)


class Sway(Value):
    """One attempt. `die` is the face of a real die."""

    voter: str
    die: int | None = None


class CallPoll(Value):
    purpose: Purpose
    pyramid: str


class EnterDice(Value):
    """The faces of real dice, by voter."""

    faces: dict[str, int]


class Declare(Value):
    """Every opinion of the colour that is to declare, by voter. Those of the colours after it may come too."""

    votes: dict[str, Vote]


class Aim(Value):
    """Where a toppled stance is to travel, in degrees counter-clockwise from x. It points the other way."""

    travel_deg: float


class Spend(Value):
    on: Literal["spin", "speed"]


class Pass(Value):
    """Take no action, or stop swaying."""


class Concede(Value):
    colour: Colour


class AgreeDraw(Value):
    """Everyone who is still playing agrees."""


class HandOver(Value):
    seat: Seat


class Settle(Value):
    call: Call


class Correct(Value):
    """Make the record agree with the table. A piece that becomes a position needs its `backpedalling`."""

    change: Change
    backpedalling: Backpedalling = Field(default_factory=dict)


Play = Shift | TakeStance | Sway | CallPoll | EnterDice | Declare | Aim | Spend | Pass
Act = Play | Concede | AgreeDraw | HandOver | Settle | Correct

"""The values that acts, events and the state of a game share."""

from enum import StrEnum
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from tablecam.landscape import MOST_PYRAMIDS_OF_A_COLOUR, Value, written_unless
from tablecam.pieces import DIE_SIDES, Colour, Size

VOTERS_TO_WIN = 20
SPIN_DEG = 30
"""How far each point of support spins a position (ruling 20)."""
LONGEST_NAME = 40
LONGEST_NOTE = 500


def _one_line(text: str) -> str:
    """Control characters would garble a terminal, so they count as spaces."""
    line = " ".join("".join(" " if ord(c) < 32 or 127 <= ord(c) < 160 else c for c in text).split())
    if not line:
        raise ValueError("it is blank")
    return line


Name = Annotated[str, Field(max_length=LONGEST_NAME), AfterValidator(_one_line)]
Note = Annotated[str, Field(max_length=LONGEST_NOTE), AfterValidator(_one_line)]
Face = Annotated[int, Field(ge=1, le=DIE_SIDES)]
Backpedalling = dict[str, Annotated[int, Field(ge=1, le=10_000)]]
"""Inches a shift, by the position's id."""
Outcome = Literal["strengthened", "toppled", "spun", "paced"]
"""What a carried poll does to its pyramid."""


class Level(StrEnum):
    """How well the stand-by plays."""

    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"


class Seat(Value):
    """A politician, and who plays it. `level` matters only for the stand-by."""

    colour: Colour
    name: Name
    standby: bool = False
    level: Level = written_unless(Level.HARD)


class HouseRules(Value):
    """The options of rulings 3, 5 and 8."""

    pyramids_of_each_size: int = Field(default=5, ge=1, le=MOST_PYRAMIDS_OF_A_COLOUR // len(Size))
    round_limit: int | None = Field(default=None, ge=1)
    polls_as_printed: bool = False


class Purpose(StrEnum):
    """What a poll is for. Toppling one's own stance makes it inoperative; altering is nuancing or distorting."""

    STRENGTHEN = "strengthen"
    TOPPLE = "topple"
    ALTER = "alter"


class Vote(StrEnum):
    FOR = "for"
    AGAINST = "against"
    NEUTRAL = "neutral"

    @property
    def sign(self) -> int:
        return (self is Vote.FOR) - (self is Vote.AGAINST)


class Ending(StrEnum):
    VOTERS = "voters"
    ROUND_LIMIT = "round_limit"
    CONCESSION = "concession"
    DRAW = "draw"


class Reach(Value):
    """A committed voter in range of a poll. A die from `needs` to `up_to` gives it an opinion."""

    id: str
    colour: Colour
    distance: float
    error_in: float
    margin_in: float
    needs: int
    up_to: int
    weight: int = Field(ge=1, le=2)
    close: bool
    """Either the die that it needs or `weight` is too close to call."""
    weight_close: bool

    @property
    def chance(self) -> float:
        return max(self.up_to - self.needs + 1, 0) / DIE_SIDES

    def has_opinion(self, die: int) -> bool:
        return self.needs <= die <= self.up_to


class RulerCall(Value):
    """A ruler has shown the voter to be under, or over, a whole number of inches from the pyramid's tip."""

    by: Literal["ruler"] = "ruler"
    pyramid: str
    voter: str
    inches: Face
    under: bool

    @property
    def ids(self) -> frozenset[str]:
        return frozenset((self.pyramid, self.voter))


class ThreadCall(Value):
    """A thread has shown which side of a line the voter is on, looking from its first stance to its second."""

    by: Literal["thread"] = "thread"
    line: tuple[str, str]
    voter: str
    left: bool

    @property
    def ids(self) -> frozenset[str]:
        return frozenset((*self.line, self.voter))


class TouchCall(Value):
    """Trying it on the table has shown whether a pyramid, as it shifts or grows, would touch another piece."""

    by: Literal["trial"] = "trial"
    pyramid: str
    other: str
    touches: bool

    @property
    def ids(self) -> frozenset[str]:
        return frozenset((self.pyramid, self.other))


Call = Annotated[RulerCall | ThreadCall | TouchCall, Field(discriminator="by")]

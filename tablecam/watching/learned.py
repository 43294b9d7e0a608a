"""What the watcher has learned in one game. It is stored with the game, as JSON."""

from typing import Self

from pydantic import Field, model_validator

from tablecam.landscape import Bead, Pyramid, Value
from tablecam.pieces import Colour

VERSION = 1
MOST_CORRECTIONS = 200


class Tint(Value):
    """How this set's beads of one colour look against the table, as `tints.tint_of` measures it."""

    middle: tuple[float, float, float]
    spread: float = Field(gt=0)


class Correction(Value):
    """What was read at a spot and what a player says is there. None is no piece."""

    read: Pyramid | Bead | None = None
    meant: Pyramid | Bead | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.read is None and self.meant is None:
            raise ValueError("a correction needs a piece")
        return self

    @property
    def piece(self) -> Bead | Pyramid:
        piece = self.meant or self.read
        assert piece
        return piece


class Learned(Value):
    version: int = Field(default=VERSION, le=VERSION)
    tints: dict[Colour, Tint] = Field(default_factory=dict)
    corrections: tuple[Correction, ...] = Field(default=(), max_length=MOST_CORRECTIONS)
